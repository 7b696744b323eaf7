//! Reads a catalog's tools into terms, once, for the parts of the index to build on.

use super::Lexicon;
use super::lexicon::Entry;
use super::text::{Analyzer, Kind, Reader, Term, Verb, Word};
use super::tool::{MAX_FIELD_CHARS, Tool};
use super::vocabulary::Vocabulary;
use crate::text::clip;

/// The most characters read of a server's instructions.
const MAX_INSTRUCTIONS_CHARS: usize = 16_384;

/// The parts of a tool's definition, which count differently.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Field {
    Name,
    Keywords,
    Description,
    Parameters,
}

impl Field {
    pub const ALL: [Self; 4] = [Self::Name, Self::Keywords, Self::Description, Self::Parameters];

    fn of(self, tool: &Tool) -> &str {
        match self {
            Self::Name => &tool.name,
            Self::Keywords => &tool.keywords,
            Self::Description => &tool.description,
            Self::Parameters => &tool.parameters,
        }
    }
}

/// One occurrence of a term.
#[derive(Debug, Clone, Copy)]
pub struct Token {
    pub term: Term,
    pub entry: Option<Entry>,
    pub kind: Kind,
    pub verb: Option<Verb>,
}

/// The tokens of every field of every tool. Each server's instructions follow, as the description of one more.
pub struct Catalog {
    pub vocabulary: Vocabulary,
    /// The tools of each server that has instructions.
    pub servers: Vec<Vec<u32>>,
    tokens: Vec<Token>,
    /// Where each field starts in `tokens`, tool by tool, and where the last ends.
    starts: Vec<usize>,
}

impl Catalog {
    pub fn read(tools: &[Tool], lexicon: Option<&Lexicon>) -> Self {
        // Enough for Chinese, at a token a character; pages that are never written cost no memory.
        let bytes: usize = tools.iter().flat_map(|tool| Field::ALL.map(|field| field.of(tool).len())).sum();
        let catalog = Self {
            vocabulary: Vocabulary::default(),
            servers: Vec::new(),
            tokens: Vec::with_capacity(bytes / 3),
            starts: vec![0],
        };
        let mut reader = CatalogReader { catalog, lexicon };
        let mut analyzer = Analyzer::default();
        for tool in tools {
            for field in Field::ALL {
                analyzer.analyze(
                    clip(field.of(tool), MAX_FIELD_CHARS),
                    lexicon,
                    field != Field::Parameters,
                    &mut reader,
                );
                reader.catalog.starts.push(reader.catalog.tokens.len());
            }
        }
        let mut servers = indexmap::IndexMap::<_, (&str, Vec<u32>)>::new();
        for (at, tool) in tools.iter().enumerate() {
            if let Some(text) = &tool.instructions {
                servers.entry(text.as_ptr()).or_insert((text, Vec::new())).1.push(at as u32);
            }
        }
        for (text, members) in servers.into_values() {
            for field in Field::ALL {
                if field == Field::Description {
                    analyzer.analyze(clip(text, MAX_INSTRUCTIONS_CHARS), lexicon, true, &mut reader);
                }
                reader.catalog.starts.push(reader.catalog.tokens.len());
            }
            reader.catalog.servers.push(members);
        }
        reader.catalog
    }

    pub fn tool_count(&self) -> usize {
        self.starts.len() / Field::ALL.len()
    }

    pub fn tokens(&self, tool: usize, field: Field) -> &[Token] {
        let at = tool * Field::ALL.len() + field as usize;
        &self.tokens[self.starts[at]..self.starts[at + 1]]
    }
}

struct CatalogReader<'a> {
    catalog: Catalog,
    lexicon: Option<&'a Lexicon>,
}

impl Reader for CatalogReader<'_> {
    #[inline]
    fn look_up(&mut self, text: &str) -> Word {
        self.catalog.vocabulary.add(text, self.lexicon)
    }

    fn phrase(&mut self, phrase: Entry, _: &str) {
        let term = self.catalog.vocabulary.add_phrase(phrase);
        self.catalog.tokens.push(Token { term, entry: Some(phrase), kind: Kind::Whole, verb: None });
    }

    #[inline]
    fn token(&mut self, _: &str, word: Word, kind: Kind) {
        self.catalog.tokens.extend(word.term.map(|term| Token { term, entry: word.entry, kind, verb: word.verb }));
    }
}
