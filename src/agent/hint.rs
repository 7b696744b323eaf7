//! What is the model told about the tools that it cannot see?

use std::collections::{BTreeMap, HashMap};

use super::catalog::{Catalog, mcp_parts};
use super::tokens;
use crate::config::Hint;
use crate::search::{is_stop_word, name_words};
use crate::text::{clipped, label};

/// Budgets by [`tokens::ceiling`], leaving room for the sentence around each list.
const TOPICS_BUDGET: usize = 175;
const NAMES_BUDGET: usize = 1500;

const WORDS_PER_SERVER: usize = 3;
const WORDS_FOR_OTHER_TOOLS: usize = 8;
const MAX_SERVER_CHARS: usize = 32;
/// How many of a group's names are read for its topics.
const SAMPLE: usize = 200;

/// Words that say what a tool does to something, not what that is. Model-labelled.
const ACTIONS: [&str; 32] = [
    "add", "all", "api", "batch", "call", "check", "close", "create", "delete", "edit", "execute", "fetch", "find",
    "get", "info", "list", "make", "mcp", "move", "new", "open", "patch", "post", "put", "read", "remove", "retrieve",
    "run", "search", "set", "update", "write",
];

pub(super) fn hint(catalog: &Catalog, kind: Hint) -> Option<String> {
    let hidden = match kind {
        _ if catalog.deferrable_count == 0 => return None,
        Hint::None => return None,
        Hint::Topics => catalog.topics().to_owned(),
        Hint::Names => names(catalog),
    };
    Some(format!("Hidden tools, loadable with tool_search: {hidden}"))
}

/// The kinds of capability and the servers, with no tool's name. Servers keep their names longest: their words go first.
pub(super) fn topics(catalog: &Catalog) -> String {
    let mut servers = BTreeMap::<&str, Vec<&str>>::new();
    let mut kinds = Vec::new();
    let mut others = Vec::new();
    for name in catalog.deferrable().map(|tool| catalog.name(tool)) {
        match (mcp_parts(name), host_topic(name)) {
            (Some((server, short_name)), _) => servers.entry(server).or_default().push(short_name),
            (None, Some(topic)) if !kinds.iter().any(|kind| kind == topic) => kinds.push(topic.to_owned()),
            (None, Some(_)) => {}
            (None, None) => others.push(name),
        }
    }
    kinds.sort_unstable();
    kinds.extend(common_words(&others, "", catalog).into_iter().take(WORDS_FOR_OTHER_TOOLS));
    let kinds = within(kinds.into_iter(), TOPICS_BUDGET / 2);
    if servers.is_empty() {
        return if kinds.is_empty() { "a few single-purpose ones.".to_owned() } else { format!("{kinds}.") };
    }
    let opening = if kinds.is_empty() { "MCP servers ".to_owned() } else { format!("{kinds}; MCP servers ") };
    format!("{opening}{}.", server_topics(&servers, TOPICS_BUDGET - tokens::ceiling(&opening), catalog))
}

fn server_topics(servers: &BTreeMap<&str, Vec<&str>>, budget: usize, catalog: &Catalog) -> String {
    let labels = servers.keys().map(|server| label(&clipped(server, MAX_SERVER_CHARS)));
    // Each server costs two tokens at least, so no more than this can have words too.
    if servers.len() <= budget / 2 {
        let words: Vec<_> = servers.iter().map(|(server, names)| common_words(names, server, catalog)).collect();
        for count in (1..=WORDS_PER_SERVER).rev() {
            let described = labels.clone().zip(&words).map(|(server, words)| match words.as_slice() {
                [] => server,
                words => format!("{server} ({})", words[..count.min(words.len())].join(" ")),
            });
            let text = described.collect::<Vec<_>>().join(", ");
            if tokens::ceiling(&text) <= budget {
                return text;
            }
        }
    }
    within(labels, budget)
}

/// What the host's own tools are for, in words that are not their names. Model-labelled.
fn host_topic(name: &str) -> Option<&'static str> {
    Some(match name {
        "subagent" | "subagent_fork" | "send_message" | "list_agents" | "interrupt_agent" => "delegation",
        "workflow" => "orchestration",
        "job_output" | "job_list" | "job_kill" => "jobs",
        "create_goal" | "get_goal" | "update_goal" => "goals",
        "todo_write" => "todos",
        "exit_plan_mode" => "plans",
        "read_image" => "images",
        "present" => "deliverables",
        "working_directory" => "cwd",
        "list_mcp_resources" | "list_mcp_resource_templates" | "read_mcp_resource" => "resources",
        "read" | "write" | "edit" | "glob" | "grep" => "files",
        "bash" | "pwsh" => "shell",
        "web_search" | "web_fetch" => "web",
        "ask_user_question" => "questions",
        "skill" => "playbooks",
        _ => return None,
    })
}

/// The nouns of `names`, commonest first, leaving out `group`'s own name and any that is a whole tool's.
fn common_words(names: &[&str], group: &str, catalog: &Catalog) -> Vec<String> {
    let mut counts = HashMap::<String, usize>::new();
    let sample = names.iter().step_by(names.len().div_ceil(SAMPLE).max(1));
    for name in sample.clone() {
        for word in name_words(&clipped(name, 128)) {
            *counts.entry(word).or_default() += 1;
        }
    }
    let is_topic = |word: &str| {
        (3..=24).contains(&word.len())
            && word.chars().all(char::is_alphabetic)
            && !(is_stop_word(word) || ACTIONS.contains(&word) || word.eq_ignore_ascii_case(group))
            && catalog.position(word).is_none()
            && !sample.clone().any(|name| name.eq_ignore_ascii_case(word))
            && !word.strip_suffix('s').is_some_and(|singular| counts.contains_key(singular))
    };
    let mut words: Vec<(&String, &usize)> = counts.iter().filter(|(word, _)| is_topic(word)).collect();
    words.sort_unstable_by_key(|&(word, count)| (std::cmp::Reverse(count), word));
    words.into_iter().map(|(word, _)| word.clone()).collect()
}

/// The names themselves, the host's first. If they do not all fit, a server's prefix is written once.
fn names(catalog: &Catalog) -> String {
    let mut names: Vec<_> = catalog.deferrable().map(|tool| catalog.name(tool)).collect();
    names.sort_unstable_by_key(|name| (name.starts_with("mcp__"), *name));
    let is_cut = |text: &str| text.ends_with(" more");
    let in_full = within(names.iter().map(|name| label(name)), NAMES_BUDGET);
    if !is_cut(&in_full) {
        return format!("{in_full}.");
    }
    let mut current_server = None;
    let items = names.into_iter().map(|name| match mcp_parts(name) {
        Some((server, short_name)) if current_server.replace(server) == Some(server) => {
            format!("…{}", label(short_name))
        }
        _ => label(name),
    });
    let text = within(items, NAMES_BUDGET);
    if is_cut(&text) { format!("{text}. In all: {}", catalog.topics()) } else { format!("{text}.") }
}

/// As many `items` as fit in `budget` tokens, then how many did not.
fn within(mut items: impl ExactSizeIterator<Item = String>, budget: usize) -> String {
    let mut left = budget.saturating_sub(tokens::ceiling("and 100000 more"));
    let mut kept = Vec::new();
    while let Some(item) = items.next() {
        let Some(rest) = left.checked_sub(tokens::ceiling(&item) + 1) else {
            kept.push(format!("and {} more", items.len() + 1));
            break;
        };
        left = rest;
        kept.push(item);
    }
    kept.join(", ")
}
