//! `spk gate`: the release verdict.

use std::path::PathBuf;

use super::planned::Planned;
use crate::answer::{Answer, Call, Refusal};
use crate::execute::{Order, Running, TestReports};
use crate::plan::Verb;
use crate::project::survey::{Changes, Selection};
use crate::report::Reports;

/// Decide on a release: the whole contract, the lock, the project's tests and drift
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  spk gate --results shard-1.json shard-2.json")]
pub(crate) struct Args {
    #[command(flatten)]
    pub(super) changes: Changes,
    /// Judge the --json output of shards, and run nothing
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with = "test_report")]
    results: Vec<PathBuf>,
    #[command(flatten)]
    test_reports: TestReports,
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
            selection: Selection { filters: Vec::new(), changes: self.changes.clone() },
            running: self.running.clone(),
            test_reports: self.test_reports.test_report.clone(),
            results: self.results.clone(),
            ..Order::default()
        };
        self.planned.carry_out(Verb::Gate, call, &order, &self.reports, |run| call.answer(&run.judgement()))
    }
}
