//! Finds tools by keywords or by name.

mod catalog;
mod explain;
mod gist;
mod headline;
mod index;
mod lexicon;
mod limits;
mod names;
mod postings;
mod query;
mod ranking;
mod score;
#[cfg(test)]
mod tests;
mod text;
mod tool;
mod vocabulary;

pub use explain::{Explanation, WordMatch};
pub use index::{Hit, ToolIndex};
pub use lexicon::Lexicon;
pub use limits::{MAX_QUERY_CHARS, MAX_TOOLS, check_query, check_tool_count};
pub use names::{Lookup, Names};
pub use text::{is_stop_word, name_words};
pub use tool::{Tool, decode_tools};
