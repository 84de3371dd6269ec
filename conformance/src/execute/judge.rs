//! Gives each item its verdict, from its own check, its linked tests, its properties and the lock.

use rayon::prelude::*;
use spec_codegen::contract::{Check, Problem};
use spec_codegen::diagnostic::Diagnostic;
use spec_codegen::spec;

use super::checks::is_proposed;
use super::{Findings, Run};
use crate::evidence::Outcome;
use crate::judgement::{Judged, Verdict};
use crate::lock::Kind;
use crate::plan::Verb;
use crate::project::config;

impl Run<'_> {
    pub(super) fn judge(&mut self) {
        let (has_tests, found, order) = (self.has_tests(), &mut self.found, self.order);
        if order.results.is_empty() {
            // For `accept`, a property is as good as it will be once it is pinned.
            let judge = Judge { found, has_tests, minds_pins: self.verb != Verb::Accept };
            found.results =
                found.survey.chosen.par_iter().with_min_len(256).map(|&at| judge.proof(at)).collect();
            found.failed_tests = found.tests.failures();
            found.diagnostics.extend_from_slice(found.tests.errors());
        }
        let mut results = std::mem::take(&mut found.results);
        results.par_iter_mut().with_min_len(256).for_each(|result| found.apply_lock(result));
        found.results = results;

        if !found.failed_tests.is_empty() {
            found.diagnostics.push(failed_tests(&found.failed_tests, self.verb));
        }
        let are_all = |verdict| found.results.iter().all(|result| result.verdict == verdict);
        if self.verb != Verb::Accept
            && order.shard.is_none()
            && are_all(Verdict::Waived)
            && !found.results.is_empty()
        {
            let error =
                Diagnostic::at_line("nothing_passed", "", 1, "every item is waived, so nothing was proven");
            found.diagnostics.push(error.with_help("link a test to one item, or bind its steps"));
        }
    }
}

/// Only the gate answers for tests that no item is linked to.
fn failed_tests(names: &[String], verb: Verb) -> Diagnostic {
    const SHOWN: usize = 10;
    let more = if names.len() > SHOWN { "\n…" } else { "" };
    let message = format!("{} of the project's tests failed", names.len());
    let error = Diagnostic::at_line("failed_tests", config::FILE, 1, message)
        .with_help(format!("{}{more}", names[..names.len().min(SHOWN)].join("\n")));
    if verb == Verb::Gate { error } else { error.into_warning() }
}

struct Judge<'j, 'c> {
    found: &'j Findings<'c>,
    has_tests: bool,
    minds_pins: bool,
}

