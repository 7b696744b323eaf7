//! Search alone, with no agent.

use std::path::Path;

use napi::Result;
use napi_derive::napi;

use crate::search;

/// A catalog, ready to search. Tools are known by their position in it.
#[napi]
pub struct ToolIndex {
    index: search::ToolIndex,
    /// Why the lexicon is not in use, if it is not.
    #[napi(readonly)]
    pub warning: Option<String>,
}

#[napi]
impl ToolIndex {
    /// Indexes the tools that `encodeTools` wrote, a slice of the catalog at a time.
    #[napi(constructor, catch_unwind)]
    pub fn new(encoded_slices: Vec<String>, lexicon_path: String) -> Result<Self> {
        let tools = search::decode_slices(encoded_slices)?;
        let (index, warning) = search::ToolIndex::with_lexicon_at(&tools, Path::new(&lexicon_path));
        Ok(Self { index, warning: warning.as_ref().map(ToString::to_string) })
    }

    /// Throws if a catalog may not hold this many tools.
    #[napi(catch_unwind)]
    pub fn check_tool_count(count: u32) -> Result<()> {
        Ok(search::check_tool_count(count as usize)?)
    }

    /// The position and then the score of each of the best `limit` tools. Numbers cross faster than objects.
    #[napi(catch_unwind)]
    pub fn search(&self, query: String, limit: u32) -> Result<Vec<f64>> {
        search::check_query(&query)?;
        let hits = self.index.search(&query, limit as usize);
        Ok(hits.iter().flat_map(|hit| [hit.tool as f64, hit.score.into()]).collect())
    }

    /// Why a tool ranks where it does for `query`; `null` if `name` is not the name of one tool.
    #[napi(catch_unwind)]
    pub fn explain(&self, query: String, name: String) -> Result<Option<Explanation>> {
        search::check_query(&query)?;
        Ok(self.index.explain(&query, &name).map(Into::into))
    }
}

/// The evidence about one tool for one query.
#[napi(object, object_from_js = false)]
pub struct Explanation {
    /// Its place among the hits, from 1. Absent if it is not a hit at any limit.
    pub rank: Option<u32>,
    /// The sum of `named`, `keywords`, `gist` and `headline`.
    pub score: f64,
    /// For being named by the query.
    pub named: f64,
    /// For the query's words: the sum over `words`.
    pub keywords: f64,
    /// For being about the same thing as the query.
    pub gist: f64,
    /// For how closely its name, first sentence and verb follow the query. Only the leading hits get any.
    pub headline: f64,
    /// The evidence behind `keywords`, `gist` and `headline`, before it is weighted. Each is at most 1.
    pub signals: Vec<SignalValue>,
    /// The query's words that the tool has, itself or by a related word.
    pub words: Vec<WordMatch>,
    /// How well the catalog as a whole answers the query.
    pub relevance: f64,
    /// The least `relevance` at which a search finds any tool that the query does not name.
    pub floor: f64,
}

impl From<search::Explanation> for Explanation {
    fn from(explanation: search::Explanation) -> Self {
        let word = |search::WordMatch { word, via, score }| WordMatch { word, via, score: score.into() };
        let signal =
            |(signal, value): (search::Signal, f32)| SignalValue { name: format!("{signal:?}"), value: value.into() };
        Self {
            rank: explanation.rank.map(|rank| rank as u32),
            score: explanation.score.into(),
            named: explanation.named.into(),
            keywords: explanation.keywords.into(),
            gist: explanation.gist.into(),
            headline: explanation.headline.into(),
            signals: explanation.signals.into_iter().map(signal).collect(),
            words: explanation.words.into_iter().map(word).collect(),
            relevance: explanation.relevance.into(),
            floor: explanation.floor.into(),
        }
    }
}

/// One kind of evidence about a tool.
#[napi(object, object_from_js = false)]
pub struct SignalValue {
    pub name: String,
    pub value: f64,
}

/// One word of a query that a tool has.
#[napi(object, object_from_js = false)]
pub struct WordMatch {
    /// As search read it: in lower case and simplified characters.
    pub word: String,
    /// The synonym or translation that the tool has. Absent if it has the word itself.
    pub via: Option<String>,
    /// What it adds to the score.
    pub score: f64,
}
