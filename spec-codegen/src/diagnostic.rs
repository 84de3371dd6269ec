//! Errors and warnings that point at a place in a file.

use serde::{Deserialize, Serialize};

use crate::inputs::Unreadable;
use crate::source::Source;

/// A long line is shown only up to this many bytes on each side of the fault.
const EXCERPT_REACH: usize = 200;

/// Whether a diagnostic fails the run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Fails the run.
    Error,
    /// Fails only `spk validate --strict`.
    Warning,
}

/// One error or warning.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnostic {
    /// Whether it fails the run.
    pub severity: Severity,
    /// The kind of fault, in `snake_case`.
    pub rule: Box<str>,
    /// Relative to the project root.
    pub path: Box<str>,
    /// From 1.
    pub line: u32,
    /// From 1, in characters.
    pub column: u32,
    /// What is wrong.
    pub message: Box<str>,
    /// What to do next.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub help: Vec<String>,
    /// The line itself, where it is known.
    #[serde(skip)]
    pub excerpt: Option<Box<Excerpt>>,
}

/// A line of a file, with a part of it underlined.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excerpt {
    /// The line, shortened if it is very long.
    pub text: String,
    /// The bytes of `text` to underline.
    pub underline: std::ops::Range<usize>,
}

impl Diagnostic {
    /// An error that underlines `at`, a slice of the source's text.
    pub fn error(rule: &str, source: &Source, at: &str, message: impl Into<String>) -> Self {
        let number = source.line_of(at);
        let line = source.line(number);
        let start = source.offset_of(at).zip(source.offset_of(line)).map_or(0, |(at, line)| at - line);
        let start = start.min(line.len());
        let end = line.floor_char_boundary(start + at.len().min(EXCERPT_REACH));
        let from = line.floor_char_boundary(start.saturating_sub(EXCERPT_REACH));
        let to = line.floor_char_boundary(end + EXCERPT_REACH);
        Self {
            column: line[..start].chars().count() as u32 + 1,
            excerpt: Some(Box::new(Excerpt {
                text: line[from..to].to_owned(),
                underline: start - from..end - from,
            })),
            ..Self::at_line(rule, source.path, number, message)
        }
    }

    /// A warning that underlines `at`, a slice of the source's text.
    pub fn warning(rule: &str, source: &Source, at: &str, message: impl Into<String>) -> Self {
        Self::error(rule, source, at, message).into_warning()
    }

    /// An error about a line of a file whose text is not at hand.
    pub fn at_line(rule: &str, path: &str, line: u32, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            rule: rule.into(),
            path: path.into(),
            line,
            column: 1,
            message: message.into().into(),
            help: Vec::new(),
            excerpt: None,
        }
    }

    /// The same finding, as a warning.
    #[must_use]
    pub fn into_warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }

    /// Adds a line that says what to do next.
    #[must_use]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help.push(help.into());
        self
    }

    /// Whether it fails the run.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl From<Unreadable> for Diagnostic {
    fn from(file: Unreadable) -> Self {
        Self::at_line(
            "unreadable_file",
            &file.path,
            file.line,
            format!("cannot read this file: {}", file.reason),
        )
    }
}

/// The candidate that is likeliest to be what `typed` meant, if any is close.
pub fn nearest<'c>(typed: &str, candidates: impl IntoIterator<Item = &'c str>) -> Option<&'c str> {
    let typed = &typed[..typed.floor_char_boundary(EXCERPT_REACH)];
    let scored = candidates.into_iter().map(|candidate| (strsim::sorensen_dice(typed, candidate), candidate));
    scored
        .filter(|(score, _)| *score >= 0.5)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, candidate)| candidate)
}
