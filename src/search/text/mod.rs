//! Turns text into words, one step a file.

mod fold;
mod split;
mod stop;

pub(super) use fold::{fold, push_lowercase};
pub(super) use split::{Piece, Shape, split};
pub use stop::is_stop_word;

/// The words of an identifier, in lower case and unstemmed: `getHTTPStatus_v2` has `get`, `http`, `status`, `v2`.
pub fn name_words(name: &str) -> Vec<String> {
    split(fold(name, &mut String::new())).map(|piece| piece.text.to_lowercase()).collect()
}
