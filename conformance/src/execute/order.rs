//! What a command line asks of a plan.

use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;
use std::str::FromStr;

use spec_codegen::contract::Contract;
use spec_codegen::script::words;

use super::checks::require_named_programs;
use crate::answer::Refusal;
use crate::lock::Lock;
use crate::project::Project;
use crate::project::survey::{Selection, Survey};
use crate::suite::Sampling;
use crate::suite::request::Options;

/// Each verb fills in the parts that it has flags for.
#[derive(Debug, Default)]
pub(crate) struct Order {
    pub(crate) selection: Selection,
    pub(crate) running: Running,
    pub(crate) programs: Vec<(String, String)>,
    pub(crate) keep: bool,
    pub(crate) shard: Option<Shard>,
    pub(crate) test_reports: Vec<String>,
    pub(crate) results: Vec<PathBuf>,
    pub(crate) waiving: Waiving,
    pub(crate) new_id: String,
    /// Whether the answer is JSON, which a later gate may be given.
    pub(crate) is_stored: bool,
}

/// How checks are run.
#[derive(Clone, Debug, Default, clap::Args)]
pub(crate) struct Running {
    /// How many scenarios run at once [default: two for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Another seed for the cases of properties [default: SPK_SEED, or 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many cases a property gets [default: SPK_CASES, or 32]
    #[arg(long, value_name = "N")]
    cases: Option<NonZeroU32>,
}

/// The programs that a command line replaces.
#[derive(Debug, clap::Args)]
pub(crate) struct Programs {
    /// Run COMMAND wherever a scenario runs NAME; may be repeated
    #[arg(long, value_name = "NAME=COMMAND", value_parser = name_and_command)]
    program: Vec<(String, String)>,
}

/// Reports that stand in for the project's test commands.
#[derive(Debug, clap::Args)]
pub(crate) struct TestReports {
    /// Judge linked tests by these reports, and run no `[[tests]]` command; may be repeated
    #[arg(long, value_name = "GLOB")]
    pub(crate) test_report: Vec<String>,
}

/// Whether `accept` adds waivers.
#[derive(Clone, Debug, Default, clap::Args)]
pub(crate) struct Waiving {
    /// Also waive the items that are unbound or skipped
    #[arg(long)]
    pub(crate) waive: bool,
    /// Why they are waived; the lock keeps it
    #[arg(long, value_name = "TEXT", requires = "waive")]
    pub(crate) reason: Option<String>,
}

/// One of several parts of a run, counted from 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shard {
    index: usize,
    count: usize,
}

impl Order {
    pub(crate) fn changes(&self) -> &[String] {
        &self.selection.changes.change
    }

    /// The items that it asks for, once its programs are known to be named.
    pub(crate) fn survey<'c>(
        &self,
        project: &Project,
        contract: &'c Contract<'c>,
    ) -> Result<Survey<'c>, Refusal> {
        let narrow = |survey: &mut Survey| Shard::narrow(self.shard, survey);
        let survey = Survey::narrowed(project, contract, &self.selection, narrow)?;
        require_named_programs(project, self, &survey).map(|()| survey)
    }

    pub(super) fn options(&self) -> Result<Options, Refusal> {
        let Running { jobs, seed, cases } = self.running;
        let usual = Sampling::from_env().map_err(|problem| Refusal::new("usage", problem))?;
        let sampling = Sampling { seed: seed.unwrap_or(usual.seed), cases: cases.unwrap_or(usual.cases) };
        Ok(Options { programs: self.programs.clone(), keep: self.keep, threads: jobs, sampling })
    }

    /// The command that, with an id after it, runs that item again in the same way.
    pub(super) fn rerun(&self, project: &Project) -> String {
        let changes = self.changes().iter().map(|change| format!("--change={change}"));
        let programs = self.programs.iter().map(|(name, command)| format!("--program={name}={command}"));
        let seed = self.running.seed.map(|seed| format!("--seed={seed}"));
        let cases = self.running.cases.map(|cases| format!("--cases={cases}"));
        let flags = changes.chain(programs).chain(self.report_flags()).chain(seed).chain(cases);
        with_flags(project.command(), flags)
    }

    /// The command that brings the lock up to date from the same test results.
    pub(super) fn accept(&self) -> String {
        with_flags("spk accept", self.report_flags())
    }

    fn report_flags(&self) -> impl Iterator<Item = String> {
        self.test_reports.iter().map(|glob| format!("--test-report={glob}"))
    }
}

fn with_flags(command: &str, flags: impl Iterator<Item = String>) -> String {
    flags.fold(command.to_owned(), |line, flag| format!("{line} {}", words::join([flag])))
}

impl Programs {
    /// Of two with one name the later counts, as is usual for flags.
    pub(crate) fn latest_first(&self) -> Vec<(String, String)> {
        self.program.iter().rev().cloned().collect()
    }
}

fn name_and_command(text: &str) -> Result<(String, String), &'static str> {
    let parts = text.split_once('=').filter(|(name, command)| !name.is_empty() && !command.trim().is_empty());
    parts.map(|(name, command)| (name.to_owned(), command.to_owned())).ok_or("write NAME=COMMAND")
}

impl Waiving {
    /// After the first baseline, a waiver is a decision about named items.
    pub(super) fn admit(&self, lock: &Lock, selection: &Selection) -> Result<(), Refusal> {
        let has_reason = self.reason.as_deref().is_some_and(|reason| !reason.trim().is_empty());
        if self.waive && lock.has_baseline() && (selection.filters.is_empty() || !has_reason) {
            let message = "the lock already holds waivers, so --waive needs a filter and a --reason";
            return Err(Refusal::new("usage", message).with_hint(
                "spk accept --waive FILTER --reason TEXT",
                "waives the items that the filter picks",
            ));
        }
        Ok(())
    }
}

impl Shard {
    pub(super) fn is_first(self) -> bool {
        self.index == 1
    }

    /// The first shard takes every item that needs the project's tests, so that they run once.
    fn narrow(shard: Option<Self>, survey: &mut Survey) {
        let Some(Self { index, count }) = shard else { return };
        let mut turns = (1..=count).cycle();
        let mut chosen = std::mem::take(&mut survey.chosen);
        chosen.retain(|&at| Some(index) == if survey.needs_tests(at) { Some(1) } else { turns.next() });
        survey.chosen = chosen;
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers =
            text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
        let shard = numbers.map(|(index, count)| Self { index, count });
        shard
            .filter(|shard| (1..=shard.count).contains(&shard.index))
            .ok_or("write I/N with I from 1 to N, such as 2/4")
    }
}
