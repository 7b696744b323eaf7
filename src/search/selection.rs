//! Which hits are worth loading, and which only naming.

use super::score::NAMED;
use super::text::Verb;
use super::weights::SHARPNESS;
use super::{Hit, ToolIndex};

const MAX_LIKELY: usize = 5;
const MAX_NEARBY: usize = 12;

/// Under the floor, this many of the nearest tools are named.
const MAX_NEAREST: usize = 5;

/// From this share of the floor on, the nearest tools are worth naming.
const NEAR_FLOOR: f32 = 0.7;

/// A tool is loaded if it is the one wanted at least this often.
const LEAST_CHANCE: f32 = 0.015;

/// What a search finds when the caller does not say how many. Both lists are best first.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Selection {
    /// The hits to load: those close to the best, and at most five. None writes if the query only reads.
    pub likely: Vec<Hit>,
    /// The next few, to name. Just under the floor, these are the nearest tools.
    pub nearby: Vec<Hit>,
}

impl ToolIndex {
    /// The `eligible` tools to load for `query`, and those to name. A query that is a tool's name selects only that tool.
    pub fn select(&self, query: &str, eligible: impl Fn(usize) -> bool) -> Selection {
        self.with_ranking(query, &eligible, |ranking| {
            if ranking.named.is_empty() && !ranking.reaches(1.0) {
                return Selection {
                    likely: Vec::new(),
                    nearby: ranking.hits(self, MAX_NEAREST, NEAR_FLOOR, &eligible),
                };
            }
            let mut hits = ranking.hits(self, MAX_LIKELY + MAX_NEARBY, 1.0, &eligible);
            let is_named = |hit: &Hit| ranking.named.contains(&hit.tool);
            hits.retain(|hit| is_named(hit) || !ranking.is_only_names);

            let writes = |hit: &Hit| self.headlines.of(hit.tool).verb.is_some_and(Verb::writes);
            let is_safe = |hit: &Hit| is_named(hit) || !(ranking.query.phrasing.only_reads() && writes(hit));
            let unnamed_score = |hit: &Hit| hit.score - if is_named(hit) { NAMED } else { 0.0 };
            let least = least_likely_score(hits.iter().map(unnamed_score));
            let mut selection = Selection::default();
            for (place, hit) in hits.into_iter().enumerate() {
                let is_likely =
                    place == 0 || hit.score >= least || is_named(&hit) || ranking.for_intents.contains(&hit.tool);
                if is_likely && is_safe(&hit) && selection.likely.len() < MAX_LIKELY {
                    selection.likely.push(hit);
                } else if selection.nearby.len() < MAX_NEARBY {
                    selection.nearby.push(hit);
                }
            }
            selection
        })
    }
}

/// The score of a hit that has [`LEAST_CHANCE`] by the softmax that the weights were fitted to.
fn least_likely_score(scores: impl Iterator<Item = f32> + Clone) -> f32 {
    let best = scores.clone().fold(0.0, f32::max);
    let odds: f32 = scores.map(|score| (SHARPNESS * (score - best)).exp()).sum();
    best + (LEAST_CHANCE * odds).ln() / SHARPNESS
}
