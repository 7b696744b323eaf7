//! Makes the forms of a character equal: full-width and plain, accented and bare.

use unicode_normalization::UnicodeNormalization;

/// `text` in compatibility form and without accents. Letter case stays, because splitting needs it.
pub fn fold<'a>(text: &'a str, buffer: &'a mut String) -> &'a str {
    if text.is_ascii() {
        return text;
    }
    buffer.clear();
    let mut rest = text;
    while !rest.is_empty() {
        let (plain, tail) = rest.split_at(rest.find(|c| !has_one_form(c)).unwrap_or(rest.len()));
        let (varied, tail) = tail.split_at(tail.find(has_one_form).unwrap_or(tail.len()));
        buffer.push_str(plain);
        buffer.extend(varied.nfkd().filter(|c| !matches!(c, '\u{300}'..='\u{36f}')).nfc());
        rest = tail;
    }
    buffer
}

/// ASCII and the common Han characters, which are nearly all of our text, skip normalisation.
fn has_one_form(c: char) -> bool {
    matches!(c, '\0'..='\x7f' | '\u{4e00}'..='\u{9fff}')
}

/// Appends `word` in lower case.
pub fn push_lowercase(word: &str, out: &mut String) {
    if word.is_ascii() {
        let start = out.len();
        out.push_str(word);
        out[start..].make_ascii_lowercase();
    } else {
        out.extend(word.chars().flat_map(char::to_lowercase));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn forms_of_a_character_become_one() {
        for (text, folded) in [
            ("ＰＤＦ转换，１２", "PDF转换,12"),
            ("Créer un re\u{301}sumé", "Creer un resume"),
            ("ﾃﾞｰﾀ", "データ"),
            ("파일", "파일"),
        ] {
            assert_eq!(fold(text, &mut String::new()), folded);
        }
    }
}
