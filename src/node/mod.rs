//! The Node binding: conversions only. Doc comments here are for the JavaScript reader, in `index.d.ts`.

mod tool_index;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use napi::bindgen_prelude::{AsyncTask, Function};
use napi::{Env, Result, Task};
use napi_derive::napi;

use crate::policy::{Patterns, Placement};
use crate::{Config, agent};

/// Bad input throws with the code `InvalidArg`. Any other code is a fault of ours.
impl From<crate::Error> for napi::Error {
    fn from(error: crate::Error) -> Self {
        Self::new(napi::Status::InvalidArg, error.to_string())
    }
}

/// The version of the package that this binary was built from.
#[napi(catch_unwind)]
pub fn version() -> &'static str {
    env!("CARGO_PKG_VERSION")
}

/// Throws if there are too many patterns, or one is too long.
#[napi(catch_unwind)]
pub fn check_patterns(patterns: Vec<String>) -> Result<()> {
    Ok(Patterns::new(patterns).map(drop)?)
}

/// The compiled settings, and the catalogs and indexes that agents share.
#[napi]
pub struct Engine(Arc<agent::Engine>);

#[napi]
impl Engine {
    /// A bad setting takes its default, and is listed in `problems`.
    #[napi(constructor, catch_unwind)]
    pub fn new(config_json: String, lexicon_path: String) -> Self {
        Self(agent::Engine::new(Config::parse(&config_json), lexicon_path.into()))
    }

    /// What is wrong with the settings, each quoted and with the right form.
    #[napi(getter, catch_unwind)]
    pub fn problems(&self) -> Vec<String> {
        self.0.config.problems.iter().map(ToString::to_string).collect()
    }

    /// The `deferToolLoading` setting.
    #[napi(getter, catch_unwind)]
    pub fn enabled(&self) -> bool {
        self.0.config.enabled
    }

    /// The `deferInPtc` setting.
    #[napi(getter, catch_unwind)]
    pub fn defer_in_ptc(&self) -> bool {
        self.0.config.defer_in_ptc
    }

    /// Whether the policy keeps this tool out of the request.
    #[napi(catch_unwind)]
    pub fn defers(&self, name: String) -> bool {
        self.0.config.enabled && self.0.config.policy.placement(&name) == Placement::Deferred
    }

    /// The definitions of `tool_search` and `defer_execute_tool`.
    #[napi(catch_unwind)]
    pub fn own_tools(&self) -> Vec<OwnTool> {
        let convert = |agent::OwnTool { name, description, parameters }| OwnTool { name, description, parameters };
        self.0.own_tools().map(convert).into()
    }
}

/// Collects a catalog's definitions a slice at a time, then indexes them.
#[napi]
pub struct IndexBuilder {
    engine: Arc<agent::Engine>,
    slices: Vec<String>,
}

#[napi]
impl IndexBuilder {
    #[napi(constructor, catch_unwind)]
    pub fn new(engine: &Engine) -> Self {
        Self { engine: engine.0.clone(), slices: Vec::new() }
    }

    /// Adds the tools that `encodeTools` wrote.
    #[napi(catch_unwind)]
    pub fn add(&mut self, encoded_tools: String) {
        self.slices.push(encoded_tools);
    }

    /// Builds the index on a worker thread, unless an agent with the same tools has one.
    #[napi(catch_unwind, ts_return_type = "Promise<BuiltIndex>")]
    pub fn build(&mut self) -> AsyncTask<Building> {
        AsyncTask::new(Building(Self { engine: self.engine.clone(), slices: std::mem::take(&mut self.slices) }))
    }

    fn build_sync(&mut self) -> Result<BuiltIndex> {
        Ok(BuiltIndex(Some(self.engine.corpus(std::mem::take(&mut self.slices))?)))
    }
}

pub struct Building(IndexBuilder);

impl Task for Building {
    type Output = BuiltIndex;
    type JsValue = BuiltIndex;

    fn compute(&mut self) -> Result<BuiltIndex> {
        let built = catch_unwind(AssertUnwindSafe(|| self.0.build_sync()));
        built.unwrap_or_else(|_| Err(napi::Error::from_reason("building the search index panicked")))
    }

    fn resolve(&mut self, _: Env, built: BuiltIndex) -> Result<BuiltIndex> {
        Ok(built)
    }
}

