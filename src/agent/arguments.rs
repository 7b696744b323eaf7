//! Reads the arguments of our two tools as models really write them.

use std::collections::BTreeMap;

use serde_json::Value;
use serde_json::value::RawValue;

use crate::Error;
use crate::config::value;
use crate::policy::split_list;
use crate::search::{MAX_QUERY_CHARS, check_query};
use crate::text::{quoted, skeleton};

const MAX_QUERIES: usize = 20;
const MAX_NAMES: usize = 100;
const MAX_TOP_K: u64 = 20;
const DEFAULT_TOP_K: usize = 5;

/// What one call of `tool_search` asks for.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SearchRequest {
    pub(super) names: Vec<String>,
    pub(super) queries: Vec<String>,
    pub(super) top_k: usize,
}

impl SearchRequest {
    /// Reads the arguments' JSON, taking a string for a list and the usual other names for each key.
    pub fn parse(json: &str) -> Result<Self, Error> {
        let arguments = unwrapped(serde_json::from_str(json).map_err(|cause| Error::BadArguments(cause.to_string()))?);
        let mut request = Self { names: Vec::new(), queries: Vec::new(), top_k: DEFAULT_TOP_K };
        let fields = match arguments {
            Value::Object(fields) => fields,
            bare => [("queries".to_owned(), bare)].into_iter().collect(),
        };
        let mut unknown = None;
        for (key, value) in fields.into_iter().filter(|(_, value)| !value::is_blank(value)) {
            match skeleton(&key).as_str() {
                "queries" | "query" | "q" | "keywords" => request.queries.extend(list("queries", value)?),
                "toolnames" | "toolname" | "names" | "name" | "tools" => {
                    request.add_names(&list("tool_names", value)?)?
                }
                "topk" | "limit" | "maxresults" => request.top_k = top_k(&value)?,
                _ => unknown = Some(key),
            }
        }
        match unknown {
            Some(key) if request.is_empty() => Err(Error::UnknownArgument(quoted(&key))),
            _ => request.checked(),
        }
    }

    /// A search for one query.
    pub fn for_query(query: &str) -> Result<Self, Error> {
        Self { names: Vec::new(), queries: vec![query.to_owned()], top_k: DEFAULT_TOP_K }.checked()
    }

    /// A lookup of some names.
    pub fn for_names(names: &[String]) -> Result<Self, Error> {
        let mut request = Self { names: Vec::new(), queries: Vec::new(), top_k: DEFAULT_TOP_K };
        request.add_names(names)?;
        request.checked()
    }

    /// Whether it has keywords to look for, and so needs the index.
    pub fn needs_index(&self) -> bool {
        !self.queries.is_empty()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.names.is_empty() && self.queries.is_empty()
    }

    fn add_names(&mut self, names: &[String]) -> Result<(), Error> {
        names.iter().try_for_each(|name| check_name(name))?;
        self.names.extend_from_slice(names);
        Ok(())
    }

    fn checked(self) -> Result<Self, Error> {
        for (what, count, limit) in
            [("queries", self.queries.len(), MAX_QUERIES), ("names", self.names.len(), MAX_NAMES)]
        {
            if count > limit {
                return Err(Error::TooMany { what, limit });
            }
        }
        self.queries.iter().try_for_each(|query| check_query(query))?;
        Ok(self)
    }
}

/// The names in a string such as `a, b`, if it is a list of no more than a call may have.
pub(super) fn names_in(typed: &str) -> Option<Vec<String>> {
    Some(split_list(typed)).filter(|names| (2..=MAX_NAMES).contains(&names.len()))
}

fn check_name(name: &str) -> Result<(), Error> {
    check_query(name).map_err(|_| Error::TooMany { what: "characters in a name", limit: MAX_QUERY_CHARS })
}

/// A list or an object that was sent as its JSON text.
fn unwrapped(value: Value) -> Value {
    let inner = value.as_str().and_then(|text| serde_json::from_str::<Value>(text).ok());
    inner.filter(|inner| inner.is_array() || inner.is_object()).unwrap_or(value)
}

fn list(key: &'static str, value: Value) -> Result<Vec<String>, Error> {
    let value = unwrapped(value);
    value::strings(&value).ok_or_else(|| value::refusal(key, &value, "a list of strings"))
}

