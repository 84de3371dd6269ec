//! `spk conformance`: runs the contract.

use super::planned::Planned;
use crate::answer::{Answer, Call, Refusal};
use crate::execute::{Order, Running, Shard};
use crate::plan::Verb;
use crate::project::survey::Selection;
use crate::report::Reports;

/// Run the contract: every scenario, property and constraint of the specs
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  spk conformance login --program todo='python3 ./todo.py'")]
pub(crate) struct Args {
    #[command(flatten)]
    pub(super) selection: Selection,
    /// List the items and their evidence, and run nothing
    #[arg(long, conflicts_with_all = ["dry_run", "junit", "html"])]
    list: bool,
    /// Run COMMAND wherever a scenario runs NAME; may be repeated
    #[arg(long, value_name = "NAME=COMMAND", value_parser = program)]
    program: Vec<(String, String)>,
    /// Run only part I of N, counted from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Judge linked tests by these reports, and run no [[tests]] command; may be repeated
    #[arg(long, value_name = "GLOB")]
    test_report: Vec<String>,
    /// Leave each scenario's workspace in place, and print its path
    #[arg(long)]
    keep: bool,
    /// Run again whenever a file of the project changes
    #[arg(long, conflicts_with = "dry_run")]
    pub(super) watch: bool,
    #[command(flatten)]
    reports: Reports,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    planned: Planned,
}

impl Args {
    pub(super) fn run(&self, call: &Call) -> Result<Answer, Refusal> {
        if self.list {
            return super::list::run(call, &self.selection, self.shard);
        }
        let order = Order {
            selection: self.selection.clone(),
            running: self.running.clone(),
            // Of two with one name the later counts, as is usual for flags.
            programs: self.program.iter().rev().cloned().collect(),
            keep: self.keep,
            shard: self.shard,
            test_reports: self.test_report.clone(),
            is_stored: call.wants_json,
            ..Order::default()
        };
        self.planned
            .carry_out(Verb::Conformance, call, &order, &self.reports, |run| call.answer(&run.judgement()))
    }
}

pub(super) fn program(text: &str) -> Result<(String, String), &'static str> {
    let parts = text.split_once('=').filter(|(name, command)| !name.is_empty() && !command.trim().is_empty());
    parts.map(|(name, command)| (name.to_owned(), command.to_owned())).ok_or("write NAME=COMMAND")
}
