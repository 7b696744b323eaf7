//! Cuts text at punctuation, at changes of script, and where an identifier changes case.

/// A stretch of letters and digits.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Piece<'a> {
    pub text: &'a str,
    pub shape: Shape,
}

/// What kind of stretch a [`Piece`] is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// A word, or the first part of one in camel case.
    Word,
    /// A later part of a word in camel case: the `Hub` of `GitHub`.
    Hump,
    /// Text in a script that puts no spaces between words, so it may hold many.
    Run,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Gap,
    Lower,
    Upper,
    Digit,
    Unspaced,
}

const ASCII_CLASSES: [Class; 128] = {
    let mut classes = [Class::Gap; 128];
    let mut byte = 0u8;
    while byte < 128 {
        classes[byte as usize] = match byte {
            b'a'..=b'z' => Class::Lower,
            b'A'..=b'Z' => Class::Upper,
            b'0'..=b'9' => Class::Digit,
            _ => Class::Gap,
        };
        byte += 1;
    }
    classes
};

fn class_of(c: char) -> Class {
    match c {
        '\u{4e00}'..='\u{9fff}' | '\u{3400}'..='\u{4dbf}' | '\u{20000}'..='\u{323af}' => Class::Unspaced,
        // Kana, Thai and Lao. Korean has spaces, but glues particles to its words, so it is matched the same way.
        '\u{3041}'..='\u{30fa}' | '\u{30fc}' | '\u{e01}'..='\u{eff}' | '\u{ac00}'..='\u{d7a3}' => Class::Unspaced,
        _ if c.is_uppercase() => Class::Upper,
        _ if c.is_alphanumeric() || unicode_normalization::char::is_combining_mark(c) => Class::Lower,
        _ => Class::Gap,
    }
}

/// The class and byte length of the character at `at`; the end of the text is a gap.
#[inline(always)]
fn peek(text: &str, at: usize) -> (Class, usize) {
    match text.as_bytes().get(at) {
        Some(&byte) if byte < 128 => (ASCII_CLASSES[usize::from(byte)], 1),
        _ => text[at..].chars().next().map_or((Class::Gap, 0), |c| (class_of(c), c.len_utf8())),
    }
}

/// Whether the capital that ends at `at` starts a word after an acronym: the `S` of `HTTPServer`, not the `F` of `PDFs`.
fn starts_word(text: &str, at: usize) -> bool {
    let is_plural = text.as_bytes().get(at) == Some(&b's') && peek(text, at + 1).0 != Class::Lower;
    peek(text, at).0 == Class::Lower && !is_plural
}

/// The pieces of `text`, in order.
pub fn split(text: &str) -> impl Iterator<Item = Piece<'_>> {
    let mut at = 0;
    let mut in_word = false;
    std::iter::from_fn(move || {
        let (mut last, mut width) = peek(text, at);
        while last == Class::Gap {
            if width == 0 {
                return None;
            }
            in_word = false;
            at += width;
            (last, width) = peek(text, at);
        }
        let start = at;
        let shape = match last {
            Class::Unspaced => Shape::Run,
            _ if in_word => Shape::Hump,
            _ => Shape::Word,
        };
        in_word = shape != Shape::Run;
        loop {
            at += width;
            let next;
            (next, width) = peek(text, at);
            let goes_on = match next {
                Class::Lower | Class::Digit => in_word,
                Class::Upper => last == Class::Upper && !starts_word(text, at + width),
                Class::Unspaced => !in_word,
                Class::Gap => false,
            };
            if !goes_on {
                return Some(Piece { text: &text[start..at], shape });
            }
            last = next;
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_cut_where_a_reader_would_cut_it() {
        for (text, pieces) in [
            ("wiki_v2_spaceNodeMove", "wiki v2 space Node Move"),
            ("getHTTPServer listPDFs IDsOf", "get HTTP Server list PDFs IDs Of"),
            ("k8s, base64Encode", "k8s base64 Encode"),
            ("识别png文字。好", "识别 png 文字 好"),
            ("создатьФайл", "создать Файл"),
            ("\0 -", ""),
        ] {
            assert_eq!(split(text).map(|piece| piece.text).collect::<Vec<_>>().join(" "), pieces);
        }
    }

    #[test]
    fn only_a_change_of_case_makes_a_hump() {
        let shapes: Vec<_> = split("GitHub 仓库Api x_Y").map(|piece| piece.shape).collect();
        assert_eq!(shapes, [Shape::Word, Shape::Hump, Shape::Run, Shape::Word, Shape::Word, Shape::Word]);
    }
}
