//! What all agents under one configuration share.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hash, RandomState};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use super::catalog::{Catalog, Listing};
use super::corpus::Corpus;
use crate::search::decode_slices;
use crate::{Config, Error};

/// The configuration, and one catalog and one index for each distinct set of tools in use.
pub struct Engine {
    /// The user's settings.
    pub config: Config,
    pub(super) lexicon_path: PathBuf,
    catalogs: Shared<Catalog>,
    corpora: Shared<Corpus>,
}

impl Engine {
    /// The lexicon at `lexicon_path` is read at the first search.
    pub fn new(config: Config, lexicon_path: PathBuf) -> Arc<Self> {
        Arc::new(Self { config, lexicon_path, catalogs: Shared::default(), corpora: Shared::default() })
    }

    pub(super) fn catalog(&self, listing: Listing) -> Result<Arc<Catalog>, Error> {
        self.catalogs.get_or_make(listing, |listing| Catalog::new(listing, &self.config))
    }

    /// The search index of the tools in `slices`, each written by `encodeTools`. It is slow, and may run on any thread.
    pub fn corpus(&self, slices: Vec<String>) -> Result<Arc<Corpus>, Error> {
        self.corpora.get_or_make(slices, |slices| Ok(Corpus::new(decode_slices(slices)?, self)))
    }
}

/// Values found by a hash of what they were made from, and freed with their last user.
struct Shared<T> {
    /// Randomly keyed, so that no server can craft tools that collide with another's.
    hasher: RandomState,
    values: Mutex<HashMap<u64, Weak<T>>>,
}

impl<T> Default for Shared<T> {
    fn default() -> Self {
        Self { hasher: RandomState::new(), values: Mutex::default() }
    }
}

impl<T> Shared<T> {
    /// Holds the lock while it makes the value, so that agents which ask at once make it once.
    fn get_or_make<S: Hash>(&self, source: S, make: impl FnOnce(S) -> Result<T, Error>) -> Result<Arc<T>, Error> {
        let key = self.hasher.hash_one(&source);
        let mut values = self.values.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(value) = values.get(&key).and_then(Weak::upgrade) {
            return Ok(value);
        }
        let value = Arc::new(make(source)?);
        values.retain(|_, value| value.strong_count() > 0);
        values.insert(key, Arc::downgrade(&value));
        Ok(value)
    }
}