/// An index on its way to `Agent.setIndex`.
#[napi]
pub struct BuiltIndex(Option<Arc<agent::Corpus>>);

/// The checked arguments of one `tool_search` call.
#[napi]
pub struct SearchRequest(agent::SearchRequest);

#[napi]
impl SearchRequest {
    /// Throws on arguments that are malformed or past a limit.
    #[napi(constructor, catch_unwind)]
    pub fn new(arguments_json: String) -> Result<Self> {
        Ok(Self(agent::SearchRequest::parse(&arguments_json)?))
    }

    /// Whether the agent needs an index to answer it.
    #[napi(getter, catch_unwind)]
    pub fn needs_index(&self) -> bool {
        self.0.needs_index()
    }
}

/// One checked `/lazy-tools` command.
#[napi]
pub struct Command(agent::Command);

#[napi]
impl Command {
    /// Throws, with the usage, on input that is no command.
    #[napi(constructor, catch_unwind)]
    pub fn new(input: String) -> Result<Self> {
        Ok(Self(agent::Command::parse(&input)?))
    }

    /// Whether the agent needs an index to answer it.
    #[napi(getter, catch_unwind)]
    pub fn needs_index(&self) -> bool {
        self.0.needs_index()
    }
}

/// Reads the definition of the tool at a position.
#[napi]
pub type Define<'scope> = Function<'scope, u32, Definition>;

fn definitions(define: Define<'_>) -> impl Fn(usize) -> agent::Definition {
    move |tool| define.call(tool as u32).map(Into::into).unwrap_or_default()
}

fn positions(tools: Vec<usize>) -> Vec<u32> {
    tools.into_iter().map(|tool| tool as u32).collect()
}

fn each<A, B: From<A>>(items: Vec<A>) -> Vec<B> {
    items.into_iter().map(B::from).collect()
}

/// One agent's loaded set and decisions. Tools are known by their position in the last `setCatalog`.
#[napi]
pub struct Agent(agent::Agent);

#[napi]
impl Agent {
    #[napi(constructor, catch_unwind)]
    pub fn new(engine: &Engine) -> Self {
        Self(agent::Agent::new(engine.0.clone()))
    }

    /// Frees its share of the catalog and the index now, not at the next garbage collection.
    #[napi(catch_unwind)]
    pub fn close(&mut self) {
        self.0 = agent::Agent::new(self.0.engine().clone());
    }

    /// Returns a warning, and stops deferring, if a catalog of this many tools is too large.
    #[napi(catch_unwind)]
    pub fn admit(&mut self, tool_count: u32) -> Option<String> {
        self.0.admit(tool_count as usize).err().map(|error| error.to_string())
    }

    /// Replaces the catalog.
    #[napi(catch_unwind)]
    pub fn set_catalog(&mut self, listing: Listing, define: Define<'_>) -> Result<()> {
        let Listing { names, own_scope, pinned } = listing;
        Ok(self.0.set_catalog(agent::Listing { names, own_scope, pinned }, &definitions(define))?)
    }

    /// Takes the index. Returns a warning if it was built without the lexicon.
    #[napi(catch_unwind)]
    pub fn set_index(&mut self, index: &mut BuiltIndex) -> Option<String> {
        let corpus = index.0.take()?;
        let warning = corpus.warning.as_ref().map(ToString::to_string);
        self.0.set_corpus(corpus);
        warning
    }

    /// Says how the agent's requests are sent.
    #[napi(catch_unwind)]
    pub fn set_route(&mut self, route: Route) {
        let Route { native_additions, code_mode, contexts_suppressed } = route;
        self.0.route = agent::Route { native_additions, code_mode, contexts_suppressed };
    }

    /// How many tools the catalog holds.
    #[napi(getter, catch_unwind)]
    pub fn tool_count(&self) -> u32 {
        self.0.tool_count() as u32
    }

    /// False while nothing may be hidden.
    #[napi(getter, catch_unwind)]
    pub fn is_deferring(&self) -> bool {
        self.0.is_deferring()
    }

    /// Whether this is a deferred tool that has been loaded.
    #[napi(catch_unwind)]
    pub fn is_loaded(&self, name: String) -> bool {
        self.0.is_loaded(&name)
    }

