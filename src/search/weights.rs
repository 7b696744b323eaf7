//! Written by `scripts/fit-weights.ts`. Do not edit.

use super::signals::Signals;

/// What each signal counts for, beside 1 for the gist.
pub const WEIGHTS: Signals = [
    0.947, // Keywords
    1.000, // Gist
    0.339, // Summary
    0.140, // Name
    0.088, // Object
    0.509, // Server
    0.451, // Neighbours
    0.084, // Verb
    0.108, // Harmless
];

/// A tool that scores 1 more than another is `e` to this power times as likely to be the one wanted.
pub const SHARPNESS: f32 = 10.8;
