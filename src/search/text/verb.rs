//! What a verb does, since `get_issue` and `delete_issue` are otherwise nearly the same text.

use std::sync::LazyLock;

use foldhash::HashMap;

/// A kind of verb.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verb {
    Get,
    List,
    Search,
    Create,
    Update,
    Delete,
    /// Any other that has an effect, such as `send` or `close`.
    Change,
}

impl Verb {
    /// The kind of a lower-case word, as an order (`create`) or as a description gives it (`creates`).
    pub fn of(word: &str) -> Option<Self> {
        static VERBS: LazyLock<HashMap<&str, Verb>> = LazyLock::new(|| {
            let lines = include_str!("verbs.txt").lines().filter_map(|line| line.split_once(' '));
            let kinds = lines.filter_map(|(kind, words)| Some((Verb::named(kind)?, words)));
            kinds.flat_map(|(verb, words)| words.split(' ').map(move |word| (word, verb))).collect()
        });
        VERBS.get(word).or_else(|| VERBS.get(word.strip_suffix('s')?)).copied()
    }

    fn named(kind: &str) -> Option<Self> {
        Some(match kind {
            "get" => Self::Get,
            "list" => Self::List,
            "search" => Self::Search,
            "create" => Self::Create,
            "update" => Self::Update,
            "delete" => Self::Delete,
            "change" => Self::Change,
            _ => return None,
        })
    }

    pub fn writes(self) -> bool {
        !matches!(self, Self::Get | Self::List | Self::Search)
    }
}
