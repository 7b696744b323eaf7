//! Keeps the long tail of an agent's tools out of its requests, and finds them again on demand.

#![deny(missing_docs)]

mod error;

#[cfg(feature = "node")]
mod node;
#[cfg(feature = "node")]
mod node_search;
pub mod search;

pub use error::Error;
