//! The decoder of what `encodeTools` writes, and an index over all four fields of what it accepts.

#![no_main]

use lazy_tools::search::{ToolIndex, decode_tools};

libfuzzer_sys::fuzz_target!(|encoded: &str| {
    let field_count = encoded.split_terminator('\0').count();
    match decode_tools(encoded) {
        Ok(tools) => {
            assert_eq!(tools.len() * 4, field_count);
            let query = tools.last().map_or("", |tool| &tool.parameters);
            assert!(ToolIndex::new(&tools, None).search(query, 5).iter().all(|hit| hit.score.is_finite()));
        }
        Err(_) => assert_ne!(field_count % 4, 0),
    }
});
