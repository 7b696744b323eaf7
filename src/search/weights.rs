//! Written by `scripts/fit-weights.ts`. Do not edit.

use super::signals::Signals;

/// What each signal counts for, beside 1 for the gist.
pub const WEIGHTS: Signals = [
    0.924, // Keywords
    1.000, // Gist
    0.330, // Summary
    0.173, // Name
    0.081, // Object
    0.512, // Server
    0.445, // Neighbours
    0.091, // Verb
    0.103, // Harmless
];

/// A tool that scores 1 more than another is `e` to this power times as likely to be the one wanted.
pub const SHARPNESS: f32 = 11.2;
