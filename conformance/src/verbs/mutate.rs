//! `spk mutate`: shows which scenarios cannot fail.

use serde::Serialize;
use spec_codegen::diagnostic::Diagnostic;
use spec_codegen::script::words;

use super::planned::Planned;
use crate::answer::{Answer, Call, Data, Exit, Hint, Refusal, Warning};
use crate::execute::mutants::Tried;
use crate::execute::{Order, Programs, Running};
use crate::plan::Verb;
use crate::project::survey::Selection;
use crate::report::Reports;
use crate::report::text::{BAD, STRONG, Text, counted, outcome};

/// Alter each passing scenario in small ways, and report those that still pass
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  spk mutate openspec/specs/auth/spec.md")]
pub(crate) struct Args {
    #[command(flatten)]
    pub(super) selection: Selection,
    #[command(flatten)]
    programs: Programs,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    planned: Planned,
}

#[derive(Serialize)]
struct Mutation<'m> {
    mutants: &'m [Tried<'m>],
    diagnostics: &'m [Diagnostic],
    executed: &'m [String],
}

impl Args {
    pub(super) fn run(&self, call: &Call) -> Result<Answer, Refusal> {
        let order = Order {
            selection: self.selection.clone(),
            running: self.running.clone(),
            programs: self.programs.latest_first(),
            ..Order::default()
        };
        self.planned.carry_out(Verb::Mutate, call, &order, &Reports::default(), |run| {
            let found = &run.found;
            call.answer(&Mutation {
                mutants: &found.mutants,
                diagnostics: &found.diagnostics,
                executed: &found.executed,
            })
        })
    }
}

impl Mutation<'_> {
    fn survivors(&self) -> impl Iterator<Item = &Tried<'_>> {
        self.mutants.iter().filter(|mutant| !mutant.killed)
    }
}

impl Data for Mutation<'_> {
    fn exit(&self) -> Exit {
        Exit::of(self.survivors().next().is_none() && !self.diagnostics.iter().any(Diagnostic::is_error))
    }

    fn write(&self, text: &mut Text) {
        for Tried { id, path, line, change, .. } in self.survivors() {
            text.gap();
            text.line(format_args!("{BAD}survived{BAD:#}{STRONG}: {id}{STRONG:#}\n  --> {path}:{line}"));
            text.indented(2, &format!("it still passes with this change: {change}"));
        }
        text.diagnostics(self.diagnostics);
        text.gap();
        let outcome = outcome(self.exit() == Exit::Holds);
        let (tried, survived) = (counted(self.mutants.len(), "mutant"), self.survivors().count());
        text.line(format_args!("mutate: {outcome}. {tried}, {survived} survived"));
    }

    fn warnings(&self) -> Vec<Warning> {
        Warning::all(self.diagnostics)
    }

    fn hints(&self) -> Vec<Hint> {
        match self.survivors().next() {
            Some(first) => vec![Hint::new(
                format!("spk explain {}", words::join([first.id])),
                "shows what it checks; assert something that only its action brings about",
            )],
            None if self.exit() == Exit::Holds => Vec::new(),
            None => vec![Hint::new("spk conformance", "shows what fails before anything is altered")],
        }
    }
}
