//! What a check found, as data and as Markdown.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Serialize, Serializer};
use spec_codegen::diagnostic::Diagnostic;

use super::{SPEC_FILE, Section};

/// More places than this help nobody, and a broad rule can match thousands.
const MAX_PLACES: usize = 10;

/// The result of a check. `Display` gives the Markdown report.
#[derive(Debug, Serialize)]
pub struct Report {
    /// How many items were checked.
    pub items: Counts,
    /// By section, in the order of `SPEC.md`.
    pub findings: Vec<Finding>,
    /// Faults in `SPEC.md` itself, such as a rule whose regex is not valid.
    pub diagnostics: Vec<Diagnostic>,
}

/// A number of items for each section, 0 for one that was not asked for.
#[derive(Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub struct Counts {
    /// Invariants.
    pub v: usize,
    /// Lines of §I.
    pub i: usize,
    /// Tasks.
    pub t: usize,
}

/// The verdict on one invariant, interface or task.
#[derive(Debug, Serialize)]
pub struct Finding {
    /// The section that it belongs to.
    pub section: Section,
    /// `V2`, `T3`, or an interface as §I spells it.
    pub id: String,
    /// What was found.
    pub verdict: Verdict,
    /// Why, for a person.
    pub message: String,
    /// Never empty: the line of `SPEC.md` stands in where the code has nothing to cite.
    pub evidence: Vec<Place>,
}

/// A line of a file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Place {
    /// Relative to the project root.
    pub path: String,
    /// From 1.
    pub line: u32,
}

/// What became of an item. Within a section, a later verdict is a worse one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// A test or guard cites the invariant, or its rule holds.
    Hold,
    /// Nothing cites the invariant, and no rule of its could be tried.
    Unverifiable,
    /// A citing test failed, or the invariant's rule is broken.
    Violate,
    /// The source does not tell.
    Unchecked,
    /// The code has the interface as listed.
    Match,
    /// The code has an interface that §I lacks.
    Extra,
    /// The interface exists in another shape.
    Drift,
    /// The code lacks the interface.
    Missing,
    /// The task is marked `x`, and what it names is there.
    Done,
    /// The task is marked `~`.
    InProgress,
    /// The task is marked `.`.
    Pending,
    /// The task is marked `x`, but something that it names is not there.
    Stale,
}

impl Report {
    /// Whether no finding fails and `SPEC.md` has no error.
    pub fn holds(&self) -> bool {
        !self.findings.iter().any(|finding| finding.verdict.fails())
            && !self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

impl Verdict {
    /// Those that fail the check.
    pub const FAILING: [Self; 4] = [Self::Violate, Self::Drift, Self::Missing, Self::Stale];

    /// Whether it fails the check.
    pub fn fails(self) -> bool {
        Self::FAILING.contains(&self)
    }

    fn remedy(self) -> Option<&'static str> {
        Some(match self {
            Self::Violate => "fix the code at the cited lines, or amend the invariant",
            Self::Unverifiable => "cite the id in a test or a guard, or give it a `forbid` or `require` rule",
            Self::Drift => "bring the code or §I in line with the other",
            Self::Missing => "build it, drop it from §I, or mark it `?` while it is only planned",
            Self::Extra => "list it in §I, or take it out of the code",
            Self::Unchecked => "compare it by hand, or name it in a form that can be checked",
            Self::Stale => "commit what the task names, correct the name, or set its status back to `.`",
            Self::Hold | Self::Match | Self::Done | Self::InProgress | Self::Pending => return None,
        })
    }
}

/// A verdict that is not yet tied to an item.
#[derive(Debug)]
pub(super) struct Judgement {
    pub(super) verdict: Verdict,
    pub(super) message: String,
    pub(super) evidence: Vec<Place>,
}

impl Verdict {
    pub(super) fn because(self, message: impl Into<String>) -> Judgement {
        Judgement { verdict: self, message: message.into(), evidence: Vec::new() }
    }
}

impl Judgement {
    pub(super) fn at(mut self, places: impl IntoIterator<Item = Place>) -> Self {
        for place in places {
            if self.evidence.len() == MAX_PLACES {
                break;
            }
            if !self.evidence.contains(&place) {
                self.evidence.push(place);
            }
        }
        self
    }

    /// The finding for the item `id`, which stands on `line` of `SPEC.md`.
    pub(super) fn on(mut self, section: Section, id: &str, line: u32) -> Finding {
        if self.evidence.is_empty() {
            self.evidence.push(Place { path: SPEC_FILE.to_owned(), line });
        }
        let Self { verdict, message, evidence } = self;
        Finding { section, id: id.to_owned(), verdict, message, evidence }
    }
}

/// Names as a message lists them: "`a`, `b`".
pub(super) fn listed(names: impl IntoIterator<Item = impl fmt::Display>) -> String {
    names.into_iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "## Drift Report")?;
        let mut counts: BTreeMap<Verdict, usize> = BTreeMap::new();
        for part in self.findings.chunk_by(|a, b| a.section == b.section) {
            writeln!(out, "\n### {} {}\n", part[0].section, part[0].section.title())?;
            for finding in part {
                writeln!(out, "- {finding}")?;
                *counts.entry(finding.verdict).or_default() += 1;
            }
        }
        writeln!(out, "\n### Summary\n")?;
        let mut counts: Vec<_> = counts.into_iter().collect();
        counts.sort_by_key(|(verdict, _)| (!verdict.fails(), verdict.remedy().is_none()));
        for (verdict, count) in counts {
            let remedy = verdict.remedy().map(|remedy| format!(": {remedy}")).unwrap_or_default();
            writeln!(out, "- {count} {verdict}{remedy}")?;
        }
        Ok(())
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let places: Vec<String> = self.evidence.iter().map(Place::to_string).collect();
        write!(out, "{} {}: {} ({})", self.id, self.verdict, self.message, places.join(", "))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}:{}", self.path, self.line)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::InProgress => out.write_str("IN_PROGRESS"),
            _ => out.write_str(&format!("{self:?}").to_uppercase()),
        }
    }
}

impl Serialize for Verdict {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
