//! Compares a project's `SPEC.md` with its code: invariants (§V), interfaces (§I) and tasks (§T).
//!
//! A false alarm closes a release gate, so whatever cannot be told from the source is `UNCHECKED`, with the reason.

#![expect(clippy::mutable_key_type, reason = "an `Expr` is hashed by its node alone, never by its caches")]

/// A regex that is compiled once, on first use.
macro_rules! regex {
    ($($part:literal)+) => {{
        static REGEX: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new(concat!($($part),+)).expect("the pattern is valid"));
        &*REGEX
    }};
}

mod brackets;
mod code;
mod commands;
mod environment;
mod interfaces;
mod invariants;
mod project;
mod report;
mod routes;
mod spec;
mod tasks;

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use rayon::prelude::*;
use serde::Serialize;
use spec_codegen::diagnostic::Diagnostic;
use spec_codegen::inputs;
use spec_codegen::source::{Arena, Source};

use crate::index::{Outcome, Test};
use project::Project;
pub use report::{Counts, Finding, Place, Report, Verdict};
use spec::Spec;

const SPEC_FILE: &str = "SPEC.md";

/// A part of `SPEC.md` that can be checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum Section {
    /// Invariants.
    V,
    /// Interfaces.
    I,
    /// Tasks.
    T,
}

/// Why no verdict could be given.
#[derive(Debug)]
pub enum NothingToCheck {
    /// The project has no `SPEC.md`.
    NoSpec,
    /// `SPEC.md` cannot be read.
    Unreadable(Diagnostic),
    /// These sections were asked for, and all are absent or empty.
    NoItems(Vec<Section>),
}

/// Says how a test fared, or nothing if it did not run.
pub type Outcomes<'a> = dyn Fn(&Test) -> Option<Outcome> + Sync + 'a;

/// Whether the project has a `SPEC.md` with something to check.
///
/// One that cannot be read counts, so that [`check`] gets to say so.
pub fn has_sections(root: &Path) -> bool {
    let arena = Arena::new();
    match load(&arena, root) {
        Ok(spec) => Section::ALL.iter().any(|&section| spec.count(section) > 0),
        Err(reason) => !matches!(reason, NothingToCheck::NoSpec),
    }
}

/// Checks `sections` of the `SPEC.md` in `root`, or all three if none is given. Writes nothing.
///
/// With no `outcomes` it is several times as fast, as it stops at the first test that cites an invariant.
pub fn check(
    root: &Path,
    sections: &[Section],
    outcomes: Option<&Outcomes>,
) -> Result<Report, NothingToCheck> {
    let asked = |section: &Section| sections.is_empty() || sections.contains(section);
    let sections: Vec<Section> = Section::ALL.into_iter().filter(asked).collect();
    let arena = Arena::new();
    let spec = load(&arena, root)?;
    let count = |section| if asked(&section) { spec.count(section) } else { 0 };
    if sections.iter().all(|&section| count(section) == 0) {
        return Err(NothingToCheck::NoItems(sections));
    }

    let project = Project::read(root);
    let check_section = |section| {
        let mut diagnostics = Vec::new();
        let findings = match section {
            Section::V => invariants::check(&spec, &project, outcomes, &mut diagnostics),
            Section::I => interfaces::check(&spec, &project),
            Section::T => tasks::check(&spec, &project, &mut diagnostics),
        };
        (findings, diagnostics)
    };
    let parts: Vec<_> =
        sections.into_par_iter().filter(|&section| count(section) > 0).map(check_section).collect();
    let (mut findings, mut diagnostics) = (Vec::new(), spec.warnings.clone());
    for part in parts {
        findings.extend(part.0);
        diagnostics.extend(part.1);
    }
    let items = Counts { v: count(Section::V), i: count(Section::I), t: count(Section::T) };
    Ok(Report { items, findings, diagnostics })
}

fn load<'a>(arena: &'a Arena, root: &Path) -> Result<Spec<'a>, NothingToCheck> {
    root.join(SPEC_FILE).symlink_metadata().map_err(|_| NothingToCheck::NoSpec)?;
    let text =
        inputs::read_text(root, SPEC_FILE).map_err(|error| NothingToCheck::Unreadable(error.into()))?;
    // Text pasted from a terminal has colour codes, and from a web page, marks of no width and spaces that do not break.
    let marks = regex!(
        r"\x1b(?:\[[0-?]*[@-~]|\(B)|[\u{200b}\u{200e}\u{200f}\u{2060}\u{feff}]|([\u{a0}\u{202f}\u{3000}])"
    );
    let text = marks.replace_all(&text, |mark: &regex::Captures| mark.get(1).map_or("", |_| " "));
    Ok(Spec::read(Source::new(arena, SPEC_FILE, text.into_owned())))
}

impl Section {
    /// In the order of a report.
    pub const ALL: [Self; 3] = [Self::V, Self::I, Self::T];

    fn title(self) -> &'static str {
        match self {
            Self::V => "Invariants",
            Self::I => "Interfaces",
            Self::T => "Tasks",
        }
    }
}

impl FromStr for Section {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.strip_prefix('§').unwrap_or(text) {
            "V" | "v" => Ok(Self::V),
            "I" | "i" => Ok(Self::I),
            "T" | "t" => Ok(Self::T),
            _ => Err(format!("`{text}` is not a section; the sections are §V, §I and §T")),
        }
    }
}

impl fmt::Display for Section {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "§{self:?}")
    }
}

impl fmt::Display for NothingToCheck {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NoSpec => write!(out, "no spec found: the project root has no {SPEC_FILE}"),
            Self::Unreadable(fault) => write!(out, "{}:{}: {}", fault.path, fault.line, fault.message),
            Self::NoItems(sections) => {
                let names: Vec<String> = sections.iter().map(Section::to_string).collect();
                write!(out, "{SPEC_FILE} has no item under {}", names.join(" or "))
            }
        }
    }
}

impl std::error::Error for NothingToCheck {}
