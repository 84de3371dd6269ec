//! `spk accept`: brings `conformance.lock` up to date.

use std::collections::BTreeMap;

use serde::Serialize;
use spec_codegen::diagnostic::Diagnostic;

use super::planned::Planned;
use crate::answer::{Answer, Call, Data, Hint, Refusal, Warning};
use crate::execute::ledger::{Change, Move};
use crate::execute::{Order, Running, TestReports, Waiving};
use crate::judgement::{Judged, Verdict};
use crate::lock::{self, Entry, Kind};
use crate::plan::Verb;
use crate::project::survey::Selection;
use crate::report::Reports;
use crate::report::text::{STRONG, Text, counted};

/// Pin the text of the items that tests prove, and drop what the lock no longer needs
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  spk accept --waive card_payment --reason 'needs a card reader'")]
pub(crate) struct Args {
    #[command(flatten)]
    pub(super) selection: Selection,
    #[command(flatten)]
    waiving: Waiving,
    #[command(flatten)]
    test_reports: TestReports,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    planned: Planned,
}

#[derive(Serialize)]
struct Accepted<'a> {
    changes: &'a [Change],
    /// The items that still keep the gate closed.
    open: Vec<&'a Judged<'a>>,
    diagnostics: &'a [Diagnostic],
    executed: &'a [String],
}

impl Args {
    pub(super) fn run(&self, call: &Call) -> Result<Answer, Refusal> {
        let order = Order {
            selection: self.selection.clone(),
            running: self.running.clone(),
            test_reports: self.test_reports.test_report.clone(),
            waiving: self.waiving.clone(),
            ..Order::default()
        };
        self.planned.carry_out(Verb::Accept, call, &order, &Reports::default(), |run| {
            let found = &run.found;
            let open = found.results.iter().filter(|result| match result.verdict {
                Verdict::Unbound | Verdict::Skipped => !found.is_waived(result),
                verdict => verdict == Verdict::Failed,
            });
            let (changes, diagnostics, executed) = (&found.lock_changes, &found.diagnostics, &found.executed);
            call.answer(&Accepted { changes, open: open.collect(), diagnostics, executed })
        })
    }
}

impl Data for Accepted<'_> {
    fn write(&self, text: &mut Text) {
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        for Change { change, entry: Entry { id, kind, .. }, from, .. } in self.changes {
            let done = match (change, kind) {
                (Move::Added, Kind::Pin) => "pinned",
                (Move::Added, Kind::Waiver) => "waived",
                (Move::Updated, _) => "updated",
                (Move::Moved, _) => "moved",
                (Move::Dropped, _) => "dropped",
            };
            *counts.entry(done).or_default() += 1;
            let detail = match (change, from) {
                (Move::Added, _) => String::new(),
                (Move::Moved, Some(old)) => format!(" ({kind}, from {})", old.id),
                _ => format!(" ({kind})"),
            };
            text.line(format_args!("{STRONG}{done:>7}{STRONG:#} {id}{detail}"));
        }
        text.diagnostics(self.diagnostics);
        text.gap();
        let counts: Vec<_> = counts.iter().map(|(done, count)| format!("{count} {done}")).collect();
        let counts = if counts.is_empty() { String::new() } else { format!(" ({})", counts.join(", ")) };
        text.line(format_args!("{}: {}{counts}", lock::FILE, counted(self.changes.len(), "change")));
        let failed = self.open.iter().filter(|result| result.verdict == Verdict::Failed).count();
        for (count, state) in
            [(failed, "failed, which cannot be waived"), (self.open.len() - failed, "not proven or waived")]
        {
            if count > 0 {
                text.line(format_args!("{} {state}", counted(count, "item")));
            }
        }
    }

    fn warnings(&self) -> Vec<Warning> {
        Warning::all(self.diagnostics)
    }

    fn hints(&self) -> Vec<Hint> {
        vec![match self.open.first() {
            None => {
                Hint::new("spk gate", "gives the release verdict; commit conformance.lock with your change")
            }
            Some(_) => Hint::new("spk conformance", "shows the items that keep the gate closed"),
        }]
    }
}
