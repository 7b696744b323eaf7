//! The tools that an agent may use, by name, and where each belongs.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock};

use super::{guidance, hint};
use crate::config::Hint;
pub(super) use crate::dsh::{mcp_parts, short_name};
use crate::policy::{DEFER_EXECUTE_TOOL, Patterns, Placement, TOOL_SEARCH};
use crate::search::Names;
use crate::{Config, Error};

/// What the host lists for one agent. Everything else refers to a tool by its position in `names`.
#[derive(Debug, Clone, Default, Hash)]
pub struct Listing {
    /// Every tool that no other policy forbids, in the host's order.
    pub names: Vec<String>,
    /// Those registered in the agent's own scope.
    pub own_scope: Vec<String>,
    /// Patterns that other plugins have pinned.
    pub pinned: Vec<String>,
}

/// A listing with the policy applied. Agents that list the same tools share one.
#[derive(Default)]
pub(super) struct Catalog {
    names: Vec<Arc<str>>,
    /// Of two tools with one name, the first.
    positions: HashMap<Arc<str>, usize>,
    placements: Vec<Placement>,
    /// The tools that are never hidden, with our two last: whatever follows them in a logged request was loaded.
    pub visible: Vec<usize>,
    pub deferrable_count: usize,
    /// For each guidance section that several tools share, whether all of them are deferrable.
    pub families: HashMap<String, bool>,
    spellings: OnceLock<Names>,
    topics: OnceLock<String>,
    hint: OnceLock<Option<String>>,
}

impl Catalog {
    pub fn new(listing: Listing, config: &Config) -> Result<Self, Error> {
        let own_scope: HashSet<String> = listing.own_scope.into_iter().collect();
        let pinned = Patterns::new(listing.pinned)?;
        let mut catalog = Self { positions: HashMap::with_capacity(listing.names.len()), ..Self::default() };
        for (position, name) in listing.names.into_iter().enumerate() {
            let placement = match config.policy.placement(&name) {
                Placement::Deferred if own_scope.contains(&name) => Placement::OwnScope,
                Placement::Deferred if pinned.is_match(&name) => Placement::Pinned,
                placement => placement,
            };
            catalog.add(position, name.into(), placement);
        }
        let ours = [TOOL_SEARCH, DEFER_EXECUTE_TOOL].map(|name| catalog.position(name));
        catalog.visible.extend(ours.into_iter().flatten());
        Ok(catalog)
    }

    fn add(&mut self, position: usize, name: Arc<str>, placement: Placement) {
        let is_deferrable = placement == Placement::Deferred;
        let is_first = *self.positions.entry(name.clone()).or_insert(position) == position;
        self.deferrable_count += usize::from(is_deferrable && is_first);
        if !is_deferrable && !is_ours(&name) {
            self.visible.push(position);
        }
        if let Some(family) = guidance::family_section(&name) {
            *self.families.entry(family).or_insert(true) &= is_deferrable;
        }
        self.names.push(name);
        self.placements.push(placement);
    }

    pub fn name(&self, tool: usize) -> &str {
        &self.names[tool]
    }

    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.names.iter().map(|name| &**name)
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.positions.get(name).copied()
    }

    pub fn placement(&self, tool: usize) -> Placement {
        self.placements[tool]
    }

    pub fn is_deferrable(&self, tool: usize) -> bool {
        self.placements[tool] == Placement::Deferred
    }

    /// The position of `name` if it is a deferrable tool.
    pub fn deferrable_position(&self, name: &str) -> Option<usize> {
        self.position(name).filter(|&tool| self.is_deferrable(tool))
    }

    pub fn deferrable(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.names.len()).filter(|&tool| self.is_deferrable(tool))
    }

    /// Looks up names as models type them.
    pub fn spellings(&self) -> &Names {
        self.spellings.get_or_init(|| Names::new(self.names()))
    }

    /// What the deferrable tools are about, in a few words.
    pub fn topics(&self) -> &str {
        self.topics.get_or_init(|| hint::topics(self))
    }

    /// The same for every agent and every request, whatever has been loaded.
    pub fn hint(&self, kind: Hint) -> Option<&str> {
        self.hint.get_or_init(|| hint::hint(self, kind)).as_deref()
    }
}

/// Whether `name` is one of the two tools that the plugin adds.
pub(super) fn is_ours(name: &str) -> bool {
    matches!(name, TOOL_SEARCH | DEFER_EXECUTE_TOOL)
}
