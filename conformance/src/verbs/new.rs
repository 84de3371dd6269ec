//! `spk new`: a starting spec.

use serde::Serialize;

use super::planned::Planned;
use crate::answer::{Answer, Call, Data, Hint, Refusal};
use crate::execute::Order;
use crate::plan::Verb;
use crate::report::Reports;
use crate::report::text::Text;

/// Start the spec of a capability
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  spk new billing")]
pub(crate) struct Args {
    /// The capability, which names the spec's folder
    id: String,
    #[command(flatten)]
    planned: Planned,
}

#[derive(Serialize)]
struct Started<'s> {
    id: &'s str,
    path: &'s str,
    executed: &'s [String],
}

impl Args {
    pub(super) fn run(&self, call: &Call) -> Result<Answer, Refusal> {
        let order = Order { new_id: self.id.clone(), ..Order::default() };
        self.planned.carry_out(Verb::New, call, &order, &Reports::default(), |run| {
            call.answer(&Started {
                id: &self.id,
                path: &run.found.created.path,
                executed: &run.found.executed,
            })
        })
    }
}

impl Data for Started<'_> {
    fn write(&self, text: &mut Text) {
        text.line(format_args!("wrote {}; put your own scenario in the place of its example", self.path));
    }

    fn hints(&self) -> Vec<Hint> {
        vec![
            Hint::new("spk steps", "lists the phrases that a step can use"),
            Hint::new(format!("spk conformance {}", self.path), "runs its scenarios"),
        ]
    }
}
