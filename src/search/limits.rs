//! How much input search accepts.

use crate::Error;
use crate::text::clip;

/// The most characters that a query may have.
pub const MAX_QUERY_CHARS: usize = 4096;

/// The most tools that a catalog may hold.
pub const MAX_TOOLS: usize = 100_000;

/// Refuses a query of more than [`MAX_QUERY_CHARS`], without reading the rest of it.
pub fn check_query(query: &str) -> Result<(), Error> {
    if clip(query, MAX_QUERY_CHARS).len() < query.len() { Err(Error::QueryTooLong) } else { Ok(()) }
}

/// Refuses a catalog of more than [`MAX_TOOLS`].
pub fn check_tool_count(count: usize) -> Result<(), Error> {
    if count > MAX_TOOLS { Err(Error::TooManyTools(count)) } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_query_limit_counts_characters_not_bytes() {
        assert_eq!(check_query(&"字".repeat(MAX_QUERY_CHARS)), Ok(()));
        assert_eq!(check_query(&"a".repeat(MAX_QUERY_CHARS + 1)), Err(Error::QueryTooLong));
    }
}
