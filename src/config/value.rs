//! Reads one JSON value as a person or a model meant it. `None` means that it cannot be read that way.

use serde_json::Value;

use crate::Error;
use crate::text::{clipped, inert_json, plain};

/// The error for a `value` of `key` that is not what was `expected`.
pub(crate) fn refusal(key: &'static str, value: &Value, expected: &'static str) -> Error {
    Error::BadValue { key, value: inert_json(&clipped(&value.to_string(), 120)), expected }
}

/// Whether nothing was written: an empty value, or a list of only empty dashes. `[]` is not blank.
pub(crate) fn is_blank(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.trim().is_empty(),
        Value::Array(items) => !items.is_empty() && items.iter().all(is_blank),
        _ => false,
    }
}

/// A list of strings, or one string in its place.
pub(crate) fn strings(value: &Value) -> Option<Vec<String>> {
    match value {
        value if is_blank(value) => Some(Vec::new()),
        Value::String(text) => Some(vec![text.clone()]),
        Value::Array(items) => items.iter().map(strings).collect::<Option<Vec<_>>>().map(|lists| lists.concat()),
        _ => None,
    }
}

/// A boolean, in any of YAML's spellings.
pub(super) fn flag(value: &Value) -> Option<bool> {
    let words = [("true", true), ("yes", true), ("on", true), ("1", true)];
    choice(value, &words).or_else(|| choice(value, &[("false", false), ("no", false), ("off", false), ("0", false)]))
}

/// One of `words`, in any letter case.
pub(super) fn choice<T: Copy>(value: &Value, words: &[(&str, T)]) -> Option<T> {
    let typed = value.as_str().map_or_else(|| value.to_string(), |text| plain(text).trim().to_lowercase());
    words.iter().find(|(word, _)| *word == typed).map(|&(_, meaning)| meaning)
}

/// A whole number from zero up. As a string, it may have separators between its thousands.
pub(crate) fn count(value: &Value) -> Option<u64> {
    let Some(text) = value.as_str().map(plain) else {
        return value.as_f64().filter(|number| *number >= 0.0 && number.fract() == 0.0).map(|number| number as u64);
    };
    let groups: Vec<&str> = text.trim().split([',', '_', ' ']).collect();
    groups[1..].iter().all(|group| group.len() == 3).then(|| groups.concat().parse().ok())?
}
