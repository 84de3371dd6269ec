//! The verdicts of a run: what every report is made from.

use std::borrow::Cow;
use std::fmt;

use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};
use spec_codegen::diagnostic::Diagnostic;
use spec_codegen::spec::{Kind, Spec};

use crate::execute::record::Record;
use crate::project::survey::Survey;

/// What became of one item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Verdict {
    Passed,
    Failed,
    /// Nothing proves it.
    Unbound,
    /// A linked test was skipped.
    Skipped,
    /// Its linked tests pass, but its text changed after it was pinned.
    Stale,
    /// Unbound or skipped, and listed in the lock with this very text.
    Waived,
}

/// One item's verdict.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Judged<'c> {
    /// Its index in the survey.
    #[serde(skip)]
    pub(crate) at: usize,
    pub(crate) id: Cow<'c, str>,
    pub(crate) kind: Kind,
    pub(crate) verdict: Verdict,
    /// With `line`: the step that failed or does not bind, and otherwise the item.
    pub(crate) path: Cow<'c, str>,
    pub(crate) line: u32,
    /// Why it did not pass: a headline, and then the details. For a waived item, the reason, if any.
    pub(crate) message: String,
    /// Its workspace, where that was kept.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) workspace: Option<Box<str>>,
}

/// A whole run. Whatever fails it is a result that does not hold, or an error among the diagnostics.
#[derive(Serialize)]
pub(crate) struct Judgement<'j> {
    /// `conformance` or `gate`.
    #[serde(skip)]
    pub(crate) verb: &'static str,
    /// The items that the results are about, with their specs, checks and links.
    #[serde(skip)]
    pub(crate) survey: &'j Survey<'j>,
    /// The open changes that were laid over the specs.
    #[serde(skip)]
    pub(crate) changes: &'j [String],
    /// The command that runs an item again, given its id.
    #[serde(skip)]
    pub(crate) rerun: String,
    /// The command that brings the lock up to date.
    #[serde(skip)]
    pub(crate) accept: String,
    /// Whether the project has a `conformance.toml`.
    #[serde(skip)]
    pub(crate) has_config: bool,
    /// Whether a `[[tests]]` command or `--test-report` gives linked tests their results.
    #[serde(skip)]
    pub(crate) has_tests: bool,
    /// Whether the lock holds a waiver, for any item.
    #[serde(skip)]
    pub(crate) has_baseline: bool,
    pub(crate) results: &'j [Judged<'j>],
    pub(crate) summary: Summary,
    /// One with no path is about the run as a whole.
    pub(crate) diagnostics: &'j [Diagnostic],
    /// The project's tests that failed, linked or not.
    pub(crate) failed_tests: &'j [String],
    #[serde(flatten)]
    pub(crate) record: Option<&'j Record>,
    /// The labels of the plan's steps that were carried out.
    pub(crate) executed: &'j [String],
}

/// How many results have each verdict.
#[derive(Clone, Copy, Default)]
pub(crate) struct Summary([usize; Verdict::ALL.len()]);

impl Verdict {
    pub(crate) const ALL: [Self; 6] =
        [Self::Passed, Self::Failed, Self::Unbound, Self::Skipped, Self::Stale, Self::Waived];

    pub(crate) fn holds(self) -> bool {
        matches!(self, Self::Passed | Self::Waived)
    }

    pub(crate) fn name(self) -> &'static str {
        ["passed", "failed", "unbound", "skipped", "stale", "waived"][self as usize]
    }
}

impl<'j> Judgement<'j> {
    /// The results of each spec that has any.
    pub(crate) fn by_spec(&self) -> impl Iterator<Item = (&'j Spec<'j>, &'j [Judged<'j>])> {
        let spec = |result: &Judged| self.survey.items[result.at].spec();
        let chunks = self.results.chunk_by(move |a, b| std::ptr::eq(spec(a), spec(b)));
        chunks.map(move |results| (spec(&results[0]), results))
    }

    pub(crate) fn holds(&self) -> bool {
        self.results.iter().all(|result| result.verdict.holds())
            && !self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

impl Summary {
    pub(crate) fn of<'r>(results: impl IntoIterator<Item = &'r Judged<'r>>) -> Self {
        let mut summary = Self::default();
        results.into_iter().for_each(|result| summary.0[result.verdict as usize] += 1);
        summary
    }

    pub(crate) fn count(&self, verdict: Verdict) -> usize {
        self.0[verdict as usize]
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} passed", self.count(Verdict::Passed))?;
        let mut others = Verdict::ALL[1..].iter().filter(|&&verdict| self.count(verdict) > 0);
        others.try_for_each(|&verdict| write!(f, ", {} {}", self.count(verdict), verdict.name()))
    }
}

impl Serialize for Summary {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut counts = to.serialize_map(Some(Verdict::ALL.len()))?;
        Verdict::ALL
            .iter()
            .try_for_each(|&verdict| counts.serialize_entry(verdict.name(), &self.count(verdict)))?;
        counts.end()
    }
}
