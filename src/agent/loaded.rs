//! The tools that one agent has loaded, in order.

use indexmap::IndexMap;

/// Why a tool is loaded.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reason {
    /// The model searched for it.
    Search,
    /// The model called it.
    Call,
    /// A message, a skill or a host tool's result named it.
    Named,
    /// A feature of the host cannot work without it.
    Host,
    /// The agent that this one was forked from had it.
    Parent,
    /// The `/lazy-tools` command or another plugin asked for it.
    Request,
    /// The conversation's log says that it was.
    Log,
}

/// Where the model reads a loaded tool's schema.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Via {
    /// In the request's tool list.
    List,
    /// In the reply to one of its calls.
    Reply,
    /// In a note, for a proxied load that no call asked for.
    Note,
    /// In a note until the next list, since the history has lost it.
    Moving,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Load {
    pub reason: Reason,
    pub via: Via,
    /// A request has shown it to the model.
    pub shown: bool,
    /// It was loaded or called since the last compaction.
    pub fresh: bool,
}

/// Loads by name. One outlives its tool's absence, so that a server which comes back finds its place kept.
#[derive(Debug, Default)]
pub(super) struct LoadedSet(IndexMap<String, Load>);

impl LoadedSet {
    pub fn get(&self, name: &str) -> Option<&Load> {
        self.0.get(name)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Load)> {
        self.0.iter().map(|(name, load)| (name.as_str(), load))
    }

    /// Loads `name`, and says whether that is new. The host needs its tools in the list, so it can move a proxied one.
    pub fn load(&mut self, name: &str, reason: Reason, via: Via) -> bool {
        let known = self.0.get_mut(name);
        let is_new = known.is_none();
        match known {
            Some(load) if reason != Reason::Host => load.fresh = true,
            Some(load) if load.via == Via::List => load.reason = reason,
            _ => self.append(name, Load { reason, via, shown: false, fresh: true }),
        }
        is_new
    }

    fn append(&mut self, name: &str, load: Load) {
        self.0.shift_remove(name);
        self.0.insert(name.to_owned(), load);
    }

    /// Notes a use of `name`, if it is loaded.
    pub fn touch(&mut self, name: &str) {
        if let Some(load) = self.0.get_mut(name) {
            load.fresh = true;
        }
    }

    /// Notes a use of each loaded tool that `was_used`.
    pub fn touch_each(&mut self, was_used: impl Fn(&str) -> bool) {
        self.0.iter_mut().for_each(|(name, load)| load.fresh |= was_used(name));
    }

    /// The model has answered, so it has read every schema in the history.
    pub fn mark_history_shown(&mut self) {
        self.0.values_mut().for_each(|load| load.shown |= load.via != Via::List);
    }

    /// Moves the proxied tools to the end of the list.
    pub fn list_all(&mut self) {
        self.0.sort_by_cached_key(|_, load| matches!(load.via, Via::Reply | Via::Note));
        for load in self.0.values_mut().filter(|load| load.via != Via::List) {
            load.via = Via::Moving;
        }
    }

    /// A request is about to show every load.
    pub fn settle(&mut self) {
        for load in self.0.values_mut() {
            load.shown = true;
            if load.via == Via::Moving {
                load.via = Via::List;
            }
        }
    }

    /// Drops what went unused since the last compaction, unless the host relies on it.
    pub fn compact(&mut self) {
        self.0.retain(|_, load| std::mem::take(&mut load.fresh) || load.reason == Reason::Host);
        self.list_all();
    }

    /// Takes on the tools that a logged request listed, in its order. The others keep their places.
    pub fn adopt(&mut self, listed: &[&str]) {
        let mut places = Vec::new();
        for name in listed {
            let unseen = Load { reason: Reason::Log, via: Via::List, shown: false, fresh: true };
            let entry = self.0.entry((*name).to_owned());
            places.push(entry.index());
            entry.or_insert(unseen).via = Via::List;
        }
        places.sort_unstable();
        for (name, place) in listed.iter().zip(places) {
            if let Some(current) = self.0.get_index_of(*name) {
                self.0.swap_indices(current, place);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn loaded(names: &[(&str, Via)]) -> LoadedSet {
        let mut set = LoadedSet::default();
        names.iter().for_each(|(name, via)| assert!(set.load(name, Reason::Search, *via)));
        set
    }

    fn order(set: &LoadedSet) -> Vec<&str> {
        set.iter().map(|(name, _)| name).collect()
    }

    #[test]
    fn a_compaction_drops_only_what_went_unused_since_the_one_before() {
        let mut set = loaded(&[("proxied", Via::Reply), ("idle", Via::List), ("called", Via::List)]);
        set.load("needed", Reason::Host, Via::List);
        set.compact();
        assert_eq!(order(&set), ["idle", "called", "needed", "proxied"]);
        set.touch("called");
        set.compact();
        assert_eq!(order(&set), ["called", "needed"]);
    }

    #[test]
    fn a_logged_list_sets_the_order_and_an_absent_tool_keeps_its_place() {
        let mut set = loaded(&[("a", Via::List), ("absent", Via::List), ("b", Via::Reply)]);
        set.adopt(&["b", "new", "a"]);
        assert_eq!(order(&set), ["b", "absent", "new", "a"]);
        assert!(set.iter().all(|(_, load)| load.via == Via::List));
    }
}
