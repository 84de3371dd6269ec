//! Reruns the scenarios that pass with one thing changed, which should make them fail.

use rayon::prelude::*;
use serde::Serialize;
use spec_codegen::contract::{Check, Mutant};
use spec_codegen::diagnostic::Diagnostic;

use super::Run;
use super::checks::Job;
use crate::answer::Refusal;
use crate::project::config::Rust;

/// A mutant that has run.
#[derive(Serialize)]
pub(crate) struct Tried<'c> {
    pub(crate) id: &'c str,
    pub(crate) path: &'c str,
    pub(crate) line: u32,
    pub(crate) change: String,
    pub(crate) killed: bool,
}

impl Run<'_> {
    pub(super) fn run_mutants(&mut self, rust: Option<&Rust>) -> Result<(), Refusal> {
        let survey = &self.found.survey;
        let mut passing = Vec::new();
        for &at in survey.chosen.iter().filter(|&&at| matches!(survey.check(at), Ok(Check::Steps(_)))) {
            let entry = survey.items[at].entry;
            match self.found.notable.get(&at).and_then(|ran| ran.failure.as_deref()) {
                None => passing.push(survey.items[at]),
                Some(failure) => {
                    let message = format!("`{}` fails as it is, so it has no mutants", entry.id);
                    let error =
                        Diagnostic::at_line("failed", entry.source.path, failure.line.max(1), message);
                    self.found.diagnostics.push(error.with_help(failure.with_step()));
                }
            }
        }
        let mutants: Vec<_> = passing
            .par_iter()
            .flat_map_iter(|item| item.mutants().into_iter().map(|mutant| (item.entry, mutant)))
            .collect();
        if mutants.is_empty() && !self.found.diagnostics.iter().any(Diagnostic::is_error) {
            return Err(Refusal::new(
                "no_mutants",
                "no chosen scenario has steps that bind, so there is nothing to alter",
            )
            .with_hint("spk explain FILTER", "shows why a scenario's steps do not bind"));
        }
        let jobs: Vec<_> =
            mutants.iter().map(|(_, mutant)| Job { committed: None, steps: mutant.steps }).collect();
        for ((entry, Mutant { line, change, .. }), ran) in
            mutants.into_iter().zip(self.run_jobs(rust, &jobs)?)
        {
            // A failure at no step is a lost result, and shows nothing about the scenario.
            if let Some(lost) = ran.failure.as_deref().filter(|failure| failure.line == 0) {
                return Err(Refusal::failure("suite", &*lost.message));
            }
            let killed = ran.failure.is_some();
            self.found.mutants.push(Tried { id: entry.id, path: entry.source.path, line, change, killed });
        }
        Ok(())
    }
}
