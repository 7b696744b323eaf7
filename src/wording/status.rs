//! What `/lazy-tools` shows.

use indexmap::IndexMap;

use super::reply::Group;
use super::{counted, list};
use crate::text::{label, quoted};

/// The most names on one line, and the most lines about servers.
const MAX_LISTED: usize = 40;

pub(crate) const HELP: &str = "\
/lazy-tools shows what is hidden, loaded and saved, for each server.
/lazy-tools why shows why each tool is visible or loaded.
/lazy-tools search <words> shows what a search finds, and loads nothing.
/lazy-tools load <name>… loads tools, or a server's tools, by name.
/lazy-tools forget drops what autoTune has learned in this workspace.";

pub(crate) const NOTHING_TO_FORGET: &str = "autoTune is off here, so it has chosen nothing.";

/// One tool, and why it is offered.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ToolStatus {
    /// Its name.
    pub name: String,
    /// The reason, in a few words.
    pub why: String,
}

/// The tools of one MCP server, or the host's own.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ServerStatus {
    /// `None` for the tools that belong to no server.
    pub name: Option<String>,
    /// How many it has.
    pub tools: usize,
    /// How many of them are hidden.
    pub hidden: usize,
    /// How many were deferred and are loaded.
    pub loaded: usize,
    /// About how many tokens all their schemas take.
    pub tokens: usize,
    /// How often this conversation has called them.
    pub calls: usize,
}

/// An estimate for the conversation so far.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Savings {
    /// The tokens that the next request leaves out, less those that the plugin adds.
    pub tokens_per_request: i64,
    /// The requests made with tools deferred.
    pub requests: usize,
    /// The loads that made the provider read the conversation again.
    pub cache_misses: usize,
    /// The saving in tokens at the uncached price, after everything that the plugin caused. Negative is a loss.
    pub net_tokens: i64,
    /// The bill without the plugin, in the same unit.
    pub tokens_without: i64,
    /// The saving as a share of the bill without the plugin.
    pub share: f64,
}

/// Everything that the plugin has decided for one agent.
#[derive(Debug, Clone, PartialEq)]
pub struct Status {
    /// The tools that are in every request.
    pub visible: Vec<ToolStatus>,
    /// The deferred tools that have been loaded, in order.
    pub loaded: Vec<ToolStatus>,
    /// The tools that are still hidden.
    pub deferred: Vec<String>,
    /// The host's own tools, then each server's.
    pub servers: Vec<ServerStatus>,
    /// The configured patterns that match no tool.
    pub unmatched_patterns: Vec<String>,
    /// The settings that were refused.
    pub problems: Vec<String>,
    /// What it has saved.
    pub savings: Savings,
}

/// One line that sums up, then one for each server, then anything that needs the user's attention.
pub(crate) fn summary(status: &Status) -> String {
    let Savings { net_tokens, share, requests, tokens_per_request, .. } = status.savings;
    let (tokens, percent) = (net_tokens.unsigned_abs(), (100.0 * share).abs());
    let saved = match net_tokens {
        _ if requests == 0 && status.deferred.is_empty() => "/lazy-tools why says why each is visible".to_owned(),
        _ if requests == 0 => format!("each request is about {tokens_per_request} tokens smaller"),
        0.. => format!("about {tokens} tokens saved, {percent:.0}% of the bill"),
        _ => format!("about {tokens} tokens lost, {percent:.0}% more than without the plugin"),
    };
    let mut lines =
        vec![format!("{} hidden, {} loaded; {saved}.", counted(status.deferred.len(), "tool"), status.loaded.len())];
    lines.extend(status.servers.iter().take(MAX_LISTED).map(server_line));
    if status.servers.len() > MAX_LISTED {
        lines.push(format!("And {} more.", status.servers.len() - MAX_LISTED));
    }
    if !status.unmatched_patterns.is_empty() {
        lines.push(format!("Patterns that match nothing: {}", list(&status.unmatched_patterns, MAX_LISTED, quoted)));
    }
    lines.extend(status.problems.iter().map(|problem| format!("Ignored setting: {problem}")));
    lines.join("\n")
}

fn server_line(server: &ServerStatus) -> String {
    let ServerStatus { name, tools, hidden, loaded, tokens, calls } = server;
    let name = name.as_deref().map_or_else(|| "Built in".to_owned(), label);
    let (tools, calls) = (counted(*tools, "tool"), counted(*calls, "call"));
    format!("{name}: {tools} ({hidden} hidden, {loaded} loaded), {tokens} tokens, {calls}")
}

/// The visible and the loaded tools, by reason.
pub(crate) fn reasons(status: &Status) -> String {
    let mut lines = Vec::new();
    for (heading, tools) in [("Visible", &status.visible), ("Loaded", &status.loaded)] {
        lines.push(format!("{heading}: {}", tools.len()));
        let mut groups = IndexMap::<&str, Vec<&str>>::new();
        for tool in tools {
            groups.entry(&tool.why).or_default().push(&tool.name);
        }
        lines.extend(groups.into_iter().map(|(why, names)| format!("  {why}: {}", list(&names, MAX_LISTED, label))));
    }
    lines.join("\n")
}

/// What the user's own search or load found.
pub(crate) fn findings(groups: &[Group], topics: &str) -> String {
    let mut lines = Vec::new();
    for group in groups {
        lines.extend(group.matches.iter().map(|found| match group.query {
            Some(_) => format!("{} {}", found.line(), quoted(&found.description)),
            None => found.line(),
        }));
        lines.extend(group.named_line());
    }
    if lines.is_empty() { format!("Nothing matches. Hidden topics: {topics}") } else { lines.join("\n") }
}
