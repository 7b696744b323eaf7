//! What does a search find and load?

use indexmap::IndexSet;

use super::arguments::{SearchRequest, names_in};
use super::catalog::is_ours;
use super::definitions::SCHEMA_BUDGET;
use super::loaded::{Reason, Via};
use super::reply::{Match, MatchStatus, Reply};
use super::{Agent, Definitions};
use crate::search::Lookup;
use crate::text::{clipped, quoted};

/// The most tools that one `mcp__<server>__*` loads.
const MAX_FAMILY: usize = 50;
const MAX_SUGGESTIONS: usize = 5;
const MAX_DESCRIPTION_CHARS: usize = 200;

/// What a request refers to, before anything is loaded.
#[derive(Debug, Default)]
pub(super) struct Findings {
    pub tools: IndexSet<usize>,
    /// The names that refer to no one tool.
    pub misses: Vec<Match>,
    pub remarks: Vec<String>,
}

impl Agent {
    /// Answers a call of `tool_search`: loads what it finds, from the next request on.
    pub fn search(&mut self, request: &SearchRequest, definitions: Definitions) -> Reply {
        let findings = self.find(request);
        self.load_found(findings, definitions)
    }

    /// Loads what `request` finds on behalf of the user or another plugin.
    pub fn load(&mut self, request: &SearchRequest, definitions: Definitions) -> Vec<Match> {
        let Findings { tools, misses, .. } = self.find(request);
        let load = |tool| {
            let is_new = self.is_deferred(tool) && self.load_unasked(tool, Reason::Request, definitions);
            self.describe(tool, if is_new { MatchStatus::Loaded } else { MatchStatus::AlreadyLoaded }, definitions)
        };
        tools.into_iter().map(load).chain(misses).collect()
    }

    /// What `request` would find, loading nothing.
    pub fn peek(&self, request: &SearchRequest, definitions: Definitions) -> Vec<Match> {
        let Findings { tools, misses, .. } = self.find(request);
        let status = |tool| if self.is_hidden(tool) { MatchStatus::Deferred } else { MatchStatus::AlreadyLoaded };
        tools.into_iter().map(|tool| self.describe(tool, status(tool), definitions)).chain(misses).collect()
    }

    pub(super) fn is_hidden(&self, tool: usize) -> bool {
        self.is_deferred(tool) && self.loaded.get(self.catalog.name(tool)).is_none()
    }

    fn find(&self, request: &SearchRequest) -> Findings {
        let mut findings = Findings::default();
        let typed_as_one = match request.names.as_slice() {
            [only] if self.catalog.position(only).is_none() => names_in(only),
            _ => None,
        };
        for name in typed_as_one.as_ref().unwrap_or(&request.names) {
            self.find_name(name, &mut findings);
        }
        let unanswered: Vec<_> =
            request.queries.iter().filter(|query| !self.find_query(query, request.top_k, &mut findings)).collect();
        if !findings.tools.is_empty() {
            findings.remarks.extend(unanswered.into_iter().map(|query| format!("Nothing matches {}.", quoted(query))));
        }
        findings
    }

    pub(super) fn find_name(&self, typed: &str, findings: &mut Findings) {
        let lookup = self.catalog.position(typed).map_or_else(|| self.catalog.spellings().lookup(typed), Lookup::Found);
        let (candidates, is_ambiguous) = match lookup {
            Lookup::Found(tool) => return findings.tools.extend([tool]),
            Lookup::Family(members) => return self.find_family(typed, members, findings),
            Lookup::Ambiguous(candidates) => (candidates, true),
            Lookup::Missing { suggestions } => (suggestions, false),
        };
        let suggestions = candidates.into_iter().take(MAX_SUGGESTIONS).map(|tool| self.catalog.name(tool).to_owned());
        findings.misses.push(Match {
            name: clipped(typed, MAX_DESCRIPTION_CHARS),
            description: if is_ambiguous { "Several tools have this name." } else { "No such tool." }.to_owned(),
            status: MatchStatus::Unavailable,
            suggestions: suggestions.collect(),
            schema: None,
        });
    }

    fn find_family(&self, typed: &str, mut members: Vec<usize>, findings: &mut Findings) {
        members.retain(|&tool| !is_ours(self.catalog.name(tool)));
        if members.len() > MAX_FAMILY {
            let (family, count) = (quoted(typed), members.len());
            findings.remarks.push(format!(
                "{family} matches {count} tools, and a pattern loads at most {MAX_FAMILY}. Use queries for the rest."
            ));
        }
        findings.tools.extend(members.into_iter().take(MAX_FAMILY));
    }

    /// Adds the matches of one query, and says whether there were any.
    fn find_query(&self, query: &str, top_k: usize, findings: &mut Findings) -> bool {
        let spellings = self.catalog.spellings();
        if query.trim().starts_with("mcp__")
            && query.trim().ends_with('*')
            && let Lookup::Family(members) = spellings.lookup(query)
        {
            self.find_family(query, members, findings);
            return true;
        }
        let found = spellings.listed_in(query).unwrap_or_else(|| self.ranked(query, top_k));
        findings.tools.extend(&found);
        !found.is_empty()
    }

    /// The best `top_k` deferrable tools, loaded or not. A visible tool is reported where it ranks, but takes no place.
    fn ranked(&self, query: &str, top_k: usize) -> Vec<usize> {
        let Some(corpus) = &self.corpus else { return Vec::new() };
        let mut hits = corpus.search(query, top_k, |name| self.catalog.position(name));
        if hits.iter().any(|hit| !self.catalog.is_deferrable(hit.tool)) {
            hits.extend(corpus.search(query, top_k, |name| self.catalog.deferrable_position(name)));
        }
        hits.into_iter().map(|hit| hit.tool).collect()
    }

    pub(super) fn load_found(&mut self, findings: Findings, definitions: Definitions) -> Reply {
        let mut budget = SCHEMA_BUDGET;
        let mut matches = Vec::new();
        for tool in findings.tools {
            let mut found = self.describe(tool, MatchStatus::AlreadyLoaded, definitions);
            if self.is_hidden(tool) {
                found.status = MatchStatus::Loaded;
                found.schema = self.proxies().then(|| definitions(tool).schema_line()).flatten();
                found.schema.take_if(|schema| schema.len() > budget);
                budget -= found.schema.as_ref().map_or(0, String::len);
            }
            if self.is_deferred(tool) {
                self.loaded.load(
                    &found.name,
                    Reason::Search,
                    if found.schema.is_some() { Via::Reply } else { Via::List },
                );
            }
            matches.push(found);
        }
        matches.extend(findings.misses);
        self.reply(matches, findings.remarks)
    }

    fn describe(&self, tool: usize, status: MatchStatus, definitions: Definitions) -> Match {
        let description = clipped(&definitions(tool).description, MAX_DESCRIPTION_CHARS);
        Match { name: self.catalog.name(tool).to_owned(), description, status, suggestions: Vec::new(), schema: None }
    }
}
