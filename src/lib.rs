//! Keeps the long tail of an agent's tools out of its requests, and finds them again on demand.

#![deny(missing_docs)]

#[cfg(feature = "node")]
mod node;
pub mod search;
