//! How a query is put, apart from its topic: its verbs, and which of its words carry the request.

use super::text::{Role, Verb};

/// A long request says what it wants first, and then gives the details. The word at this place counts half.
const HALF_WEIGHT_PLACE: f32 = 50.0;

/// A word long after "please" or "I need" counts for this much. One right after counts double, and the extra is halved
/// after [`HALF_ASKED_WORDS`].
const ASKED_WEIGHT: f32 = 0.67;
const HALF_ASKED_WORDS: f32 = 5.0;

/// A verb after this many words is half as surely what the query wants done.
const HALF_SURE_PLACE: f32 = 2.0;

/// What the words of a query so far show.
#[derive(Default)]
pub struct Phrasing {
    /// How many plain words have been read.
    pub place: u32,
    /// The first verb, and the words before it.
    first_verb: Option<(Verb, u32)>,
    /// A bit for each kind of verb met.
    verbs: u8,
    /// Whether the current request has its verb.
    has_verb: bool,
    /// The place of the last word that [asks](Role::asks).
    asked_at: Option<u32>,
    speaks_of_tools: bool,
    is_specific: bool,
}

impl Phrasing {
    /// Takes any word, stop words included.
    pub fn note(&mut self, role: Role) {
        self.speaks_of_tools |= role.means_tools;
        self.has_verb &= role.joiner.is_none();
        if role.asks {
            self.asked_at = Some(self.place);
        }
    }

    /// Takes the next plain word. One that is not `in_prose`, as in a path, is never a verb.
    pub fn advance(&mut self, role: Role, in_prose: bool) {
        self.is_specific |= !role.is_vague;
        if let Some(verb) = role.verb.filter(|_| in_prose && !(role.may_be_noun && self.has_verb)) {
            self.first_verb.get_or_insert((verb, self.place));
            self.verbs |= 1 << verb as u8;
            self.has_verb = true;
        }
        self.place += 1;
    }

    /// What the last word counts for by its place.
    pub fn emphasis(&self) -> f32 {
        let after_asking = |asked_at| ASKED_WEIGHT * (1.0 + fading(self.place - asked_at, HALF_ASKED_WORDS));
        fading(self.place, HALF_WEIGHT_PLACE) * self.asked_at.map_or(1.0, after_asking)
    }

    pub fn has(&self, verb: Verb) -> bool {
        self.verbs & (1 << verb as u8) != 0
    }

    /// Whether it has a verb that reads, and none that writes.
    pub fn only_reads(&self) -> bool {
        self.verbs != 0 && !Verb::WRITING.into_iter().any(|verb| self.has(verb))
    }

    /// From 0 to 1: how surely it reads where `verb` writes, or writes where `verb` reads.
    pub fn clash_with(&self, verb: Verb) -> f32 {
        let opposed = self.first_verb.filter(|(wanted, _)| wanted.writes() != verb.writes());
        opposed.map_or(0.0, |(_, place)| fading(place, HALF_SURE_PLACE))
    }

    /// Whether it is a question about the catalog, such as "list the available tools", and not about any one tool.
    pub fn asks_what_exists(&self) -> bool {
        self.speaks_of_tools && !self.is_specific
    }
}

fn fading(words: u32, half: f32) -> f32 {
    half / (half + words as f32)
}
