//! Search words for the host's own tools, which describe themselves in one language and in the host's own terms.

use std::sync::LazyLock;

use foldhash::HashMap;

/// The search words of the tool called `name`; empty unless it is one of the host's.
pub fn of(name: &str) -> &'static str {
    static KEYWORDS: LazyLock<HashMap<&str, &str>> =
        LazyLock::new(|| include_str!("keywords.txt").lines().filter_map(|line| line.split_once(": ")).collect());
    KEYWORDS.get(name).copied().unwrap_or_default()
}
