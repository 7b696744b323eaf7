//! What has deferring saved, net of the cache misses that loads caused?

use super::{Agent, Definitions, tokens};
use crate::config::Loading;

/// A cached token costs this fraction of an uncached one: a 50th on DeepSeek's Flash model and a 30th on Pro.
const CACHED_PRICE: f64 = 1.0 / 40.0;

/// How many schemas are measured. A larger catalog is sampled evenly.
const SAMPLE: usize = 500;

/// The requests made so far.
#[derive(Debug, Default)]
pub(super) struct Ledger {
    last_prompt_tokens: Option<usize>,
    /// Those made with tools deferred.
    requests: usize,
    list_changes: usize,
    /// The prompts that the provider had cached when the list changed.
    reread_tokens: usize,
}

impl Ledger {
    pub fn has_answer(&self) -> bool {
        self.last_prompt_tokens.is_some()
    }

    pub fn answered(&mut self, prompt_tokens: usize, was_deferring: bool) {
        self.last_prompt_tokens = Some(prompt_tokens);
        self.requests += usize::from(was_deferring);
    }

    pub fn list_grew(&mut self) {
        self.list_changes += 1;
        self.reread_tokens += self.last_prompt_tokens.unwrap_or(0);
    }
}

/// An estimate for the conversation so far, from today's catalog.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Savings {
    /// The tokens that each request leaves out, less those that the plugin adds.
    pub tokens_per_request: i64,
    /// The requests made.
    pub requests: usize,
    /// The loads that made the provider read the conversation again.
    pub cache_misses: usize,
    /// The saving in tokens at the uncached price, after those misses. Negative is a loss.
    pub net_tokens: i64,
    /// A setting that would save more.
    pub advice: Option<&'static str>,
}

impl Agent {
    pub(super) fn savings(&self, definitions: Definitions) -> Savings {
        let ledger = &self.history.ledger;
        let tokens_per_request =
            if self.deferring { self.hidden_tokens(definitions) - self.added_tokens() } else { 0.0 };
        let (cache_misses, reread) =
            if self.adds_natively() { (0, 0) } else { (ledger.list_changes, ledger.reread_tokens) };
        // Without the plugin the schemas would be paid in full once, and at the cached price after that.
        let paid_requests = ledger.requests.min(1) as f64 + ledger.requests.saturating_sub(1) as f64 * CACHED_PRICE;
        let net_tokens = tokens_per_request * paid_requests - reread as f64 * (1.0 - CACHED_PRICE);
        Savings {
            tokens_per_request: tokens_per_request as i64,
            requests: ledger.requests,
            cache_misses,
            net_tokens: net_tokens as i64,
            advice: self.advice(tokens_per_request),
        }
    }

    fn hidden_tokens(&self, definitions: Definitions) -> f64 {
        let hidden = self.remaining_deferred();
        let sample =
            self.catalog.deferrable().filter(|&tool| self.is_hidden(tool)).step_by(hidden.div_ceil(SAMPLE).max(1));
        let sizes: Vec<usize> = sample.map(|tool| definitions(tool).tokens()).collect();
        sizes.iter().sum::<usize>() as f64 * hidden as f64 / sizes.len().max(1) as f64
    }

    fn added_tokens(&self) -> f64 {
        let tools = self.engine.own_tools().map(|tool| format!("{}{}{}", tool.name, tool.description, tool.parameters));
        let hint = self.catalog.hint(self.engine.config.hint).unwrap_or_default();
        (tokens::estimate(&tools.concat()) + tokens::estimate(hint)) as f64
    }

    fn advice(&self, tokens_per_request: f64) -> Option<&'static str> {
        if self.route.code_mode && !self.engine.config.defer_in_ptc {
            Some("`deferInPtc: true` would shrink this agent's SDK.")
        } else if tokens_per_request < 0.0 {
            Some("Too little is hidden to pay for the search tools. `deferAbove: 2000` would leave them out.")
        } else if self.deferring
            && !self.route.code_mode
            && !self.adds_natively()
            && self.engine.config.loading.unwrap_or(Loading::List) == Loading::List
        {
            Some("On this model each load discards the prompt cache. `loading: auto` would keep it.")
        } else {
            None
        }
    }
}
