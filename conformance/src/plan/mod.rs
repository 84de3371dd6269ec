//! What each verb that runs or writes something does, in order, as data that follows from the config alone.
//!
//! The executor carries a plan out, `--dry-run` prints it, and the doctor shows them all.

mod describe;

use doctor::model;

use crate::evidence::TestCommand;
use crate::project::config::{Config, Rust};

/// A verb that runs or writes something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verb {
    Conformance,
    Gate,
    Mutate,
    Accept,
    Init,
    New,
}

/// An action, and when it is taken.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step<'p> {
    pub(crate) action: Action<'p>,
    pub(crate) condition: Condition,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(test, derive(strum::EnumCount))]
pub(crate) enum Action<'p> {
    Read,
    Record,
    WriteSuite(&'p Rust),
    CheckSuite(&'p Rust),
    Build(&'p str),
    Tests(&'p TestCommand),
    ReadTestReports,
    ReadShards,
    RunChecks(Option<&'p Rust>),
    RunMutants(Option<&'p Rust>),
    Judge,
    CheckRelease,
    CheckDrift,
    WriteLock,
    WriteReports,
    WriteConfig,
    WriteSpec,
}

/// What a step depends on besides the config.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Condition {
    Always,
    WithChange,
    WithoutChange,
    WithResults,
    WithoutResults,
    WithTestReport,
    WithReportFile,
    /// The run's results may be given to `gate --results`, or end up on a page.
    WholeAndStored,
    /// For `gate`.
    NoResultsAtHand,
    /// For `conformance`.
    WholeOrLinked,
    /// For `accept`.
    Linked,
    WithSections,
}

impl Verb {
    pub(crate) const ALL: [Self; 6] =
        [Self::Conformance, Self::Gate, Self::Mutate, Self::Accept, Self::Init, Self::New];

    /// Its steps, the conditional ones included.
    pub(crate) fn plan(self, config: &Config) -> Vec<Step<'_>> {
        use Action::*;
        use Condition::*;
        let one = |action, condition| vec![Step { action, condition }];
        let rust = config.rust.as_ref();
        let suite =
            |action: fn(_) -> _, condition| rust.map_or(Vec::new(), |rust| one(action(rust), condition));
        let build =
            |condition| config.build.as_deref().map_or(Vec::new(), |build| one(Build(build), condition));
        let tests = |condition| config.tests.iter().flat_map(|tests| one(Tests(tests), condition)).collect();
        let parts = match self {
            Self::Conformance => vec![
                one(Read, Always),
                one(Record, WholeAndStored),
                suite(WriteSuite, WithoutChange),
                suite(CheckSuite, WithChange),
                build(Always),
                tests(WholeOrLinked),
                one(ReadTestReports, WithTestReport),
                one(RunChecks(rust), Always),
                one(Judge, Always),
                one(WriteReports, WithReportFile),
            ],
            Self::Gate => vec![
                one(Read, Always),
                one(Record, Always),
                suite(CheckSuite, Always),
                build(WithoutResults),
                tests(NoResultsAtHand),
                one(ReadTestReports, WithTestReport),
                one(RunChecks(rust), WithoutResults),
                one(ReadShards, WithResults),
                one(Judge, Always),
                one(CheckRelease, Always),
                one(CheckDrift, WithSections),
                one(WriteReports, WithReportFile),
            ],
            Self::Mutate => vec![
                one(Read, Always),
                suite(CheckSuite, Always),
                build(Always),
                one(RunChecks(rust), Always),
                one(RunMutants(rust), Always),
            ],
            Self::Accept => vec![
                one(Read, Always),
                suite(WriteSuite, WithoutChange),
                suite(CheckSuite, WithChange),
                build(Always),
                tests(Linked),
                one(ReadTestReports, WithTestReport),
                one(RunChecks(rust), Always),
                one(Judge, Always),
                one(WriteLock, Always),
            ],
            Self::Init => vec![one(WriteConfig, Always)],
            Self::New => vec![one(WriteSpec, Always)],
        };
        parts.concat()
    }

    /// Its plan, in words.
    pub(crate) fn model(self, config: &Config) -> model::Verb {
        let steps = self.plan(config).iter().map(Step::describe).collect();
        model::Verb { verb: self.name(), when: self.occasion(), steps }
    }

    pub(crate) fn name(self) -> &'static str {
        ["conformance", "gate", "mutate", "accept", "init", "new"][self as usize]
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use strum::EnumCount;

    use super::*;

    #[test]
    fn every_kind_of_step_is_in_some_verbs_model() {
        let config: Config = toml::from_str("build = 'make'\n[[tests]]\nrun = 't {report}'\n[rust]").unwrap();
        let steps = Verb::ALL.into_iter().flat_map(|verb| verb.model(&config).steps);
        assert_eq!(steps.map(|step| step.kind).collect::<HashSet<_>>().len(), Action::COUNT);
    }
}
