//! Turns text into words, one step a file.

mod analyze;
mod compound;
mod fold;
mod key;
mod segment;
mod split;
mod stop;
pub(super) mod typo;
mod verb;
mod word;

pub(super) use analyze::{Analyzer, Kind, Reader};
pub(super) use fold::{fold, push_lowercase};
pub(super) use key::Key;
use split::{Shape, split};
pub use stop::is_stop_word;
pub(super) use stop::{is_vague, means_tools};
pub(super) use verb::Verb;
pub(super) use word::{Term, Word};

/// The words of an identifier, in lower case and unstemmed: `getHTTPStatus_v2` has `get`, `http`, `status`, `v2`.
pub fn name_words(name: &str) -> Vec<String> {
    split(fold(name, &mut String::new())).map(|piece| piece.text.to_lowercase()).collect()
}
