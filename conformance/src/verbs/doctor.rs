//! `spk doctor`: the workspace, the harness's set-up, and what runs when.

use doctor::health::Examination;
use doctor::model;
use serde::Serialize;

use super::set_up;
use crate::answer::{Answer, Call, Data, Hint, Warning};
use crate::plan::Verb;
use crate::project::Project;
use crate::report::text::Text;

/// Check the workspace and spk's set-up, and show what each verb runs
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  spk doctor --human --verbose")]
pub(crate) struct Args {
    /// Explain every step; in JSON, include the execution model
    #[arg(long, short)]
    verbose: bool,
}

#[derive(Serialize)]
struct Diagnosis {
    #[serde(flatten)]
    examination: Examination,
    #[serde(skip_serializing_if = "Option::is_none")]
    execution_model: Option<Vec<model::Verb>>,
    #[serde(skip)]
    verbose: bool,
}

impl Args {
    pub(super) fn run(&self, call: &Call) -> Answer {
        let project = Project::open(&call.place);
        let examination = Examination::of(&call.place.root, set_up::checks(&project));
        let shown = project.ok().filter(|_| self.verbose || !call.wants_json);
        let execution_model = shown.map(|project| Verb::ALL.map(|verb| verb.model(&project.config)).into());
        call.answer(&Diagnosis { examination, execution_model, verbose: self.verbose })
    }
}

impl Data for Diagnosis {
    fn write(&self, text: &mut Text) {
        self.execution_model.iter().for_each(|verbs| text.indented(0, &model::render(verbs, self.verbose)));
        text.gap();
        text.indented(0, &self.examination.to_string());
    }

    fn warnings(&self) -> Vec<Warning> {
        let problems = self.examination.problems();
        problems
            .map(|problem| Warning { rule_name: problem.rule.to_owned(), message: problem.message.clone() })
            .collect()
    }

    fn hints(&self) -> Vec<Hint> {
        self.examination.problems().map(|problem| Hint::new(&problem.command, problem.effect)).collect()
    }
}
