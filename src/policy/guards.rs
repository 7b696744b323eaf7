//! The tools that no setting can defer.

use crate::dsh;

/// The tool that finds and loads deferred tools.
pub const TOOL_SEARCH: &str = "tool_search";

/// The tool that loads one deferred tool by name, and runs it when loading is by proxy.
pub const DEFER_EXECUTE_TOOL: &str = "defer_execute_tool";

/// Whether hiding `name` would cut the model off from other tools.
pub(crate) fn is_guard(name: &str) -> bool {
    matches!(name, TOOL_SEARCH | DEFER_EXECUTE_TOOL | dsh::RUN_CODE) || dsh::is_loader(name)
}
