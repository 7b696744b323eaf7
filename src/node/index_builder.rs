//! Indexing on a worker thread.

use std::panic::{AssertUnwindSafe, catch_unwind};

use napi::bindgen_prelude::AsyncTask;
use napi::{Env, Error, Result, Task};
use napi_derive::napi;

use crate::agent;

fn spent() -> Error {
    Error::from_reason("this index has been handed on")
}

/// Collects a catalog's definitions a slice at a time, then indexes them.
#[napi]
pub struct IndexBuilder(pub(super) Option<agent::IndexBuilder>);

#[napi]
impl IndexBuilder {
    /// Adds the tools that `encodeTools` wrote.
    #[napi(catch_unwind)]
    pub fn add(&mut self, encoded_tools: String) -> Result<()> {
        self.0.as_mut().ok_or_else(spent)?.add(encoded_tools);
        Ok(())
    }

    /// Builds the index on a worker thread, unless an agent with the same tools has one.
    #[napi(catch_unwind, ts_return_type = "Promise<BuiltIndex>")]
    pub fn build(&mut self) -> AsyncTask<Building> {
        AsyncTask::new(Building(self.0.take()))
    }
}

pub struct Building(Option<agent::IndexBuilder>);

impl Task for Building {
    type Output = agent::BuiltIndex;
    type JsValue = BuiltIndex;

    fn compute(&mut self) -> Result<Self::Output> {
        let builder = self.0.take().ok_or_else(spent)?;
        let built = catch_unwind(AssertUnwindSafe(|| builder.build()));
        Ok(built.map_err(|_| Error::from_reason("building the search index panicked"))??)
    }

    fn resolve(&mut self, _: Env, built: Self::Output) -> Result<BuiltIndex> {
        Ok(BuiltIndex(Some(built)))
    }
}

/// An index on its way to `Agent.setIndex`.
#[napi]
pub struct BuiltIndex(Option<agent::BuiltIndex>);

impl BuiltIndex {
    pub(super) fn take(&mut self) -> Result<agent::BuiltIndex> {
        self.0.take().ok_or_else(spent)
    }
}
