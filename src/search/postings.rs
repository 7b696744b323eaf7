//! Which tools have each term, and how much it says about each: BM25F, worked out when the index is built.

use super::catalog::{Catalog, Field};
use super::text::Term;

const NAME_WEIGHT: f32 = 2.5;
const PARAMETERS_WEIGHT: f32 = 0.25;

/// BM25's `k1`: the weighted count at which a term has half its greatest effect.
const SATURATION: f32 = 1.0;

/// BM25's `b`: how far a long field's counts are scaled down.
const NAME_LENGTH_EFFECT: f32 = 0.4;
const TEXT_LENGTH_EFFECT: f32 = 0.6;

/// A small catalog is treated as if it had this many more tools, so that no word of it counts as common.
const UNSEEN_TOOLS: f32 = 10.0;

/// A tool that has a term only in passing makes it less common than one that is about it.
const PASSING_MENTION: f32 = 0.25;

/// One tool that has a term.
#[derive(Debug, Clone, Copy, Default)]
pub struct Posting {
    pub tool: u32,
    /// From 0 to 1.
    pub impact: f32,
}

#[derive(Debug)]
pub struct Postings {
    /// Term by term, in catalog order.
    postings: Vec<Posting>,
    starts: Vec<u32>,
    rarities: Vec<f32>,
}

impl Postings {
    pub fn new(catalog: &Catalog) -> Self {
        let (tool_count, term_count) = (catalog.tool_count(), catalog.vocabulary.term_count());
        let mean_lengths = Field::ALL.map(|field| mean_length(catalog, field));
        let mut by_tool: Vec<(Term, Posting)> = Vec::new();
        let mut counts = vec![0.0; term_count];
        let mut starts = vec![0u32; term_count + 1];
        let mut spreads = vec![0.0; term_count];
        for tool in 0..tool_count {
            let first = by_tool.len();
            for field in Field::ALL {
                let tokens = catalog.tokens(tool, field);
                let weight = occurrence_weight(field, tokens.len() as f32 / mean_lengths[field as usize]);
                for token in tokens {
                    let term = token.term as usize;
                    if counts[term] == 0.0 {
                        by_tool.push((token.term, Posting { tool: tool as u32, impact: 0.0 }));
                        starts[term] += 1;
                        spreads[term] += if field == Field::Parameters { PASSING_MENTION } else { 1.0 };
                    }
                    counts[term] += weight;
                }
            }
            for (term, posting) in &mut by_tool[first..] {
                let count: f32 = std::mem::take(&mut counts[*term as usize]);
                posting.impact = count / (count + SATURATION);
            }
        }

        // A counting sort by term: each list's end first, then filled backwards, which leaves its start.
        for term in 1..=term_count {
            starts[term] += starts[term - 1];
        }
        let mut postings = vec![Posting::default(); by_tool.len()];
        for &(term, posting) in by_tool.iter().rev() {
            starts[term as usize] -= 1;
            postings[starts[term as usize] as usize] = posting;
        }
        let highest = inverse_frequency(1.0, tool_count);
        let rarities =
            spreads.iter().map(|&spread: &f32| inverse_frequency(spread.max(1.0), tool_count) / highest).collect();
        Self { postings, starts, rarities }
    }

    pub fn of(&self, term: Term) -> &[Posting] {
        &self.postings[self.starts[term as usize] as usize..self.starts[term as usize + 1] as usize]
    }

    /// The impact of `term` on `tool`, if it has it.
    pub fn impact(&self, term: Term, tool: usize) -> Option<f32> {
        let postings = self.of(term);
        postings.binary_search_by_key(&tool, |posting| posting.tool as usize).ok().map(|at| postings[at].impact)
    }

    /// From 1 for a term of one tool down to near 0 for a term of all.
    pub fn rarity(&self, term: Term) -> f32 {
        self.rarities[term as usize]
    }
}

/// Over the tools that have the field at all.
fn mean_length(catalog: &Catalog, field: Field) -> f32 {
    let lengths = (0..catalog.tool_count()).map(|tool| catalog.tokens(tool, field).len()).filter(|&length| length > 0);
    lengths.clone().sum::<usize>().max(1) as f32 / lengths.count().max(1) as f32
}

fn occurrence_weight(field: Field, relative_length: f32) -> f32 {
    let (weight, length_effect) = match field {
        Field::Name | Field::Keywords => (NAME_WEIGHT, NAME_LENGTH_EFFECT),
        Field::Description => (1.0, TEXT_LENGTH_EFFECT),
        Field::Parameters => (PARAMETERS_WEIGHT, TEXT_LENGTH_EFFECT),
    };
    weight / (1.0 - length_effect + length_effect * relative_length)
}

fn inverse_frequency(tools_with_term: f32, tool_count: usize) -> f32 {
    ((tool_count as f32 + UNSEEN_TOOLS) / (tools_with_term + 0.5)).ln()
}
