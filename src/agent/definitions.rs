//! Tool definitions: the host's, read on demand, and our own two.

use serde_json::json;

use super::{Engine, tokens};
use crate::config::Loading;
use crate::policy::{DEFER_EXECUTE_TOOL, TOOL_SEARCH};
use crate::text::inert_json;

/// The most bytes of schemas in one reply. The host cuts a result at 12,500 tokens, and a cut schema is useless, so
/// a tool that does not fit joins the list instead.
pub(super) const SCHEMA_BUDGET: usize = 32_000;

/// One tool's definition, as the host would send it.
#[derive(Debug, Clone, Default)]
pub struct Definition {
    /// What the tool says it does.
    pub description: String,
    /// Its name, description and parameters as compact JSON, if they can be written so.
    pub json: Option<String>,
}

/// Reads the definition of the tool at a position. Schemas are large, so they cross only when one is needed.
pub type Definitions<'a> = &'a dyn Fn(usize) -> Definition;

impl Definition {
    /// The definition as one line for the model, if it fits in a reply.
    pub(super) fn schema_line(&self) -> Option<String> {
        self.json.as_deref().filter(|json| json.len() <= SCHEMA_BUDGET).map(inert_json)
    }

    pub(super) fn tokens(&self) -> usize {
        tokens::estimate(self.json.as_deref().unwrap_or(&self.description))
    }
}

/// One of the two tools that the plugin adds.
#[derive(Debug, Clone)]
pub struct OwnTool {
    /// The name that the model calls.
    pub name: &'static str,
    /// What it does.
    pub description: &'static str,
    /// Its JSON Schema.
    pub parameters: serde_json::Value,
}

impl Engine {
    /// `tool_search` and `defer_execute_tool`. They depend on the settings alone, and every request pays for each word.
    pub fn own_tools(&self) -> [OwnTool; 2] {
        let strings = |description| json!({"type": "array", "items": {"type": "string"}, "description": description});
        let search = OwnTool {
            name: TOOL_SEARCH,
            description: "Find and load hidden tools. Try it before concluding that a capability is missing.",
            parameters: json!({"type": "object", "properties": {
                "queries": strings("Keywords, English or Chinese, one capability each"),
                "tool_names": strings("Tool names, or mcp__<server>__*"),
                "top_k": {"type": "integer", "description": "Per query, default 5"},
            }}),
        };
        let mut properties = json!({"toolName": {"type": "string"}});
        let description = if self.config.loading.unwrap_or(Loading::List) == Loading::List {
            "Load one hidden tool by name. Runs nothing."
        } else {
            properties["params"] = json!({"type": "object"});
            "Run a loaded tool that is not in your tool list, with params as its arguments. Without params, only load it."
        };
        let parameters = json!({"type": "object", "properties": properties, "required": ["toolName"]});
        [search, OwnTool { name: DEFER_EXECUTE_TOOL, description, parameters }]
    }
}