fn top_k(value: &Value) -> Result<usize, Error> {
    let top_k = value::count(value).filter(|top_k| (1..=MAX_TOP_K).contains(top_k));
    top_k.map(|top_k| top_k as usize).ok_or_else(|| value::refusal("top_k", value, "a whole number from 1 to 20"))
}

/// What one call of `defer_execute_tool` asks for.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct ExecuteRequest {
    pub name: String,
    /// The tool's own arguments as JSON, never parsed here, so that they arrive as they were written.
    pub params: Option<String>,
}

impl ExecuteRequest {
    pub fn parse(json: &str) -> Result<Self, Error> {
        let mut fields: BTreeMap<String, &RawValue> = serde_json::from_str(json).map_err(|_| Error::NoToolName)?;
        let mut take = |aliases: &[&str]| {
            let key = aliases.iter().find_map(|alias| fields.keys().find(|key| skeleton(key) == *alias))?.clone();
            fields.remove(&key).map(RawValue::get).filter(|raw| *raw != "null")
        };
        let names = take(&["toolname", "toolnames", "tool", "name"]).and_then(|raw| serde_json::from_str(raw).ok());
        let Some([name]) =
            names.and_then(|names| value::strings(&names)).and_then(|names| <[_; 1]>::try_from(names).ok())
        else {
            return Err(Error::NoToolName);
        };
        check_name(&name)?;
        let params = match take(&["params", "arguments", "args", "parameters"]) {
            Some(raw) => Some(serde_json::from_str::<String>(raw).unwrap_or_else(|_| raw.to_owned())),
            // The tool's arguments, written beside its name.
            None if !fields.is_empty() => serde_json::to_string(&fields).ok(),
            None => None,
        };
        Ok(Self { name, params: params.filter(|params| !params.trim().is_empty()) })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn search(arguments: Value) -> Result<SearchRequest, String> {
        SearchRequest::parse(&arguments.to_string()).map_err(|error| error.to_string())
    }

    #[test]
    fn a_search_is_read_however_the_model_wrote_it() {
        let clean = search(json!({"tool_names": ["job_list"], "queries": ["jobs"], "top_k": 3}));
        assert_eq!(search(json!({"toolNames": "job_list", "query": "jobs", "topK": "3"})), clean);
        assert_eq!(search(json!({"tool_names": "[\"job_list\"]", "Queries": ["jobs", ""], "top_k": 3.0})), clean);
        assert_eq!(search(json!("jobs")), search(json!({"queries": ["jobs"], "tool_names": null, "why": "x"})));
    }

    #[test]
    fn a_refusal_names_the_limit_and_does_not_echo_the_input() {
        for (arguments, message) in [
            (json!({"queries": ["a".repeat(4097)]}), "at most 4096 characters"),
            (json!({"tool_names": ["a".repeat(4097)]}), "at most 4096 characters"),
            (json!({"queries": vec!["a"; 21]}), "at most 20 queries"),
            (json!({"tool_names": vec!["a"; 101]}), "at most 100 names"),
            (json!({"top_k": 0}), "from 1 to 20, not 0"),
            (json!({"top_k": 21}), "from 1 to 20, not 21"),
            (json!({"search": "a"}), "unknown argument \"search\""),
        ] {
            let error = search(arguments).unwrap_err();
            assert!(error.contains(message) && error.len() < 150, "{error}");
        }
    }

    #[test]
    fn params_are_passed_on_as_written() {
        let params = |json| ExecuteRequest::parse(json).unwrap().params;
        assert_eq!(
            params(r#"{"toolName":"a","params":{"z":1e400,"a":"\ud800"}}"#).unwrap(),
            r#"{"z":1e400,"a":"\ud800"}"#
        );
        assert_eq!(params(r#"{"tool_name":"a","arguments":"{\"z\":1}"}"#).unwrap(), r#"{"z":1}"#);
        assert_eq!(params(r#"{"toolName":"a","name":"Ada"}"#).unwrap(), r#"{"name":"Ada"}"#);
        assert_eq!(params(r#"{"toolName":"a","params":null}"#), None);
    }
}
