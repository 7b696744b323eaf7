//! What there is to know about one word, whatever its context.

use rust_stemmers::{Algorithm, Stemmer};

use super::{Key, Role, compound, lowercase};
use crate::search::Lexicon;
use crate::search::lexicon::Entry;

/// A word of a catalog, numbered from 0. Words with one [`Root`] are one term.
pub type Term = u32;

/// What the inflections of a word share.
#[derive(Debug, Clone, Copy)]
pub enum Root {
    /// The lexicon's entry for its stem.
    Head(Entry),
    /// The stem of an English word that the lexicon lacks.
    Stem(Key),
    /// Nothing: it has no inflections that we know of.
    Itself,
}

/// A word, looked up.
#[derive(Debug, Clone, Copy, Default)]
pub struct Word {
    /// `None` if no tool has it.
    pub term: Option<Term>,
    /// `None` if the lexicon lacks it.
    pub entry: Option<Entry>,
    pub role: Role,
    /// Where to cut it if it is two words written as one, or else 0.
    pub seam: u8,
    /// Whether a phrase of the lexicon starts with it.
    pub starts_phrase: bool,
}

impl Word {
    /// Looks up `text`, whose lower case has `key`. Unless it is a stop word, `term_of` is asked for its term.
    pub fn new(text: &str, key: Key, lexicon: Option<&Lexicon>, term_of: impl FnOnce(Root) -> Option<Term>) -> Self {
        let mut word =
            Self { entry: lexicon.and_then(|lexicon| lexicon.entry(key)), role: Role::of(key), ..Self::default() };
        let mut root = Root::Itself;
        // Stemming is slow, and the lexicon knows the stems of its own words.
        if word.entry.is_none() && text.is_ascii() {
            let mut buffer = String::new();
            let text = lowercase(text, &mut buffer);
            let stem = Key::of(&Stemmer::create(Algorithm::English).stem(text));
            root = Root::Stem(stem);
            word.entry = lexicon.and_then(|lexicon| lexicon.entry(stem));
            let seam = lexicon.filter(|_| word.entry.is_none()).and_then(|lexicon| compound::seam(text, lexicon));
            word.seam = seam.unwrap_or(0) as u8;
        }
        if let Some((lexicon, entry)) = lexicon.zip(word.entry) {
            root = Root::Head(lexicon.head(entry));
            word.starts_phrase = lexicon.starts_phrase(entry);
        }
        Self { term: if word.role.is_stop { None } else { term_of(root) }, ..word }
    }
}
