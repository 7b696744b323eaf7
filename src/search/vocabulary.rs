//! The words of one catalog, and which of the lexicon's entries they are.

use foldhash::HashMap;

use super::Lexicon;
use super::lexicon::Entry;
use super::text::{Key, Term, Word};

#[derive(Debug, Default)]
pub struct Vocabulary {
    /// Every spelling met so far, so that each is stemmed once.
    words: HashMap<Key, Word>,
    by_stem: HashMap<Key, Term>,
    by_head: HashMap<Entry, Term>,
    term_count: Term,
}

impl Vocabulary {
    pub fn term_count(&self) -> usize {
        self.term_count as usize
    }

    /// Looks a tool's word up, and gives it a term if it is new.
    #[inline]
    pub fn add(&mut self, text: &str, lexicon: Option<&Lexicon>) -> Word {
        let key = Key::of(text);
        self.words.get(&key).copied().unwrap_or_else(|| self.add_new(key, text, lexicon))
    }

    #[cold]
    fn add_new(&mut self, key: Key, text: &str, lexicon: Option<&Lexicon>) -> Word {
        let mut next = || post_increment(&mut self.term_count);
        let word = Word::new(text, lexicon, |stem| match stem {
            Some(stem) => Some(*self.by_stem.entry(stem).or_insert_with(next)),
            None => Some(next()),
        });
        if let (Some(lexicon), Some(entry), Some(term)) = (lexicon, word.entry, word.term) {
            self.by_head.entry(lexicon.head(entry)).or_insert(term);
        }
        self.words.insert(key, word);
        word
    }

    pub fn add_phrase(&mut self, phrase: Entry) -> Term {
        *self.by_head.entry(phrase).or_insert_with(|| post_increment(&mut self.term_count))
    }

    /// Looks a query's word up.
    pub fn find(&self, text: &str, lexicon: Option<&Lexicon>) -> Word {
        let known = self.words.get(&Key::of(text)).copied();
        known.unwrap_or_else(|| Word::new(text, lexicon, |stem| self.by_stem.get(&stem?).copied()))
    }

    /// The word that some tool spells exactly so, unless it is a stop word.
    pub fn spelled(&self, text: &str) -> Option<Word> {
        self.words.get(&Key::of(text)).copied().filter(|word| !word.is_stop)
    }

    pub fn term_of(&self, head: Entry) -> Option<Term> {
        self.by_head.get(&head).copied()
    }
}

fn post_increment(count: &mut Term) -> Term {
    *count += 1;
    *count - 1
}
