//! The binding of `autoTune`. Dates are milliseconds since 1970.

use napi::bindgen_prelude::Function;
use napi_derive::napi;

use super::engine::Engine;
use crate::habits::{self, Time};

/// A conversation that a user began.
#[napi(object, object_to_js = false)]
pub struct ConversationId {
    pub id: String,
    pub created_at: f64,
}

impl From<ConversationId> for habits::ConversationId {
    fn from(ConversationId { id, created_at }: ConversationId) -> Self {
        Self { id, started_at: created_at as Time }
    }
}

/// An answer of the model, or the end of a call.
#[napi(object, object_to_js = false)]
pub struct Activity {
    pub time: f64,
    /// Absent for an answer.
    pub tool: Option<String>,
    pub failed: Option<bool>,
    /// The JSON that one of our tools logged with its result.
    pub receipt: Option<String>,
}

impl From<Activity> for habits::Activity {
    fn from(Activity { time, tool, failed, receipt }: Activity) -> Self {
        Self { time: time as Time, tool, failed: failed.unwrap_or_default(), receipt }
    }
}

/// What a workspace's recent conversations have called.
#[napi(object, object_from_js = false)]
pub struct Learned {
    /// How many conversations count.
    pub conversations: u32,
    /// Every tool that they called, the most used first.
    pub tools: Vec<ToolUsage>,
    /// What was chosen and why, in English.
    pub text: String,
}

/// The use of one tool.
#[napi(object, object_from_js = false)]
pub struct ToolUsage {
    pub name: String,
    /// How many conversations called it.
    pub conversations: u32,
    pub calls: u32,
    /// When the last of those conversations was last active.
    pub last_called: f64,
    /// Whether conversations start with it.
    pub chosen: bool,
}

/// What one workspace has called.
#[napi]
pub struct Habits(habits::Habits);

#[napi]
impl Habits {
    #[napi(constructor, catch_unwind)]
    pub fn new(engine: &Engine) -> Self {
        Self(habits::Habits::new(engine.0.config.auto_tune.unwrap_or_default()))
    }

    /// The `autoTune` setting.
    #[napi(catch_unwind)]
    pub fn is_enabled(engine: &Engine) -> bool {
        engine.0.config.auto_tune.is_some()
    }

    /// The positions of the stored records to delete.
    #[napi(catch_unwind)]
    pub fn surplus_records(records: Vec<String>) -> Vec<u32> {
        positions(habits::surplus_records(&records))
    }

    /// Takes in a stored record.
    #[napi(catch_unwind)]
    pub fn merge(&mut self, json: String, now: f64) {
        self.0.merge(&json, now as Time);
    }

    /// The record to store; `null` if the stored one must stay.
    #[napi(catch_unwind)]
    pub fn record(&self) -> Option<String> {
        self.0.to_json()
    }

    /// Counts what a live conversation, or one of its subagents, has just done.
    #[napi(catch_unwind)]
    pub fn observe(&mut self, conversation: ConversationId, activity: Activity) {
        self.0.observe(&conversation.into(), &activity.into());
    }

    /// Whether to look in the host's logs for conversations that were not observed.
    #[napi(catch_unwind)]
    pub fn is_scan_due(&self, now: f64) -> bool {
        self.0.is_scan_due(now as Time)
    }

    /// The positions of the conversations that are worth reading, the latest first.
    #[napi(catch_unwind)]
    pub fn unread(&self, logged: Vec<ConversationId>, now: f64) -> Vec<u32> {
        positions(self.0.unread(&converted(logged), now as Time))
    }

    /// Counts everything that a logged conversation and its subagents did.
    #[napi(catch_unwind)]
    pub fn learn(&mut self, conversation: ConversationId, activities: Vec<Activity>, now: f64) {
        self.0.learn(&conversation.into(), &converted(activities), now as Time);
    }

    /// Every unread log has been tried.
    #[napi(catch_unwind)]
    pub fn finish_scan(&mut self, now: f64) {
        self.0.finish_scan(now as Time);
    }

    /// The tools that a conversation starts with. `tokens` gives the size of a tool that the agent would hide.
    #[napi(catch_unwind)]
    pub fn choose(&mut self, conversation: ConversationId, tokens: Function<String, Option<u32>>) -> Vec<String> {
        self.0.choose(&conversation.into(), &|name| tokens.call(name.to_owned()).ok().flatten().map(|n| n as usize))
    }

    /// What has been learned and chosen.
    #[napi(catch_unwind)]
    pub fn learned(&self, now: f64) -> Learned {
        let learned = self.0.learned(now as Time);
        let usage = |tool: &habits::Usage| ToolUsage {
            name: tool.name.clone(),
            conversations: tool.conversations as u32,
            calls: tool.calls,
            last_called: tool.last_used as f64,
            chosen: learned.chosen.contains(&tool.name),
        };
        let tools = learned.tools.iter().map(usage).collect();
        Learned { conversations: learned.conversations as u32, tools, text: learned.text() }
    }

    /// Drops everything for good, and says so.
    #[napi(catch_unwind)]
    pub fn forget(&mut self, now: f64) -> &'static str {
        self.0.forget(now as Time);
        habits::FORGOTTEN
    }
}

fn positions(positions: Vec<usize>) -> Vec<u32> {
    positions.into_iter().map(|position| position as u32).collect()
}

fn converted<T: Into<U>, U>(items: Vec<T>) -> Vec<U> {
    items.into_iter().map(Into::into).collect()
}
