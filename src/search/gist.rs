//! What a text is about, as one direction: the weighted sum of its words' directions.

use multiversion::multiversion;

use super::Lexicon;
use super::catalog::{Catalog, Field};
use super::lexicon::{DIMENSIONS, Entry};
use super::postings::Postings;
use super::text::Kind;

/// What each field's direction counts for, beside the description's.
const NAME_SHARE: f32 = 0.7;
const PARAMETERS_SHARE: f32 = 0.4;

/// What a word of every tool still counts for, beside 1 more for a word of one tool.
const COMMON_WORD_SHARE: f32 = 1.5;

/// A description says what the tool is for first, and then how to use it. The word at this place counts half.
const HALF_WEIGHT_PLACE: f32 = 40.0;

/// The words read of each field.
const MAX_WORDS: usize = 64;

/// A unit vector is stored at this scale. Directions are spread evenly over the axes, so hardly any is clipped.
const SCALE: f32 = 300.0;

/// Adding this leaves a small float's nearest integer in its low bits. Unlike a cast, that is vectorised.
const ROUNDER: f32 = (3 << 22) as f32;

/// A sum of directions.
#[derive(Clone, Copy)]
pub struct Sum([f32; DIMENSIONS]);

/// A unit vector, or zero for a text with no known word.
pub type Gist = [i8; DIMENSIONS];

impl Default for Sum {
    fn default() -> Self {
        Self([0.0; DIMENSIONS])
    }
}

impl Sum {
    /// The sum of the directions of `words`, each with its weight.
    pub fn of(words: &[(Entry, f32)], lexicon: &Lexicon) -> Self {
        Self(weighted_sum(words, lexicon))
    }

    fn length(&self) -> f32 {
        // Eight running sums, because the compiler may not reorder one.
        let mut squares = [0.0; 8];
        for axes in self.0.as_chunks::<8>().0 {
            squares = std::array::from_fn(|lane| squares[lane] + axes[lane] * axes[lane]);
        }
        squares.iter().sum::<f32>().sqrt().max(f32::EPSILON)
    }

    fn add_unit(&mut self, other: &Self, share: f32) {
        let scale = share / other.length();
        self.0.iter_mut().zip(other.0).for_each(|(axis, added)| *axis += added * scale);
    }

    pub fn gist(&self) -> Gist {
        let scale = SCALE / self.length();
        let mut gist = [0; DIMENSIONS];
        for (stored, axis) in gist.iter_mut().zip(self.0) {
            *stored = ((axis * scale).clamp(-127.0, 127.0) + ROUNDER).to_bits() as i8;
        }
        gist
    }
}

/// What a word counts for in a gist, given how rare it is in the catalog.
pub fn rarity_weight(rarity: f32) -> f32 {
    COMMON_WORD_SHARE + rarity
}

pub fn of_tools(catalog: &Catalog, postings: &Postings, lexicon: &Lexicon) -> Vec<Gist> {
    let shares = [NAME_SHARE, NAME_SHARE, 1.0, PARAMETERS_SHARE];
    let mut weighted = Vec::new();
    let of_tool = |tool| {
        let mut sum = Sum::default();
        for (field, share) in Field::ALL.into_iter().zip(shares) {
            let tokens = catalog
                .tokens(tool, field)
                .iter()
                .filter(|token| token.kind != Kind::Pair || field == Field::Parameters);
            let words = tokens.filter_map(|token| Some((token.entry?, token.term))).take(MAX_WORDS);
            weighted.clear();
            weighted.extend(words.enumerate().map(|(place, (entry, term))| {
                let weight = lexicon.importance(entry) * rarity_weight(postings.rarity(term));
                (entry, weight / (HALF_WEIGHT_PLACE + place as f32))
            }));
            if !weighted.is_empty() {
                sum.add_unit(&Sum::of(&weighted, lexicon), share);
            }
        }
        sum.gist()
    };
    (0..catalog.tool_count()).map(of_tool).collect()
}

#[multiversion(targets("x86_64+avx2"))]
fn weighted_sum(words: &[(Entry, f32)], lexicon: &Lexicon) -> [f32; DIMENSIONS] {
    let mut sum = [0.0; DIMENSIONS];
    let (low, high) = sum.split_at_mut(DIMENSIONS / 2);
    for &(entry, weight) in words {
        for ((low, high), byte) in low.iter_mut().zip(high.iter_mut()).zip(lexicon.direction(entry)) {
            *low += (f32::from(byte & 15) - 7.5) * weight;
            *high += (f32::from(byte >> 4) - 7.5) * weight;
        }
    }
    sum
}

/// Writes the cosine of `query` with each of `tools`. Whole numbers, so every CPU gives the same result.
#[multiversion(targets("x86_64+avx2"))]
pub fn cosines(query: &Gist, tools: &[Gist], cosines: &mut [f32]) {
    let query = query.map(i16::from);
    for (tool, cosine) in tools.iter().zip(cosines) {
        let dot: i32 = query.iter().zip(tool).map(|(&a, &b)| i32::from(a) * i32::from(b)).sum();
        *cosine = dot as f32 * (1.0 / (SCALE * SCALE));
    }
}
