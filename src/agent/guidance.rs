//! Which prompt sections are about hidden tools?

use std::collections::HashSet;

use super::Agent;
use super::catalog::mcp_parts;

/// What becomes of one of the host's prompt sections.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    /// It stays where it is.
    Keep,
    /// Its tools are all hidden, so the model does not read it.
    Hide,
    /// It follows its tool into the history, which leaves the system prompt's bytes as they were.
    Move,
}

/// The section that `tool` shares with its family. A tool's own section is `tool:<name>`.
pub(super) fn family_section(tool: &str) -> Option<String> {
    if let Some((server, _)) = mcp_parts(tool) {
        return Some(format!("mcp:{server}"));
    }
    let section = match tool {
        "get_goal" | "create_goal" | "update_goal" => "tool:goal",
        "list_mcp_resources" | "list_mcp_resource_templates" | "read_mcp_resource" => "mcp-resource-servers",
        _ => match tool.split('_').next()? {
            "job" => "tool:jobs",
            "subagent" => "tool:subagent",
            "cordis" => "tool:cordis",
            "terminal" => "tool:pty",
            "session" => "tool:session-query",
            _ => return None,
        },
    };
    Some(section.to_owned())
}

/// The tool of a section named `tool:<name>` or `tool:<name>:<topic>`.
fn subject(section: &str) -> Option<&str> {
    section.strip_prefix("tool:")?.split(':').next()
}

impl Agent {
    pub(super) fn fates(&self, sections: &[String]) -> Vec<Fate> {
        let loaded_families: HashSet<String> =
            self.present_loads().filter_map(|(tool, _)| family_section(self.catalog.name(tool))).collect();
        let arrived = if self.route.contexts_suppressed { Fate::Keep } else { Fate::Move };
        let fate_if = |is_loaded| if is_loaded { arrived } else { Fate::Hide };
        let fate = |section: &String| match (self.catalog.families.get(section), subject(section)) {
            _ if !self.deferring => Fate::Keep,
            (Some(true), _) => fate_if(loaded_families.contains(section)),
            (None, Some(name)) if self.catalog.deferrable_position(name).is_some() => {
                fate_if(self.loaded.get(name).is_some())
            }
            // A server's instructions outlast its tools, and must not enter the system prompt when those go.
            (None, None) if section.starts_with("mcp:") => arrived,
            _ => Fate::Keep,
        };
        sections.iter().map(fate).collect()
    }
}
