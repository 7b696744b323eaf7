//! The plain objects that JavaScript gets.

use napi_derive::napi;
use serde_json::{Value, json};

use super::events::Section;
use crate::agent;

pub(super) fn each<A, B: From<A>>(items: impl IntoIterator<Item = A>) -> Vec<B> {
    items.into_iter().map(B::from).collect()
}

/// One of the two tools that the plugin adds.
#[napi(object, object_from_js = false)]
pub struct OwnTool {
    pub name: &'static str,
    pub description: &'static str,
    #[napi(ts_type = "Record<string, unknown>")]
    pub parameters: Value,
}

impl From<agent::OwnTool> for OwnTool {
    fn from(agent::OwnTool { name, description, parameters }: agent::OwnTool) -> Self {
        Self { name, description, parameters }
    }
}

/// The next request, as it differs from the host's own.
#[napi(object, object_from_js = false)]
pub struct Plan {
    /// The positions of its tools, in order. Absent if nothing is deferred: it then has every tool but our two.
    pub tools: Option<Vec<u32>>,
    /// How many of those come before the loaded ones.
    pub visible_count: u32,
    /// The sections that are cut short, each with the text that stays.
    pub sections: Vec<Section>,
    /// What the hidden tools are about, for a program that sends no notices.
    pub hint: Option<String>,
    /// A message to add to the history.
    pub notice: Option<Notice>,
    /// The request must start a series, so that no tool is sent as an addition.
    pub starts_series: bool,
}

/// A message to add to the history.
#[napi(object, object_from_js = false)]
pub struct Notice {
    pub text: String,
    /// What to log with it.
    #[napi(ts_type = "object")]
    pub record: Value,
}

impl From<agent::Plan> for Plan {
    fn from(agent::Plan { tools, visible_count, sections, hint, notice, starts_series }: agent::Plan) -> Self {
        Self {
            tools: tools.map(|tools| tools.into_iter().map(|tool| tool as u32).collect()),
            visible_count: visible_count as u32,
            sections: sections.into_iter().map(|agent::Section { name, text }| Section { name, text }).collect(),
            hint,
            notice: notice.map(|agent::Notice { text, record }| Notice { text, record: json!(record) }),
            starts_series,
        }
    }
}

/// One tool that was asked for.
#[napi(object, object_from_js = false)]
pub struct Match {
    /// Its name, or what was typed if it is unavailable.
    pub name: String,
    /// The start of its description, or why it is unavailable.
    pub description: String,
    /// `deferred` means that it is still hidden: the search loads nothing, or had no room for it.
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
    #[napi(ts_type = "object")]
    pub receipt: Value,
}

impl From<agent::Reply> for Reply {
    fn from(agent::Reply { matches, remaining_deferred, text, receipt }: agent::Reply) -> Self {
        Self { matches: each(matches), remaining_deferred: remaining_deferred as u32, text, receipt: json!(receipt) }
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
    /// Text to add to an error that is about the arguments.
    pub after_error: Option<String>,
}

impl From<agent::Execution> for Execution {
    fn from(agent::Execution { reply, call }: agent::Execution) -> Self {
        let call =
            call.map(|agent::Call { tool, arguments, after_error }| Call { tool: tool as u32, arguments, after_error });
        Self { reply: reply.into(), call }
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

/// The tools of one MCP server, or those that belong to none.
#[napi(object)]
pub struct ServerStatus {
    /// Absent for the tools that belong to no server.
    pub name: Option<String>,
    pub tools: u32,
    pub hidden: u32,
    pub loaded: u32,
    /// About how many tokens all their schemas take.
    pub tokens: u32,
    /// How often this conversation has called them.
    pub calls: u32,
}

impl From<agent::ServerStatus> for ServerStatus {
    fn from(agent::ServerStatus { name, tools, hidden, loaded, tokens, calls }: agent::ServerStatus) -> Self {
        let [tools, hidden, loaded, tokens, calls] = [tools, hidden, loaded, tokens, calls].map(|count| count as u32);
        Self { name, tools, hidden, loaded, tokens, calls }
    }
}

/// An estimate for the conversation so far.
#[napi(object)]
pub struct Savings {
    /// The tokens that the next request leaves out, less those that the plugin adds.
    pub tokens_per_request: i64,
    pub requests: u32,
    /// The loads that made the provider read the conversation again.
    pub cache_misses: u32,
    /// The saving in tokens at the uncached price, after everything that the plugin caused. Negative is a loss.
    pub net_tokens: i64,
    /// The bill without the plugin, in the same unit.
    pub tokens_without: i64,
    /// The saving as a share of the bill without the plugin.
    pub share: f64,
}

impl From<agent::Savings> for Savings {
    fn from(
        agent::Savings { tokens_per_request, requests, cache_misses, net_tokens, tokens_without, share }: agent::Savings,
    ) -> Self {
        Self {
            tokens_per_request,
            requests: requests as u32,
            cache_misses: cache_misses as u32,
            net_tokens,
            tokens_without,
            share,
        }
    }
}

/// Everything that has been decided for one agent.
#[napi(object)]
pub struct Status {
    /// The tools that are in every request.
    pub visible: Vec<ToolStatus>,
    /// The deferred tools that have been loaded, in order.
    pub loaded: Vec<ToolStatus>,
    /// The tools that are still hidden.
    pub deferred: Vec<String>,
    pub servers: Vec<ServerStatus>,
    /// The configured patterns that match no tool.
    pub unmatched_patterns: Vec<String>,
    /// The settings that were refused.
    pub problems: Vec<String>,
    pub savings: Savings,
}

impl From<agent::Status> for Status {
    fn from(
        agent::Status { visible, loaded, deferred, servers, unmatched_patterns, problems, savings }: agent::Status,
    ) -> Self {
        let (visible, loaded, servers) = (each(visible), each(loaded), each(servers));
        Self { visible, loaded, deferred, servers, unmatched_patterns, problems, savings: savings.into() }
    }
}
