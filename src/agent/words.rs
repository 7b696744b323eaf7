//! Which words of a text look like tool names?

use indexmap::IndexMap;

/// The most distinct words kept of one text.
const MAX_WORDS: usize = 2000;
const MAX_NAME_BYTES: usize = 128;

/// Each word, and whether backticks or the word "tool" beside it mark it as a name.
pub(super) type Words = IndexMap<String, bool>;

/// The words of `text` that no one would write unless they meant a name.
pub(super) fn words(text: &str) -> Words {
    let mut words = Words::new();
    let mut start = 0;
    for piece in text.split_inclusive(|letter| !is_name_part(letter)) {
        let word = piece.trim_end_matches(|letter| !is_name_part(letter));
        let (before, after) = (&text[..start], &text[start + word.len()..]);
        start += piece.len();
        let is_marked = is_marked(before, after);
        if (1..=MAX_NAME_BYTES).contains(&word.len())
            && (is_marked || is_compound(word))
            && !is_code(before, word, after)
        {
            *words.entry(word.to_owned()).or_default() |= is_marked;
        }
        if words.len() == MAX_WORDS {
            break;
        }
    }
    words
}

fn is_name_part(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || matches!(letter, '_' | '-')
}

fn is_marked(before: &str, after: &str) -> bool {
    (before.ends_with('`') && after.starts_with('`'))
        || after.strip_prefix(" tool").is_some_and(|rest| !rest.starts_with(is_name_part))
        || after.strip_prefix(' ').unwrap_or(after).starts_with("工具")
}

fn is_compound(word: &str) -> bool {
    let is_hump = |pair: &[u8]| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase();
    word.contains('_') || word.as_bytes().windows(2).any(is_hump)
}

/// Part of a path, or a function or field of the user's own program. No program has a name like `mcp__…`.
fn is_code(before: &str, word: &str, after: &str) -> bool {
    let is_dotted = before.strip_suffix('.').is_some_and(|rest| rest.ends_with(is_name_part))
        || after.strip_prefix('.').is_some_and(|rest| rest.starts_with(is_name_part));
    let is_in_a_path = before.ends_with(['/', '\\']) || after.starts_with('/');
    !word.starts_with("mcp__") && (is_dotted || is_in_a_path || after.starts_with('('))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn heard(text: &str) -> String {
        words(text).into_keys().collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn only_words_that_look_like_names_are_heard() {
        assert_eq!(heard("Use todo_write, then TodoWrite."), "todo_write TodoWrite");
        assert_eq!(heard("请用mcp__wiki__find查一下"), "mcp__wiki__find");
        assert_eq!(heard("present the workflow toolbox"), "");
        assert_eq!(heard("use `present`, the workflow tool, 或 subagent 工具"), "present workflow subagent");
        assert_eq!(heard("fix read_file() in src/job_list and self.send_message in read_image.py"), "");
    }
}
