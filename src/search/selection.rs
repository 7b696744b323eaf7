//! Which hits are worth loading, and which only naming.

use super::{Hit, ToolIndex};

const MAX_LIKELY: usize = 5;
const MAX_NEARBY: usize = 10;

/// A hit this far below the best is seldom the one wanted.
const LIKELY_GAP: f32 = 0.35;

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
        self.with_ranking(query, |ranking| {
            if !ranking.fits() && ranking.named.is_empty() {
                return Selection { likely: Vec::new(), nearby: ranking.nearest(self, MAX_LIKELY, &eligible) };
            }
            let mut hits = ranking.hits(self, MAX_LIKELY + MAX_NEARBY, &eligible);
            if ranking.is_only_names {
                hits.retain(|hit| ranking.named.contains(&hit.tool));
            }
            let is_named = |hit: &Hit| ranking.named.contains(&hit.tool);
            let is_safe = |hit: &Hit| !(ranking.query.only_reads() && self.headlines.writes(hit.tool));
            let least =
                hits.iter().find(|hit| is_named(hit) || is_safe(hit)).map_or(0.0, |best| best.score - LIKELY_GAP);
            let mut selection = Selection::default();
            for hit in hits {
                if selection.likely.len() < MAX_LIKELY && (is_named(&hit) || (is_safe(&hit) && hit.score >= least)) {
                    selection.likely.push(hit);
                } else if selection.nearby.len() < MAX_NEARBY {
                    selection.nearby.push(hit);
                }
            }
            selection
        })
    }
}
