//! Judges a property over generated cases. Generated code calls this.

use std::cell::RefCell;
use std::fmt::Debug;

use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngSeed, TestCaseError, TestError, TestRunner};
use spec_codegen::fingerprint::Fingerprint;

use crate::runtime::{Result, World, field, guarded};
use crate::suite::data::Trials;

/// A case may start processes, so shrinking has an end.
const MOST_SHRINKS: u32 = 512;

/// One case, while it is observed and judged.
pub struct Trial<'t> {
    world: World,
    observation: String,
    premises_met: &'t mut [bool],
}

/// Runs `judge` on generated cases, and shrinks one for which it is false.
///
/// Each of `premises` is the complaint for a part of the predicate that no case reached.
pub fn check<S: Strategy>(
    trials: &Trials,
    strategy: S,
    premises: &[&str],
    judge: impl Fn(S::Value, &mut Trial) -> Result<bool>,
) -> Result<(), String> {
    let (seed, cases) = (trials.sampling.seed, trials.sampling.cases.get());
    let rng_seed = RngSeed::Fixed(Fingerprint(seed).and(trials.id).0);
    let config = Config {
        cases,
        rng_seed,
        max_shrink_iters: MOST_SHRINKS,
        failure_persistence: None,
        ..Config::default()
    };
    let met = RefCell::new(vec![false; premises.len()]);
    let outcome = TestRunner::new(config).run(&strategy, |case| {
        let mut trial = Trial {
            world: World::new(&trials.harness),
            observation: String::new(),
            premises_met: &mut met.borrow_mut(),
        };
        let message = match guarded(|| judge(case, &mut trial)) {
            Ok(true) => match trial.world.finish() {
                Ok(()) => return Ok(()),
                Err((_, message)) => message,
            },
            Ok(false) => format!("the predicate is false\n{}", field("observed", &trial.observation)),
            Err(error) => error.to_string(),
        };
        Err(TestCaseError::fail(trial.world.anonymous(&message)))
    });
    match outcome {
        Err(TestError::Fail(reason, case)) => {
            let case = format!("{case:?}");
            let case = case.strip_prefix('(').and_then(|case| case.strip_suffix(",)")).unwrap_or(&case);
            Err(format!(
                "{reason}\n{}\n{}",
                field("case", case),
                field("seed", &format!("{seed}, with {cases} cases"))
            ))
        }
        Err(TestError::Abort(reason)) => Err(format!("the generator gave too few cases: {reason}")),
        Ok(()) => match premises.iter().zip(met.into_inner()).find(|(_, met)| !met) {
            Some((complaint, _)) => Err(format!("the predicate is vacuous: in {cases} cases, {complaint}")),
            None => Ok(()),
        },
    }
}

impl Trial<'_> {
    /// The world that the case is observed in.
    pub fn world(&mut self) -> &mut World {
        &mut self.world
    }

    /// Records the observation's fields, to show if the predicate is false.
    pub fn observed(&mut self, fields: &[(&str, &dyn Debug)]) {
        self.observation =
            fields.iter().map(|(name, value)| format!("{name} = {value:?}")).collect::<Vec<_>>().join("\n");
    }

    /// Returns `holds`, and notes that premise `number` was met if it is true.
    pub fn premise(&mut self, number: usize, holds: bool) -> bool {
        self.premises_met[number] |= holds;
        holds
    }
}
