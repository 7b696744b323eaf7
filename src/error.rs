//! Every way that a call into this crate can fail.

use std::path::PathBuf;

/// What went wrong. A message quotes the bad value, but never an oversized one.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A query is longer than [`MAX_QUERY_CHARS`](crate::search::MAX_QUERY_CHARS).
    #[error("a query may have at most {} characters; use a few keywords", crate::search::MAX_QUERY_CHARS)]
    QueryTooLong,

    /// A catalog holds more than [`MAX_TOOLS`](crate::search::MAX_TOOLS).
    #[error("a catalog may hold at most {most} tools, and this one has {0}", most = crate::search::MAX_TOOLS)]
    TooManyTools(usize),

    /// The text given to [`decode_tools`](crate::search::decode_tools) did not come from `encodeTools`.
    #[error("the encoded tools end in the middle of a tool")]
    TruncatedTools,

    /// The lexicon file is missing or damaged.
    #[error(
        "cannot use the lexicon {path:?}: {reason}. Search matches plain keywords only; reinstall the package to restore it"
    )]
    Lexicon {
        /// Where the file should be.
        path: PathBuf,
        /// What is wrong with it.
        reason: String,
    },
}
