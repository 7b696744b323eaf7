//! Ranks a catalog's tools for a query.

use std::sync::Arc;

use foldhash::HashMap;
use rust_stemmers::{Algorithm, Stemmer};

use super::text::{Piece, Shape, fold, is_stop_word, split};
use super::{Lexicon, Names, Tool};

/// One tool that a search found.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Hit {
    /// Its position in the catalog.
    pub tool: usize,
    /// Higher is better. Comparable within one search only.
    pub score: f32,
    /// Whether the match is sure enough to load the tool for a message that was not written as a query.
    pub confident: bool,
}

/// A catalog, ready to search.
#[derive(Debug)]
pub struct ToolIndex {
    names: Names,
    postings: HashMap<String, Vec<(usize, f32)>>,
    tool_count: usize,
}

fn terms(text: &str) -> Vec<String> {
    let stemmer = Stemmer::create(Algorithm::English);
    let mut terms = Vec::new();
    for Piece { text, shape } in split(fold(text, &mut String::new())) {
        let word = text.to_lowercase();
        if shape == Shape::Run {
            let chars: Vec<char> = word.chars().collect();
            terms.extend(chars.windows(2).map(String::from_iter).filter(|pair| !is_stop_word(pair)));
        } else if !is_stop_word(&word) {
            terms.push(stemmer.stem(&word).into_owned());
        }
    }
    terms
}

impl ToolIndex {
    /// Indexes `tools`. Without a lexicon, only their own words find them.
    pub fn new(tools: &[Tool], _lexicon: Option<Arc<Lexicon>>) -> Self {
        let mut postings = HashMap::<String, Vec<(usize, f32)>>::default();
        for (at, tool) in tools.iter().enumerate() {
            for (text, weight) in
                [(&tool.name, 2.5), (&tool.keywords, 2.5), (&tool.description, 1.0), (&tool.parameters, 0.3)]
            {
                for term in terms(text) {
                    let list = postings.entry(term).or_default();
                    match list.last_mut() {
                        Some((last, frequency)) if *last == at => *frequency += weight,
                        _ => list.push((at, weight)),
                    }
                }
            }
        }
        Self { names: Names::new(tools.iter().map(|tool| tool.name.as_str())), postings, tool_count: tools.len() }
    }

    /// The best `limit` tools for `query`, best first; none if nothing fits.
    pub fn search(&self, query: &str, limit: usize) -> Vec<Hit> {
        self.search_among(query, limit, |_| true)
    }

    /// Like [`search`](Self::search), but returns only `eligible` tools. What fits is still judged against all of them.
    pub fn search_among(&self, query: &str, limit: usize, eligible: impl Fn(usize) -> bool) -> Vec<Hit> {
        let mut hits: Vec<_> = (0..self.tool_count).map(|tool| Hit { tool, score: 0.0, confident: false }).collect();
        for list in terms(query).iter().filter_map(|term| self.postings.get(term)) {
            let rarity = (1.0 + self.tool_count as f32 / list.len() as f32).ln();
            for &(tool, frequency) in list {
                hits[tool].score += rarity * frequency / (frequency + 1.2);
            }
        }
        let mut named = Vec::new();
        self.names.named_by(query, &mut String::new(), &mut named);
        for tool in named {
            hits[tool].score += 1000.0;
        }
        hits.retain(|hit| hit.score > 0.0 && eligible(hit.tool));
        hits.sort_by(|a, b| b.score.total_cmp(&a.score));
        hits.truncate(limit);
        hits.iter().map(|&hit| Hit { confident: hit.score > 2.0, ..hit }).collect()
    }
}
