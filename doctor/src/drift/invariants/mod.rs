//! Judges each invariant by its rules, and by the tests and guards that cite it.

mod citations;
mod guards;
mod rules;

use spec_codegen::diagnostic::Diagnostic;

use super::project::Project;
use super::report::{Judgement, listed};
use super::spec::Spec;
use super::{Finding, Outcomes, Section, Verdict};
use crate::index::Outcome;
use citations::{Citation, Citer};

/// A message names no more tests than this.
const MAX_NAMES: usize = 3;

pub(super) fn check(
    spec: &Spec,
    project: &Project,
    outcomes: Option<&Outcomes>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Finding> {
    let ids = spec.invariants.iter().map(|invariant| invariant.id.as_str()).collect();
    let citations = citations::find(project, &ids, outcomes);
    let mut findings = Vec::new();
    for invariant in &spec.invariants {
        let mut judgements = Vec::new();
        for rule in invariant.lines.iter().flat_map(|line| rules::rules_in(spec.source, line)) {
            judgements.push(rule.map_or_else(
                |error| {
                    diagnostics.push(error);
                    Verdict::Unverifiable.because("its rule has an error")
                },
                |rule| rule.judge(project),
            ));
        }
        judgements.extend(citations.get(invariant.id.as_str()).map(|citations| judge_citations(citations)));
        findings.push(worst(judgements).on(
            Section::V,
            &invariant.id,
            spec.source.line_of(invariant.lines[0]),
        ));
    }
    findings
}

/// The worst verdict, with the reasons and places of all that share it.
fn worst(mut judgements: Vec<Judgement>) -> Judgement {
    let Some(verdict) = judgements.iter().map(|judgement| judgement.verdict).max() else {
        return Verdict::Unverifiable.because("no test or guard cites it, and it has no rule");
    };
    judgements.retain(|judgement| judgement.verdict == verdict);
    let reasons: Vec<&str> = judgements.iter().map(|judgement| judgement.message.as_str()).collect();
    verdict.because(reasons.join("; ")).at(judgements.into_iter().flat_map(|judgement| judgement.evidence))
}

fn judge_citations(citations: &[Citation]) -> Judgement {
    const ENDINGS: [(Option<Outcome>, Verdict, &str); 4] = [
        (Some(Outcome::Failed), Verdict::Violate, "which failed"),
        (Some(Outcome::Passed), Verdict::Hold, "which passed"),
        (Some(Outcome::Skipped), Verdict::Hold, "which did not run (skipped)"),
        (None, Verdict::Hold, "which did not run"),
    ];
    for (wanted, verdict, ending) in ENDINGS {
        let (mut names, mut places) = (Vec::new(), Vec::new());
        for Citation { by, place } in citations {
            if let Citer::Test { name, outcome } = by
                && *outcome == wanted
            {
                names.push(name);
                places.push(place.clone());
            }
        }
        names.dedup();
        if !names.is_empty() {
            let others = match names.len().saturating_sub(MAX_NAMES) {
                0 => String::new(),
                count => format!(" and {count} more"),
            };
            let names = listed(names.iter().take(MAX_NAMES));
            return verdict.because(format!("cited by {names}{others}, {ending}")).at(places);
        }
    }
    Verdict::Hold
        .because("cited by a guard; no test ran for it")
        .at(citations.iter().map(|it| it.place.clone()))
}
