//! `spk conformance --list`: the items, and what would prove each.

use serde::Serialize;
use spec_codegen::diagnostic::Diagnostic;
use spec_codegen::source::Arena;
use spec_codegen::spec::Kind;

use crate::answer::{Answer, Call, Data, Exit, Refusal, Warning};
use crate::execute::Order;
use crate::project::Project;
use crate::report::text::{FAINT, Text};

#[derive(Serialize)]
struct Listing<'l> {
    items: Vec<Listed<'l>>,
    diagnostics: &'l [Diagnostic],
}

#[derive(Serialize)]
struct Listed<'l> {
    id: &'l str,
    kind: Kind,
    path: &'l str,
    line: u32,
    evidence: Vec<&'static str>,
}

pub(super) fn run(call: &Call, order: &Order) -> Result<Answer, Refusal> {
    let (project, arena) = (Project::open(&call.place)?, Arena::new());
    let contract = project.contract(&arena, order.changes())?;
    let survey = order.survey(&project, &contract)?;
    let listed = |&at: &usize| {
        let entry = survey.items[at].entry;
        Listed {
            id: entry.id,
            kind: entry.kind,
            path: entry.source.path,
            line: entry.line,
            evidence: survey.evidence(at),
        }
    };
    Ok(call.answer(&Listing {
        items: survey.chosen.iter().map(listed).collect(),
        diagnostics: &survey.diagnostics,
    }))
}

impl Data for Listing<'_> {
    fn exit(&self) -> Exit {
        Exit::of(!self.diagnostics.iter().any(Diagnostic::is_error))
    }

    fn write(&self, text: &mut Text) {
        for Listed { id, path, line, evidence, .. } in &self.items {
            let evidence = if evidence.is_empty() { "unbound".to_owned() } else { evidence.join("+") };
            text.line(format_args!("{id}  {evidence}  {FAINT}{path}:{line}{FAINT:#}"));
        }
        self.diagnostics.iter().filter(|found| found.is_error()).for_each(|error| text.diagnostic(error));
    }

    fn warnings(&self) -> Vec<Warning> {
        Warning::all(self.diagnostics)
    }
}
