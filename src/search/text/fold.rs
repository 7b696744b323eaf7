//! Makes the forms of a character equal: full-width and plain, accented and bare.

use unicode_normalization::UnicodeNormalization;

/// `text` in compatibility form and without optional marks. Letter case stays, because splitting needs it.
pub fn fold<'a>(text: &'a str, buffer: &'a mut String) -> &'a str {
    if text.is_ascii() || text.chars().all(has_one_form) {
        return text;
    }
    buffer.clear();
    let mut rest = text;
    while !rest.is_empty() {
        let (plain, tail) = rest.split_at(rest.find(|c| !has_one_form(c)).unwrap_or(rest.len()));
        let (varied, tail) = tail.split_at(tail.find(has_one_form).unwrap_or(tail.len()));
        buffer.push_str(plain);
        buffer.extend(varied.nfkd().filter(|&c| !is_optional(c)).nfc());
        rest = tail;
    }
    buffer
}

/// ASCII and common Chinese, which are nearly all of our text, skip normalisation.
fn has_one_form(c: char) -> bool {
    c.is_ascii() || is_common_han(c) || is_chinese_punctuation(c)
}

#[inline]
pub fn is_common_han(c: char) -> bool {
    matches!(c, '\u{4e00}'..='\u{9fff}')
}

#[inline]
pub fn is_chinese_punctuation(c: char) -> bool {
    matches!(c, '，' | '。' | '、' | '：' | '；' | '（' | '）' | '？' | '！' | '“' | '”')
}

/// Whether writers leave a character out as often as not: accents, Hebrew and Arabic vowels, and invisible hints.
fn is_optional(c: char) -> bool {
    matches!(c, '\u{300}'..='\u{36f}')
        || matches!(c, '\u{591}'..='\u{5bd}' | '\u{5bf}' | '\u{5c1}'..='\u{5c2}' | '\u{5c4}'..='\u{5c5}' | '\u{5c7}')
        || matches!(c, '\u{610}'..='\u{61a}' | '\u{640}' | '\u{64b}'..='\u{65f}' | '\u{670}')
        || matches!(c, '\u{ad}' | '\u{200c}'..='\u{200d}' | '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}')
}

/// Appends `word` in lower case.
pub fn push_lowercase(word: &str, out: &mut String) {
    if word.is_ascii() {
        let start = out.len();
        out.push_str(word);
        out[start..].make_ascii_lowercase();
    } else {
        // By way of capitals, which have one form for σ and ς, and for ß and ss.
        out.extend(word.chars().flat_map(char::to_uppercase).flat_map(char::to_lowercase));
    }
}

/// `word` in lower case.
pub fn lowercase<'a>(word: &'a str, buffer: &'a mut String) -> &'a str {
    if word.chars().all(|c| c.is_ascii_lowercase() || is_common_han(c)) {
        return word;
    }
    buffer.clear();
    push_lowercase(word, buffer);
    buffer
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn forms_of_a_character_become_one() {
        for (text, folded) in [
            ("ＰＤＦ转换１２", "PDF转换12"),
            ("Créer un re\u{301}sumé", "Creer un resume"),
            ("ﾃﾞｰﾀ", "データ"),
            ("파일", "파일"),
            ("كِتَاب שָׁלוֹם", "كتاب שלום"),
        ] {
            assert_eq!(fold(text, &mut String::new()), folded);
        }
    }
}
