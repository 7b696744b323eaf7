//! Finds the word that a typo was meant to be.

/// A shorter word is one edit from too many others.
const SHORTEST: usize = 6;
const LONGEST: usize = 16;

pub fn is_correctable(word: &str) -> bool {
    (SHORTEST..=LONGEST).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_lowercase())
}

/// What `find` gives for the first spelling that it knows, of those with two letters swapped, one too many or one
/// missing. `word` must be [correctable](is_correctable); its first letter is taken to be right.
pub fn correct<T>(word: &str, find: impl Fn(&str) -> Option<T>) -> Option<T> {
    let mut buffer = [0; LONGEST + 1];
    let word = word.as_bytes();
    let mut find_joined = |parts: [&[u8]; 3]| {
        let mut length = 0;
        for &byte in parts.into_iter().flatten() {
            buffer[length] = byte;
            length += 1;
        }
        find(str::from_utf8(&buffer[..length]).ok()?)
    };
    let end = word.len();
    (2..end)
        .find_map(|at| find_joined([&word[..at - 1], &[word[at], word[at - 1]], &word[at + 1..]]))
        .or_else(|| (1..end).find_map(|at| find_joined([&word[..at], &[], &word[at + 1..]])))
        .or_else(|| {
            (1..=end).find_map(|at| (b'a'..=b'z').find_map(|new| find_joined([&word[..at], &[new], &word[at..]])))
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_slip_is_corrected_and_two_are_not() {
        let corrects = |typo| correct(typo, |spelling| (spelling == "calendar").then_some(())).is_some();
        assert_eq!(
            ["calednar", "callendar", "calndar", "calenda", "calndr"].map(corrects),
            [true, true, true, true, false]
        );
    }
}
