//! The Node binding: conversions only.

use napi_derive::napi;

/// The version of the package that this binary was built from.
#[napi(catch_unwind)]
pub fn version() -> &'static str {
    env!("CARGO_PKG_VERSION")
}