    /// Settles the next request's tool list. Loads count from here. `null` means every tool but our two.
    #[napi(catch_unwind)]
    pub fn offer(&mut self, define: Define<'_>) -> Option<Vec<u32>> {
        self.0.offer(&definitions(define)).map(positions)
    }

    /// The deferred tools that are not in the list.
    #[napi(catch_unwind)]
    pub fn unlisted(&self) -> Vec<u32> {
        positions(self.0.unlisted())
    }

    /// What becomes of each named prompt section, and the notes to add.
    #[napi(catch_unwind)]
    pub fn prompt(&mut self, sections: Vec<String>, define: Define<'_>) -> Prompt {
        self.0.prompt(&sections, &definitions(define)).into()
    }

    /// Judges a model's direct call: the reason to deny it, or `null`. A denial loads the tool.
    #[napi(catch_unwind)]
    pub fn gate(&mut self, name: String, define: Define<'_>) -> Option<String> {
        self.0.gate(&name, &definitions(define))
    }

    /// Answers `tool_search`.
    #[napi(catch_unwind)]
    pub fn search(&mut self, request: &SearchRequest, define: Define<'_>) -> Reply {
        self.0.search(&request.0, &definitions(define)).into()
    }

    /// Finds tools and loads none.
    #[napi(catch_unwind)]
    pub fn peek(&self, request: &SearchRequest, define: Define<'_>) -> Vec<Match> {
        each(self.0.peek(&request.0, &definitions(define)))
    }

    /// Loads tools that the model did not ask for.
    #[napi(catch_unwind)]
    pub fn load(&mut self, request: &SearchRequest, define: Define<'_>) -> Vec<Match> {
        each(self.0.load(&request.0, &definitions(define)))
    }

    /// Answers `defer_execute_tool`.
    #[napi(catch_unwind)]
    pub fn execute(&mut self, arguments_json: String, define: Define<'_>) -> Result<Execution> {
        let agent::Execution { reply, call } = self.0.execute(&arguments_json, &definitions(define))?;
        Ok(Execution { reply: reply.into(), call: call.map(Into::into) })
    }

    /// Runs `/lazy-tools`, and returns its output.
    #[napi(catch_unwind)]
    pub fn command(&mut self, command: &Command, define: Define<'_>) -> String {
        self.0.command(&command.0, &definitions(define))
    }

    /// Where each tool stands, and what has been saved.
    #[napi(catch_unwind)]
    pub fn status(&self, define: Define<'_>) -> Status {
        self.0.status(&definitions(define)).into()
    }

    /// Reads a message for tools that it names.
    #[napi(catch_unwind)]
    pub fn hear(&mut self, message: Message) {
        let Message { source, form, from_parent, text } = message;
        self.0.hear(&agent::Message { source, form, from_parent: from_parent.unwrap_or(false), text });
    }

    /// Reads a call's result for tools that the host or a skill names. `data` gives the result's raw value.
    #[napi(catch_unwind)]
    pub fn hear_result(&mut self, outcome: Outcome, data: Function<'_, (), String>) {
        let Outcome { tool, text, started_job } = outcome;
        self.0.hear_result(&agent::Outcome { tool, text, started_job }, || data.call(()).ok());
    }

    /// Loads what a feature of the host needs.
    #[napi(catch_unwind)]
    pub fn signal(&mut self, #[napi(ts_arg_type = "`${Signal}`")] signal: Signal) {
        self.0.signal(match signal {
            Signal::Plan => agent::Signal::Plan,
            Signal::Subagent => agent::Signal::Subagent,
        });
    }

    /// Takes over the parent's loads if this is a new fork of it, and says whether it is.
    #[napi(catch_unwind)]
    pub fn inherit(&mut self, parent: &Agent) -> bool {
        self.0.inherit(&parent.0)
    }

    /// Takes in one event of the conversation's log.
    #[napi(catch_unwind)]
    pub fn record(&mut self, event: LogEvent) {
        self.0.record(event.into());
    }

    /// Whether a request that failed with this code deserves one more try, in a new series.
    #[napi(catch_unwind)]
    pub fn should_retry_in_new_series(&self, code: String) -> bool {
        self.0.should_retry_in_new_series(&code)
    }

    /// Whether the next request must start a new series.
    #[napi(getter, catch_unwind)]
    pub fn starts_series(&self) -> bool {
        self.0.starts_series()
    }
}

