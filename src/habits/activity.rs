//! What counts as use of a tool?

use super::Time;
use crate::agent::Receipt;
use crate::policy::is_guard;

/// A conversation that a user began. What its subagents do counts as part of it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ConversationId {
    /// The host's id.
    pub id: String,
    /// When it began.
    pub started_at: Time,
}

impl ConversationId {
    pub(super) fn key(&self) -> String {
        format!("{:08x}", crc32fast::hash(self.id.as_bytes()))
    }
}

/// An answer of the model, or the end of a call.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Activity {
    /// When it was logged.
    pub time: Time,
    /// The tool that was called; `None` for an answer.
    pub tool: Option<String>,
    /// The call failed, or was denied.
    pub failed: bool,
    /// The JSON that one of our tools logged with its result.
    pub receipt: Option<String>,
}

impl Activity {
    /// The tool that ran and succeeded, itself or by proxy. A search, a load and a denied call name none.
    pub(super) fn used_tool(&self) -> Option<String> {
        let tool = match &self.receipt {
            Some(receipt) => Receipt::parse(receipt)?.ran,
            None => self.tool.clone(),
        };
        tool.filter(|tool| !self.failed && !is_guard(tool))
    }
}
