//! What test runners report, in one shape whatever their format.

pub(super) mod files;
mod go_json;
mod jest_json;
mod junit;
mod libtest;

#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::path::Path;
use std::sync::LazyLock;

use doctor::index::Outcome;
use regex::Regex;
use spec_codegen::inputs::normalised;

use super::Format;

/// One result: a test, or one case of a parametrized test.
#[derive(Clone, Debug)]
pub(super) struct Case {
    /// Its name as the runner gives it.
    pub name: String,
    /// Its class, module, package or binary. It may be empty.
    pub class: String,
    /// The suites around it, outermost first, less those that only repeat its file or class.
    pub suites: Vec<String>,
    /// Its source file or, for Rust, the root file of its crate.
    pub file: Option<String>,
    /// How a JavaScript runner set down the groups around it.
    pub layout: Layout,
    pub outcome: Outcome,
    /// Why it failed or was skipped.
    pub detail: String,
    /// The number of its report in the run.
    pub report: usize,
}

/// How a JavaScript runner sets down the groups around a test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Layout {
    /// As suites, like Node.
    Nested,
    /// In its name with ` > ` between them, like Vitest.
    Arrows,
    /// In its name with only spaces between them, like Jest and Mocha.
    Spaces,
    /// In any of these ways, or as its class.
    Unknown,
}

/// The results that could be read from one report, and the reason to doubt it, if any.
#[derive(Debug, Default)]
pub(super) struct Reading {
    pub cases: Vec<Case>,
    pub fault: Option<Fault>,
}

/// Why a report cannot be trusted.
#[derive(Debug)]
pub(super) struct Fault {
    pub line: u32,
    /// Follows "the report".
    pub problem: String,
}

impl Case {
    fn new(name: impl Into<String>, class: impl Into<String>, outcome: Outcome) -> Self {
        Self {
            name: name.into(),
            class: class.into(),
            suites: Vec::new(),
            file: None,
            layout: Layout::Unknown,
            outcome,
            detail: String::new(),
            report: 0,
        }
    }

    /// Its class, unless the runner only fills that in with `test` or with the name.
    pub(super) fn real_class(&self) -> &str {
        if self.layout == Layout::Unknown { &self.class } else { "" }
    }

    /// Its file, suites and class, where it has them.
    pub(super) fn qualifiers(&self) -> impl Iterator<Item = &str> {
        let all = self.file.iter().chain(&self.suites).map(String::as_str).chain([self.real_class()]);
        all.filter(|qualifier| !qualifier.is_empty())
    }

    /// Its name with all that the report says about its place, in a form that a `TEST` bullet takes.
    pub(super) fn full_name(&self) -> String {
        let suites = self.suites.iter().filter(|_| self.layout == Layout::Nested);
        let place = self.file.iter().chain(suites).map(String::as_str).chain([self.real_class(), &self.name]);
        let parts: Vec<&str> = place.filter(|part| !part.is_empty()).collect();
        parts.join(if self.layout == Layout::Unknown { "::" } else { " > " })
    }
}

/// Reads one report. `folder` is where the command that wrote it ran.
pub(super) fn read(format: Format, bytes: &[u8], folder: &Path) -> Reading {
    let text = normalised(String::from_utf8_lossy(bytes).into_owned());
    let text = without_colours(&text);
    match format {
        Format::Junit => junit::read(&text),
        Format::Libtest => libtest::read(&text, folder),
        Format::GoJson => go_json::read(&text),
        Format::JestJson => jest_json::read(&text),
    }
}

/// The format of a report that no `[[tests]]` table describes.
pub(super) fn format_of(path: &Path, bytes: &[u8]) -> Format {
    match path.extension().and_then(|extension| extension.to_str()) {
        // In Go's events, which are flat, a quote in a test's output is escaped.
        Some("json") if String::from_utf8_lossy(bytes).contains(r#""testResults":"#) => Format::JestJson,
        Some("json" | "jsonl") => Format::GoJson,
        Some("log" | "txt") => Format::Libtest,
        _ => Format::Junit,
    }
}

/// `text` without the escape sequences that colour a terminal.
pub(super) fn without_colours(text: &str) -> Cow<'_, str> {
    static COLOUR: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\x1b(?:\[[0-9;?]*[a-zA-Z]|\(B)\x0f?").expect("a valid regex"));
    COLOUR.replace_all(text, "")
}
