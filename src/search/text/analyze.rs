//! Runs the steps in order. Tools and queries go through the same ones.

use super::segment::Run;
use super::{Key, Piece, Shape, Word, fold, lowercase, split};
use crate::search::Lexicon;
use crate::search::lexicon::Entry;

/// Longer stretches of ASCII letters are hashes and encoded data.
const MAX_WORD_BYTES: usize = 64;

/// How a token came out of the text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A word as it stands.
    Word,
    /// A word of a tool that only qualifies the others: the `linear` and the `Id` of `mcp__linear__linear_getIssueById`.
    Qualifier,
    /// Another reading of words that are tokens too: `userprofile`, or the phrase `pull request`.
    Whole,
    /// Half of a brand that is a token too: the `Hub` of `GitHub`.
    Part,
    /// Two adjacent graphemes of a run. They match where the lexicon cuts two texts differently, or cannot cut at all.
    Pair,
}

/// Receives the tokens of a text: a catalog being indexed, or a query.
pub trait Reader {
    /// `key` is that of `text` in lower case.
    fn look_up(&mut self, text: &str, key: Key) -> Word;
    /// Takes the next token. It is never a stop word.
    fn token(&mut self, text: &str, word: Word, kind: Kind);
    /// Takes the phrase that `last_word` has just completed.
    fn phrase(&mut self, phrase: Entry, last_word: &str);
}

/// Buffers that are reused from text to text.
#[derive(Default)]
pub struct Analyzer {
    folded: String,
    lowered: String,
    run: Run,
}

impl Analyzer {
    /// Gives `reader` the tokens of `text`. Without `segment`, Chinese yields only pairs, which is quicker.
    pub fn analyze(&mut self, text: &str, lexicon: Option<&Lexicon>, segment: bool, reader: &mut impl Reader) {
        let Self { folded, lowered, run } = self;
        let mut words = Words { reader, lexicon, phrase_start: None };
        let mut pieces = split(fold(text, folded));
        let mut follows_hump = false;
        while let Some(Piece { text, shape }) = pieces.next() {
            match shape {
                Shape::Run => {
                    run.set(text, lexicon);
                    read_run(run, lexicon.filter(|_| segment), words.reader);
                    words.phrase_start = None;
                }
                _ if text.len() > MAX_WORD_BYTES && text.is_ascii() => {}
                Shape::Word(key) => words.read(text, key),
                Shape::Hump(key) => {
                    let mut ahead = pieces.clone();
                    if !follows_hump && let Some(Piece { text: last, shape: Shape::Word(last_key) }) = ahead.next() {
                        let whole = lowercase(ahead.last_bytes(text.len() + last.len()), lowered);
                        words.read_two_humps([(text, key), (last, last_key)], whole);
                        pieces = ahead;
                        continue;
                    }
                    words.read(text, key);
                }
            }
            follows_hump = matches!(shape, Shape::Hump(_));
        }
    }
}

/// Reads the words of spaced scripts.
struct Words<'a, R> {
    reader: &'a mut R,
    lexicon: Option<&'a Lexicon>,
    /// The last word, if a phrase may start with it.
    phrase_start: Option<Entry>,
}

impl<R: Reader> Words<'_, R> {
    #[inline(always)]
    fn read(&mut self, text: &str, key: Key) {
        let word = self.reader.look_up(text, key);
        if word.seam > 0 {
            self.read_compound(text, word);
        } else if !word.role.is_stop {
            self.reader.token(text, word, Kind::Word);
        }
        if let (Some(first), Some(second), Some(lexicon)) = (self.phrase_start, word.entry, self.lexicon)
            && let Some(phrase) = lexicon.phrase(first, second)
        {
            self.reader.phrase(phrase, text);
        }
        self.phrase_start = word.entry.filter(|_| word.starts_phrase);
    }

    #[cold]
    fn read_compound(&mut self, text: &str, word: Word) {
        let lowered = text.to_ascii_lowercase();
        if let Some((first, second)) = lowered.split_at_checked(word.seam.into()) {
            read(first, Key::of(first), Kind::Word, self.reader);
            read(second, Key::of(second), Kind::Word, self.reader);
        }
        self.reader.token(text, word, Kind::Whole);
    }

    /// `GitHub` is one word, and `GetUser` and `userName` are two. All are also written in lower case.
    fn read_two_humps(&mut self, humps: [(&str, Key); 2], whole: &str) {
        let [(first, first_key), _] = humps;
        let key = Key::of(whole);
        let is_brand = (first.len() == 1 || first.starts_with(char::is_uppercase))
            && self.lexicon.is_some_and(|lexicon| lexicon.entry(key).is_some())
            && self.reader.look_up(first, first_key).role.verb.is_none();
        if is_brand {
            self.read(whole, key);
            humps.into_iter().for_each(|(text, key)| read(text, key, Kind::Part, self.reader));
        } else {
            humps.into_iter().for_each(|(text, key)| self.read(text, key));
            read(whole, key, Kind::Whole, self.reader);
        }
    }
}

#[inline(always)]
fn read(text: &str, key: Key, kind: Kind, reader: &mut impl Reader) {
    let word = reader.look_up(text, key);
    if !word.role.is_stop {
        reader.token(text, word, kind);
    }
}

#[inline(always)]
fn read_pair(run: &Run, at: usize, reader: &mut impl Reader) {
    read(run.text(at..at + 2), run.key(at..at + 2), Kind::Pair, reader);
}

fn read_run(run: &mut Run, lexicon: Option<&Lexicon>, reader: &mut impl Reader) {
    let count = run.grapheme_count();
    if count == 1 {
        return read(run.text(0..1), run.key(0..1), Kind::Word, reader);
    }
    let Some(lexicon) = lexicon else {
        return (0..count - 1).for_each(|at| read_pair(run, at, reader));
    };
    run.segment(lexicon);
    let (mut start, mut follows_word) = (0, false);
    while start < count {
        let end = run.word_end(start);
        let word = reader.look_up(run.text(start..end), run.key(start..end));
        if !word.role.is_stop {
            if follows_word {
                read_pair(run, start - 1, reader);
            }
            if word.entry.is_some() {
                reader.token(run.text(start..end), word, Kind::Word);
            }
            if end - start > 2 {
                (start..end - 1).for_each(|at| read_pair(run, at, reader));
            }
        }
        (start, follows_word) = (end, !word.role.is_stop);
    }
}
