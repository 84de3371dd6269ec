//! Carries out a verb's plan, one step after the other.

pub(crate) mod cargo;
mod checks;
pub(crate) mod generated;
mod judge;
pub(crate) mod ledger;
pub(crate) mod mutants;
mod order;
pub(crate) mod overlap;
mod progress;
pub(crate) mod record;
mod release;
mod shards;
pub(crate) mod starters;

use std::cell::OnceCell;
use std::collections::HashMap;

use spec_codegen::contract::Contract;
use spec_codegen::diagnostic::Diagnostic;
use spec_codegen::source::Arena;

pub(crate) use order::{Order, Programs, Running, Shard, TestReports, Waiving};

use crate::answer::Refusal;
use crate::evidence::TestRun;
use crate::judgement::{Judged, Judgement, Summary};
use crate::lock::Lock;
use crate::plan::{Action, Condition, Verb};
use crate::process::project;
use crate::project::Project;
use crate::project::survey::Survey;
use crate::report::Reports;
use crate::runtime::Ran;
use progress::Progress;
use record::Record;

/// What the steps of a plan have found so far.
#[derive(Default)]
pub(crate) struct Findings<'c> {
    pub(crate) survey: Survey<'c>,
    /// The survey's, and those of later steps.
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) results: Vec<Judged<'c>>,
    pub(crate) mutants: Vec<mutants::Tried<'c>>,
    pub(crate) lock_changes: Vec<ledger::Change>,
    pub(crate) created: starters::Created,
    pub(crate) executed: Vec<String>,
    lock: Lock,
    record: Option<Record>,
    tests: TestRun,
    failed_tests: Vec<String>,
    /// The own checks that failed or left a workspace, by item.
    notable: HashMap<usize, Ran>,
}

/// One execution of a plan.
pub(crate) struct Run<'c> {
    verb: Verb,
    project: &'c Project,
    order: &'c Order,
    contract: &'c dyn Fn() -> Result<&'c Contract<'c>, Refusal>,
    reports: &'c Reports,
    progress: Progress,
    pub(crate) found: Findings<'c>,
}

/// Carries out the plan of `verb`, and hands what it found to `conclude`.
pub(crate) fn execute<T>(
    verb: Verb,
    project: &Project,
    order: &Order,
    reports: &Reports,
    conclude: impl FnOnce(&Run) -> T,
) -> Result<T, Refusal> {
    let (arena, loaded) = (Arena::new(), OnceCell::new());
    let contract = &|| match loaded.get() {
        Some(contract) => Ok(contract),
        None => project.contract(&arena, order.changes()).map(|contract| loaded.get_or_init(|| contract)),
    };
    let mut run = Run {
        verb,
        project,
        order,
        contract,
        reports,
        progress: Progress::new(),
        found: Findings::default(),
    };
    for step in verb.plan(&project.config) {
        if run.meets(step.condition) {
            let label = step.describe().label;
            run.progress.begin(label);
            run.found.executed.push(label.to_owned());
            run.perform(step.action)?;
        }
    }
    run.progress.clear();
    Ok(conclude(&run))
}

