//! The search index of a catalog's full definitions.

use super::Engine;
use super::catalog::is_ours;
use crate::Error;
use crate::search::{Hit, Tool, ToolIndex};

/// An index that answers by name, so that it stays usable if the catalog changes while it is being built.
pub struct Corpus {
    index: ToolIndex,
    names: Vec<Box<str>>,
    /// Why search matches plain keywords only, if it does.
    pub warning: Option<Error>,
}

impl Corpus {
    pub(super) fn new(mut tools: Vec<Tool>, engine: &Engine) -> Self {
        tools.retain(|tool| !is_ours(&tool.name));
        for tool in &mut tools {
            tool.keywords.extend(engine.config.keywords.of(&tool.name).flat_map(|words| [" ", words]));
        }
        let (index, warning) = ToolIndex::with_lexicon_at(&tools, &engine.lexicon_path);
        Self { index, names: tools.into_iter().map(|tool| tool.name.into()).collect(), warning }
    }

    /// The best `limit` tools among those for which `position` gives one, each under that position.
    pub(super) fn search(&self, query: &str, limit: usize, position: impl Fn(&str) -> Option<usize>) -> Vec<Hit> {
        let hits = self.index.search_among(query, limit, |tool| position(&self.names[tool]).is_some());
        hits.into_iter().filter_map(|hit| Some(Hit { tool: position(&self.names[hit.tool])?, ..hit })).collect()
    }
}
