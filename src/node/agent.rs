//! One agent.

use napi::Result;
use napi::bindgen_prelude::Function;
use napi_derive::napi;

use super::answers::{Execution, Match, OwnTool, Plan, Reply, Savings, Status, each};
use super::engine::Engine;
use super::events::{Definition, Event, Listing, Outcome};
use super::index_builder::{BuiltIndex, IndexBuilder};
use super::inventory::TrialHit;
use crate::Error;
use crate::agent::{self, SearchRequest};

/// Reads the definition of the tool at a position. What it throws fails the call that asked.
#[napi]
pub type Define<'scope> = Function<'scope, u32, Definition>;

pub(super) fn definitions(define: Define<'_>) -> impl Fn(usize) -> std::result::Result<agent::Definition, Error> {
    move |tool| define.call(tool as u32).map(Into::into).map_err(host_error)
}

fn host_error(error: napi::Error) -> Error {
    Error::Host(error.reason.clone())
}

/// `None` in place of the error that asks for an index.
pub(super) fn once_indexed<Answer>(answer: std::result::Result<Answer, Error>) -> Result<Option<Answer>> {
    match answer {
        Err(Error::NoIndex) => Ok(None),
        answer => Ok(Some(answer?)),
    }
}

fn positions(tools: Option<Vec<u32>>) -> Option<Vec<usize>> {
    tools.map(|tools| tools.into_iter().map(|tool| tool as usize).collect())
}

/// One agent's state and decisions. Tools are known by their position in the last `setCatalog`.
///
/// The order of calls is documented on `Agent` in `src/agent/machine.rs`. A method that may search returns `null` when
/// it needs an index of the current catalog.
#[napi]
pub struct Agent(Option<agent::Agent>);

impl Agent {
    pub(super) fn get(&self) -> Result<&agent::Agent> {
        Ok(self.0.as_ref().ok_or(Error::Closed)?)
    }

    fn get_mut(&mut self) -> Result<&mut agent::Agent> {
        Ok(self.0.as_mut().ok_or(Error::Closed)?)
    }
}

#[napi]
impl Agent {
    #[napi(constructor, catch_unwind)]
    pub fn new(engine: &Engine) -> Self {
        Self(Some(agent::Agent::new(engine.0.clone())))
    }

    /// Frees its share of the catalog and the index now. Every other call throws from then on.
    #[napi(catch_unwind)]
    pub fn close(&mut self) {
        self.0 = None;
    }

