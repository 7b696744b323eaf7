//! Token counts without a tokenizer.

/// About how many tokens `text` is: one for four bytes of English or JSON, and for 1.3 Chinese characters.
pub(super) fn estimate(text: &str) -> usize {
    text.len().div_ceil(4)
}

/// A count that real tokenizers stay under, for budgets that must hold with odd names too.
///
/// Lower-case words cost a token for every three letters; a capital, a digit or a mark costs one, and any other
/// character one for each byte past its first. A space joins the word after it.
pub(super) fn ceiling(text: &str) -> usize {
    let words: usize = text.split(|letter: char| !letter.is_ascii_lowercase()).map(|word| word.len().div_ceil(3)).sum();
    let others = text.chars().filter(|&letter| !letter.is_ascii_lowercase() && letter != ' ');
    words + others.map(|letter| (letter.len_utf8() - 1).max(1)).sum::<usize>()
}
