//! A word as a number, so that tables of words own no strings.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::quality::FixedState;

/// Nearly every word fits in one number of this many bytes, and is then hashed without a loop.
pub const WINDOW: usize = 16;

/// The 64-bit hash of a word. Two of a million words share one with a chance of 1 in 30 million, and would then only
/// find each other's tools.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
// Packed, because a table pads each entry to its key's alignment.
#[repr(Rust, packed(2))]
pub struct Key(u64);

impl Key {
    #[inline]
    pub fn of(word: &str) -> Self {
        Self::within(word, 0..word.len())
    }

    /// The key of `text[word]`. It is quicker the more text follows the word.
    #[inline]
    pub fn within(text: &str, word: Range<usize>) -> Self {
        match word.len() {
            length @ ..WINDOW => Self::of_window(window(text, word.start), length),
            _ => Self(FixedState::default().hash_one(&text[word])),
        }
    }

    /// The key of the first `length` bytes of a [`window`], which must be fewer than all.
    #[inline]
    pub fn of_window(window: u128, length: usize) -> Self {
        Self(FixedState::default().hash_one(window & ((1 << (8 * length)) - 1)))
    }
}

/// The [`WINDOW`] bytes from `at`, the first lowest, with zeros past the end of `text`.
#[inline]
pub fn window(text: &str, at: usize) -> u128 {
    let rest = &text.as_bytes()[at..];
    u128::from_le_bytes(rest.first_chunk().copied().unwrap_or_else(|| {
        let mut padded = [0; WINDOW];
        padded[..rest.len()].copy_from_slice(rest);
        padded
    }))
}
