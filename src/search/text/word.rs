//! What there is to know about one word, whatever its context.

use rust_stemmers::{Algorithm, Stemmer};

use super::{Key, Verb, compound, is_stop_word};
use crate::search::Lexicon;
use crate::search::lexicon::Entry;

/// A word of a catalog, numbered from 0. Words with one stem are one term.
pub type Term = u32;

/// A lower-case word, looked up.
#[derive(Debug, Clone, Copy, Default)]
pub struct Word {
    /// `None` if no tool has it.
    pub term: Option<Term>,
    /// `None` if the lexicon lacks it.
    pub entry: Option<Entry>,
    pub is_stop: bool,
    pub verb: Option<Verb>,
    /// Where to cut it if it is two words written as one, or else 0.
    pub seam: u8,
}

impl Word {
    /// Looks `text` up in the lexicon. Unless it is a stop word, `term_of` is asked for its term, and given its stem
    /// if it may be English.
    pub fn new(text: &str, lexicon: Option<&Lexicon>, term_of: impl FnOnce(Option<Key>) -> Option<Term>) -> Self {
        let entry = lexicon.and_then(|lexicon| lexicon.entry(Key::of(text)));
        if is_stop_word(text) {
            return Self { entry, is_stop: true, ..Self::default() };
        }
        let stem = text.is_ascii().then(|| Key::of(&Stemmer::create(Algorithm::English).stem(text)));
        let entry = entry.or_else(|| lexicon?.entry(stem?));
        let seam = lexicon.filter(|_| entry.is_none()).and_then(|lexicon| compound::seam(text, lexicon));
        Self { term: term_of(stem), entry, is_stop: false, verb: Verb::of(text), seam: seam.unwrap_or(0) as u8 }
    }
}
