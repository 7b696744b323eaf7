//! The ways that one name gets written.

use crate::dsh::mcp_parts;
use crate::search::text::{fold, push_lowercase};

/// How much of an MCP tool's name is given. Any other name is the same in every form.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    /// `mcp__github__create_issue`
    Full,
    /// `github__create_issue`
    WithServer,
    /// `create_issue`
    Short,
}

impl Form {
    pub const ALL: [Self; 3] = [Self::Full, Self::WithServer, Self::Short];

    pub fn of(self, name: &str) -> &str {
        match (self, mcp_parts(name)) {
            (Self::Full, _) | (_, None) => name,
            (Self::WithServer, Some((server, short))) => {
                &name[name.len() - (server.len() + "__".len() + short.len())..]
            }
            (Self::Short, Some((_, short))) => short,
        }
    }

    /// The distinct forms of `name`.
    pub fn all_of(name: &str) -> impl Iterator<Item = (Self, &str)> {
        let mut longer = usize::MAX;
        let forms = Self::ALL.into_iter().map(move |form| (form, form.of(name)));
        forms.filter(move |(_, spelled)| std::mem::replace(&mut longer, spelled.len()) > spelled.len())
    }
}

/// The letters and digits of `name` in lower case: what every spelling of it shares.
pub fn skeleton<'a>(name: &str, key: &'a mut String) -> &'a str {
    key.clear();
    if name.is_ascii() {
        key.extend(name.bytes().filter(u8::is_ascii_alphanumeric).map(|byte| char::from(byte.to_ascii_lowercase())));
        return key;
    }
    for word in fold(name, &mut String::new()).split(|c: char| !c.is_alphanumeric()) {
        push_lowercase(word, key);
    }
    key
}

/// `name` in lower case, with `_` for every separator. `*` stays.
pub fn with_plain_separators(name: &str) -> String {
    fold(name, &mut String::new()).to_lowercase().replace(|c: char| !c.is_alphanumeric() && c != '*', "_")
}

/// `typed` without the spaces and quotes around it.
pub fn unquoted(typed: &str) -> &str {
    typed.trim_matches(|c: char| c.is_whitespace() || matches!(c, '"' | '\'' | '`'))
}

/// `typed` without a prefix that models add to a plain name, if it has one.
pub fn bare(typed: &str) -> Option<&str> {
    ["functions.", "tools.", "select:"].iter().find_map(|prefix| typed.strip_prefix(prefix))
}

/// Whether `name` is `parts` in order, with any text between them.
pub fn matches_wildcards(parts: &[&str], name: &str) -> bool {
    let [first, middle @ .., last] = parts else { return false };
    let inner = name.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    let mut middle = middle.iter().filter(|part| !part.is_empty());
    inner.and_then(|inner| middle.try_fold(inner, |rest, part| Some(rest.split_once(part)?.1))).is_some()
}
