//! What is the user told of a workspace's habits?

use super::usage::Usage;
use crate::text::label;

/// What a workspace's conversations have called, and what was chosen from that.
#[derive(Debug, Clone, PartialEq)]
pub struct Learned {
    /// How many recent conversations count.
    pub conversations: usize,
    /// Every tool that they called, the most used first.
    pub tools: Vec<Usage>,
    /// The tools that conversations start with.
    pub chosen: Vec<String>,
}

/// The answer to `/lazy-tools forget`.
pub const FORGOTTEN: &str = "autoTune has forgotten what this workspace calls, and learns again from the next \
                             conversation on. This conversation keeps its tools.";

impl Learned {
    /// What was chosen and why, in lines for `/lazy-tools`.
    pub fn text(&self) -> String {
        let recent = counted(self.conversations, "recent conversation");
        if self.chosen.is_empty() {
            return format!("autoTune has chosen no tool from this workspace's {recent}.");
        }
        let why = |tool: &Usage| {
            let calls = counted(tool.calls as usize, "call");
            format!("  {}: called in {} of {recent} ({calls})\n", label(&tool.name), tool.conversations)
        };
        let lines: String = self.tools.iter().filter(|tool| self.chosen.contains(&tool.name)).map(why).collect();
        format!("autoTune starts this workspace's conversations with:\n{lines}To start afresh: /lazy-tools forget")
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
