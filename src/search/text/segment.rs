//! Cuts Chinese text into its most probable words.

use std::ops::Range;

use super::fold::is_common_han;
use super::key::{Key, WINDOW};
use super::split::first_grapheme;
use crate::search::Lexicon;

const MAX_WORD_CHARS: usize = 4;

const PADDING: &str = "                ";
const _: () = assert!(PADDING.len() == WINDOW);

/// The cost of a character that is no word, above that of any word.
const UNKNOWN_COST: u32 = 200;

/// A run of graphemes, and where its words end. The buffers are reused from run to run.
#[derive(Default)]
pub struct Run {
    /// Padded, so that every key is quick to take.
    text: String,
    /// The byte offset of each grapheme, and of the end.
    offsets: Vec<usize>,
    /// For each grapheme: the least cost of the text from there on, and the end of the first word on that path.
    paths: Vec<(u32, usize)>,
}

impl Run {
    /// Takes `text`, in simplified characters.
    pub fn set(&mut self, text: &str, lexicon: Option<&Lexicon>) {
        self.text.clear();
        self.offsets.clear();
        let mut rest = text.chars();
        while let Some(written) = rest.clone().next() {
            if !is_common_han(written) {
                let (grapheme, after) = rest.as_str().split_at(first_grapheme(rest.as_str()).len());
                self.offsets.push(self.text.len());
                self.text.push_str(grapheme);
                rest = after.chars();
                continue;
            }
            rest.next();
            let character = lexicon.map_or(written, |lexicon| lexicon.simplified(written));
            if character == '个' && lexicon.is_some_and(|lexicon| self.is_inside_word(rest.as_str(), lexicon)) {
                continue;
            }
            self.offsets.push(self.text.len());
            self.text.push(character);
        }
        self.offsets.push(self.text.len());
        self.text.push_str(PADDING);
    }

    /// Whether a 个 before `rest` is spoken inside a word, as 截个图 is 截图, and is no part of one, as in 一个 and 个人.
    fn is_inside_word(&self, rest: &str, lexicon: &Lexicon) -> bool {
        let is_word = |pair: [char; 2]| lexicon.entry(Key::of(&String::from_iter(pair))).is_some();
        let around = self.text.chars().next_back().zip(rest.chars().next().map(|after| lexicon.simplified(after)));
        around.is_some_and(|(before, after)| {
            is_word([before, after]) && !is_word([before, '个']) && !is_word(['个', after])
        })
    }

    pub fn grapheme_count(&self) -> usize {
        self.offsets.len() - 1
    }

    #[inline]
    pub fn text(&self, graphemes: Range<usize>) -> &str {
        &self.text[self.offsets[graphemes.start]..self.offsets[graphemes.end]]
    }

    #[inline]
    pub fn key(&self, graphemes: Range<usize>) -> Key {
        Key::within(&self.text, self.offsets[graphemes.start]..self.offsets[graphemes.end])
    }

    /// Finds the words whose costs have the least sum.
    pub fn segment(&mut self, lexicon: &Lexicon) {
        let count = self.grapheme_count();
        self.paths.clear();
        self.paths.resize(count + 1, (0, count));
        for start in (0..count).rev() {
            let mut best = (UNKNOWN_COST + self.paths[start + 1].0, start + 1);
            for end in start + 1..=count.min(start + MAX_WORD_CHARS) {
                if let Some(entry) = lexicon.entry(self.key(start..end)) {
                    best = best.min((lexicon.cost(entry) + self.paths[end].0, end));
                }
            }
            self.paths[start] = best;
        }
    }

    /// After [`segment`](Self::segment): the end of the word that starts at `start`.
    pub fn word_end(&self, start: usize) -> usize {
        self.paths[start].1
    }
}
