//! Matches tool names against many patterns at once.

use globset::{GlobBuilder, GlobSet};

use super::spelling::Spellings;
use crate::Error;

/// Keeps compiling within a few tens of milliseconds, since it happens on the host's thread.
const MAX_PATTERNS: usize = 2000;
const MAX_PATTERN_CHARS: usize = 256;

/// A set of name patterns in which `*` is the only wildcard and letter case does not matter.
///
/// A pattern with no wildcard is a tool's name in any spelling, or an MCP server's.
#[derive(Debug, Default)]
pub struct Patterns {
    written: Vec<String>,
    spellings: Spellings,
    globs: GlobSet,
    /// Where each of `globs` stands in `written`.
    glob_positions: Vec<usize>,
}

impl Patterns {
    /// Compiles `written`, of which there may be 2,000 with 256 characters each.
    pub fn new(written: Vec<String>) -> Result<Self, Error> {
        Self::compile(written, false)
    }

    /// Like [`new`](Self::new), but `get_me` also matches `mcp__github__get_me`.
    pub fn with_short_names(written: Vec<String>) -> Result<Self, Error> {
        Self::compile(written, true)
    }

    fn compile(written: Vec<String>, takes_short_names: bool) -> Result<Self, Error> {
        let too_large = || Error::PatternsTooLarge { count: MAX_PATTERNS, chars: MAX_PATTERN_CHARS };
        if written.len() > MAX_PATTERNS || written.iter().any(|pattern| pattern.chars().count() > MAX_PATTERN_CHARS) {
            return Err(too_large());
        }
        let mut spellings = Spellings::default();
        for (position, pattern) in written.iter().enumerate() {
            spellings.add(pattern, position, takes_short_names);
        }
        let glob_positions: Vec<usize> = (0..written.len()).filter(|&at| written[at].contains('*')).collect();
        let glob = |&at: &usize| GlobBuilder::new(&as_glob(&written[at])).backslash_escape(false).build();
        // Escaping leaves no syntax to get wrong, so only the size of the automaton can fail.
        let globs = glob_positions.iter().map(glob).collect::<Result<Vec<_>, _>>().and_then(GlobSet::new);
        Ok(Self { globs: globs.map_err(|_| too_large())?, glob_positions, spellings, written })
    }

    /// The patterns, in order.
    pub fn written(&self) -> &[String] {
        &self.written
    }

    /// Whether any pattern matches `name`.
    pub fn is_match(&self, name: &str) -> bool {
        let mut is_spelled = false;
        self.spellings.find(name, |_| is_spelled = true);
        is_spelled || (!self.globs.is_empty() && self.globs.is_match(folded(name)))
    }

    /// The position of each pattern that matches `name`, in order.
    pub fn matches(&self, name: &str) -> Vec<usize> {
        let mut positions = Vec::new();
        self.spellings.find(name, |position| positions.push(position));
        if !self.globs.is_empty() {
            positions.extend(self.globs.matches(folded(name)).into_iter().map(|glob| self.glob_positions[glob]));
        }
        positions.sort_unstable();
        positions.dedup();
        positions
    }

    /// The patterns, as written, that match none of `names`.
    pub fn unmatched<'a>(&self, names: impl Iterator<Item = &'a str>) -> impl Iterator<Item = &str> {
        let mut matched = vec![false; self.written.len()];
        for pattern in names.flat_map(|name| self.matches(name)) {
            matched[pattern] = true;
        }
        self.written.iter().zip(matched).filter(|(_, matched)| !matched).map(|(pattern, _)| pattern.as_str())
    }
}

/// Lower case, without the characters that globset reads as parts of a path.
fn folded(text: &str) -> String {
    let unlike_a_path = |letter| match letter {
        '/' => '\u{1}',
        '\\' => '\u{2}',
        '.' => '\u{3}',
        other => other,
    };
    if text.is_ascii() && !text.contains(['/', '\\', '.']) {
        return text.to_ascii_lowercase();
    }
    text.chars().flat_map(char::to_lowercase).map(unlike_a_path).collect()
}

fn as_glob(pattern: &str) -> String {
    let mut glob = String::new();
    for (at, literal) in folded(pattern).split('*').enumerate() {
        if at > 0 && !glob.ends_with('*') {
            glob.push('*');
        }
        glob.push_str(&globset::escape(literal));
    }
    glob
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn is_match(pattern: &str, name: &str) -> bool {
        Patterns::new(vec![pattern.to_owned()]).unwrap().is_match(name)
    }

    fn reference(pattern: &[char], name: &[char]) -> bool {
        match pattern {
            [] => name.is_empty(),
            ['*', rest @ ..] => (0..=name.len()).any(|skip| reference(rest, &name[skip..])),
            [first, rest @ ..] => {
                name.first().is_some_and(|c| c.eq_ignore_ascii_case(first)) && reference(rest, &name[1..])
            }
        }
    }

    #[test]
    fn only_the_star_is_a_wildcard() {
        for literal in ["a?", "[ab]", "{a,b}", r"a\b", "a.b"] {
            assert!(is_match(literal, literal), "{literal}");
            assert!(!is_match(literal, "ab") && !is_match(literal, "a"), "{literal}");
        }
    }

    #[test]
    fn too_many_or_too_long_patterns_are_refused() {
        assert!(Patterns::new(vec!["a".to_owned(); MAX_PATTERNS + 1]).is_err());
        assert!(Patterns::new(vec!["a".repeat(MAX_PATTERN_CHARS + 1)]).is_err());
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 2000,
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn matching_agrees_with_a_backtracking_matcher(pattern in r"[aB*/.\\\[\]?{}字]{1,4}", name in r"[Ab/.\\\[?字\n]{0,4}") {
            let chars = |text: &str| text.chars().collect::<Vec<_>>();
            prop_assert_eq!(is_match(&pattern, &name), reference(&chars(&pattern), &chars(&name)));
        }
    }
}
