//! Which tools does the user want kept out of the request?

mod entry;
mod patterns;
mod preset;

pub use patterns::Patterns;
pub use preset::{DEFER_EXECUTE_TOOL, TOOL_SEARCH};

pub(crate) use self::entry::split_list;
use self::entry::{Rule, parse_entry, rejoined};
use crate::Error;
use crate::dsh::CORE;

/// Where a tool belongs, and why.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Placement {
    /// Out of the request until it is loaded.
    Deferred,
    /// A tool that loads or runs the others, so no setting can defer it.
    Guard,
    /// Registered in the agent's own scope. The policy never says this; the agent's catalog does.
    OwnScope,
    /// Pinned by another plugin. The policy never says this; the agent's catalog does.
    Pinned,
    /// In the [`CORE`], which applies while neither list is named.
    Core,
    /// Matched by a `NoDefer` pattern.
    Kept,
    /// Matched by no `Defer` pattern.
    Unmatched,
}

/// The `defer` and `noDefer` settings, compiled.
#[derive(Debug)]
pub struct Policy {
    defer: Patterns,
    keep: Patterns,
    is_preset: bool,
}

impl Policy {
    /// Compiles the two lists. `None` is a list that the user did not name.
    pub fn new(defer: Option<&[String]>, no_defer: Option<&[String]>) -> Result<Self, Error> {
        let is_preset = defer.is_none() && no_defer.is_none();
        let mut deferred = if defer.is_none() { vec!["*".to_owned()] } else { Vec::new() };
        let mut kept = if is_preset { CORE.map(str::to_owned).to_vec() } else { Vec::new() };
        for (list, entries) in [(Rule::Defer, defer), (Rule::NoDefer, no_defer)] {
            for entry in rejoined(entries.unwrap_or_default()) {
                for (rule, pattern) in parse_entry(&entry, list)? {
                    if rule == Rule::Defer { &mut deferred } else { &mut kept }.push(pattern);
                }
            }
        }
        Ok(Self { defer: Patterns::new(deferred)?, keep: Patterns::new(kept)?, is_preset })
    }

    /// Where the tool called `name` belongs.
    pub fn placement(&self, name: &str) -> Placement {
        if preset::is_guard(name) {
            Placement::Guard
        } else if self.keep.is_match(name) {
            if self.is_preset { Placement::Core } else { Placement::Kept }
        } else if self.defer.is_match(name) {
            Placement::Deferred
        } else {
            Placement::Unmatched
        }
    }

    /// The user's patterns that match none of `names`, each in its explicit form.
    pub fn unmatched<'a>(&self, names: impl Iterator<Item = &'a str> + Clone) -> Vec<String> {
        if self.is_preset {
            return Vec::new();
        }
        let defer = self.defer.unmatched(names.clone()).map(|pattern| format!("Defer({pattern})"));
        defer.chain(self.keep.unmatched(names).map(|pattern| format!("NoDefer({pattern})"))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn policy(defer: Option<&[&str]>, no_defer: Option<&[&str]>) -> Policy {
        let owned = |list: &[&str]| list.iter().map(ToString::to_string).collect::<Vec<_>>();
        Policy::new(defer.map(owned).as_deref(), no_defer.map(owned).as_deref()).unwrap()
    }

    #[test]
    fn naming_either_list_drops_the_core() {
        assert_eq!(policy(None, None).placement("read"), Placement::Core);
        assert_eq!(policy(None, Some(&["bash"])).placement("read"), Placement::Deferred);
        assert_eq!(policy(Some(&["*"]), None).placement("read"), Placement::Deferred);
        assert_eq!(policy(Some(&[]), None).placement("read"), Placement::Unmatched);
    }

    #[test]
    fn no_defer_wins_whichever_list_it_stands_in() {
        assert_eq!(policy(Some(&["bash"]), Some(&["b*"])).placement("bash"), Placement::Kept);
        assert_eq!(policy(Some(&["NoDefer(bash)", "*"]), None).placement("bash"), Placement::Kept);
        assert_eq!(policy(Some(&[]), Some(&["Defer(bash)"])).placement("bash"), Placement::Deferred);
    }

    #[test]
    fn no_setting_defers_a_guard() {
        let everything = policy(Some(&["*"]), None);
        for name in [TOOL_SEARCH, DEFER_EXECUTE_TOOL, "run_code", "mcp__docs__load_tools"] {
            assert_eq!(everything.placement(name), Placement::Guard, "{name}");
        }
        assert_eq!(everything.placement("load_tools"), Placement::Deferred);
    }

    #[test]
    fn only_the_users_own_idle_patterns_are_reported() {
        assert_eq!(policy(None, None).unmatched(["read"].into_iter()), [""; 0]);
        let idle = policy(Some(&["mcp*", "read"]), Some(&["Bsh"])).unmatched(["read", "bash"].into_iter());
        assert_eq!(idle, ["Defer(mcp*)", "NoDefer(Bsh)"]);
    }
}
