//! Does the endpoint accept tools added natively, in the history?
//!
//! One that does not refuses every later request too, since the addition stays in the history. Starting a new request
//! series folds the additions into the tool list, which repairs that.

use super::Agent;

/// Follows the log, so that a resumed conversation remembers a refusal.
#[derive(Debug, Default)]
pub(super) struct Additions {
    /// Additions would be sent with the next request.
    in_history: bool,
    /// The latest request began a series, so the addition that the host logs with it is not sent.
    series_is_new: bool,
    stage: Stage,
    refused: bool,
}

/// How far the current step has gone through the one sequence that proves a refusal: fail, fold, succeed.
#[derive(Debug, Default, PartialEq, Eq)]
enum Stage {
    #[default]
    Fine,
    Failed,
    Folded,
}

impl Additions {
    pub fn are_refused(&self) -> bool {
        self.refused
    }

    pub fn request(&mut self, starts_series: bool) {
        self.series_is_new = starts_series;
        if starts_series && std::mem::take(&mut self.in_history) && self.stage == Stage::Failed {
            self.stage = Stage::Folded;
        }
    }

    pub fn added(&mut self) {
        self.in_history |= !self.series_is_new;
    }

    pub fn failed(&mut self) {
        self.stage = Stage::Failed;
    }

    /// An overflow, too, is a failure and then a new series.
    pub fn compacted(&mut self) {
        self.stage = Stage::Fine;
    }

    pub fn answered(&mut self) {
        self.refused |= std::mem::take(&mut self.stage) == Stage::Folded;
    }
}

impl Agent {
    /// Whether a request that failed with the host's error `code` deserves one more try, in a new series.
    pub fn should_retry_in_new_series(&self, code: &str) -> bool {
        matches!(code, "INVALID_REQUEST" | "HTTP_422")
            && self.route.native_additions
            && self.history.additions.in_history
    }

    /// Whether the next request must start a new series, so that no addition is sent.
    pub fn starts_series(&self) -> bool {
        let has_new_tool = || self.listed().any(|tool| !self.history.last_request_had(self.catalog.name(tool)));
        self.deferring && self.history.additions.refused && self.route.native_additions && has_new_tool()
    }
}
