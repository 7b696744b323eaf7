//! What does `defer_execute_tool` do?

use serde_json::value::RawValue;

use super::arguments::ExecuteRequest;
use super::catalog::{is_ours, short_name};
use super::find::Findings;
use super::reply::{self, Reply};
use super::{Agent, Definitions};
use crate::Error;
use crate::config::Loading;

/// A call that the host should make for the model.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Call {
    /// The tool's position.
    pub tool: usize,
    /// Its arguments, a JSON object.
    pub arguments: String,
    /// Follows a result, if the model has not seen the schema yet.
    pub after_success: Option<String>,
    /// Follows an error.
    pub after_error: Option<String>,
}

/// The answer to a call of `defer_execute_tool`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Execution {
    /// The load, with one match.
    pub reply: Reply,
    /// What to run in place of that reply. Never set when `loading` is `list`.
    pub call: Option<Call>,
}

impl Agent {
    /// Answers a call of `defer_execute_tool`, given its arguments' JSON.
    pub fn execute(&mut self, arguments: &str, definitions: Definitions) -> Result<Execution, Error> {
        let ExecuteRequest { name, params } = ExecuteRequest::parse(arguments)?;
        let may_run = self.engine.config.loading.unwrap_or(Loading::List) != Loading::List && !self.route.code_mode;
        let mut findings = Findings::default();
        self.find_name(&name, &mut findings);
        let is_named = |full: &str| !is_ours(full) && (full == name || short_name(full) == name);
        let is_shown =
            |tool| !self.is_deferred(tool) || self.loaded.get(self.catalog.name(tool)).is_some_and(|load| load.shown);
        let tool = findings.tools.first().copied().filter(|&tool| is_named(self.catalog.name(tool)) && is_shown(tool));

        let run = tool.zip(params.as_ref()).filter(|_| may_run);
        if let Some(params) = params.as_ref().filter(|_| may_run) {
            serde_json::from_str::<&RawValue>(params)
                .ok()
                .filter(|raw| raw.get().starts_with('{'))
                .ok_or(Error::BadParams)?;
        }
        if run.is_none() && params.is_some() {
            let why = if may_run { "" } else { ": defer_execute_tool only loads tools, and ignores their arguments" };
            findings.remarks.push(format!("Nothing was run{why}."));
        }
        let reply = self.load_found(findings, definitions);
        let call = run.map(|(tool, params)| {
            let schema = definitions(tool).schema_line();
            let after_error = schema.map(|schema| reply::schema_note(self.catalog.name(tool), &schema));
            let is_unseen = reply.matches.iter().any(|found| found.schema.is_some());
            Call {
                tool,
                arguments: params.clone(),
                after_success: after_error.clone().filter(|_| is_unseen),
                after_error,
            }
        });
        Ok(Execution { reply, call })
    }
}
