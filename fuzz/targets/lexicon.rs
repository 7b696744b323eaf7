//! The lexicon reader. Whatever it accepts must be safe to search with.

#![no_main]

use std::sync::Arc;

use lazy_tools::search::{Lexicon, Tool, ToolIndex};

/// Chance would never get the checksum right.
fn file_of(body: &[u8]) -> Vec<u8> {
    [b"LZTLEX01", &crc32fast::hash(body).to_le_bytes()[..], body].concat()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The bytes as a file, as its body, and as its first five sections with a sixth of the right size.
    let mut sections: Vec<_> = bytes.split(|&byte| byte == 0xfe).take(5).map(<[u8]>::to_vec).collect();
    let text =
        String::from_utf8_lossy(&[&sections[0][..], sections.get(1).map_or(&[], |words| words)].concat()).into_owned();
    sections.push(vec![bytes.len() as u8; sections.get(3).map_or(0, |entries| entries.len() / 5 * 64)]);
    let body: Vec<_> =
        sections.iter().flat_map(|section| [&(section.len() as u32).to_le_bytes()[..], section].concat()).collect();

    for file in [bytes.to_vec(), file_of(bytes), file_of(&body)] {
        if let Ok(lexicon) = Lexicon::from_bytes(file) {
            let tools = [Tool::new("tool", &text), Tool::new(&text, "")];
            let index = ToolIndex::new(&tools, Some(Arc::new(lexicon)));
            assert!(index.search(&text, 5).iter().all(|hit| hit.score.is_finite()));
            assert!(index.explain(&text, "tool").is_some());
        }
    }
});
