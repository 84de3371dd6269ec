//! The words for each verb, action and condition. They state facts, and judge nothing.

use doctor::model::{self, Actor};

use super::{Action, Condition, Step, Verb};
use crate::execute::cargo::command_line;

impl Verb {
    pub(super) fn occasion(self) -> &'static str {
        match self {
            Self::Conformance => "while you work on a spec or on the code",
            Self::Gate => "before a release",
            Self::Mutate => "to find scenarios that cannot fail",
            Self::Accept => "after linking a test or changing a linked scenario",
            Self::Init => "once, to start a config",
            Self::New => "to start a spec",
        }
    }
}

impl Step<'_> {
    pub(crate) fn describe(&self) -> model::Step {
        use Actor::{Project, Spk};
        let (kind, actor, label, note, hint) = match self.action {
            Action::Read => (
                "read",
                Spk,
                "read the specs, steps, lock and links",
                None,
                "Links are searched for in every file that git does not ignore.",
            ),
            Action::Record => (
                "record",
                Spk,
                "record the commit and the inputs' digest",
                None,
                "Asks git for the commit and for modified files. `gate --results` compares these.",
            ),
            Action::WriteSuite(rust) => (
                "write_suite",
                Spk,
                "regenerate the suite",
                Some(format!("{}/generated", rust.suite)),
                "Rewrites the files that changed, and removes those of specs that are gone. Commit them.",
            ),
            Action::CheckSuite(rust) => (
                "check_suite",
                Spk,
                "check that the suite is fresh",
                Some(format!("{}/generated", rust.suite)),
                "Generates the suite in memory, and stops if the files differ from it.",
            ),
            Action::Build(command) => (
                "build",
                Project,
                "build the project",
                Some(command.to_owned()),
                "Runs once, by `sh -c` in the project root with your environment. If it fails, nothing is judged.",
            ),
            Action::Tests(tests) => (
                "tests",
                Project,
                "run the project's tests",
                Some(tests.run.clone()),
                "Runs once, by `sh -c` in the project root with your environment. Its report decides linked items.",
            ),
            Action::ReadTestReports => (
                "read_test_reports",
                Spk,
                "read test reports that already exist",
                None,
                "They stand in for every [[tests]] command.",
            ),
            Action::ReadShards => (
                "read_shards",
                Spk,
                "read the shards' results",
                None,
                "They must be of this commit and these inputs, and hold each item exactly once.",
            ),
            Action::RunChecks(rust) => (
                "run_checks",
                Spk,
                "run the items whose steps bind",
                rust.map(command_line),
                "Each runs the commands that its steps name, in a new workspace with an environment built from nothing.",
            ),
            Action::RunMutants(rust) => (
                "run_mutants",
                Spk,
                "rerun passing scenarios with one change each",
                rust.map(command_line),
                "Alters one expected value at a time, or replaces the action by one that does nothing.",
            ),
            Action::Judge => (
                "judge",
                Spk,
                "give each item its verdict",
                None,
                "Combines its steps, properties and linked tests with the pins and waivers of conformance.lock.",
            ),
            Action::CheckRelease => (
                "check_release",
                Spk,
                "check the lock and the other tests",
                None,
                "Each item that tests prove needs a pin, no entry may be obsolete, and no test may have failed.",
            ),
            Action::CheckDrift => (
                "check_drift",
                Spk,
                "compare SPEC.md with the code",
                None,
                "The same as `spk check`, with this run's test results.",
            ),
            Action::WriteLock => (
                "write_lock",
                Spk,
                "update conformance.lock",
                None,
                "Replaces the file in one step. While there is an error, nothing is written.",
            ),
            Action::WriteReports => (
                "write_reports",
                Spk,
                "write the reports",
                None,
                "Their files are emptied before the first step, so a run that is cut off leaves no old verdict.",
            ),
            Action::WriteConfig => (
                "write_config",
                Spk,
                "write conformance.toml",
                None,
                "Looks for the project's test runners, and runs none. It overwrites no file.",
            ),
            Action::WriteSpec => (
                "write_spec",
                Spk,
                "write <specs>/ID/spec.md",
                None,
                "The spec has one scenario to replace. It overwrites no file.",
            ),
        };
        model::Step { kind, label, actor, note, hint, condition: self.condition.words() }
    }
}

impl Condition {
    fn words(self) -> Option<&'static str> {
        Some(match self {
            Self::Always => return None,
            Self::WithChange => "with --change",
            Self::WithoutChange => "without --change",
            Self::WithResults => "with --results",
            Self::WithoutResults => "without --results",
            Self::WithTestReport => "with --test-report",
            Self::WithReportFile => "with --junit or --html",
            Self::WholeAndStored => "with --json or --html, and no filter",
            Self::NoResultsAtHand => "without --test-report and --results",
            Self::WholeOrLinked => {
                "without --test-report, if an item is linked or the run is whole or shard 1"
            }
            Self::Linked => "without --test-report, if an item is linked",
            Self::WithSections => "if SPEC.md has § sections",
        })
    }
}
