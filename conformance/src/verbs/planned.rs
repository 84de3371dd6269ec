//! Carries out a verb's plan or, with `--dry-run`, prints it.

use serde::Serialize;

use crate::answer::{Answer, Call, Data, Refusal};
use crate::execute::{Order, Run, execute, overlap};
use crate::plan::Verb;
use crate::project::Project;
use crate::report::Reports;
use crate::report::text::Text;

/// The flag of every verb that has a plan.
#[derive(Debug, clap::Args)]
pub(super) struct Planned {
    /// Print the steps that would be taken, and take none
    #[arg(long)]
    dry_run: bool,
}

#[derive(Serialize)]
struct Plan {
    plan: Vec<doctor::model::Step>,
}

impl Planned {
    pub(super) fn carry_out(
        &self,
        verb: Verb,
        call: &Call,
        order: &Order,
        reports: &Reports,
        conclude: impl FnOnce(&Run) -> Answer,
    ) -> Result<Answer, Refusal> {
        // `new` makes the folder of specs that the config names.
        let project = if verb == Verb::New { Project::unchecked } else { Project::open }(&call.place);
        if self.dry_run {
            let project = project?;
            project.require_changes(order.changes())?;
            return Ok(call.answer(&Plan { plan: verb.model(&project.config).steps }));
        }
        overlap::spare_inputs(&call.place, order, reports)?;
        let answer = reports.empty().and_then(|()| execute(verb, &project?, order, reports, conclude));
        answer.inspect_err(|refusal| reports.write_refusal(&call.place.root, verb.name(), refusal))
    }
}

impl Data for Plan {
    fn write(&self, text: &mut Text) {
        text.indented(0, &doctor::model::sequence(&self.plan, false));
    }
}
