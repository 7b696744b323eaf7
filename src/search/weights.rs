//! Written by `scripts/fit-weights.ts`. Do not edit.

use super::signals::Signals;

/// What each signal counts for, beside 1 for the gist.
pub const WEIGHTS: Signals = [
    0.938, // Keywords
    1.000, // Gist
    0.348, // Summary
    0.137, // Name
    0.087, // Object
    0.513, // Server
    0.446, // Neighbours
    0.082, // Verb
    0.106, // Harmless
];

/// A tool that scores 1 more than another is `e` to this power times as likely to be the one wanted.
pub const SHARPNESS: f32 = 10.8;
