//! Finds tools by keywords or by name. `docs/search.md` describes the method.
//!
//! | Module | Answers |
//! |---|---|
//! | `text` | What are the words of this text? |
//! | `lexicon` | Which words relate to this one, and what is it about? |
//! | `catalog`, `vocabulary` | Which *terms* (stems, Chinese words, pairs of characters) does each tool have? |
//! | `postings`, `gist`, `headline` | The three kinds of evidence: keywords, topic, and a close look at the first words |
//! | `query` | Which terms satisfy each word of the query? |
//! | `score`, `ranking`, `explain` | How does the evidence add up, which tools come first, and why? |
//! | `names` | Which tool does this name stand for? |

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
mod selection;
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
pub use selection::Selection;
pub use text::{is_stop_word, name_words};
pub use tool::{Tool, decode_slices, decode_tools};
