//! Which tools can a feature of the host not work without?

use super::Agent;
use super::loaded::{Reason, Via};

/// Part of the host's notice of [`Signal::SpilledImage`]. Only the file that it points to names the tool.
pub(super) const SPILLED_IMAGE_NOTICE: &str = " images. Full formatted result stored at";

const JOBS: [&str; 3] = ["job_output", "job_kill", "job_list"];
const GOAL: [&str; 2] = ["get_goal", "update_goal"];

/// A feature of the host that has come into play, though no text names its tools.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Signal {
    /// The agent is in plan mode.
    Plan,
    /// A call became a background job.
    Job,
    /// The conversation has a goal.
    Goal,
    /// The host moved a long result's images to files.
    SpilledImage,
    /// The agent is a subagent, which must be able to report.
    Subagent,
}

impl Signal {
    /// The signal that a message from this source gives.
    pub(super) fn of_source(source: &str) -> Option<Self> {
        match source {
            "tool-jobs" => Some(Self::Job),
            "goal" => Some(Self::Goal),
            _ => None,
        }
    }

    fn tools(self) -> &'static [&'static str] {
        match self {
            Self::Plan => &["exit_plan_mode"],
            Self::Job => &JOBS,
            Self::Goal => &GOAL,
            Self::SpilledImage => &["read_image"],
            Self::Subagent => &["send_message"],
        }
    }
}

impl Agent {
    /// Loads the tools that `signal` calls for, into the list whatever `loading` says.
    pub fn signal(&mut self, signal: Signal) {
        for name in signal.tools() {
            self.loaded.load(name, Reason::Host, Via::List);
        }
    }
}
