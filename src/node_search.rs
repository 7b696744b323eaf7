//! The Node binding of search: conversions only.

use std::path::Path;

use napi_derive::napi;

use crate::search::{self, Lexicon};

fn thrown(error: crate::Error) -> napi::Error {
    napi::Error::from_reason(error.to_string())
}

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
    /// Indexes the tools that `encodeTools` wrote.
    #[napi(constructor, catch_unwind)]
    pub fn new(encoded_tools: String, lexicon_path: String) -> napi::Result<Self> {
        let tools = search::decode_tools(&encoded_tools).map_err(thrown)?;
        let lexicon = Lexicon::shared(Path::new(&lexicon_path));
        let warning = lexicon.as_ref().err().map(ToString::to_string);
        Ok(Self { index: search::ToolIndex::new(&tools, lexicon.ok()), warning })
    }

    /// The position and then the score of each of the best `limit` tools.
    #[napi(catch_unwind)]
    pub fn search(&self, query: String, limit: u32) -> napi::Result<Vec<f64>> {
        search::check_query(&query).map_err(thrown)?;
        Ok(self
            .index
            .search(&query, limit as usize)
            .iter()
            .flat_map(|hit| [hit.tool as f64, hit.score.into()])
            .collect())
    }
}
