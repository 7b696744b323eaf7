//! What is the model told about a load?

use serde::{Deserialize, Serialize};

use super::Agent;
use super::loaded::Via;
use crate::text::label;

/// The version of [`Receipt`]. Conversation logs hold every version ever released.
const RECEIPT_FORMAT: u32 = 1;

const SCHEMA_LEAD: &str = "Its schema: ";

/// Where a tool that was asked for stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MatchStatus {
    /// This call loaded it.
    Loaded,
    /// It was loaded before, or never deferred.
    AlreadyLoaded,
    /// This agent has no such tool, or has several by that name.
    Unavailable,
    /// It is still hidden. Only a search that loads nothing says this.
    Deferred,
}

impl MatchStatus {
    /// The word that the model reads.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Loaded => "loaded",
            Self::AlreadyLoaded => "already_loaded",
            Self::Unavailable => "unavailable",
            Self::Deferred => "deferred",
        }
    }
}

/// One tool that was asked for.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Match {
    /// Its name, or what was typed if it is unavailable.
    pub name: String,
    /// The start of its description, or why it is unavailable.
    pub description: String,
    /// Where it stands.
    pub status: MatchStatus,
    /// The tools that an unavailable name may have meant.
    pub suggestions: Vec<String>,
    /// Its definition as JSON, if this call loaded it by proxy.
    pub schema: Option<String>,
}

impl Match {
    /// `name: status`, with any suggestions.
    pub(super) fn line(&self) -> String {
        let line = format!("{}: {}", label(&self.name), self.status.as_str());
        let suggestions: Vec<String> = self.suggestions.iter().map(|name| label(name)).collect();
        match suggestions.as_slice() {
            [] => line,
            names => format!("{line}. {} Did you mean {}?", self.description, names.join(" or ")),
        }
    }
}

/// The deferrable tools that one call asked for. The host logs it with the result, and a resume reads it back.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Receipt {
    /// The version of this format.
    pub lazy_tools: u32,
    /// Those in the tool list.
    pub listed: Vec<String>,
    /// Those whose schema is in the history.
    pub proxied: Vec<String>,
}

impl Receipt {
    /// `None` for a result's metadata that is not ours, or is from a later release.
    pub(super) fn parse(json: &str) -> Option<Self> {
        serde_json::from_str(json).ok().filter(|receipt: &Self| receipt.lazy_tools == RECEIPT_FORMAT)
    }
}

/// The answer to a call that loads tools.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Reply {
    /// What was asked for, best first.
    pub matches: Vec<Match>,
    /// How many tools are still hidden.
    pub remaining_deferred: usize,
    /// What the model reads.
    pub text: String,
    /// What the log keeps.
    pub receipt: Receipt,
}

impl Agent {
    pub(super) fn reply(&self, matches: Vec<Match>, remarks: Vec<String>) -> Reply {
        let mut receipt = Receipt { lazy_tools: RECEIPT_FORMAT, listed: Vec::new(), proxied: Vec::new() };
        let mut lines = Vec::new();
        let mut usable = 0;
        for found in &matches {
            lines.push(found.line());
            lines.extend(found.schema.clone());
            usable += usize::from(found.status != MatchStatus::Unavailable);
            match self.loaded.get(&found.name).filter(|_| found.status != MatchStatus::Unavailable) {
                Some(load) if load.via == Via::List => receipt.listed.push(found.name.clone()),
                Some(_) => receipt.proxied.push(found.name.clone()),
                None => {}
            }
        }
        lines.extend(remarks);
        lines.push(if usable == 0 { self.nothing_found(&matches) } else { self.next_step(&matches, usable, &receipt) });
        Reply { matches, remaining_deferred: self.remaining_deferred(), text: lines.join("\n"), receipt }
    }

    fn nothing_found(&self, matches: &[Match]) -> String {
        if matches.iter().any(|found| !found.suggestions.is_empty()) {
            "Nothing was loaded. Ask again with the full name.".to_owned()
        } else if self.remaining_deferred() == 0 {
            "Nothing was loaded: no tool is hidden.".to_owned()
        } else {
            format!("Nothing matches, so nothing was loaded. Hidden topics: {}", self.catalog.topics())
        }
    }

    fn next_step(&self, matches: &[Match], usable: usize, receipt: &Receipt) -> String {
        let by_proxy = "through defer_execute_tool({toolName, params})";
        let how = match receipt.proxied.len() {
            _ if self.route.code_mode => "from your next run_code".to_owned(),
            0 => "directly".to_owned(),
            proxied if proxied == usable => by_proxy.to_owned(),
            _ => format!("directly if it is in your tool list, otherwise {by_proxy}"),
        };
        if matches.iter().any(|found| found.status == MatchStatus::Loaded) {
            format!("Next, call the one you need {how}.")
        } else {
            format!("Do not search again: call the one you need {how}.")
        }
    }
}

/// The text of a proxied tool's schema, where no search reply carries it.
pub(super) fn schema_note(name: &str, schema: &str) -> String {
    format!(
        "{} is loaded; call it through defer_execute_tool({{toolName, params}}). {SCHEMA_LEAD}{schema}",
        label(name)
    )
}

/// Logs hold these words, and [`read_denial`] finds loads by them: a change needs a new format version.
fn denial_opening(name: &str) -> String {
    format!("Tool {} is deferred and was not run", label(name))
}

/// Why a direct call was refused, with the tool's `schema` if it was loaded by proxy.
pub(super) fn denial(name: &str, schema: Option<&str>) -> String {
    let schema = schema.map_or_else(String::new, |schema| format!("\n{SCHEMA_LEAD}{schema}"));
    let opening = denial_opening(name);
    format!("{opening}. It is now loaded, as by tool_search: check its parameters and call it again.{schema}")
}

/// How `name` was loaded, if `error` is our denial of it.
pub(super) fn read_denial(name: &str, error: &str) -> Option<Via> {
    let rest = error.strip_prefix("Error: ")?.strip_prefix(&denial_opening(name))?;
    Some(if rest.contains(SCHEMA_LEAD) { Via::Reply } else { Via::List })
}
