//! Finds the seam in two English words written as one.

use super::Key;
use crate::search::Lexicon;

const SHORTEST_PART: usize = 3;
const LONGEST_WORD: usize = 24;

/// Two rare words that happen to spell a name are not its parts.
const HIGHEST_COST: u32 = 215;

/// Where to cut a word that the lexicon lacks: 4 for `userprofile`.
pub fn seam(word: &str, lexicon: &Lexicon) -> Option<usize> {
    if !word.is_ascii() || word.len() > LONGEST_WORD {
        return None;
    }
    let cost = |part: &str| lexicon.entry(Key::of(part)).map(|entry| lexicon.cost(entry));
    let seams = SHORTEST_PART..=word.len().checked_sub(SHORTEST_PART)?;
    let (cost, at) = seams.filter_map(|at| Some((cost(&word[..at])? + cost(&word[at..])?, at))).min()?;
    (cost <= HIGHEST_COST).then_some(at)
}
