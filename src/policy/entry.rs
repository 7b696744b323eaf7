//! Reads the entries of `defer`, `noDefer` and `keep`, as people type them.

use super::Patterns;
use crate::Error;
use crate::text::{plain, quoted};

/// What an entry asks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Rule {
    Defer,
    NoDefer,
}

/// The entries of `defer` or of `noDefer`. A modifier wins over the list that it stands in, so each can hold both kinds.
#[derive(Debug)]
pub struct List {
    pub(super) defer: Patterns,
    pub(super) no_defer: Patterns,
}

impl List {
    /// Compiles the entries of `defer`.
    pub fn defer(entries: &[String]) -> Result<Self, Error> {
        Self::new("defer", entries, Rule::Defer)
    }

    /// Compiles the entries of `noDefer`.
    pub fn no_defer(entries: &[String]) -> Result<Self, Error> {
        Self::new("noDefer", entries, Rule::NoDefer)
    }

    fn new(key: &'static str, entries: &[String], unmodified: Rule) -> Result<Self, Error> {
        let (mut defer, mut no_defer) = (Vec::new(), Vec::new());
        for entry in rejoined(entries) {
            let malformed = || Error::MalformedEntry { key, entry: quoted(&entry) };
            for (rule, pattern) in parse_entry(&entry, unmodified).ok_or_else(malformed)? {
                if rule == Rule::Defer { &mut defer } else { &mut no_defer }.push(pattern);
            }
        }
        Ok(Self { defer: Patterns::new(defer)?, no_defer: Patterns::new(no_defer)? })
    }
}

/// The patterns in the entries of `keep`; `None` if an entry is malformed or asks to defer.
pub(crate) fn kept_patterns(entries: &[String]) -> Option<Vec<String>> {
    let parsed = rejoined(entries).iter().map(|entry| parse_entry(entry, Rule::NoDefer)).collect::<Option<Vec<_>>>()?;
    parsed.into_iter().flatten().map(|(rule, pattern)| (rule == Rule::NoDefer).then_some(pattern)).collect()
}

/// The patterns of one entry: `name`, `Defer(pattern)`, `NoDefer(a, b)`, or several of those with commas between.
fn parse_entry(entry: &str, unmodified: Rule) -> Option<Vec<(Rule, String)>> {
    let mut patterns = Vec::new();
    for item in split_list(entry) {
        let (rule, inner) = match item.strip_suffix(')').and_then(|item| item.split_once('(')) {
            Some((modifier, inner)) => (modifier_rule(modifier)?, split_list(inner)),
            None => (unmodified, vec![item]),
        };
        if inner.is_empty() || inner.iter().any(|pattern| pattern.contains(is_never_in_a_name)) {
            return None;
        }
        patterns.extend(inner.into_iter().map(|pattern| (rule, pattern)));
    }
    Some(patterns)
}

/// Undoes YAML's reading of `[Defer(a, b)]` as the two entries `Defer(a` and `b)`.
fn rejoined(entries: &[String]) -> Vec<String> {
    let mut whole = Vec::<String>::new();
    let mut is_open = false;
    for entry in entries {
        match whole.last_mut() {
            Some(open) if is_open && !entry.contains('(') => open.extend([", ", entry]),
            _ => whole.push(entry.clone()),
        }
        is_open = entry.rfind(['(', ')']).map_or(is_open, |last| entry[last..].starts_with('('));
    }
    whole
}

fn modifier_rule(modifier: &str) -> Option<Rule> {
    match modifier.to_lowercase().replace([' ', '_', '-'], "").as_str() {
        "defer" => Some(Rule::Defer),
        "nodefer" => Some(Rule::NoDefer),
        _ => None,
    }
}

fn is_never_in_a_name(letter: char) -> bool {
    letter.is_whitespace() || letter.is_control() || matches!(letter, '(' | ')')
}

/// The items of a list written as one string, trimmed and unquoted, with full-width forms made plain.
///
/// Commas, semicolons and line ends separate items, except inside brackets. YAML reads `【a，b】`, `［a］` and a quoted
/// `"[a, b]"` as one string, so square brackets around the whole are dropped, unless they could be a pattern's own.
pub(crate) fn split_list(text: &str) -> Vec<String> {
    let is_wide_list = text.trim_start().starts_with(['【', '［']);
    let plain = plain(text);
    let bracketed = plain.trim().strip_prefix('[').and_then(|inner| inner.strip_suffix(']'));
    let list = bracketed.filter(|inner| is_wide_list || inner.is_empty() || inner.contains([',', '"', '\'', '(']));
    let mut depth = 0_usize;
    let is_separator = |letter| {
        match letter {
            '(' | '{' => depth += 1,
            ')' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && matches!(letter, ',' | ';' | '\n')
    };
    let items = list.unwrap_or(&plain).split(is_separator);
    let items = items.map(|item| item.trim().trim_matches(['"', '\'', '`']).trim());
    items.filter(|item| !item.is_empty()).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(entry: &str) -> String {
        let patterns = parse_entry(entry, Rule::Defer).unwrap();
        patterns.iter().map(|(rule, pattern)| format!("{rule:?}:{pattern}")).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn entries_are_read_as_people_type_them() {
        assert_eq!(parsed(" bash "), "Defer:bash");
        assert_eq!(parsed("nodefer ( bash )"), "NoDefer:bash");
        assert_eq!(parsed("Defer(a, b),NoDefer(c),"), "Defer:a Defer:b NoDefer:c");
        assert_eq!(parsed("NoDefer（ｗｅｂ＿＊）， glob、grep"), "NoDefer:web_* Defer:glob Defer:grep");
        assert_eq!(parsed("【“a”，‘b’】"), "Defer:a Defer:b");
        assert_eq!(parsed("[\"a\"]"), "Defer:a");
        assert_eq!(parsed("a\r\nb\r\n"), "Defer:a Defer:b");
        assert_eq!(parsed("[ab]"), "Defer:[ab]");
        assert_eq!(parsed("{a,b}"), "Defer:{a,b}");
    }

    #[test]
    fn a_malformed_entry_is_quoted() {
        for entry in
            ["Defer(a", "a)", "Defer()", "Hide(a)", "(a)", "Defer(NoDefer(a))", "a b", "Defer(a)b", "!Defer(a)"]
        {
            let message = List::defer(&[entry.to_owned()]).unwrap_err().to_string();
            assert!(message.contains(&format!("\"{entry}\"")) && message.contains("Defer(pattern)"), "{message}");
        }
    }
}