/// One of the two tools that the plugin adds.
#[napi(object, object_from_js = false)]
pub struct OwnTool {
    pub name: &'static str,
    pub description: &'static str,
    #[napi(ts_type = "Record<string, unknown>")]
    pub parameters: serde_json::Value,
}

/// What the host lists for one agent.
#[napi(object)]
pub struct Listing {
    /// Every tool that the agent may use.
    pub names: Vec<String>,
    /// Those in its own scope, which are never deferred.
    pub own_scope: Vec<String>,
    /// Patterns of tools that other plugins keep visible.
    pub pinned: Vec<String>,
}

/// One tool's definition.
#[napi(object)]
pub struct Definition {
    pub description: String,
    /// Its name, description and parameters as compact JSON, if they can be written so.
    pub json: Option<String>,
}

impl From<Definition> for agent::Definition {
    fn from(Definition { description, json }: Definition) -> Self {
        Self { description, json }
    }
}

/// How an agent's requests are sent.
#[napi(object)]
pub struct Route {
    /// The provider adds a tool in the history, and so keeps its cache.
    pub native_additions: bool,
    /// The model calls tools from a program.
    pub code_mode: bool,
    /// Notes can only go in the system prompt.
    pub contexts_suppressed: bool,
}

/// Text for the model that belongs after the cached prefix.
#[napi(object)]
pub struct Note {
    pub name: String,
    pub text: String,
}

/// How the next request's prompt differs from the host's.
#[napi(object, object_from_js = false)]
pub struct Prompt {
    /// For each section: it stays, it is left out, or it follows the cached prefix.
    #[napi(ts_type = "Array<'keep' | 'hide' | 'move'>")]
    pub fates: Vec<&'static str>,
    pub notes: Vec<Note>,
}

impl From<agent::Prompt> for Prompt {
    fn from(agent::Prompt { fates, notes }: agent::Prompt) -> Self {
        let word = |fate| match fate {
            agent::Fate::Keep => "keep",
            agent::Fate::Hide => "hide",
            agent::Fate::Move => "move",
        };
        let notes = notes.into_iter().map(|agent::Note { name, text }| Note { name, text });
        Self { fates: fates.into_iter().map(word).collect(), notes: notes.collect() }
    }
}

/// One tool that was asked for.
#[napi(object, object_from_js = false)]
pub struct Match {
    /// Its name, or what was typed if it is unavailable.
    pub name: String,
    /// The start of its description, or why it is unavailable.
    pub description: String,
    /// Only a search that loads nothing says `deferred`.
    #[napi(ts_type = "'loaded' | 'already_loaded' | 'unavailable' | 'deferred'")]
    pub status: &'static str,
    /// The tools that an unavailable name may have meant.
    pub suggestions: Option<Vec<String>>,
}

impl From<agent::Match> for Match {
    fn from(agent::Match { name, description, status, suggestions, .. }: agent::Match) -> Self {
        Self {
            name,
            description,
            status: status.as_str(),
            suggestions: Some(suggestions).filter(|names| !names.is_empty()),
        }
    }
}

/// The answer to a call that loads tools.
#[napi(object, object_from_js = false)]
pub struct Reply {
    pub matches: Vec<Match>,
    /// How many tools are still hidden.
    pub remaining_deferred: u32,
    /// What the model reads.
    pub text: String,
    /// What to log with the result, for a resume.
    pub receipt: Receipt,
}

/// The deferred tools that one call asked for.
#[napi(object)]
pub struct Receipt {
    /// The version of this format.
    pub lazy_tools: u32,
    pub listed: Vec<String>,
    pub proxied: Vec<String>,
}

impl From<agent::Reply> for Reply {
    fn from(agent::Reply { matches, remaining_deferred, text, receipt }: agent::Reply) -> Self {
        let agent::Receipt { lazy_tools, listed, proxied } = receipt;
        let receipt = Receipt { lazy_tools, listed, proxied };
        Self { matches: each(matches), remaining_deferred: remaining_deferred as u32, text, receipt }
    }
}

/// The answer to a call of `defer_execute_tool`.
#[napi(object, object_from_js = false)]
pub struct Execution {
    pub reply: Reply,
    /// What to run in place of that reply.
    pub call: Option<Call>,
}

