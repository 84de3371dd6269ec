//! One self-contained page for someone who decides on a release.

mod contract;
mod model;

use std::collections::BTreeMap;

use askama::Template;
use spec_codegen::diagnostic::Diagnostic;

use super::text::counted;
use super::{Conclusion, printable};
use crate::execute::record::Record;
use crate::judgement::{Judged, Judgement, Summary, Verdict};
use contract::Capability;

/// The rule of the gate's findings about `SPEC.md`.
const DRIFT: &str = "drift";

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'p> {
    conclusion: &'p Conclusion<'p>,
    summary: Summary,
    record: Option<&'p Record>,
    /// Each with its title.
    findings: [(&'static str, Vec<&'p Diagnostic>); 2],
    warnings: Vec<&'p Diagnostic>,
    failed_tests: &'p [String],
    /// By reason.
    waivers: BTreeMap<&'p str, Vec<&'p Judged<'p>>>,
    /// Those that hold the run back come first.
    capabilities: Vec<Capability<'p>>,
}

pub(super) fn document(conclusion: &Conclusion) -> String {
    let judgement = conclusion.judgement;
    let (drift, errors) =
        super::errors(conclusion.diagnostics).into_iter().partition(|error| &*error.rule == DRIFT);
    let mut waivers: BTreeMap<&str, Vec<_>> = BTreeMap::new();
    for result in judgement.iter().flat_map(|it| it.results).filter(|it| it.verdict == Verdict::Waived) {
        waivers.entry(&result.message).or_default().push(result);
    }
    let page = Page {
        conclusion,
        summary: judgement.map(|it| it.summary).unwrap_or_default(),
        record: judgement.and_then(|it| it.record),
        findings: [("Errors", errors), ("Drift from SPEC.md", drift)],
        warnings: conclusion.diagnostics.iter().filter(|found| !found.is_error()).collect(),
        failed_tests: judgement.map_or(&[], |it| it.failed_tests),
        waivers,
        capabilities: judgement.map(Capability::all).unwrap_or_default(),
    };
    printable(&page.render().expect("memory takes every write")).into_owned()
}

impl Page<'_> {
    fn holds(&self) -> bool {
        self.conclusion.judgement.is_some_and(Judgement::holds)
    }

    fn project(&self) -> std::borrow::Cow<'_, str> {
        self.conclusion.root.file_name().unwrap_or_default().to_string_lossy()
    }

    fn headline(&self) -> String {
        let subject = if self.conclusion.verb == "gate" { "The release gate" } else { "The conformance run" };
        match self.conclusion.judgement {
            None => format!("{subject} stopped before a verdict"),
            Some(_) => format!("{subject} {}", if self.holds() { "passed" } else { "failed" }),
        }
    }

    fn errors(&self) -> usize {
        self.findings.iter().map(|(_, errors)| errors.len()).sum()
    }

    /// What the headline must not be taken to mean.
    fn caveats(&self) -> Vec<String> {
        let Some(judgement) = self.conclusion.judgement else { return Vec::new() };
        let (judged, all) = (judgement.results.len(), judgement.survey.items.len());
        let programs = self.record.iter().flat_map(|record| &record.programs);
        let caveats = [
            (judgement.verb != "gate").then(|| "This is no release verdict; spk gate gives that.".to_owned()),
            (judged < all).then(|| format!("This run covers {judged} of {}.", counted(all, "item"))),
            self.record.filter(|it| it.modified).map(|_| "Tracked files differ from the commit.".to_owned()),
        ];
        let replaced = programs.map(|name| format!("--program replaced {name}."));
        let changed =
            judgement.changes.iter().map(|id| format!("The open change {id} is laid over the specs."));
        caveats.into_iter().flatten().chain(replaced).chain(changed).collect()
    }
}

/// The verdicts that occur, each with its count.
fn shares(summary: &Summary) -> Vec<(&'static str, usize)> {
    let counts = Verdict::ALL.into_iter().map(|verdict| (verdict.name(), summary.count(verdict)));
    counts.filter(|&(_, count)| count > 0).collect()
}

fn total(summary: &Summary) -> usize {
    Verdict::ALL.into_iter().map(|verdict| summary.count(verdict)).sum()
}
