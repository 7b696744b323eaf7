//! Words that say nothing about which tool is wanted.

use std::sync::LazyLock;

use foldhash::HashSet;

static STOP_WORDS: LazyLock<HashSet<&str>> =
    LazyLock::new(|| include_str!("stop-words.txt").split_whitespace().collect());

/// Whether a lower-case English or Chinese word is too common to search for. `tool` and `mcp` are among them.
pub fn is_stop_word(word: &str) -> bool {
    STOP_WORDS.contains(word)
}
