//! `spk init`: a starting config.

use serde::Serialize;

use super::planned::Planned;
use crate::answer::{Answer, Call, Data, Hint, Refusal};
use crate::execute::Order;
use crate::execute::starters::Created;
use crate::plan::Verb;
use crate::report::Reports;
use crate::report::text::Text;

/// Write a conformance.toml that runs the project's own tests
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  spk init")]
pub(crate) struct Args {
    #[command(flatten)]
    planned: Planned,
}

#[derive(Serialize)]
struct Started<'s> {
    #[serde(flatten)]
    created: &'s Created,
    executed: &'s [String],
}

impl Args {
    pub(super) fn run(&self, call: &Call) -> Result<Answer, Refusal> {
        self.planned.carry_out(Verb::Init, call, &Order::default(), &Reports::default(), |run| {
            call.answer(&Started { created: &run.found.created, executed: &run.found.executed })
        })
    }
}

impl Data for Started<'_> {
    fn write(&self, text: &mut Text) {
        let Created { path, runners, notes } = self.created;
        match runners.as_slice() {
            [] => text.line(format_args!("wrote {path}")),
            runners => {
                text.line(format_args!("wrote {path}, which runs the tests with {}", runners.join(" and ")))
            }
        }
        notes.iter().for_each(|note| text.line(format_args!("note: {note}")));
    }

    fn hints(&self) -> Vec<Hint> {
        vec![match self.created.runners.first() {
            Some(_) => Hint::new("spk suggest", "finds the tests likeliest to prove each scenario"),
            None => Hint::new("spk conformance", "runs the scenarios, and shows what is not proven yet"),
        }]
    }
}
