//! Every fact about DeepSeek Harness that the crate relies on.

pub(crate) mod keywords;

/// The host's tool that runs a program in PTC mode.
pub const RUN_CODE: &str = "run_code";

/// What nearly every task needs, and the tools that stand in for those on other hosts and presets.
pub const CORE: [&str; 13] = [
    "read",
    "write",
    "edit",
    "bash",
    "pwsh",
    "glob",
    "grep",
    "web_search",
    "web_fetch",
    "ask_user_question",
    "skill",
    "str_replace_editor",
    "apply_patch",
];

/// The server and the short name of an MCP tool, which the host names `mcp__<server>__<tool>`.
pub fn mcp_parts(name: &str) -> Option<(&str, &str)> {
    name.strip_prefix("mcp__")?.split_once("__")
}

/// `name` without an MCP server's prefix.
pub fn short_name(name: &str) -> &str {
    mcp_parts(name).map_or(name, |(_, short_name)| short_name)
}

/// Whether `name` is the tool that registers the others of a server which the host loads on demand.
pub fn is_loader(name: &str) -> bool {
    mcp_parts(name).is_some_and(|(_, tool)| tool == "load_tools")
}
