//! `autoTune`: which hidden tools does a workspace call often enough to start its conversations with them?
//!
//! A **workspace** is the folder in which a conversation began. Nothing here does I/O or reads the clock.

mod activity;
mod choice;
mod record;
#[cfg(test)]
mod tests;
mod usage;

use std::cmp::Reverse;

pub use self::activity::{Activity, ConversationId};
use self::choice::Evidence;
use self::record::{Choice, Conversation, MAX_CONVERSATIONS, Record, Unreadable};
pub use self::usage::Usage;
use self::usage::usage;
use crate::config::AutoTune;
pub use crate::wording::habits::FORGOTTEN;

/// Milliseconds since 1970.
pub type Time = u64;

const DAY: Time = 24 * 60 * 60 * 1000;

/// A scan finds what was done without the plugin, and costs a listing of every log.
const SCAN_INTERVAL: Time = 7 * DAY;

/// The host reads every stored record to give us one.
const MAX_WORKSPACES: usize = 64;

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

/// What one workspace has called.
///
/// [`merge`](Self::merge) what is stored, [`choose`](Self::choose) before a conversation's first request, and
/// [`observe`](Self::observe) what it does. To save, merge what is stored by then and store [`to_json`](Self::to_json),
/// so that another process's conversations stay.
#[derive(Debug)]
pub struct Habits {
    limits: AutoTune,
    record: Record,
    /// The stored record is from a later release, which must find it as it was.
    is_read_only: bool,
}

impl Habits {
    /// A workspace of which nothing is known yet.
    pub fn new(limits: AutoTune) -> Self {
        Self { limits, record: Record::default(), is_read_only: false }
    }

    /// Takes in a stored record. A damaged one adds nothing, and neither does one from a clock that ran ahead.
    pub fn merge(&mut self, json: &str, now: Time) {
        let stored = Record::parse(json);
        self.is_read_only = stored == Err(Unreadable::LaterFormat);
        if let Some(stored) = stored.ok().filter(|stored| stored.updated_at() <= now + DAY) {
            self.record.merge(stored);
            self.trim(now);
        }
    }

    /// The record to store, unless the stored one must stay.
    pub fn to_json(&self) -> Option<String> {
        (!self.is_read_only).then(|| self.record.to_json())
    }

    /// Counts what a live conversation, or one of its subagents, has just done.
    pub fn observe(&mut self, conversation: &ConversationId, activity: &Activity) {
        let known = self.record.conversations.entry(conversation.key()).or_default();
        add(known, conversation, activity);
        if self.record.conversations.len() > MAX_CONVERSATIONS || conversation.started_at < self.record.forgotten_at {
            self.trim(activity.time);
        }
    }

    /// Whether to look in the host's logs for conversations that were not observed.
    pub fn is_scan_due(&self, now: Time) -> bool {
        now.saturating_sub(self.record.scanned_at) >= SCAN_INTERVAL
    }

    /// The positions of the `logged` conversations that are worth reading, the latest first.
    pub fn unread(&self, logged: &[ConversationId], now: Time) -> Vec<usize> {
        let since = self.window_start(now).max(self.record.forgotten_at);
        let mut recent: Vec<usize> = (0..logged.len()).filter(|&at| logged[at].started_at >= since).collect();
        recent.sort_by_key(|&at| Reverse(logged[at].started_at));
        recent.truncate(MAX_CONVERSATIONS);
        recent.retain(|&at| !self.record.conversations.contains_key(&logged[at].key()));
        recent
    }

    /// Counts everything that a logged conversation and its subagents did. Doing so twice counts it once.
    pub fn learn(&mut self, conversation: &ConversationId, activities: &[Activity], now: Time) {
        if activities.is_empty() {
            return;
        }
        let mut logged = Conversation::default();
        activities.iter().for_each(|activity| add(&mut logged, conversation, activity));
        logged.active_at = logged.active_at.min(now);
        self.record.conversations.entry(conversation.key()).or_default().merge(logged);
        self.trim(now);
    }

    /// Every log that was [`unread`](Self::unread) has been tried.
    pub fn finish_scan(&mut self, now: Time) {
        self.record.scanned_at = now;
    }

    /// The tools that `conversation` starts with, by name. `tokens` gives the size of a tool that the agent would hide.
    pub fn choose(&mut self, conversation: &ConversationId, tokens: &dyn Fn(&str) -> Option<usize>) -> Vec<String> {
        let recent = self.recent(conversation.started_at);
        let Choice { made_at, tools: chosen } = &self.record.choice;
        let evidence = Evidence {
            usage: &usage(&recent),
            conversations: recent.len(),
            chosen,
            tenure: recent.iter().filter(|earlier| earlier.started_at >= *made_at).count(),
            tokens,
            top_n: self.limits.top_n,
        };
        // A conversation that is under way asks only for a subagent, which must not change the list for the next one.
        let is_new = !self.record.conversations.contains_key(&conversation.key());
        let revision = evidence.revision().filter(|_| is_new);
        let choice = Evidence { chosen: revision.as_ref().unwrap_or(chosen), ..evidence };
        let mut tools: Vec<String> = choice.current().iter().map(|tool| tool.name.clone()).collect();
        // The order is part of the cached prefix too.
        tools.sort_unstable();
        if let Some(tools) = revision {
            self.record.choice = Choice { made_at: conversation.started_at.max(made_at + 1), tools };
        }
        tools
    }

    /// What has been learned and chosen.
    pub fn learned(&self, now: Time) -> Learned {
        let recent = self.recent(now);
        let tools = usage(&recent);
        let chosen = tools.iter().map(|tool| &tool.name).filter(|name| self.record.choice.tools.contains(name));
        Learned { conversations: recent.len(), chosen: chosen.cloned().collect(), tools }
    }

    /// Drops everything, for every process and for good: the logs of earlier conversations are not read again.
    pub fn forget(&mut self, now: Time) {
        self.record.forgotten_at = now.max(self.record.updated_at()) + 1;
        self.trim(now);
    }

    /// The conversations that count, the latest first.
    fn recent(&self, now: Time) -> Vec<&Conversation> {
        let mut recent: Vec<_> = self.record.conversations.values().collect();
        recent.retain(|conversation| conversation.active_at >= self.window_start(now));
        recent.sort_by_key(|conversation| Reverse(conversation.active_at));
        recent
    }

    fn window_start(&self, now: Time) -> Time {
        now.saturating_sub(self.limits.window_days * DAY)
    }

    /// Profiles share their storage, so one with a short window leaves what the others still use.
    fn trim(&mut self, now: Time) {
        let days = self.limits.window_days.max(AutoTune::default().window_days);
        self.record.trim(now.saturating_sub(days * DAY));
    }
}

fn add(known: &mut Conversation, conversation: &ConversationId, activity: &Activity) {
    known.started_at = conversation.started_at;
    known.active_at = known.active_at.max(activity.time);
    if let Some(tool) = activity.used_tool() {
        known.count(&tool);
    }
}

/// The positions of the stored `records` to delete, so that only the most recently used workspaces stay.
pub fn surplus_records(records: &[String]) -> Vec<usize> {
    let updated_at = |json: &str| match Record::parse(json) {
        Ok(record) => record.updated_at(),
        Err(Unreadable::Damaged) => 0,
        Err(Unreadable::LaterFormat) => Time::MAX,
    };
    let mut dated: Vec<_> = records.iter().map(|json| Reverse(updated_at(json))).zip(0..).collect();
    dated.sort_unstable();
    dated.into_iter().skip(MAX_WORKSPACES).filter(|(date, _)| date.0 < Time::MAX).map(|(_, at)| at).collect()
}
