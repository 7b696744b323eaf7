//! Runs the steps in order. Tools and queries go through the same ones.

use super::segment::Run;
use super::{Shape, Word, fold, push_lowercase, split};
use crate::search::Lexicon;
use crate::search::lexicon::Entry;

/// Longer stretches of letters are hashes and encoded data.
const MAX_WORD_BYTES: usize = 64;

/// How a token came out of the text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A word as it stands.
    Word,
    /// Another reading of words that are tokens too: `github` for `git` and `hub`, or the phrase `pull request`.
    Whole,
    /// Two adjacent characters of a run. They match where the lexicon cuts two texts differently, or cannot cut at all.
    Pair,
}

/// Receives the tokens of a text: a catalog being indexed, or a query.
pub trait Reader {
    fn look_up(&mut self, text: &str) -> Word;
    /// Takes the next token. It is never a stop word.
    fn token(&mut self, text: &str, word: Word, kind: Kind);
    /// Takes the phrase that `last_word` has just completed.
    fn phrase(&mut self, phrase: Entry, last_word: &str);
}

/// Buffers that are reused from text to text.
#[derive(Default)]
pub struct Analyzer {
    folded: String,
    /// The parts so far of the current word in camel case.
    humps: String,
    run: Run,
}

impl Analyzer {
    /// Gives `reader` the tokens of `text`. Without `segment`, Chinese yields only pairs, which is quicker.
    pub fn analyze(&mut self, text: &str, lexicon: Option<&Lexicon>, segment: bool, reader: &mut impl Reader) {
        let Self { folded, humps, run } = self;
        let mut previous: Option<Entry> = None;
        let mut hump_count = 0;
        for piece in
            split(fold(text, folded)).filter(|piece| piece.shape == Shape::Run || piece.text.len() <= MAX_WORD_BYTES)
        {
            if piece.shape != Shape::Hump {
                read_humps(humps, hump_count, reader);
                humps.clear();
                hump_count = 0;
            }
            if piece.shape == Shape::Run {
                run.set(piece.text, lexicon);
                read_run(run, lexicon.filter(|_| segment), reader);
                previous = None;
                continue;
            }
            let start = humps.len();
            push_lowercase(piece.text, humps);
            hump_count += 1;
            let entry = read_word(&humps[start..], reader);
            if let (Some(lexicon), Some(first), Some(second)) = (lexicon, previous, entry)
                && let Some(phrase) = lexicon.phrase(first, second)
            {
                reader.phrase(phrase, &humps[start..]);
            }
            previous = entry;
        }
        read_humps(humps, hump_count, reader);
        humps.clear();
    }
}

#[inline]
fn read(text: &str, kind: Kind, reader: &mut impl Reader) -> Word {
    let word = reader.look_up(text);
    if !word.is_stop {
        reader.token(text, word, kind);
    }
    word
}

#[inline]
fn read_word(text: &str, reader: &mut impl Reader) -> Option<Entry> {
    let word = reader.look_up(text);
    if let Some((first, second)) = text.split_at_checked(word.seam.into()).filter(|_| word.seam > 0) {
        read(first, Kind::Word, reader);
        read(second, Kind::Word, reader);
        reader.token(text, word, Kind::Whole);
    } else if !word.is_stop {
        reader.token(text, word, Kind::Word);
    }
    word.entry
}

/// Brands have two parts, and are also written in lower case: `GitHub`, `YouTube`.
fn read_humps(joined: &str, count: usize, reader: &mut impl Reader) {
    if count == 2 {
        read(joined, Kind::Whole, reader);
    }
}

fn read_run(run: &mut Run, lexicon: Option<&Lexicon>, reader: &mut impl Reader) {
    let count = run.char_count();
    if count == 1 {
        read(run.chars(0, 1), Kind::Word, reader);
        return;
    }
    let Some(lexicon) = lexicon else {
        return (0..count - 1).for_each(|at| _ = read(run.chars(at, at + 2), Kind::Pair, reader));
    };
    run.segment(lexicon);
    let (mut start, mut follows_word) = (0, false);
    while start < count {
        let end = run.word_end(start);
        let word = reader.look_up(run.chars(start, end));
        if !word.is_stop {
            if follows_word {
                read(run.chars(start - 1, start + 1), Kind::Pair, reader);
            }
            if word.entry.is_some() {
                reader.token(run.chars(start, end), word, Kind::Word);
            }
            if end - start > 2 {
                (start..end - 1).for_each(|at| _ = read(run.chars(at, at + 2), Kind::Pair, reader));
            }
        }
        (start, follows_word) = (end, !word.is_stop);
    }
}