    /// The names in `ownTools`, which change if a provider refuses one.
    #[napi(getter, catch_unwind)]
    pub fn own_names(&self) -> Result<Vec<&'static str>> {
        Ok(self.get()?.own_names())
    }

    /// The tools to list beside the host's, the search tool first.
    #[napi(catch_unwind)]
    pub fn own_tools(&self) -> Result<Vec<OwnTool>> {
        Ok(each(self.get()?.own_tools()))
    }

    /// Whether the settings leave an agent on this route alone.
    #[napi(getter, catch_unwind)]
    pub fn is_exempt(&self) -> Result<bool> {
        Ok(self.get()?.is_exempt())
    }

    /// Replaces the catalog. Returns a warning if it is too large to defer.
    #[napi(catch_unwind)]
    pub fn set_catalog(&mut self, listing: Listing, define: Define<'_>) -> Result<Option<String>> {
        Ok(self.get_mut()?.set_catalog(listing.into(), &definitions(define))?.map(|warning| warning.to_string()))
    }

    /// The positions of the tools that a mask hides unless a plan lists them.
    #[napi(catch_unwind)]
    pub fn deferrable(&self) -> Result<Vec<u32>> {
        Ok(self.get()?.deferrable().iter().map(|&tool| tool as u32).collect())
    }

    /// The positions of the tools that belong to no MCP server.
    #[napi(catch_unwind)]
    pub fn built_in(&self) -> Result<Vec<u32>> {
        Ok(self.get()?.built_in().iter().map(|&tool| tool as u32).collect())
    }

    /// How many tools an index must hold.
    #[napi(getter, catch_unwind)]
    pub fn tool_count(&self) -> Result<u32> {
        Ok(self.get()?.tool_count() as u32)
    }

    /// Starts an index of the current catalog.
    #[napi(catch_unwind)]
    pub fn index_builder(&self) -> Result<IndexBuilder> {
        Ok(IndexBuilder(Some(self.get()?.index_builder())))
    }

    /// Takes the index. Returns a warning if it was built without the lexicon.
    #[napi(catch_unwind)]
    pub fn set_index(&mut self, index: &mut BuiltIndex) -> Result<Option<String>> {
        Ok(self.get_mut()?.set_index(index.take()?).map(|warning| warning.to_string()))
    }

    /// Takes in one event, live or replayed.
    #[napi(catch_unwind)]
    pub fn handle(&mut self, event: Event) -> Result<()> {
        self.get_mut()?.handle(event.into());
        Ok(())
    }

    /// Takes in a call that succeeded. `data` gives its raw value as JSON.
    #[napi(catch_unwind)]
    pub fn handle_outcome(
        &mut self,
        outcome: Outcome,
        data: Function<'_, (), String>,
        define: Define<'_>,
    ) -> Result<()> {
        Ok(self.get_mut()?.handle_outcome(
            &outcome.into(),
            || data.call(()).map_err(host_error),
            &definitions(define),
        )?)
    }

    /// Takes over the parent's loads if this is a new fork of it.
    #[napi(catch_unwind)]
    pub fn inherit(&mut self, parent: &Agent) -> Result<()> {
        self.get_mut()?.inherit(parent.get()?);
        Ok(())
    }

    /// The next request. It changes nothing. `fixedTools` is that request's list, if it can no longer change.
    #[napi(catch_unwind)]
    pub fn plan(&self, fixed_tools: Option<Vec<u32>>, define: Define<'_>) -> Result<Plan> {
        Ok(self.get()?.plan(positions(fixed_tools).as_deref(), &definitions(define))?.into())
    }

    /// That request is being sent. Its loads count from here.
    #[napi(catch_unwind)]
    pub fn commit(&mut self, fixed_tools: Option<Vec<u32>>, define: Define<'_>) -> Result<()> {
        Ok(self.get_mut()?.commit(positions(fixed_tools).as_deref(), &definitions(define))?)
    }

    /// If the request that has just failed should be sent again: the tools to leave out of it.
    #[napi(catch_unwind)]
    pub fn retry(&self) -> Result<Option<Vec<String>>> {
        Ok(self.get()?.retry().map(|retry| retry.withdrawn))
    }

    /// Judges a model's direct call: the reason to deny it, or `null`. A denial loads the tool.
    #[napi(catch_unwind)]
    pub fn gate(&mut self, name: String, define: Define<'_>) -> Result<Option<String>> {
        Ok(self.get_mut()?.gate(&name, &definitions(define))?)
    }

    /// Answers the search tool.
    #[napi(catch_unwind)]
    pub fn search(&mut self, arguments_json: String, define: Define<'_>) -> Result<Option<Reply>> {
        once_indexed(
            self.get_mut()?.search(&SearchRequest::parse(&arguments_json)?, &definitions(define)).map(Into::into),
        )
    }

    /// Answers `defer_execute_tool`.
    #[napi(catch_unwind)]
    pub fn execute(&mut self, arguments_json: String, define: Define<'_>) -> Result<Execution> {
        Ok(self.get_mut()?.execute(&arguments_json, &definitions(define))?.into())
    }

    /// Finds tools and loads none.
    #[napi(catch_unwind)]
    pub fn peek(&self, arguments_json: String, define: Define<'_>) -> Result<Option<Vec<Match>>> {
        once_indexed(self.get()?.peek(&SearchRequest::parse(&arguments_json)?, &definitions(define)).map(each))
    }

    /// What a search for `query` would do, and why. It loads nothing.
    #[napi(catch_unwind)]
    pub fn trial(&self, query: String, define: Define<'_>) -> Result<Option<Vec<TrialHit>>> {
        once_indexed(self.get()?.trial(&query, &definitions(define)).map(each))
    }

    /// Loads tools that the model did not ask for.
    #[napi(catch_unwind)]
    pub fn load(&mut self, arguments_json: String, define: Define<'_>) -> Result<Option<Vec<Match>>> {
        once_indexed(self.get_mut()?.load(&SearchRequest::parse(&arguments_json)?, &definitions(define)).map(each))
    }

    /// Runs `/lazy-tools`, and returns its output.
    #[napi(catch_unwind)]
    pub fn command(&mut self, input: String, define: Define<'_>) -> Result<Option<String>> {
        once_indexed(self.get_mut()?.command(&input, &definitions(define)))
    }

    /// Where each tool stands, and what has been saved.
    #[napi(catch_unwind)]
    pub fn status(&self, define: Define<'_>) -> Result<Status> {
        Ok(self.get()?.status(&definitions(define))?.into())
    }

    /// What has been saved.
    #[napi(catch_unwind)]
    pub fn savings(&self, define: Define<'_>) -> Result<Savings> {
        Ok(self.get()?.savings(&definitions(define))?.into())
    }

    /// The size of a tool's schema, if it is a deferred tool.
    #[napi(catch_unwind)]
    pub fn deferred_tokens(&self, name: String, define: Define<'_>) -> Result<Option<u32>> {
        Ok(self.get()?.deferred_tokens(&name, &definitions(define))?.map(|tokens| tokens as u32))
    }
}
