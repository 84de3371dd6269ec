//! What the gate asks beyond the contract: a lock that is up to date, and no drift.

use std::collections::HashSet;

use doctor::drift::{self, NothingToCheck};
use spec_codegen::diagnostic::Diagnostic;
use spec_codegen::read::fingerprint;

use super::Run;
use super::ledger::{Change, Move};
use crate::judgement::Verdict;
use crate::lock::{self, Entry, Kind};

impl Run<'_> {
    pub(super) fn check_release(&mut self) {
        let stale = self.found.results.iter().filter(|result| result.verdict == Verdict::Stale);
        let stale: HashSet<usize> = stale.map(|result| result.at).collect();
        let objection = |Change { change, entry, from, at }: Change| {
            let (id, kind) = (&entry.id, entry.kind);
            let (rule, message) = match (change, from) {
                (Move::Moved, Some(old)) => {
                    ("obsolete_entry", format!("the {kind} for `{}` now belongs to `{id}`", old.id))
                }
                (Move::Dropped, _) => (
                    "obsolete_entry",
                    format!("the {kind} for `{id}` is obsolete: {}", self.why_obsolete(&entry, at)),
                ),
                (Move::Added, _) if kind == Kind::Pin && !at.is_some_and(|at| stale.contains(&at)) => {
                    ("unpinned", format!("tests prove `{id}`, but its text is not pinned"))
                }
                // The item's own verdict says so.
                _ => return None,
            };
            let item = at.map(|at| self.found.survey.items[at].entry);
            let (path, line) = item.map_or((lock::FILE, 1), |item| (item.source.path, item.line));
            Some(Diagnostic::at_line(rule, path, line, message))
        };
        let objections: Vec<_> = self.lock_changes().into_iter().filter_map(objection).collect();
        self.found.diagnostics.extend(objections);
    }

    fn why_obsolete(&self, entry: &Entry, at: Option<usize>) -> &'static str {
        let survey = &self.found.survey;
        match (at, entry.kind) {
            (None, _) => "no item has that id any more",
            (Some(at), Kind::Pin) if survey.links(at).is_empty() => "no test is linked to the item any more",
            (Some(at), _) if fingerprint(survey.items[at].entry).to_string() != entry.text => {
                "it is for an earlier text"
            }
            _ => "the item is proven now",
        }
    }

    pub(super) fn check_drift(&mut self) {
        let (tests, diagnostics) = (&self.found.tests, &mut self.found.diagnostics);
        // A test violates an invariant only by failing, and looking for every citing test is most of the work.
        let outcomes: &drift::Outcomes = &|test| tests.outcome_of(test);
        match drift::check(
            self.project.root(),
            &[],
            (!self.found.failed_tests.is_empty()).then_some(outcomes),
        ) {
            Err(NothingToCheck::Unreadable(error)) => diagnostics.push(error),
            Err(other) => diagnostics.push(Diagnostic::at_line("drift", "", 1, other.to_string())),
            Ok(report) => {
                diagnostics.extend(report.diagnostics);
                diagnostics.extend(report.findings.iter().filter(|finding| finding.verdict.fails()).map(
                    |finding| {
                        let (place, message) = (&finding.evidence[0], &finding.message);
                        let message =
                            format!("{} {} {}: {message}", finding.section, finding.id, finding.verdict);
                        Diagnostic::at_line("drift", &place.path, place.line, message)
                    },
                ));
            }
        }
    }
}
