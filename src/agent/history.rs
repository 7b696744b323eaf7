//! What does the conversation's log say? The same events rebuild a resumed agent and keep a live one current.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::additions::Additions;
use super::catalog::is_ours;
use super::loaded::{Reason, Via};
use super::mention::Heard;
use super::offer::SCHEMA_NOTE;
use super::reply::{Receipt, read_denial};
use super::savings::Ledger;
use super::{Agent, Command, Signal};
use crate::policy::{DEFER_EXECUTE_TOOL, TOOL_SEARCH};

/// Something that the host logged.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Event {
    /// A request's tool list, logged when it changes or a series starts.
    Request {
        /// The names, in order.
        tools: Vec<String>,
        /// Earlier additions are folded into this list.
        starts_series: bool,
    },
    /// The host put an added tool in the history.
    Addition,
    /// A request failed.
    Failure,
    /// The model answered.
    Answer {
        /// The size of the request, cached or not.
        prompt_tokens: usize,
    },
    /// The model called a tool.
    Call {
        /// The tool.
        name: String,
    },
    /// A call ended.
    Result {
        /// The tool.
        name: String,
        /// The start of its text, if it failed.
        error: Option<String>,
        /// The JSON that the tool had logged with it.
        meta: Option<String>,
    },
    /// The model was sent runtime contexts.
    Notes {
        /// Their names.
        names: Vec<String>,
    },
    /// The user ran `/lazy-tools`.
    Command {
        /// What followed it.
        input: String,
    },
    /// The goal changed.
    Goal,
    /// This conversation is a subagent's from here on.
    Delegation {
        /// What started it, such as `fork` or `spawn`.
        provider: String,
    },
    /// Long tool results were cut, and any schemas in them.
    Pruning,
    /// The history was replaced by a summary.
    Compaction,
}

/// What an agent remembers of its requests.
#[derive(Debug, Default)]
pub(super) struct History {
    /// Sorted hashes of the last request's tool names. With `defer: []` that is the whole catalog, so no names are kept.
    last_request: Vec<u64>,
    /// A fork that has made no request of its own yet.
    pub is_new_fork: bool,
    is_just_compacted: bool,
    pub additions: Additions,
    pub ledger: Ledger,
}

fn hash(name: &str) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(name)
}

impl History {
    pub fn last_request_had(&self, name: &str) -> bool {
        self.last_request.binary_search(&hash(name)).is_ok()
    }

    /// Whether the provider has anything cached.
    pub fn has_answer(&self) -> bool {
        self.ledger.has_answer()
    }
}

impl Agent {
    /// Takes in one logged event. Recording what this agent did itself changes nothing.
    pub fn record(&mut self, event: Event) {
        match event {
            Event::Request { tools, starts_series } => self.record_request(&tools, starts_series),
            Event::Addition => self.history.additions.added(),
            Event::Failure => self.history.additions.failed(),
            Event::Answer { prompt_tokens } => {
                self.history.additions.answered();
                self.history.ledger.answered(prompt_tokens, self.history.last_request_had(TOOL_SEARCH));
                self.history.is_just_compacted = false;
                self.loaded.mark_history_shown();
                // Anything still here was heard by an earlier process, which loaded it for this request.
                self.take_heard();
            }
            // The plugin was absent or idle then, and the model has come to rely on this tool.
            Event::Call { name }
                if !self.history.last_request_had(TOOL_SEARCH) && self.history.last_request_had(&name) =>
            {
                self.loaded.load(&name, Reason::Call, Via::List);
            }
            Event::Call { name } => self.loaded.touch(&name),
            Event::Result { name, error, meta } => self.record_result(&name, error.as_deref(), meta.as_deref()),
            Event::Notes { names } => {
                for name in names.iter().filter_map(|name| name.strip_prefix(SCHEMA_NOTE)) {
                    if self.loaded.get(name).is_none() {
                        self.loaded.load(name, Reason::Log, Via::Note);
                    }
                }
            }
            Event::Command { input } => {
                if let Ok(Command::Load(request)) = Command::parse(&input) {
                    self.heard.push(Heard::names(request.names, Reason::Request));
                }
            }
            Event::Goal => self.signal(Signal::Goal),
            Event::Delegation { provider } => self.history.is_new_fork = provider.contains("fork"),
            Event::Pruning => {
                self.history.additions.compacted();
                self.loaded.list_all();
            }
            Event::Compaction => {
                self.history.additions.compacted();
                // The host summarises again at once if the first summary is too long. Nothing could be used in between.
                if !std::mem::replace(&mut self.history.is_just_compacted, true) {
                    self.loaded.compact();
                }
            }
        }
    }

    fn record_request(&mut self, tools: &[String], starts_series: bool) {
        let follows_one_of_ours = self.history.last_request_had(TOOL_SEARCH);
        let names = || tools.iter().map(String::as_str);
        let is_new = |name: &&str| !is_ours(name) && !self.history.last_request_had(name);
        let was_named = |name: &str| self.heard.iter().any(|heard| heard.has(name));
        let loads: Vec<&str> = match tools.windows(2).position(|pair| pair == [TOOL_SEARCH, DEFER_EXECUTE_TOOL]) {
            Some(ours) => names().skip(ours + 2).collect(),
            // The host ordered this list, so a load shows only as a difference, or by having been named.
            None if !names().any(|name| name == TOOL_SEARCH) => Vec::new(),
            None => names().filter(|name| (follows_one_of_ours && is_new(name)) || was_named(name)).collect(),
        };
        if follows_one_of_ours && loads.iter().any(is_new) {
            self.history.ledger.list_grew();
        }
        self.loaded.adopt(&loads);
        self.history.additions.request(starts_series);
        self.history.is_new_fork = false;
        self.history.last_request = names().map(hash).collect();
        self.history.last_request.sort_unstable();
    }

    fn record_result(&mut self, name: &str, error: Option<&str>, meta: Option<&str>) {
        // A program's calls are logged only once they end.
        self.loaded.touch(name);
        if let Some(via) = error.and_then(|error| read_denial(name, error)) {
            self.loaded.load(name, Reason::Call, via);
        }
        if let Some(receipt) = meta.filter(|_| is_ours(name)).and_then(Receipt::parse) {
            for (names, via) in [(receipt.listed, Via::List), (receipt.proxied, Via::Reply)] {
                for name in names {
                    self.loaded.load(&name, Reason::Search, via);
                }
            }
        }
    }
}
