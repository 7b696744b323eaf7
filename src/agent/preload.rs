//! Which tools does the first user message call for?

use super::loaded::Reason;
use super::{Agent, Definitions};
use crate::search::MAX_QUERY_CHARS;
use crate::text::clip;

impl Agent {
    pub(super) fn keep_for_preload(&mut self, text: &str) {
        if self.engine.config.preload > 0 && !self.history.has_answer() {
            self.history.opening.get_or_insert_with(|| clip(text, MAX_QUERY_CHARS).to_owned());
        }
    }

    /// Whether [`preload`](Self::preload) has work to do, and so needs the index.
    pub fn wants_preload(&self) -> bool {
        self.deferring && self.history.opening.is_some()
    }

    /// Loads the confident matches for the first user message.
    pub fn preload(&mut self, definitions: Definitions) {
        let (Some(query), Some(corpus)) = (self.history.opening.take(), &self.corpus) else { return };
        let hits = corpus.search(&query, self.engine.config.preload, |name| self.catalog.deferrable_position(name));
        for hit in hits.into_iter().filter(|hit| hit.confident) {
            self.load_unasked(hit.tool, Reason::Preload, definitions);
        }
    }
}
