//! The few words that search knows by a list: stop words, verbs, joiners, and the words of a question about tools in general.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::Key;

/// A kind of verb. Without it, `get_issue` and `delete_issue` are nearly the same text.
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
    pub const WRITING: [Self; 4] = [Self::Create, Self::Update, Self::Delete, Self::Change];

    pub fn writes(self) -> bool {
        Self::WRITING.contains(&self)
    }
}

/// A word that may start a further request.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Joiner {
    /// It does if a verb follows.
    And,
    /// It always does.
    Then,
}

/// What a word does in a text, apart from its meaning.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Role {
    /// It says nothing about which tool is wanted.
    pub is_stop: bool,
    /// It is a word for tools in general.
    pub means_tools: bool,
    /// It can be part of a question about what tools there are, and so narrows nothing down.
    pub is_vague: bool,
    pub verb: Option<Verb>,
    /// After another verb, this one is taken for a noun: "get merge status".
    pub may_be_noun: bool,
    /// In a name, the words after it only qualify those before: `getIssueById`.
    pub starts_qualifier: bool,
    /// What is wanted comes next: "please", "I need".
    pub asks: bool,
    pub joiner: Option<Joiner>,
}

impl Role {
    pub fn of(word: Key) -> Self {
        static ROLES: LazyLock<HashMap<Key, Role>> = LazyLock::new(read_lists);
        ROLES.get(&word).copied().unwrap_or_default()
    }

    /// Adds the role that `roles.txt` calls `name`.
    fn add(&mut self, name: &str) {
        match name {
            "tools" => self.means_tools = true,
            "vague" => {}
            "noun" => self.may_be_noun = true,
            "qualifier" => self.starts_qualifier = true,
            "asks" => self.asks = true,
            "and" => self.joiner = Some(Joiner::And),
            "then" => self.joiner = Some(Joiner::Then),
            "get" => self.verb = Some(Verb::Get),
            "list" => self.verb = Some(Verb::List),
            "search" => self.verb = Some(Verb::Search),
            "create" => self.verb = Some(Verb::Create),
            "update" => self.verb = Some(Verb::Update),
            "delete" => self.verb = Some(Verb::Delete),
            "change" => self.verb = Some(Verb::Change),
            _ => unreachable!("roles.txt has an unknown role"),
        }
        self.is_vague = !self.verb.is_some_and(Verb::writes);
    }
}

fn read_lists() -> HashMap<Key, Role> {
    let mut roles = HashMap::<Key, Role>::default();
    for word in include_str!("stop-words.txt").split_whitespace() {
        roles.entry(Key::of(word)).or_default().is_stop = true;
    }
    for (name, words) in include_str!("roles.txt").lines().filter_map(|line| line.split_once(' ')) {
        for word in words.split(' ').filter(|_| name != "#") {
            let role = roles.entry(Key::of(word)).or_default();
            role.add(name);
            // A description says "Creates".
            if let verb @ Some(_) = role.verb.filter(|_| word.is_ascii()) {
                roles.insert(Key::of(&format!("{word}s")), Role { verb, may_be_noun: true, ..Role::default() });
            }
        }
    }
    roles
}

/// Whether a lower-case English or Chinese word is too common to search for. `tool` and `mcp` are among them.
pub fn is_stop_word(word: &str) -> bool {
    Role::of(Key::of(word)).is_stop
}
