//! Finds tools by keywords or by name.

mod index;
mod lexicon;
mod limits;
mod names;
mod text;
mod tool;

pub use index::{Hit, ToolIndex};
pub use lexicon::Lexicon;
pub use limits::{MAX_QUERY_CHARS, MAX_TOOLS, check_query, check_tool_count};
pub use names::{Lookup, Names};
pub use text::{is_stop_word, name_words};
pub use tool::{Tool, decode_tools};
