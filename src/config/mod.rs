//! What did the user ask for? The `config` of the plugin's row, checked and compiled.

mod keywords;
pub(crate) mod value;

use serde_json::Value;

pub use self::keywords::Keywords;
use crate::Error;
use crate::policy::Policy;
use crate::text::{quoted, skeleton};

const KEYS: [&str; 9] =
    ["defer", "noDefer", "deferToolLoading", "keywords", "hint", "preload", "deferAbove", "loading", "deferInPtc"];

const MAX_PRELOAD: u64 = 20;

/// What the model is told of the hidden tools.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Hint {
    /// Their servers and kinds of capability.
    Topics,
    /// Their names.
    Names,
    /// Nothing.
    None,
}

/// How a loaded tool reaches the model.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Loading {
    /// It joins the request's tool list.
    List,
    /// Its schema joins the history, and the model runs it through `defer_execute_tool`.
    Proxy,
    /// `List` on a route that adds tools natively, and `Proxy` on any other.
    Auto,
}

/// Every setting, with its default filled in.
#[derive(Debug)]
pub struct Config {
    /// `defer` and `noDefer`.
    pub policy: Policy,
    /// `deferToolLoading`.
    pub enabled: bool,
    /// Extra search words.
    pub keywords: Keywords,
    /// What the model is told of the hidden tools.
    pub hint: Hint,
    /// How many confident matches for the first user message to load.
    pub preload: usize,
    /// Nothing is deferred until the deferrable schemas exceed about this many tokens.
    pub defer_above: usize,
    /// How a loaded tool reaches the model.
    pub loading: Loading,
    /// Whether to defer for an agent in PTC mode too.
    pub defer_in_ptc: bool,
}

impl Config {
    /// Reads the settings from JSON. Keys may be in any letter case, and an empty value means the default.
    pub fn parse(json: &str) -> Result<Self, Error> {
        let config = serde_json::from_str(json).map_err(|cause| Error::UnreadableConfig(cause.to_string()))?;
        let [defer, no_defer, enabled, keywords, hint, preload, defer_above, loading, defer_in_ptc] = by_key(&config)?;
        let entries = "a list of tool names, such as [bash, 'Defer(mcp__*)']";
        let hints = [("topics", Hint::Topics), ("names", Hint::Names), ("none", Hint::None)];
        let loadings = [("list", Loading::List), ("proxy", Loading::Proxy), ("auto", Loading::Auto)];
        let up_to_the_most = |value: &Value| value::count(value).filter(|&count| count <= MAX_PRELOAD);
        Ok(Self {
            policy: Policy::new(
                defer.read(entries, value::strings)?.as_deref(),
                no_defer.read(entries, value::strings)?.as_deref(),
            )?,
            enabled: enabled.read("true or false", value::flag)?.unwrap_or(true),
            keywords: Keywords::new(keywords.read(keywords::FORM, keywords::pairs)?.unwrap_or_default())?,
            hint: hint.read("topics, names or none", |value| value::choice(value, &hints))?.unwrap_or(Hint::Topics),
            preload: preload.read("a whole number from 0 to 20", up_to_the_most)?.unwrap_or(0) as usize,
            defer_above: defer_above.read("a whole number of tokens, such as 5000", value::count)?.unwrap_or(0)
                as usize,
            loading: loading
                .read("list, proxy or auto", |value| value::choice(value, &loadings))?
                .unwrap_or(Loading::List),
            defer_in_ptc: defer_in_ptc.read("true or false", value::flag)?.unwrap_or(false),
        })
    }
}

/// One key, and its value if the user gave one.
struct Setting<'a> {
    key: &'static str,
    value: Option<&'a Value>,
}

impl Setting<'_> {
    fn read<T>(&self, expected: &'static str, reader: impl Fn(&Value) -> Option<T>) -> Result<Option<T>, Error> {
        self.value.map(|value| reader(value).ok_or_else(|| value::refusal(self.key, value, expected))).transpose()
    }
}

/// The settings in the order of [`KEYS`].
fn by_key(config: &Value) -> Result<[Setting<'_>; KEYS.len()], Error> {
    let mut settings = KEYS.map(|key| Setting { key, value: None });
    if value::is_blank(config) {
        return Ok(settings);
    }
    let not_a_map = || value::refusal("config", config, "a map of settings, such as {noDefer: [bash]}");
    for (typed, value) in config.as_object().ok_or_else(not_a_map)? {
        let unknown = || Error::UnknownSetting { key: quoted(typed), known: KEYS.join(", ") };
        let setting =
            settings.iter_mut().find(|setting| skeleton(setting.key) == skeleton(typed)).ok_or_else(unknown)?;
        if !value::is_blank(value) && setting.value.replace(value).is_some() {
            return Err(Error::RepeatedSetting(setting.key));
        }
    }
    Ok(settings)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::policy::Placement;

    #[test]
    fn an_empty_value_means_not_named() {
        for json in ["null", "{}", r#""""#, r#"{"defer": null, "noDefer": " ", "hint": null}"#, r#"{"defer": [null]}"#]
        {
            let config = Config::parse(json).unwrap();
            assert_eq!(config.policy.placement("read"), Placement::Core, "{json}");
            assert_eq!((config.enabled, config.hint, config.loading), (true, Hint::Topics, Loading::List));
        }
    }

    #[test]
    fn keys_and_values_are_read_as_people_type_them() {
        let json = r#"{"no_defer": "Bash", "DEFERTOOLLOADING": "Off", "Hint": " NAＭＥS ", "deferAbove": "5,000"}"#;
        let config = Config::parse(json).unwrap();
        assert_eq!(config.policy.placement("bash"), Placement::Kept);
        assert_eq!((config.enabled, config.hint, config.defer_above), (false, Hint::Names, 5000));
    }

    #[test]
    fn a_refusal_quotes_the_value_and_shows_the_right_form() {
        for (json, message) in [
            (r#"{"defered": []}"#, r#"unknown setting "defered"; the settings are defer, noDefer"#),
            (r#"{"hint": "all"}"#, r#"hint must be topics, names or none, not "all""#),
            (r#"{"preload": 21}"#, "preload must be a whole number from 0 to 20, not 21"),
            (r#"{"deferAbove": "1.500"}"#, r#"not "1.500""#),
            (r#"{"defer": [{"a": 1}]}"#, r#"not [{"a":1}]"#),
            (r#"{"defer": "a", "Defer": "b"}"#, "defer is given twice"),
            ("[1]", "config must be a map of settings"),
        ] {
            let error = Config::parse(json).unwrap_err().to_string();
            assert!(error.contains(message), "{error}");
        }
    }
}
