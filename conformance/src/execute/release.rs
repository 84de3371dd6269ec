//! What the gate asks beyond the contract: a lock that is up to date, and no drift.

use doctor::drift::{self, NothingToCheck};
use spec_codegen::diagnostic::Diagnostic;

use super::Run;
use super::ledger::{Change, Move};
use crate::lock::{self, Kind};

impl Run<'_> {
    pub(super) fn check_release(&mut self) {
        let objection = |Change { change, entry, from, at }: Change| {
            let (id, kind) = (&entry.id, entry.kind);
            let (rule, message) = match (change, from) {
                (Move::Moved, Some(old)) => {
                    ("obsolete_entry", format!("the {kind} for `{}` now belongs to `{id}`", old.id))
                }
                (Move::Dropped, _) => ("obsolete_entry", format!("the {kind} for `{id}` is obsolete")),
                (Move::Added, _) if kind == Kind::Pin => {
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

    pub(super) fn check_drift(&mut self) {
        let (tests, diagnostics) = (&self.found.tests, &mut self.found.diagnostics);
        match drift::check(self.project.root(), &[], Some(&|test| tests.outcome_of(test))) {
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
