//! Shows what was read as short text that a test can compare.

use std::fmt::Write;
use std::fs;

use spec_codegen::diagnostic::Diagnostic;
use spec_codegen::read::{self, Specs};
use spec_codegen::source::{Arena, Source};
use spec_codegen::spec::{Entry, Step};
use tempfile::TempDir;

/// A requirement `R`, on three lines.
pub(crate) const REQUIREMENT: &str = "## Purpose\n## Requirements\n### Requirement: R\n";
pub(crate) const STEPS: &str = "- **WHEN** a\n- **THEN** b\n";

/// Reads `text` as the spec of the capability `c`, and looks at the result.
pub(crate) fn with_spec<T>(text: &str, look: impl FnOnce(Specs) -> T) -> T {
    let arena = Arena::new();
    look(read::spec(&arena, Source::new(&arena, "specs/c/spec.md", text), "c"))
}

/// One line for each entry, then one for each error.
pub(crate) fn summary(read: &Specs) -> String {
    let entries = read.specs.iter().flat_map(|spec| &spec.entries);
    let lines = entries.map(|entry| format!("{}: {}", entry.id, content(entry)).trim_end().to_owned());
    lines.chain(errors(&read.diagnostics)).collect::<Vec<_>>().join("\n")
}

pub(crate) fn errors(diagnostics: &[Diagnostic]) -> impl Iterator<Item = String> {
    diagnostics
        .iter()
        .filter(|found| found.is_error())
        .map(|error| format!("{} at {}", error.rule, error.line))
}

/// An entry's steps and all else that it holds, with `; ` between them.
pub(crate) fn content(entry: &Entry) -> String {
    let mut parts: Vec<_> = entry.steps.iter().map(step).collect();
    if let Some(extras) = &entry.extras {
        let values = extras.example.iter().flat_map(|example| &example.values);
        parts.extend(values.map(|(column, value)| format!("{column}={value}")));
        parts.extend(extras.tests.iter().map(|name| format!("test {name}")));
        parts.extend(extras.properties.iter().map(|id| format!("by {id}")));
        parts.extend(extras.stray.map(|stray| format!("stray {}", stray.text)));
    }
    parts.extend(entry.has_error.then(|| "error".to_owned()));
    parts.join("; ")
}

pub(crate) fn step(step: &Step) -> String {
    let words: Vec<_> = step.text.split_whitespace().collect();
    let mut shown = format!("{}{} {}", if step.continues { "+" } else { "" }, step.keyword, words.join(" "));
    step.bullet.into_iter().for_each(|bullet| write!(shown, " [{bullet}]").unwrap());
    step.block.into_iter().for_each(|block| write!(shown, " {block:?}").unwrap());
    shown
}

/// A project that holds these files.
pub(crate) fn project(files: &[(&str, &str)]) -> TempDir {
    let root = TempDir::new().unwrap();
    for (path, text) in files {
        let file = root.path().join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }
    root
}

pub(crate) fn strings(names: &[&str]) -> Vec<String> {
    names.iter().map(|name| (*name).to_owned()).collect()
}
