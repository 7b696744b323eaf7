//! The file of related words.

use std::path::Path;
use std::sync::Arc;

use crate::Error;

/// English and Chinese words, and how they relate.
#[derive(Debug)]
pub struct Lexicon;

impl Lexicon {
    /// The lexicon at `path`, read once for the process.
    pub fn shared(path: &Path) -> Result<Arc<Self>, Error> {
        let unreadable = |error: std::io::Error| Error::Lexicon { path: path.into(), reason: error.to_string() };
        std::fs::metadata(path).map(|_| Arc::new(Self)).map_err(unreadable)
    }
}
