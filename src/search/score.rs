//! How the evidence about a tool adds up, and how much of it is enough.

use super::headline::Fit;
use super::query::Query;

/// What each kind of evidence counts for, beside 1 for keywords.
const GIST_WEIGHT: f32 = 1.0;
const NAME_FIT_WEIGHT: f32 = 0.1;
const DESCRIPTION_FIT_WEIGHT: f32 = 0.3;
const ORDER_WEIGHT: f32 = 0.2;

/// How far keyword scores are measured against the whole query's mass, and not against the best tool's.
const MASS_SHARE: f32 = 0.25;

/// Added for a tool that the query names; more than all other evidence can reach.
pub const NAMED: f32 = 10.0;

/// Below this [`relevance`] of the best tool, the catalog has nothing for the query.
const FLOOR: f32 = 0.35;

/// The most that is added to the floor for a short query, whose few words resemble some tool more easily by chance.
const SHORT_QUERY_FLOOR: f32 = 0.35;

/// The share of the floor that holds for words that the lexicon lacks, which have no gist to add to their relevance.
const FLOOR_WITHOUT_GIST: f32 = 0.25;

/// From this share of the floor on, the nearest tools are worth naming.
pub const NEAR_FLOOR: f32 = 0.6;

/// The share of the score of its server's instructions that a tool has at least.
pub const INSTRUCTIONS_SHARE: f32 = 0.6;

/// A tool whose rough score is below this share of the best tool's is not worth loading.
pub const SHARE_OF_BEST: f32 = 0.4;

/// A match may be loaded unasked from this [`relevance`] on, if it also has this share of the best tool's score.
const CONFIDENT_RELEVANCE: f32 = 0.8;
const CONFIDENT_SHARE: f32 = 0.9;

/// What a tool's keyword score is multiplied by, to lie between 0 and 1.
pub fn keyword_scale(best_keywords: f32, query: &Query) -> f32 {
    1.0 / (best_keywords + MASS_SHARE * (query.mass - best_keywords)).max(f32::EPSILON)
}

/// The score that every tool gets, from its scaled keyword score and the cosine of the gists.
#[inline]
pub fn rough(keywords: f32, cosine: f32) -> f32 {
    keywords + GIST_WEIGHT * cosine
}

/// What the leading tools get on top.
pub fn for_fit(fit: Fit) -> f32 {
    NAME_FIT_WEIGHT * fit.name + DESCRIPTION_FIT_WEIGHT * fit.description + ORDER_WEIGHT * fit.order
}

/// How well a tool answers the query, on a scale that does not depend on the other tools.
pub fn relevance(keywords: f32, cosine: f32, query: &Query) -> f32 {
    keywords / query.mass + cosine
}

/// The relevance of having `present` of the query's mass at all. It clears the floor for a tool that has nearly every
/// word, even if only deep in its parameters.
pub fn relevance_of_presence(present: f32, query: &Query) -> f32 {
    (present / query.mass).powi(3) * (FLOOR + SHORT_QUERY_FLOOR)
}

/// The least [`relevance`] at which a catalog has something for `query`.
pub fn floor(query: &Query) -> f32 {
    let with_gist = (2.0 * query.known_mass / query.mass).min(1.0);
    (FLOOR + SHORT_QUERY_FLOOR / (1.0 + query.mass)) * (FLOOR_WITHOUT_GIST + (1.0 - FLOOR_WITHOUT_GIST) * with_gist)
}

pub fn is_confident(relevance: f32, score: f32, best_score: f32) -> bool {
    relevance >= CONFIDENT_RELEVANCE && score >= CONFIDENT_SHARE * best_score
}
