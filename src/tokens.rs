//! Token counts without a tokenizer.

/// About how many tokens a text of `bytes` is. DeepSeek takes 3.75 bytes a token for English and JSON.
pub(crate) fn estimate(bytes: usize) -> usize {
    (bytes * 4).div_ceil(15)
}

/// A closer estimate, for text that is at hand: 4.9 bytes a token, and two thirds of a token more for each quote.
///
/// Quotes measure how much of a tool's definition is JSON syntax, which is dearer than prose. Against DeepSeek's
/// tokenizer this is within 2% for most MCP servers and for DSH's own tools, and within 10% for Chinese ones.
pub(crate) fn of_text(text: &str) -> usize {
    let quotes = text.bytes().filter(|&byte| byte == b'"').count();
    (10 * text.len() + 32 * quotes).div_ceil(49)
}

/// Rare in English, so a word with many of them is no word that a tokenizer knows.
const RARE_LETTERS: &str = "bfjkqvwxyz";

/// A count that real tokenizers stay under, for budgets that must hold with odd names too.
///
/// Lower-case words cost a token for every four letters and another for each rare one. A capital, a digit or a mark
/// costs one, and any other character one for each byte past its first. A space joins the word after it.
pub(crate) fn ceiling(text: &str) -> usize {
    let words = text.split(|letter: char| !letter.is_ascii_lowercase()).map(|word| word.len().div_ceil(4));
    let extra = |letter: char| match letter {
        ' ' => 0,
        'a'..='z' => usize::from(RARE_LETTERS.contains(letter)),
        _ => (letter.len_utf8() - 1).max(1),
    };
    words.chain(text.chars().map(extra)).sum()
}
