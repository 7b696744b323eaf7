//! What does the next request hold?

use super::guidance::Fate;
use super::loaded::Via;
use super::{Agent, Definitions, reply};
use crate::config::Loading;

const HINT_NOTE: &str = "lazy-tools:hint";

/// Followed by the tool's name. Logs hold it, and a resume finds loads by it: a change needs a new format version.
pub(super) const SCHEMA_NOTE: &str = "lazy-tools:schema:";

/// Text for the model that belongs after the cached prefix.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Note {
    /// Logged with the text, and never shown to the model.
    pub name: String,
    /// What the model reads. It never holds `{{`, which the host would take for a variable.
    pub text: String,
}

/// How the next request's prompt differs from the host's.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Prompt {
    /// What becomes of each section asked about.
    pub fates: Vec<Fate>,
    /// The hint, and the schemas that the model can read nowhere else.
    pub notes: Vec<Note>,
}

impl Agent {
    /// Settles the next request's tool list: the visible tools, our two, then the loaded ones in load order.
    ///
    /// Loads count from here, including those of whatever was heard since the last request. `None` means that nothing
    /// is deferred: the request is the host's own, without our two.
    pub fn offer(&mut self, definitions: Definitions) -> Option<Vec<usize>> {
        self.load_heard(definitions);
        if self.engine.config.loading.unwrap_or(Loading::List) == Loading::List || self.route.code_mode {
            self.loaded.list_all();
        }
        self.loaded.settle();
        self.deferring.then(|| self.listed().collect())
    }

    pub(super) fn listed(&self) -> impl Iterator<Item = usize> {
        let loaded = self.present_loads().filter(|(_, load)| load.via == Via::List).map(|(tool, _)| tool);
        self.catalog.visible.iter().copied().chain(loaded)
    }

    /// The deferred tools that are not in the list: what a mask must hide.
    pub fn unlisted(&self) -> Vec<usize> {
        let is_listed = |tool| self.loaded.get(self.catalog.name(tool)).is_some_and(|load| load.via == Via::List);
        self.catalog.deferrable().filter(|&tool| self.deferring && !is_listed(tool)).collect()
    }

    /// The text of the next request, given the names of the host's prompt sections.
    pub fn prompt(&mut self, sections: &[String], definitions: Definitions) -> Prompt {
        self.load_heard(definitions);
        let hint = self.deferring.then(|| self.catalog.hint(self.engine.config.hint)).flatten();
        let hint = hint.map(|text| Note { name: HINT_NOTE.to_owned(), text: text.to_owned() });
        let unlisted = self.present_loads().filter(|(_, load)| matches!(load.via, Via::Note | Via::Moving));
        let schemas = unlisted.filter_map(|(tool, _)| {
            let name = self.catalog.name(tool);
            let text = reply::schema_note(name, &definitions(tool).schema_line()?);
            Some(Note { name: format!("{SCHEMA_NOTE}{name}"), text })
        });
        Prompt { fates: self.fates(sections), notes: hint.into_iter().chain(schemas).collect() }
    }
}