/// A call to make for the model.
#[napi(object)]
pub struct Call {
    /// The tool's position.
    pub tool: u32,
    /// A JSON object.
    pub arguments: String,
    /// Text to add to a result.
    pub after_success: Option<String>,
    /// Text to add to an error.
    pub after_error: Option<String>,
}

impl From<agent::Call> for Call {
    fn from(agent::Call { tool, arguments, after_success, after_error }: agent::Call) -> Self {
        Self { tool: tool as u32, arguments, after_success, after_error }
    }
}

/// One tool, and why it is offered.
#[napi(object)]
pub struct ToolStatus {
    pub name: String,
    pub why: String,
}

impl From<agent::ToolStatus> for ToolStatus {
    fn from(agent::ToolStatus { name, why }: agent::ToolStatus) -> Self {
        Self { name, why }
    }
}

/// Everything that has been decided for one agent.
#[napi(object, object_from_js = false)]
pub struct Status {
    /// The tools that are in every request.
    pub visible: Vec<ToolStatus>,
    /// The deferred tools that have been loaded, in order.
    pub loaded: Vec<ToolStatus>,
    /// The tools that are still hidden.
    pub deferred: Vec<String>,
    /// The configured patterns that match no tool.
    pub unmatched_patterns: Vec<String>,
    pub savings: Savings,
}

/// An estimate for the conversation so far.
#[napi(object, object_from_js = false)]
pub struct Savings {
    /// The tokens that each request leaves out, less those that the plugin adds.
    pub tokens_per_request: i64,
    pub requests: u32,
    /// The loads that made the provider read the conversation again.
    pub cache_misses: u32,
    /// The saving in tokens at the uncached price, after those misses. Negative is a loss.
    pub net_tokens: i64,
    /// A setting that would save more.
    pub advice: Option<&'static str>,
}

impl From<agent::Status> for Status {
    fn from(agent::Status { visible, loaded, deferred, unmatched_patterns, savings }: agent::Status) -> Self {
        let agent::Savings { tokens_per_request, requests, cache_misses, net_tokens, advice } = savings;
        let (requests, cache_misses) = (requests as u32, cache_misses as u32);
        let savings = Savings { tokens_per_request, requests, cache_misses, net_tokens, advice };
        Self { visible: each(visible), loaded: each(loaded), deferred, unmatched_patterns, savings }
    }
}

/// A message on its way to the model.
#[napi(object)]
pub struct Message {
    /// Who wrote it: `user`, or the host's name for one of its parts.
    pub source: String,
    /// The host's word for what kind of text it is.
    pub form: Option<String>,
    /// It comes from the agent that started this one.
    pub from_parent: Option<bool>,
    pub text: String,
}

/// A call that succeeded.
#[napi(object)]
pub struct Outcome {
    pub tool: String,
    /// The result as the model reads it.
    pub text: String,
    /// It goes on as a background job.
    pub started_job: bool,
}

/// A feature of the host that has come into play.
#[napi(string_enum = "lowercase")]
pub enum Signal {
    Plan,
    Subagent,
}

/// Something that the host logged.
#[napi]
pub enum LogEvent {
    Request { tools: Vec<String>, starts_series: bool },
    Addition,
    Failure,
    Answer { prompt_tokens: u32 },
    Call { name: String },
    Result { name: String, error: Option<String>, meta: Option<String> },
    Notes { names: Vec<String> },
    Command { input: String },
    Goal,
    Delegation { provider: String },
    Pruning,
    Compaction,
}

impl From<LogEvent> for agent::Event {
    fn from(event: LogEvent) -> Self {
        match event {
            LogEvent::Request { tools, starts_series } => Self::Request { tools, starts_series },
            LogEvent::Addition => Self::Addition,
            LogEvent::Failure => Self::Failure,
            LogEvent::Answer { prompt_tokens } => Self::Answer { prompt_tokens: prompt_tokens as usize },
            LogEvent::Call { name } => Self::Call { name },
            LogEvent::Result { name, error, meta } => Self::Result { name, error, meta },
            LogEvent::Notes { names } => Self::Notes { names },
            LogEvent::Command { input } => Self::Command { input },
            LogEvent::Goal => Self::Goal,
            LogEvent::Delegation { provider } => Self::Delegation { provider },
            LogEvent::Pruning => Self::Pruning,
            LogEvent::Compaction => Self::Compaction,
        }
    }
}
