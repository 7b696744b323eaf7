//! What only the Rust interface offers. `__test__/search.test.ts` tests the ranking through `./core`.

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

#[test]
fn only_a_clear_match_is_confident() {
    let confident = |message| tools(office().search(message, 5).into_iter().filter(|hit| hit.confident));
    assert_eq!(confident("What is the weather forecast for tomorrow?"), [2]);
    assert_eq!(confident("Use pdf_split on it, and then fix the failing unit test"), [3]);
    assert_eq!(confident("Refactor the parser, since this file has grown too long"), [0; 0]);
}

#[test]
fn a_query_that_reads_selects_no_tool_that_writes() {
    let Selection { likely, nearby } = office().select("find email", |_| true);
    assert_eq!((tools(likely), tools(nearby)), (vec![1], vec![0]));
}

#[test]
fn a_name_selects_only_its_tool() {
    let Selection { likely, nearby } = office().select("mail_send", |_| true);
    assert_eq!((tools(likely), tools(nearby)), (vec![0], vec![]));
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
    fn any_tool_is_first_for_its_own_name(texts in prop::collection::vec(("\\PC{0,12}", "\\PC{0,40}"), 1..6)) {
        let catalog: Vec<_> = texts.iter().map(|(name, description)| Tool::new(name, description)).collect();
        let index = index_of(&catalog);
        for tool in &catalog {
            prop_assert_eq!(&catalog[index.search(&tool.name, 1)[0].tool].name, &tool.name);
        }
    }
}