impl<'c> Run<'c> {
    pub(crate) fn judgement(&self) -> Judgement<'_> {
        let found = &self.found;
        Judgement {
            verb: self.verb.name(),
            survey: &found.survey,
            changes: self.order.changes(),
            rerun: self.order.rerun(self.project),
            accept: self.order.accept(),
            has_config: self.project.has_config(),
            has_tests: self.has_tests(),
            has_baseline: found.lock.has_baseline(),
            results: &found.results,
            summary: Summary::of(&found.results),
            diagnostics: &found.diagnostics,
            failed_tests: &found.failed_tests,
            record: found.record.as_ref(),
            executed: &found.executed,
        }
    }

    /// Whether anything would give linked tests a result.
    fn has_tests(&self) -> bool {
        !self.project.config.tests.is_empty() || !self.order.test_reports.is_empty()
    }

    fn meets(&self, condition: Condition) -> bool {
        let (order, survey) = (self.order, &self.found.survey);
        let (has_results, has_reports) = (!order.results.is_empty(), !order.test_reports.is_empty());
        let is_whole = order.selection.filters.is_empty();
        let is_linked = || survey.chosen.iter().any(|&at| survey.needs_tests(at));
        match condition {
            Condition::Always => true,
            Condition::WithChange => !order.changes().is_empty(),
            Condition::WithoutChange => order.changes().is_empty(),
            Condition::WithResults => has_results,
            Condition::WithoutResults => !has_results,
            Condition::WithTestReport => has_reports,
            Condition::WithReportFile => self.reports.are_wanted(),
            Condition::WholeAndStored => is_whole && (order.is_stored || self.reports.has_page()),
            Condition::NoResultsAtHand => !has_results && !has_reports,
            Condition::WholeOrLinked => {
                !has_reports && (is_linked() || is_whole && order.shard.is_none_or(Shard::is_first))
            }
            Condition::Linked => !has_reports && is_linked(),
            Condition::WithSections => doctor::drift::has_sections(self.project.root()),
        }
    }

    fn perform(&mut self, action: Action) -> Result<(), Refusal> {
        let (project, order) = (self.project, self.order);
        match action {
            Action::Read => self.read()?,
            Action::Record => self.found.record = Some(Record::take(project, order)),
            Action::WriteSuite(rust) => generated::write(project, rust, (self.contract)()?)?,
            Action::CheckSuite(rust) if order.changes().is_empty() => {
                generated::check(project, rust, (self.contract)()?)?;
            }
            Action::CheckSuite(rust) => {
                generated::check(project, rust, &project.contract(&Arena::new(), &[])?)?
            }
            Action::Build(command) => build(project, order, command)?,
            Action::Tests(command) => self.found.tests.execute(project.root(), command),
            Action::ReadTestReports => {
                self.reports.paths().for_each(|own| self.found.tests.pass_over(own));
                for glob in &order.test_reports {
                    if overlap::matches_only_own(&project.place, glob, self.reports) {
                        let message = format!("`{glob}` matches only the report that this run writes");
                        return Err(Refusal::new("no_test_report", message));
                    }
                    let read = self.found.tests.read(project.root(), &project.place.glob(glob));
                    read.map_err(|problem| Refusal::new("no_test_report", problem))?;
                }
            }
            Action::ReadShards => self.read_shards()?,
            Action::RunChecks(rust) => self.run_checks(rust)?,
            Action::RunMutants(rust) => self.run_mutants(rust)?,
            Action::Judge => self.judge(),
            Action::CheckRelease => self.check_release(),
            Action::CheckDrift => self.check_drift(),
            Action::WriteLock => self.write_lock()?,
            Action::WriteReports => self.reports.write(project.root(), &self.judgement())?,
            Action::WriteConfig => self.found.created = starters::config(project)?,
            Action::WriteSpec => self.found.created = starters::spec(project, &order.new_id)?,
        }
        Ok(())
    }

    fn read(&mut self) -> Result<(), Refusal> {
        let (project, order) = (self.project, self.order);
        let lock = Lock::read(project.root()).map_err(Diagnostic::from)?;
        order.waiving.admit(&lock, &order.selection)?;
        let mut survey = order.survey(project, (self.contract)()?)?;
        let diagnostics = std::mem::take(&mut survey.diagnostics);
        self.found = Findings { survey, diagnostics, lock, ..std::mem::take(&mut self.found) };
        Ok(())
    }
}

/// The specs are read before the build, so a verdict on specs that it has changed would be on the wrong text.
fn build(project: &Project, order: &Order, command: &str) -> Result<(), Refusal> {
    let before = record::digest_of_specs(project, order);
    let finished = project::run(project::shell(project.root(), command))
        .map_err(|error| Refusal::failure("build", format!("cannot run the build `{command}`: {error}")))?;
    if finished.status.success() {
        if before == record::digest_of_specs(project, order) {
            return Ok(());
        }
        let message = format!("the specs, steps or config changed while the build `{command}` ran");
        return Err(Refusal::failure("build", message)
            .with_help("they had been read by then; run this again to judge them as they are now"));
    }
    let refusal = Refusal::failure("build", format!("the build `{command}` ended with {}", finished.status));
    let tail = finished.tail();
    let refusal =
        if tail.is_empty() { refusal } else { refusal.with_help(format!("its output ends:\n{tail}")) };
    Err(refusal.with_hint(command, "runs the build alone"))
}