impl<'c> Judge<'_, 'c> {
    /// An item's verdict before the lock has its say. Every part must pass, and one must have checked something.
    fn proof(&self, at: usize) -> Judged<'c> {
        let (own, tests) = (self.own_check(at), self.linked_tests(at));
        let properties = self.found.survey.properties(at).map(|property| self.through(at, property));
        let is_linked = tests.is_some();
        // Linked tests stand in for whatever is unbound.
        let parts = own.into_iter().chain(properties).chain(tests);
        let parts = parts.filter(|part| !(is_linked && part.verdict == Verdict::Unbound));
        let rank = |part: &Judged| match part.verdict {
            Verdict::Failed => 0,
            Verdict::Passed => 2,
            _ => 1,
        };
        let worst = parts.min_by_key(rank);
        let worst = worst
            .unwrap_or_else(|| self.verdict(at, Verdict::Unbound, "nothing proves this item".to_owned()));
        let workspace = self.found.notable.get(&at).and_then(|ran| ran.kept.as_deref()).map(Box::from);
        Judged { workspace, ..worst }
    }

    fn own_check(&self, at: usize) -> Option<Judged<'c>> {
        let item = &self.found.survey.items[at];
        Some(match self.found.survey.check(at) {
            _ if item.entry.has_error => {
                self.verdict(at, Verdict::Failed, "this item has an error".to_owned())
            }
            Ok(Check::Derived) => return None,
            Ok(Check::Property(_)) if is_proposed(item) => self.verdict(
                at,
                Verdict::Unbound,
                "a change's property runs once the change is archived".to_owned(),
            ),
            Ok(_) => match self.found.notable.get(&at).and_then(|ran| ran.failure.as_deref()) {
                None => self.verdict(at, Verdict::Passed, String::new()),
                Some(failure) => Judged {
                    line: if failure.line == 0 { item.entry.line } else { failure.line },
                    ..self.verdict(at, Verdict::Failed, failure.with_step())
                },
            },
            Err(Problem::Invalid(error)) => Judged {
                path: error.path.to_string().into(),
                line: error.line,
                ..self.verdict(at, Verdict::Failed, error.message.to_string())
            },
            Err(Problem::Unbound(unbound)) => Judged {
                path: unbound.source.path.into(),
                line: unbound.source.line_of(unbound.at),
                ..self.verdict(at, Verdict::Unbound, unbound.reason().into_owned())
            },
        })
    }

    fn linked_tests(&self, at: usize) -> Option<Judged<'c>> {
        let links = Some(self.found.survey.links(at)).filter(|links| !links.is_empty())?;
        if !self.has_tests {
            let message = "it is linked to a test, but conformance.toml has no [[tests]] command to run that";
            return Some(self.verdict(at, Verdict::Failed, message.to_owned()));
        }
        Some(match self.found.tests.judge(links) {
            (Outcome::Passed, _) => self.verdict(at, Verdict::Passed, String::new()),
            (Outcome::Failed, message) => self.verdict(at, Verdict::Failed, message),
            (Outcome::Skipped, message) => self.verdict(at, Verdict::Skipped, message),
        })
    }

    /// What a property's verdict means for an item that rests on it.
    fn through(&self, at: usize, property: usize) -> Judged<'c> {
        let mut theirs = self.proof(property);
        if self.minds_pins && theirs.verdict == Verdict::Passed {
            self.found.apply_lock(&mut theirs);
        }
        let (id, verdict, why) = (&theirs.id, theirs.verdict.name(), &theirs.message);
        match theirs.verdict {
            Verdict::Passed => self.verdict(at, Verdict::Passed, String::new()),
            Verdict::Failed => self.verdict(at, Verdict::Failed, format!("its property {id} failed: {why}")),
            // A scenario takes its property's verdict, where a constraint is left unbound.
            other => {
                let is_constraint = self.found.survey.items[at].entry.kind == spec::Kind::Constraint;
                let own = if is_constraint { Verdict::Unbound } else { other };
                self.verdict(at, own, format!("its property {id} is {verdict}"))
            }
        }
    }

    fn verdict(&self, at: usize, verdict: Verdict, message: String) -> Judged<'c> {
        let entry = self.found.survey.items[at].entry;
        let (id, path) = (entry.id.into(), entry.source.path.into());
        Judged { at, id, kind: entry.kind, verdict, path, line: entry.line, message, workspace: None }
    }
}

impl<'c> Findings<'c> {
    /// Whether the lock, as it is now, waives the item's very text.
    pub(crate) fn is_waived(&self, result: &Judged<'c>) -> bool {
        let mut result = result.clone();
        self.apply_lock(&mut result);
        result.verdict == Verdict::Waived
    }

    /// A pin of another text makes a pass stale, and a waiver of this very text excuses a lack of proof.
    fn apply_lock(&self, result: &mut Judged<'c>) {
        let kind = match result.verdict {
            Verdict::Passed if !self.survey.links(result.at).is_empty() => Kind::Pin,
            Verdict::Unbound | Verdict::Skipped => Kind::Waiver,
            _ => return,
        };
        let entry = self.survey.items[result.at].entry;
        let mut listed = self.lock.of(entry.id).filter(|listed| listed.kind == kind).peekable();
        if listed.peek().is_none() {
            return;
        }
        let text = self.survey.text(result.at);
        match (kind, listed.find(|listed| listed.text == text)) {
            (Kind::Pin, Some(_)) => {}
            (Kind::Pin, None) => {
                result.verdict = Verdict::Stale;
                "its text changed after it was pinned; check that its tests still prove it"
                    .clone_into(&mut result.message);
            }
            (Kind::Waiver, Some(waiver)) => {
                (result.verdict, result.message) =
                    (Verdict::Waived, waiver.reason.clone().unwrap_or_default());
                (result.path, result.line) = (entry.source.path.into(), entry.line);
            }
            (Kind::Waiver, None) => result.message += "\nits waiver is for an earlier text",
        }
    }
}
