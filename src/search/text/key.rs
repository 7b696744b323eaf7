//! A word as a number, so that tables of words own no strings.

use std::hash::{BuildHasher, Hasher};

/// The 64-bit hash of a word. Two of a million words share one with a chance of 1 in 30 million, and would then only
/// find each other's tools.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
// Packed, because a table pads each entry to its key's alignment.
#[repr(Rust, packed(2))]
pub struct Key(u64);

impl Key {
    #[inline]
    pub fn of(word: &str) -> Self {
        let mut hasher = foldhash::quality::FixedState::default().build_hasher();
        hasher.write_usize(word.len());
        hasher.write(word.as_bytes());
        Self(hasher.finish())
    }
}
