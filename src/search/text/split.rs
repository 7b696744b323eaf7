//! Cuts text at punctuation, at changes of script, and where an identifier changes case.

use unicode_segmentation::UnicodeSegmentation;

use super::fold::{is_chinese_punctuation, is_common_han, lowercase};
use super::key::{Key, WINDOW, window};

/// A stretch of letters and digits. It never cuts a grapheme.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Piece<'a> {
    pub text: &'a str,
    pub shape: Shape,
}

/// What kind of stretch a [`Piece`] is. A word has the key of its lower case.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// A word, or the last part of one in camel case.
    Word(Key),
    /// An earlier part of a word in camel case: the `Git` of `GitHub`.
    Hump(Key),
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

/// The class and byte length of the grapheme at `at`; the end of the text is a gap.
#[inline(always)]
fn peek(text: &str, at: usize) -> (Class, usize) {
    match text.as_bytes().get(at) {
        Some(&byte) if byte < 128 => (ASCII_CLASSES[usize::from(byte)], 1),
        _ => match text[at..].chars().next() {
            None => (Class::Gap, 0),
            Some(c) if is_common_han(c) => (Class::Unspaced, c.len_utf8()),
            Some(c) if is_chinese_punctuation(c) => (Class::Gap, c.len_utf8()),
            Some(c) => (class_of(c), first_grapheme(&text[at..]).len()),
        },
    }
}

pub fn first_grapheme(text: &str) -> &str {
    text.graphemes(true).next().unwrap_or_default()
}

/// The class of a grapheme that starts with `c`.
fn class_of(c: char) -> Class {
    match c {
        // Katakana and Korean have word boundaries, but glue words and particles together inside them.
        '\u{30a1}'..='\u{30fa}' | '\u{30fc}' | '\u{ac00}'..='\u{d7a3}' => Class::Unspaced,
        _ if c.is_uppercase() => Class::Upper,
        _ if !c.is_alphanumeric() => Class::Gap,
        _ if !c.is_lowercase() && has_no_word_boundaries(c) => Class::Unspaced,
        _ => Class::Lower,
    }
}

/// Where only a dictionary can find a script's words, as for Thai or Khmer, Unicode makes a word of each letter.
fn has_no_word_boundaries(letter: char) -> bool {
    String::from_iter([letter, letter]).split_word_bounds().count() == 2
}

/// Whether the capital that ends at `at` starts a word after an acronym: the `S` of `HTTPServer`, not the `F` of `PDFs`.
fn starts_word(text: &str, at: usize) -> bool {
    let is_plural = text.as_bytes().get(at) == Some(&b's') && peek(text, at + 1).0 != Class::Lower;
    peek(text, at).0 == Class::Lower && !is_plural
}

/// How many of the first bytes of a [`window`] are small ASCII letters and digits. All are tested at once.
#[inline(always)]
fn count_small(window: u128) -> usize {
    const ONES: u128 = u128::MAX / 0xff;
    let at_least = |byte: u8| (window & (ONES * 0x7f)) + ONES * u128::from(0x80 - byte);
    let small = (at_least(b'a') & !at_least(b'z' + 1)) | (at_least(b'0') & !at_least(b'9' + 1));
    ((!small | window) & (ONES * 0x80)).trailing_zeros() as usize / 8
}

/// The pieces of `text`, in order.
pub fn split(text: &str) -> Pieces<'_> {
    Pieces { text, at: 0 }
}

#[derive(Clone)]
pub struct Pieces<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Iterator for Pieces<'a> {
    type Item = Piece<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Piece<'a>> {
        loop {
            match peek(self.text, self.at) {
                (Class::Gap, 0) => return None,
                (Class::Gap, width) => self.at += width,
                (first, 1) => return self.plain_word(first).or_else(|| Some(self.any_piece())),
                _ => return Some(self.any_piece()),
            }
        }
    }
}

impl<'a> Pieces<'a> {
    /// The `length` bytes that end where the last piece did.
    pub fn last_bytes(&self, length: usize) -> &'a str {
        &self.text[self.at - length..self.at]
    }

    /// The usual piece, read without a loop: a short ASCII word with no capital but its first letter.
    #[inline(always)]
    fn plain_word(&mut self, first: Class) -> Option<Piece<'a>> {
        let lowered = window(self.text, self.at) | 0x20;
        let length = count_small(lowered);
        let next = *ASCII_CLASSES.get(usize::from(self.text.as_bytes().get(self.at + length).copied().unwrap_or(0)))?;
        if length == WINDOW || (length == 1 && first == Class::Upper && next == Class::Upper) {
            return None;
        }
        self.at += length;
        Some(word(self.last_bytes(length), Key::of_window(lowered, length), next))
    }

    fn any_piece(&mut self) -> Piece<'a> {
        let start = self.at;
        let (mut last, mut width) = peek(self.text, start);
        let is_run = last == Class::Unspaced;
        loop {
            self.at += width;
            let next;
            (next, width) = peek(self.text, self.at);
            let goes_on = match next {
                Class::Lower | Class::Digit => !is_run,
                Class::Upper => last == Class::Upper && !starts_word(self.text, self.at + width),
                Class::Unspaced => is_run,
                Class::Gap => false,
            };
            if !goes_on {
                let text = &self.text[start..self.at];
                return if is_run {
                    Piece { text, shape: Shape::Run }
                } else {
                    word(text, Key::of(lowercase(text, &mut String::new())), next)
                };
            }
            last = next;
        }
    }
}

#[inline(always)]
fn word(text: &str, key: Key, next: Class) -> Piece<'_> {
    Piece { text, shape: if next == Class::Upper { Shape::Hump(key) } else { Shape::Word(key) } }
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
            ("⚠️payroll ❤️ 👩‍💻", "payroll"),
            ("தமிழ் हिन्दी", "தமிழ் हिन्दी"),
            ("\0 -", ""),
        ] {
            assert_eq!(split(text).map(|piece| piece.text).collect::<Vec<_>>().join(" "), pieces);
        }
    }

    #[test]
    fn only_a_change_of_case_makes_a_hump() {
        let humps = split("GitHub 仓库Api x_Y").filter(|piece| matches!(piece.shape, Shape::Hump(_)));
        assert_eq!(humps.map(|piece| piece.text).collect::<Vec<_>>(), ["Git"]);
    }

    #[test]
    fn a_word_has_one_key_in_any_case_length_and_place() {
        for word in ["a", "pdf", "fifteenletterss", "sixteenletterss2", "internationalization"] {
            for text in
                [word.to_owned(), word.to_uppercase(), format!("{word}文"), format!("{word} and much more after it")]
            {
                assert_eq!(split(&text).next().unwrap().shape, Shape::Word(Key::of(word)), "{text}");
            }
        }
    }
}
