//! Any text reads as a spec whose ids are unique, and as a `steps.md`.

#![no_main]

use std::collections::HashSet;

use spec_codegen::read;
use spec_codegen::source::{Arena, Source};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let arena = Arena::new();
    let source = Source::new(&arena, "c/spec.md", text);
    let _ = (read::definitions(&arena, source), read::headings(text), read::plain(text));
    let mut ids = HashSet::new();
    for entry in &read::spec(&arena, source, "c").specs[0].entries {
        read::fingerprint(entry);
        assert!(ids.insert(entry.id) && entry.line <= entry.last_line);
        assert!(entry.steps.iter().all(|step| source.offset_of(step.text).is_some()));
    }
});
