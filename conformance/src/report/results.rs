//! A run's verdicts as text, and what to do about them.

use annotate_snippets::renderer::Style;
use spec_codegen::contract::Problem;
use spec_codegen::diagnostic::Diagnostic;
use spec_codegen::script::words;

use super::text::{BAD, FAINT, GOOD, STRONG, Text, UNSURE, counted, outcome};
use crate::answer::{Data, Exit, Hint, Warning};
use crate::judgement::{Judged, Judgement, Summary, Verdict};

/// A longer run is listed by capability.
const MOST_LISTED: usize = 100;
const MOST_FAILURES: usize = 50;
/// Of each other verdict.
const MOST_DETAILS: usize = 10;
/// A project that starts out has hundreds of unbound items, which are all just prose.
const MOST_OF_A_BACKLOG: usize = 2;

impl Data for Judgement<'_> {
    fn exit(&self) -> Exit {
        Exit::of(self.holds())
    }

    fn write(&self, text: &mut Text) {
        self.list(text);
        for verdict in [Verdict::Unbound, Verdict::Skipped, Verdict::Stale, Verdict::Failed] {
            let most = match verdict {
                Verdict::Failed => MOST_FAILURES,
                Verdict::Unbound if self.summary.count(verdict) > MOST_LISTED => MOST_OF_A_BACKLOG,
                _ => MOST_DETAILS,
            };
            self.with(verdict).take(most).for_each(|result| self.detail(text, result));
            text.left_out(
                self.summary.count(verdict).saturating_sub(most),
                &format!("more {} item", verdict.name()),
            );
        }
        text.diagnostics(self.diagnostics);
        text.gap();
        let outcome = outcome(self.holds());
        let errors = self.diagnostics.iter().filter(|found| found.is_error()).count();
        let errors = if errors == 0 { String::new() } else { format!("; {}", counted(errors, "error")) };
        text.line(format_args!("{}: {outcome}. {}{errors}", self.verb, self.summary));
    }

    fn warnings(&self) -> Vec<Warning> {
        Warning::all(self.diagnostics)
    }

    fn faults(&self) -> (&[Diagnostic], &[Judged<'_>]) {
        (self.diagnostics, self.results)
    }

    fn hints(&self) -> Vec<Hint> {
        let errors = || self.diagnostics.iter().filter(|found| found.is_error());
        let has_error = |rules: &[&str]| errors().any(|error| rules.contains(&&*error.rule));
        let first = |verdict| self.with(verdict).next();
        let lacks_runner =
            !self.has_tests && self.with(Verdict::Failed).any(|result| self.survey.needs_tests(result.at));
        let is_starting =
            !self.has_config && first(Verdict::Unbound).is_some() && first(Verdict::Passed).is_none();
        let about_lock = has_error(&["unpinned", "obsolete_entry"]) || first(Verdict::Stale).is_some();
        let unproven = first(Verdict::Unbound).or(first(Verdict::Skipped));
        let hints = [
            (lacks_runner || is_starting).then(|| match self.has_config {
                false => Hint::new("spk init", "sets up a [[tests]] command"),
                true => Hint::new("${EDITOR:-vi} conformance.toml", "opens it, to add a [[tests]] command"),
            }),
            first(Verdict::Failed)
                .map(|result| Hint::new(self.again(result), "runs the first failure alone")),
            (has_error(&["drift"]) || errors().any(|error| &*error.path == "SPEC.md"))
                .then(|| Hint::new("spk check", "shows the drift, with a remedy for each kind")),
            has_error(&["failed_tests", "test_command", "no_test_report", "bad_test_report"])
                .then(|| Hint::new("spk doctor --human", "shows the test commands, to run one alone")),
            about_lock.then(|| Hint::new(&self.accept, "brings conformance.lock up to date")),
            first(Verdict::Unbound).map(|result| {
                Hint::new(
                    format!("spk explain {}", words::join([&result.id])),
                    "shows how to prove that item",
                )
            }),
            (first(Verdict::Unbound).is_some() || has_error(&["nothing_passed"]))
                .then(|| Hint::new("spk suggest", "finds existing tests that may prove the unbound items")),
            unproven.map(|_| match self.has_baseline {
                false => Hint::new(
                    format!("{} --waive", self.accept),
                    "takes a baseline of what is not proven yet",
                ),
                true => Hint::new(
                    format!("{} --waive FILTER --reason TEXT", self.accept),
                    "waives an item that cannot be proven yet",
                ),
            }),
        ];
        let mut hints: Vec<Hint> = hints.into_iter().flatten().collect();
        if hints.is_empty() && !self.holds() {
            hints.push(Hint::new("spk validate", "checks the specs and links again, and runs nothing"));
        }
        hints
    }
}

impl Judgement<'_> {
    fn with(&self, verdict: Verdict) -> impl Iterator<Item = &Judged<'_>> {
        self.results.iter().filter(move |result| result.verdict == verdict)
    }

    pub(super) fn again(&self, result: &Judged) -> String {
        format!("{} {}", self.rerun, words::join([&result.id]))
    }

    fn list(&self, text: &mut Text) {
        if self.results.len() > MOST_LISTED && self.results.iter().all(|result| result.workspace.is_none()) {
            for (spec, results) in self.by_spec() {
                let style = if results.iter().all(|result| result.verdict.holds()) { GOOD } else { BAD };
                text.line(format_args!("{style}{}{style:#}: {}", spec.capability, Summary::of(results)));
            }
            return;
        }
        for Judged { id, verdict, workspace, .. } in self.results {
            let style = style(*verdict);
            text.line(format_args!("{style}{:>7}{style:#} {id}", verdict.name()));
            workspace.iter().for_each(|folder| text.line(format_args!("{FAINT}   kept{FAINT:#} {folder}")));
        }
    }

    fn detail(&self, text: &mut Text, result: &Judged) {
        let Judged { at, id, verdict, path, line, message, .. } = result;
        if let (Verdict::Unbound, Err(Problem::Unbound(unbound))) = (verdict, self.survey.check(*at)) {
            let diagnostic = self.survey.items[*at].diagnose(unbound);
            let notes = message.lines().skip(1).map(str::to_owned);
            let diagnostic = notes.fold(diagnostic, Diagnostic::with_help);
            return text.finding("unbound", &diagnostic.with_help(format!("the item is {id}")));
        }
        let style = style(*verdict);
        text.gap();
        text.line(format_args!("{style}{}{style:#}{STRONG}: {id}{STRONG:#}", verdict.name()));
        text.line(format_args!("  --> {path}:{line}"));
        text.indented(2, message);
        if *verdict == Verdict::Failed {
            text.line(format_args!("  rerun:    {}", self.again(result)));
        }
    }
}

fn style(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Passed => GOOD,
        Verdict::Failed => BAD,
        Verdict::Unbound | Verdict::Skipped | Verdict::Stale => UNSURE,
        Verdict::Waived => FAINT,
    }
}
