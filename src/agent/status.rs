//! Where does each tool stand, and why?

use super::catalog::is_ours;
use super::loaded::{Reason, Via};
use super::savings::Savings;
use super::{Agent, Definitions};
use crate::policy::Placement;

/// One tool, and why it is offered.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ToolStatus {
    /// Its name.
    pub name: String,
    /// The reason, in a few words.
    pub why: String,
}

/// Everything that the plugin has decided for one agent.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Status {
    /// The tools that are in every request.
    pub visible: Vec<ToolStatus>,
    /// The deferred tools that have been loaded, in order.
    pub loaded: Vec<ToolStatus>,
    /// The tools that are still hidden.
    pub deferred: Vec<String>,
    /// The configured patterns that match no tool.
    pub unmatched_patterns: Vec<String>,
    /// What it has saved.
    pub savings: Savings,
}

impl Agent {
    /// Describes this agent's tools.
    pub fn status(&self, definitions: Definitions) -> Status {
        let (catalog, config) = (&self.catalog, &self.engine.config);
        let status = |tool, why: String| ToolStatus { name: catalog.name(tool).to_owned(), why };
        let is_offered = |&tool: &usize| !self.is_deferred(tool) && (self.deferring || !is_ours(catalog.name(tool)));
        let visible = (0..self.tool_count()).filter(is_offered);
        let loaded = self.present_loads().map(|(tool, load)| {
            let how = if load.via == Via::List { "" } else { ", by proxy" };
            status(tool, format!("{}{how}", why_loaded(load.reason)))
        });
        let idle_keywords = config.keywords.unmatched(catalog.names()).map(|pattern| format!("keywords: {pattern}"));
        Status {
            visible: visible.map(|tool| status(tool, self.why_visible(tool).to_owned())).collect(),
            loaded: loaded.collect(),
            deferred: catalog
                .deferrable()
                .filter(|&tool| self.is_hidden(tool))
                .map(|tool| catalog.name(tool).to_owned())
                .collect(),
            unmatched_patterns: config.policy.unmatched(catalog.names()).into_iter().chain(idle_keywords).collect(),
            savings: self.savings(definitions),
        }
    }

    fn why_visible(&self, tool: usize) -> &'static str {
        match self.catalog.placement(tool) {
            Placement::Guard => "never deferred",
            Placement::OwnScope => "in the agent's own scope",
            Placement::Pinned => "pinned by a plugin",
            Placement::Core => "core",
            Placement::NoDefer => "matched by noDefer",
            Placement::Kept => "matched by keep",
            Placement::Unmatched => "not matched by defer",
            Placement::Deferred if self.route.code_mode && !self.engine.config.defer_in_ptc => "PTC mode",
            Placement::Deferred => "below deferAbove",
        }
    }
}

fn why_loaded(reason: Reason) -> &'static str {
    match reason {
        Reason::Search => "searched for",
        Reason::Call => "called",
        Reason::Named => "named in a message",
        Reason::Host => "needed by the host",
        Reason::Parent => "inherited",
        Reason::Request => "asked for by the user or a plugin",
        Reason::Log => "loaded earlier",
    }
}
