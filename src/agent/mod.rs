//! What does one agent see, load and call?
//!
//! [`Agent`] holds the state. Each file beside this one adds the methods that answer one question.

mod additions;
mod arguments;
mod catalog;
mod command;
mod corpus;
mod definitions;
mod engine;
mod execute;
mod find;
mod gate;
mod guidance;
mod hint;
mod history;
mod loaded;
mod mention;
mod needs;
mod offer;
mod reply;
mod savings;
mod status;
mod tokens;
mod words;

use std::sync::Arc;

pub use self::catalog::Listing;
pub use self::corpus::Corpus;
pub use self::definitions::{Definition, Definitions, OwnTool};
pub use self::engine::Engine;
pub use self::execute::{Call, Execution};
pub use self::guidance::Fate;
pub use self::history::Event;
pub use self::loaded::Reason;
pub use self::mention::{Message, Outcome};
pub use self::needs::Signal;
pub use self::offer::{Note, Prompt};
pub use self::reply::{Match, MatchStatus, Receipt, Reply};
pub use self::savings::Savings;
pub use self::status::{Status, ToolStatus};
pub use self::{arguments::SearchRequest, command::Command};
use self::{catalog::Catalog, history::History, loaded::LoadedSet, loaded::Via};
use crate::Error;
use crate::config::Loading;
use crate::search::check_tool_count;

/// How the agent's requests are sent.
#[derive(Debug, Clone, Copy, Default)]
pub struct Route {
    /// The provider adds a tool in the history, and so keeps its cache.
    pub native_additions: bool,
    /// The model calls tools from a program (PTC mode).
    pub code_mode: bool,
    /// The agent's preset drops runtime contexts, so notes can only go in the system prompt.
    pub contexts_suppressed: bool,
}

/// One agent's view of its tools. Its own memory grows with what it loads, not with the catalog.
pub struct Agent {
    /// How its requests are sent.
    pub route: Route,
    engine: Arc<Engine>,
    catalog: Arc<Catalog>,
    corpus: Option<Arc<Corpus>>,
    loaded: LoadedSet,
    /// False below `deferAbove` and past the tool limit, where the plugin changes nothing.
    deferring: bool,
    /// What arrived since the last request and may name a tool.
    heard: Vec<mention::Heard>,
    history: History,
}

impl Agent {
    /// An agent that has no tools yet.
    pub fn new(engine: Arc<Engine>) -> Self {
        Self {
            route: Route::default(),
            engine,
            catalog: Arc::default(),
            corpus: None,
            loaded: LoadedSet::default(),
            deferring: false,
            heard: Vec::new(),
            history: History::default(),
        }
    }

    /// Checks the size of a catalog, our two tools included. Past the limit, nothing is deferred until a smaller one comes.
    pub fn admit(&mut self, tool_count: usize) -> Result<(), Error> {
        check_tool_count(tool_count.saturating_sub(2)).inspect_err(|_| {
            (self.catalog, self.corpus, self.deferring) = (Arc::default(), None, false);
        })
    }

    /// Replaces the catalog.
    pub fn set_catalog(&mut self, listing: Listing, definitions: Definitions) -> Result<(), Error> {
        self.admit(listing.names.len())?;
        self.catalog = self.engine.catalog(listing)?;
        // Once it has begun, deferring goes on: a server that drops must not change the list twice.
        self.deferring = self.may_defer() && (self.deferring || self.is_worth_deferring(definitions));
        Ok(())
    }

    fn may_defer(&self) -> bool {
        let config = &self.engine.config;
        config.enabled && (!self.route.code_mode || (config.defer_in_ptc && self.catalog.deferrable_count > 0))
    }

    fn is_worth_deferring(&self, definitions: Definitions) -> bool {
        let config = &self.engine.config;
        let mut total = 0;
        config.defer_above == 0
            || self.catalog.deferrable().any(|tool| {
                total += definitions(tool).tokens();
                total > config.defer_above
            })
    }

    /// Whether any tool may be hidden. If not, the plugin's own two are not offered either.
    pub fn is_deferring(&self) -> bool {
        self.deferring
    }

    /// How many tools the catalog holds: none, after one past the limit was refused.
    pub fn tool_count(&self) -> usize {
        self.catalog.names().len()
    }

    /// The engine that this agent shares with others.
    pub fn engine(&self) -> &Arc<Engine> {
        &self.engine
    }

    /// Sets the index that keyword search uses.
    pub fn set_corpus(&mut self, corpus: Arc<Corpus>) {
        self.corpus = Some(corpus);
    }

    /// Whether the tool is out of the request unless it is loaded.
    fn is_deferred(&self, tool: usize) -> bool {
        self.deferring && self.catalog.is_deferrable(tool)
    }

    /// The loaded tools that the catalog has now, in load order.
    fn present_loads(&self) -> impl Iterator<Item = (usize, &loaded::Load)> {
        let loads = self.loaded.iter().filter(|_| self.deferring);
        loads.filter_map(|(name, load)| Some((self.catalog.deferrable_position(name)?, load)))
    }

    /// How many tools are hidden now.
    fn remaining_deferred(&self) -> usize {
        if self.deferring { self.catalog.deferrable_count - self.present_loads().count() } else { 0 }
    }

    /// Whether a load made now should leave the tool list alone.
    fn proxies(&self) -> bool {
        !self.route.code_mode
            && match self.engine.config.loading.unwrap_or(Loading::List) {
                Loading::List => false,
                Loading::Proxy => true,
                Loading::Auto => !self.adds_natively(),
            }
    }

    fn adds_natively(&self) -> bool {
        self.route.native_additions && !self.history.additions.are_refused()
    }

    /// Loads a tool that no call of the model asked for, and says whether that is new.
    fn load_unasked(&mut self, tool: usize, reason: Reason, definitions: Definitions) -> bool {
        let keeps_a_cache = self.proxies() && self.history.has_answer() && reason != Reason::Host;
        let as_note = keeps_a_cache && !self.route.contexts_suppressed && definitions(tool).schema_line().is_some();
        let via = if as_note { Via::Note } else { Via::List };
        self.catalog.is_deferrable(tool) && self.loaded.load(self.catalog.name(tool), reason, via)
    }

    /// Whether `name` is a deferred tool that has been loaded.
    pub fn is_loaded(&self, name: &str) -> bool {
        self.catalog.position(name).is_some_and(|tool| self.is_deferred(tool) && !self.is_hidden(tool))
    }

    /// Takes over what `parent` has loaded, if this is a new fork of it. Says whether it was.
    pub fn inherit(&mut self, parent: &Self) -> bool {
        let is_new_fork = std::mem::take(&mut self.history.is_new_fork);
        // A schema that was proxied in the parent's open turn is not in the fork's history.
        for (name, _) in parent.loaded.iter().filter(|_| is_new_fork) {
            self.loaded.load(name, Reason::Parent, Via::List);
        }
        is_new_fork
    }
}
