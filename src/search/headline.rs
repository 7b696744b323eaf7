//! A second look at the leading tools: how much of what each says first did the query ask for, and in that order?
//!
//! Keyword scores cannot tell `delete_user` from `delete_user_avatar` for "delete user". This can.

use super::catalog::{Catalog, Field};
use super::postings::Postings;
use super::query::Alternative;
use super::text::{Kind, Term, Verb};

/// The words kept of a name, and of the start of a description.
const MAX_WORDS: usize = 24;

/// The opening word of a description at this place counts half.
const HALF_PLACE: f32 = 20.0;

/// What two neighbours count for that the query has the other way round.
const SWAPPED: f32 = 0.7;

/// Each tool's name and the opening words of its description, in order.
#[derive(Debug)]
pub struct Headlines {
    terms: Vec<Term>,
    /// Where each tool's name starts, then its description; and where the last ends.
    starts: Vec<u32>,
    verbs: Vec<Option<Verb>>,
}

/// How well a tool's headline fits a query. Each is from 0 to 1.
#[derive(Debug, Clone, Copy, Default)]
pub struct Fit {
    pub name: f32,
    pub description: f32,
    /// The share of the query's neighbouring words that are neighbours here too.
    pub order: f32,
}

/// For each term of the catalog, how a query asks for it. All zero between queries.
#[derive(Default)]
pub struct Asked(Vec<(f32, u32)>);

impl Asked {
    pub fn set(&mut self, alternatives: &[Alternative], term_count: usize) {
        self.0.resize(term_count.max(self.0.len()), (0.0, 0));
        for alternative in alternatives {
            let slot = &mut self.0[alternative.term as usize];
            if alternative.strength > slot.0 {
                *slot = (alternative.strength, alternative.place);
            }
        }
    }

    pub fn unset(&mut self, alternatives: &[Alternative]) {
        alternatives.iter().for_each(|alternative| self.0[alternative.term as usize] = (0.0, 0));
    }
}

impl Headlines {
    pub fn new(catalog: &Catalog) -> Self {
        let (mut terms, mut starts) = (Vec::new(), vec![0]);
        for tool in 0..catalog.tool_count() {
            for field in [Field::Name, Field::Description] {
                let words = catalog.tokens(tool, field).iter().filter(|token| token.kind == Kind::Word);
                terms.extend(words.take(MAX_WORDS).map(|token| token.term));
                starts.push(terms.len() as u32);
            }
        }
        let verb = |tool| catalog.tokens(tool, Field::Name).iter().find_map(|token| token.verb);
        Self { terms, starts, verbs: (0..catalog.tool_count()).map(verb).collect() }
    }

    pub fn writes(&self, tool: usize) -> bool {
        self.verbs[tool].is_some_and(Verb::writes)
    }

    pub fn fit(&self, tool: usize, asked: &Asked, postings: &Postings, query_mass: f32) -> Fit {
        let [(name, name_order), (description, description_order)] = [2 * tool, 2 * tool + 1].map(|at| {
            let terms = &self.terms[self.starts[at] as usize..self.starts[at + 1] as usize];
            (coverage(terms, asked, postings), neighbours(terms, asked, postings))
        });
        Fit { name, description, order: (name_order.max(description_order) / query_mass).min(1.0) }
    }
}

fn coverage(terms: &[Term], asked: &Asked, postings: &Postings) -> f32 {
    let (mut covered, mut all) = (0.0, f32::EPSILON);
    for (place, &term) in terms.iter().enumerate() {
        let weight = postings.rarity(term) / (HALF_PLACE + place as f32);
        covered += weight * asked.0[term as usize].0;
        all += weight;
    }
    covered / all
}

fn neighbours(terms: &[Term], asked: &Asked, postings: &Postings) -> f32 {
    // A tool that repeats itself earns each pair once.
    let (mut sum, mut earned) = (0.0, 0u64);
    for pair in terms.windows(2) {
        let [(first, first_place), (second, second_place)] = [pair[0], pair[1]].map(|term| asked.0[term as usize]);
        let bit = 1 << (first_place.min(second_place) % 64);
        if first * second > 0.0 && first_place.abs_diff(second_place) == 1 && earned & bit == 0 {
            let order = if first_place < second_place { 1.0 } else { SWAPPED };
            sum += order * first * second * (postings.rarity(pair[0]) + postings.rarity(pair[1]));
            earned |= bit;
        }
    }
    sum
}
