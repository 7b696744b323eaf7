//! The tools that stay visible without any setting.

/// The tool that finds and loads deferred tools.
pub const TOOL_SEARCH: &str = "tool_search";

/// The tool that loads one deferred tool by name, and runs it when loading is by proxy.
pub const DEFER_EXECUTE_TOOL: &str = "defer_execute_tool";

/// The host's tool that runs a program in PTC mode.
pub const RUN_CODE: &str = "run_code";

/// What nearly every task needs. It stays visible until the user names a list of their own.
pub const CORE: [&str; 11] =
    ["read", "write", "edit", "bash", "pwsh", "glob", "grep", "web_search", "web_fetch", "ask_user_question", "skill"];

/// Whether hiding `name` would cut the model off from other tools.
pub(super) fn is_guard(name: &str) -> bool {
    matches!(name, TOOL_SEARCH | DEFER_EXECUTE_TOOL | RUN_CODE)
        || (name.starts_with("mcp__") && name.ends_with("__load_tools"))
}
