//! Runs the items' own checks: in this process or, with `[rust]`, in the generated suite.

use spec_codegen::contract::{self, Check, Item};
use spec_codegen::diagnostic::nearest;
use spec_codegen::script::{Op, Step};

use super::{Order, Run, cargo};
use crate::answer::Refusal;
use crate::plan::Verb;
use crate::project::config::Rust;
use crate::project::survey::Survey;
use crate::project::{CHANGES_FOLDER, Project};
use crate::runtime::{Harness, Ran, Settings, in_parallel};

/// One check to run.
#[derive(Clone, Copy)]
pub(super) struct Job<'c> {
    /// The id under which the generated suite holds this very check, if it does.
    pub(super) committed: Option<&'c str>,
    pub(super) steps: &'c [Step<'c>],
}

impl<'c> Run<'c> {
    pub(super) fn run_checks(&mut self, rust: Option<&Rust>) -> Result<(), Refusal> {
        let survey = &self.found.survey;
        let job = |&at: &usize| {
            let item = &survey.items[at];
            let committed = Some(item.entry.id);
            let job = match *survey.check(at) {
                Ok(Check::Steps(steps)) => {
                    Job { committed: committed.filter(|_| self.order.changes().is_empty()), steps }
                }
                Ok(Check::Property(_)) if self.verb != Verb::Mutate && !is_proposed(item) => {
                    Job { committed, steps: &[] }
                }
                _ => return None,
            };
            Some((at, job))
        };
        let (items, jobs): (Vec<usize>, Vec<Job>) = survey.needed.iter().filter_map(job).unzip();
        let ran = items.into_iter().zip(self.run_jobs(rust, &jobs)?);
        self.found.notable = ran.filter(|(_, ran)| ran.failure.is_some() || ran.kept.is_some()).collect();
        Ok(())
    }

    /// How each job ended, in their order.
    pub(super) fn run_jobs(&self, rust: Option<&Rust>, jobs: &[Job]) -> Result<Vec<Ran>, Refusal> {
        let (config, options) = (&self.project.config, self.order.options()?);
        if jobs.is_empty() {
            return Ok(Vec::new());
        }
        self.progress.count_to(jobs.len());
        if let Some(rust) = rust {
            return cargo::run(self.project, rust, jobs, options, &self.progress);
        }
        let harness = Harness::new(Settings {
            root: self.project.root().to_owned(),
            fixtures: config.fixtures.clone(),
            timeout: config.timeout,
            pass_env: config.pass_env.clone(),
            programs: options.programs.into_iter().chain(config.programs.clone()).collect(),
            keep: options.keep,
            functions: &[],
        });
        let harness = harness.map_err(|problem| {
            Refusal::new("program", problem).with_hint("spk doctor", "checks each configured program")
        })?;
        let progress = &self.progress;
        Ok(in_parallel(jobs, options.threads, |job| {
            let ran = harness.run(job.steps);
            progress.advance(1);
            ran
        }))
    }
}

/// Whether a change brings the item. The committed suite cannot hold such a property's predicate.
pub(super) fn is_proposed(item: &Item) -> bool {
    item.entry.source.path.starts_with(CHANGES_FOLDER)
}

/// A misspelt `--program` would leave the usual program under test.
pub(super) fn require_named_programs(
    project: &Project,
    order: &Order,
    survey: &Survey,
) -> Result<(), Refusal> {
    let configured = &project.config.programs;
    let Some(first) = order.programs.iter().position(|(name, _)| !configured.contains_key(name)) else {
        return Ok(());
    };
    let checks = contract::checks(&survey.items);
    let steps =
        checks.iter().flatten().flat_map(|check| if let Check::Steps(steps) = check { *steps } else { &[] });
    let is_named =
        |name: &str| steps.clone().flat_map(|step| step.ops).any(|op| op.any(&|op| names(op, name)));
    match order.programs[first..].iter().find(|(name, _)| !configured.contains_key(name) && !is_named(name)) {
        None => Ok(()),
        Some((name, _)) => {
            let message = format!("--program names `{name}`, which neither the config nor a step does");
            let refusal = Refusal::new("usage", message);
            Err(match nearest(name, configured.keys().map(String::as_str)) {
                Some(near) => refusal.with_help(format!("did you mean `{near}`?")),
                None => refusal,
            })
        }
    }
}

/// A script, or a command such as `env` or `sh -c`, may start a program by any of its words.
fn names(op: &Op, program: &str) -> bool {
    let texts = match op {
        Op::Run(words) => words,
        Op::RunLine(text) | Op::Script(text, _) => std::slice::from_ref(text),
        _ => return false,
    };
    let ends_word = |character: char| character.is_whitespace() || ";&|()`'\"".contains(character);
    texts.iter().any(|text| text.to_string().split(ends_word).any(|word| word == program))
}
