//! Which tools does a message name, and may its author load them?

use super::catalog::{is_ours, mcp_parts, short_name};
use super::loaded::Reason;
use super::needs::{SPILLED_IMAGE_NOTICE, Signal};
use super::words::{Words, words};
use super::{Agent, Definitions};
use crate::search::name_words;

/// The most tools that one text loads. More than this is a catalog, not a request.
const MAX_MENTIONS: usize = 20;

/// Sources that carry text from the web, a tool or another conversation, or that list what merely exists.
const RELAYS: [&str; 8] = [
    "tool",
    "ptc-mode",
    "tools-code-mode",
    "subagent-settled",
    "subagent-report",
    "session-reference",
    "agent-instructions",
    "runtime-context",
];
const RELAYING_FORMS: [&str; 4] = ["relay", "recall", "catalog", "snapshot"];

/// A message on its way to the model.
#[derive(Debug, Clone, Default)]
pub struct Message {
    /// Who wrote it: `user`, or the host's name for one of its parts.
    pub source: String,
    /// The host's word for what kind of text it is.
    pub form: Option<String>,
    /// It comes from the agent that started this one.
    pub from_parent: bool,
    /// Its text.
    pub text: String,
}

/// A call that succeeded.
#[derive(Debug, Clone, Default)]
pub struct Outcome {
    /// The tool that ran.
    pub tool: String,
    /// The result as the model reads it.
    pub text: String,
    /// It goes on as a background job.
    pub started_job: bool,
}

/// The words of one text that may be tool names, kept until the next request's catalog is known.
#[derive(Debug)]
pub(super) struct Heard {
    words: Words,
    reason: Reason,
}

impl Heard {
    /// Names that were typed as names.
    pub fn names(names: Vec<String>, reason: Reason) -> Self {
        Self { words: names.into_iter().map(|text| (text, true)).collect(), reason }
    }

    /// Whether it has `name` in full or, for an MCP tool, in short.
    pub fn has(&self, name: &str) -> bool {
        self.words.contains_key(name) || self.words.contains_key(short_name(name))
    }
}

impl Agent {
    /// Reads a message for tools to load by the next request. Only the user, a parent agent and the host can name one.
    pub fn hear(&mut self, message: &Message) {
        let source = message.source.as_str();
        if let Some(signal) = Signal::of_source(source) {
            self.signal(signal);
        }
        let is_relayed =
            RELAYS.contains(&source) || message.form.as_deref().is_some_and(|form| RELAYING_FORMS.contains(&form));
        if message.from_parent || !is_relayed {
            self.heard.push(Heard { words: words(&message.text), reason: Reason::Named });
        }
    }

    /// Reads a call's result for tools that the host, or a skill that was just loaded, tells the model to use.
    ///
    /// A name counts only if the host's rendering added it: one that is also in `data`, the tool's raw value, may come
    /// from a file, a command or a server.
    pub fn hear_result(&mut self, outcome: &Outcome, data: impl FnOnce() -> Option<String>) {
        self.loaded.touch(&outcome.tool);
        if outcome.started_job {
            self.signal(Signal::Job);
        }
        // A web page is rendered from its data too freely for the comparison, and our own replies are full of names.
        if outcome.tool.starts_with("web_") || is_ours(&outcome.tool) {
            return;
        }
        let mut words = words(&outcome.text);
        if outcome.tool == "skill" {
            return self.heard.push(Heard { words, reason: Reason::Named });
        }
        words.retain(|name, _| mcp_parts(name).is_none() && self.catalog.deferrable_position(name).is_some());
        let has_spill_notice = outcome.text.contains(SPILLED_IMAGE_NOTICE);
        if (has_spill_notice || !words.is_empty())
            && let Some(data) = data()
        {
            if has_spill_notice && !data.contains(SPILLED_IMAGE_NOTICE) {
                self.signal(Signal::SpilledImage);
            }
            words.truncate(MAX_MENTIONS);
            words.retain(|name, _| !data.contains(name));
            self.heard.push(Heard { words, reason: Reason::Host });
        }
    }

    /// Empties what was heard. Naming a loaded tool counts as using it, even while its server is away.
    pub(super) fn take_heard(&mut self) -> Vec<Heard> {
        let heard = std::mem::take(&mut self.heard);
        self.loaded.touch_each(|name| heard.iter().any(|heard| heard.has(name)));
        heard
    }

    pub(super) fn load_heard(&mut self, definitions: Definitions) {
        for Heard { words, reason } in self.take_heard() {
            let named: Vec<usize> = words
                .iter()
                .filter_map(|(word, &is_marked)| self.named_by(word, is_marked))
                .take(MAX_MENTIONS)
                .collect();
            for tool in named {
                self.load_unasked(tool, reason, definitions);
            }
        }
    }

    /// The deferrable tool that `word` names. "GitHub" is no mention of a tool called `github`.
    fn named_by(&self, word: &str, is_marked: bool) -> Option<usize> {
        let tool = self.catalog.position(word).or_else(|| self.catalog.spellings().find(word))?;
        let is_unmistakable =
            is_marked || word.contains("__") || name_words(short_name(self.catalog.name(tool))).len() > 1;
        (is_unmistakable && self.catalog.is_deferrable(tool)).then_some(tool)
    }
}
