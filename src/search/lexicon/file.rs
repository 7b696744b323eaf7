//! Reads the lexicon's file, which `scripts/lexicon/packing.py` writes.
//!
//! Numbers are little-endian. After the magic comes the CRC-32 of the rest, then six sections, each led by its length
//! in bytes as a `u32`:
//!
//! | Section | Holds |
//! |---|---|
//! | characters | UTF-8: each traditional character, then its simplified form |
//! | spellings | UTF-8, one a line. The first of an entry is its usual one; stems are among the rest |
//! | their entries | a `u16` for each spelling |
//! | entries | head `u16`, cost `u8`, importance `u8`, number of relations `u8` |
//! | relations | head `u16`, strength `u8`; entry by entry, strongest first |
//! | directions | four bits an axis: the first half of the axes in the low bits, the second in the high |

use std::ops::Range;

use foldhash::{HashMap, HashMapExt};

use super::{DIMENSIONS, Entry, FIRST_HAN, Lexicon, Record};
use crate::search::text::Key;

const MAGIC: &[u8] = b"LZTLEX01";

/// Far more than any lexicon; a larger file is not read to its end.
pub const MAX_BYTES: u64 = 16 << 20;

const MALFORMED: &str = "its contents are malformed";

/// Checks `bytes` so thoroughly that no later lookup can be out of bounds.
pub fn parse(bytes: Vec<u8>) -> Result<Lexicon, &'static str> {
    let body = bytes.strip_prefix(MAGIC).ok_or("it is not a lexicon of this version")?;
    match body.split_first_chunk() {
        Some((&checksum, rest)) if u32::from_le_bytes(checksum) == crc32fast::hash(rest) => {}
        _ => return Err("its checksum does not match"),
    }
    parse_sections(bytes).ok_or(MALFORMED)
}

fn parse_sections(bytes: Vec<u8>) -> Option<Lexicon> {
    let mut at = MAGIC.len() + 4;
    let mut section = || -> Option<Range<usize>> {
        let length = u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize;
        let range = at + 4..(at + 4).checked_add(length)?;
        at = range.end;
        bytes.get(range.clone()).map(|_| range)
    };
    let [characters, spellings, spelled, entries, relations, directions] =
        [section()?, section()?, section()?, section()?, section()?, section()?];

    let mut next_relation = relations.start;
    let mut records: Vec<Record> = (bytes[entries].as_chunks().0.iter())
        .map(|&[low, high, cost, importance, relation_count]| {
            let first_relation = next_relation as u32;
            next_relation += 3 * usize::from(relation_count);
            Record {
                head: Entry::from_bytes(low, high),
                cost,
                importance,
                relation_count,
                starts_phrase: false,
                first_relation,
            }
        })
        .collect();
    let spelled = bytes[spelled].as_chunks().0.iter().map(|&[low, high]| Entry::from_bytes(low, high));
    let related = bytes[relations.clone()].as_chunks().0.iter().map(|&[low, high, _]| Entry::from_bytes(low, high));
    let highest = spelled.clone().chain(related).chain(records.iter().map(|record| record.head)).max()?;
    let fits = next_relation == relations.end && directions.len() == records.len() * DIMENSIONS / 2;
    if !fits || highest.index() >= records.len() {
        return None;
    }

    let mut by_key = HashMap::with_capacity(spelled.len());
    let mut phrase_spellings = Vec::new();
    for (spelling, entry) in str::from_utf8(&bytes[spellings.clone()]).ok()?.split('\n').zip(spelled.clone()) {
        match spelling.bytes().position(|byte| byte == b' ') {
            Some(space) => phrase_spellings.push((&spelling[..space], &spelling[space + 1..], entry)),
            None => _ = by_key.insert(Key::of(spelling), entry),
        }
    }
    let word = |spelling: &str| by_key.get(&Key::of(spelling)).copied();
    let phrases: HashMap<_, _> = (phrase_spellings.into_iter())
        .filter_map(|(first, second, phrase)| Some(((word(first)?, word(second)?), phrase)))
        .collect();
    phrases.keys().for_each(|(first, _)| records[first.index()].starts_phrase = true);

    let mut characters = str::from_utf8(&bytes[characters]).ok()?.chars();
    let mut simplified: Vec<char> = (FIRST_HAN..='\u{9fff}').collect();
    while let Some((traditional, plain)) = characters.next().zip(characters.next()) {
        *simplified.get_mut((traditional as usize).checked_sub(FIRST_HAN as usize)?)? = plain;
    }
    Some(Lexicon { simplified, by_key, phrases, records, spellings, directions: directions.start, bytes })
}
