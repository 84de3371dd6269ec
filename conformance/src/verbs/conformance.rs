//! `spk conformance`: runs the contract.

use super::planned::Planned;
use crate::answer::{Answer, Call, Refusal};
use crate::execute::{Order, Programs, Running, Shard, TestReports};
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
    #[command(flatten)]
    programs: Programs,
    /// Run only part I of N, counted from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    test_reports: TestReports,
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
        let order = Order {
            selection: self.selection.clone(),
            running: self.running.clone(),
            programs: self.programs.latest_first(),
            keep: self.keep,
            shard: self.shard,
            test_reports: self.test_reports.test_report.clone(),
            is_stored: call.wants_json,
            ..Order::default()
        };
        if self.list {
            return super::list::run(call, &order);
        }
        self.planned
            .carry_out(Verb::Conformance, call, &order, &self.reports, |run| call.answer(&run.judgement()))
    }
}
