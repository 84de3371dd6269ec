//! `spk check`: drift between `SPEC.md` and the code.

use doctor::drift::{self, NothingToCheck, Outcomes, Report, Section};

use crate::answer::{Answer, Call, Data, Exit, Refusal, Warning};
use crate::evidence::TestRun;
use crate::report::text::Text;

/// Compare SPEC.md's invariants, interfaces and tasks with the code
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  spk check §V --results junit.xml")]
pub(crate) struct Args {
    /// §V, §I or §T, with or without the §
    #[arg(value_name = "SECTION")]
    sections: Vec<Section>,
    /// Check all three sections, as with no argument
    #[arg(long, conflicts_with = "sections")]
    all: bool,
    /// A test report, which says whether the tests that cite an invariant passed; may be repeated
    #[arg(long, value_name = "JUNIT")]
    results: Vec<String>,
}

impl Args {
    pub(super) fn run(&self, call: &Call) -> Result<Answer, Refusal> {
        let (root, mut tests) = (&call.place.root, TestRun::default());
        for glob in &self.results {
            tests
                .read(root, &call.place.glob(glob))
                .map_err(|problem| Refusal::new("no_test_report", problem))?;
        }
        if let Some(error) = tests.errors().first() {
            return Err(error.clone().into());
        }
        let sections = if self.all { &Section::ALL } else { self.sections.as_slice() };
        let outcomes: &Outcomes = &|test| tests.outcome_of(test);
        match drift::check(root, sections, (!self.results.is_empty()).then_some(outcomes)) {
            Ok(report) => Ok(call.answer(&report)),
            Err(NothingToCheck::Unreadable(error)) => Err(error.into()),
            Err(reason) => Err(Refusal::new("nothing_to_check", reason.to_string())),
        }
    }
}

impl Data for Report {
    fn exit(&self) -> Exit {
        Exit::of(self.holds())
    }

    fn write(&self, text: &mut Text) {
        text.diagnostics(&self.diagnostics);
        text.indented(0, &self.to_string());
    }

    fn warnings(&self) -> Vec<Warning> {
        Warning::all(&self.diagnostics)
    }
}
