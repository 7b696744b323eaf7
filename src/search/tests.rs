//! What only the Rust interface offers. `__test__/search.test.ts` tests the ranking through `./core`.

use std::collections::HashSet;
use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn index_of(tools: &[Tool]) -> ToolIndex {
    ToolIndex::new(tools, Some(Lexicon::shared(Path::new("data/lexicon.bin")).unwrap()))
}

fn office() -> ToolIndex {
    index_of(&[
        Tool::new("mail_send", "Send an email"),
        Tool::new("mail_list", "List the emails in the inbox"),
        Tool::new("weather_get", "Get the weather forecast for a city"),
        Tool::new("pdf_split", "Split a PDF file into pages"),
    ])
}

fn tools(hits: impl IntoIterator<Item = Hit>) -> Vec<usize> {
    hits.into_iter().map(|hit| hit.tool).collect()
}

#[test]
fn an_ineligible_tool_takes_no_place() {
    assert_eq!(tools(office().search("send email", 1)), [0]);
    assert_eq!(tools(office().search_among("send email", 1, |tool| tool != 0)), [1]);
}

#[test]
fn poor_matches_do_not_move_up_when_the_good_ones_are_ineligible() {
    assert_eq!(office().search_among("send email", 5, |tool| tool > 1), []);
}

fn linear() -> ToolIndex {
    let tools = [
        ("createIssue", "Create a new issue in Linear"),
        ("updateIssue", "Update an existing issue in Linear"),
        ("getIssueHistory", "Get the history of changes made to an issue"),
        ("getIssueById", "Get a specific issue by ID or identifier"),
        ("getProjectIssues", "Get all issues associated with a project"),
        ("archiveIssue", "Archive an issue"),
        ("getTeams", "Get a list of teams from Linear"),
    ];
    index_of(&tools.map(|(name, description)| Tool::new(format!("mcp__linear__linear_{name}"), description)))
}

#[test]
fn a_query_that_reads_loads_no_tool_that_writes() {
    let likely = tools(linear().select("linear get issue", |_| true).likely);
    assert_eq!(likely[0], 3);
    assert!(likely.iter().all(|tool| [2, 3, 4].contains(tool)), "{likely:?}");
}

#[test]
fn a_tool_that_writes_is_only_named_even_if_it_is_the_best_for_a_query_that_reads() {
    let index = index_of(&[Tool::new("invoice_delete", "Delete an invoice"), Tool::new("weather_get", "")]);
    let Selection { likely, nearby } = index.select("show invoice", |_| true);
    assert_eq!((tools(likely), tools(nearby)), (vec![], vec![0]));
}

#[test]
fn a_word_of_a_name_that_is_also_a_verb_does_not_decide_whether_the_tool_writes() {
    let index = index_of(&[
        Tool::new("crm_createSavedView", "Create a saved view"),
        Tool::new("crm_getViewUpdates", "Get the updates to a saved view"),
        Tool::new("markViewAsRead", ""),
    ]);
    assert_eq!(tools(index.select("get saved view", |_| true).likely), [1]);
}

#[test]
fn a_clear_best_is_loaded_alone_and_the_next_are_named() {
    let Selection { likely, nearby } = linear().select("get the history of a linear issue", |_| true);
    assert_eq!(tools(likely), [2]);
    assert!(tools(nearby).contains(&3));
}

#[test]
fn a_tool_is_loaded_for_each_intent() {
    let mut likely = tools(office().select("get the weather forecast and send an email", |_| true).likely);
    likely.sort_unstable();
    assert_eq!(likely, [0, 2]);
}

#[test]
fn just_under_the_floor_the_nearest_tool_is_named_and_far_under_it_none() {
    let Selection { likely, nearby } = office().select("is the beach sunny", |_| true);
    assert_eq!((tools(likely), tools(nearby)), (vec![], vec![2]));
    assert_eq!(office().select("knit a sweater", |_| true), Selection::default());
}

#[test]
fn a_name_selects_only_its_tool() {
    let Selection { likely, nearby } = office().select("mail_send", |_| true);
    assert_eq!((tools(likely), tools(nearby)), (vec![0], vec![]));
}

#[test]
fn words_that_spell_a_name_select_it_first_but_not_alone() {
    let Selection { likely, nearby } = office().select("mail send", |_| true);
    assert_eq!(tools(likely.into_iter().chain(nearby)), [0, 1]);
}

#[test]
fn a_servers_instructions_find_its_tools() {
    let instructions = Some("Harbour office. Ask here about mooring fees, berths and tides.".into());
    let of_server = |name| Tool { instructions: instructions.clone(), ..Tool::new(name, "") };
    let index =
        index_of(&[Tool::new("mail_send", "Send an email"), of_server("mcp__k7__run"), of_server("mcp__k7__ops")]);
    assert_eq!(tools(index.select("mooring fees", |_| true).likely), [1, 2]);
}

#[test]
fn instructions_leave_a_servers_tools_in_the_order_of_their_own_text() {
    let instructions = Some("Send an email only after you list the inbox. Never send an email twice.".into());
    let of_server = |name, description| Tool { instructions: instructions.clone(), ..Tool::new(name, description) };
    let index =
        index_of(&[of_server("mcp__post__quota", "Show the quota"), of_server("mcp__post__deliver", "Send an email")]);
    assert_eq!(tools(index.select("send email", |_| true).likely), [1]);
}

#[test]
fn one_search_leaves_nothing_behind_for_the_next() {
    let (office, other) = (office(), index_of(&[Tool::new("send", "")]));
    let first = office.search("list email", 5);
    office.search("mail_send the PDF pages", 5);
    other.search("send", 5);
    assert_eq!(office.search("list email", 5), first);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn hits_are_distinct_best_first_and_hold_the_selection(words in prop::collection::vec(
        "and|then|send|list|email|mail_send|weather|pdf|split|~/a\\.md|然后|发送|邮件|\\PC{1,4}", 0..14,
    )) {
        let (index, query) = (office(), words.join(" "));
        let hits = index.search(&query, usize::MAX);
        prop_assert!(hits.is_sorted_by(|a, b| a.score >= b.score));
        prop_assert_eq!(hits.iter().map(|hit| hit.tool).collect::<HashSet<_>>().len(), hits.len());
        prop_assert!(hits.starts_with(&index.search(&query, 2)));
        prop_assert!(index.select(&query, |_| true).likely.iter().all(|hit| hits.contains(hit)));
    }

    #[test]
    fn any_tool_is_first_for_its_own_name(texts in prop::collection::vec(("\\PC{0,12}", "\\PC{0,40}"), 1..6)) {
        let catalog: Vec<_> = texts.iter().map(|(name, description)| Tool::new(name, description)).collect();
        let index = index_of(&catalog);
        for tool in &catalog {
            prop_assert_eq!(&catalog[index.search(&tool.name, 1)[0].tool].name, &tool.name);
        }
    }
}
