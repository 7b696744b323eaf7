//! The `/lazy-tools` command.

use indexmap::IndexMap;

use super::reply::Match;
use super::status::{Status, ToolStatus};
use super::{Agent, Definitions, SearchRequest};
use crate::Error;
use crate::policy::split_list;
use crate::search::check_query;
use crate::text::{label, quoted};

/// The most names written on one line.
const MAX_LISTED: usize = 40;

/// What the user typed after `/lazy-tools`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Command {
    /// Nothing, or `status`.
    Status,
    /// `search <words>`.
    Search(SearchRequest),
    /// `load <name>…`.
    Load(SearchRequest),
}

impl Command {
    /// Reads the command's input.
    pub fn parse(input: &str) -> Result<Self, Error> {
        check_query(input)?;
        let (verb, rest) = input.trim().split_once(char::is_whitespace).unwrap_or((input.trim(), ""));
        match (verb.to_lowercase().as_str(), rest.is_empty()) {
            ("" | "status", true) => Ok(Self::Status),
            ("search", false) => SearchRequest::for_query(rest.trim()).map(Self::Search),
            ("load", false) => {
                SearchRequest::for_names(&split_list(&rest.replace(char::is_whitespace, ","))).map(Self::Load)
            }
            _ => Err(Error::BadCommand(quoted(input.trim()))),
        }
    }

    /// Whether it has keywords to look for, and so needs the index.
    pub fn needs_index(&self) -> bool {
        matches!(self, Self::Search(_))
    }
}

impl Agent {
    /// Runs the command, and returns what the user reads.
    pub fn command(&mut self, command: &Command, definitions: Definitions) -> String {
        let described = |found: &Match| format!("{} {}", found.line(), quoted(&found.description));
        let lines: Vec<String> = match command {
            Command::Status => self.report(&self.status(definitions)),
            Command::Search(request) => self.peek(request, definitions).iter().map(described).collect(),
            Command::Load(request) => self.load(request, definitions).iter().map(Match::line).collect(),
        };
        if lines.is_empty() {
            format!("Nothing matches. Hidden topics: {}", self.catalog.topics())
        } else {
            lines.join("\n")
        }
    }

    fn report(&self, status: &Status) -> Vec<String> {
        let mut lines = vec![format!("Visible: {}", status.visible.len())];
        lines.extend(by_reason(&status.visible));
        lines.push(format!("Loaded: {}", status.loaded.len()));
        lines.extend(by_reason(&status.loaded));
        lines.push(format!("Deferred: {}", status.deferred.len()));
        if !status.deferred.is_empty() {
            lines.push(format!("  matched by defer: {}", listed(&status.deferred, label)));
            lines.push(format!("  topics: {}", self.catalog.topics()));
        }
        if !status.unmatched_patterns.is_empty() {
            lines.push(format!("Patterns that match nothing: {}", listed(&status.unmatched_patterns, quoted)));
        }
        let saved = &status.savings;
        lines.push(format!("Each request is about {} tokens smaller.", saved.tokens_per_request));
        lines.push(format!(
            "Saved so far: about {} tokens at the uncached price (requests: {}, cache misses from loads: {}).",
            saved.net_tokens, saved.requests, saved.cache_misses
        ));
        lines.extend(saved.advice.map(str::to_owned));
        lines
    }
}

fn by_reason(tools: &[ToolStatus]) -> Vec<String> {
    let mut groups = IndexMap::<&str, Vec<&str>>::new();
    for tool in tools {
        groups.entry(&tool.why).or_default().push(&tool.name);
    }
    groups.into_iter().map(|(why, names)| format!("  {why}: {}", listed(&names, label))).collect()
}

fn listed(names: &[impl AsRef<str>], write: fn(&str) -> String) -> String {
    let shown = names.iter().take(MAX_LISTED).map(|name| write(name.as_ref()));
    let more = (names.len() > MAX_LISTED).then(|| format!("and {} more", names.len() - MAX_LISTED));
    shown.chain(more).collect::<Vec<_>>().join(", ")
}
