//! Scenarios that are bound from text and really run, with `sh` and coreutils.

mod assertions;
mod commands;
mod manual;

use std::time::Duration;

use spec_codegen::contract::{Check, Contract};
use spec_codegen::source::Arena;

use super::{Harness, Settings};

/// The message of each item of `spec`, which is empty if it passes.
fn run(spec: &str, phrases: &str) -> Vec<String> {
    let arena = Arena::new();
    let contract = Contract::of_texts(&arena, spec, phrases);
    assert_eq!(contract.diagnostics.iter().find(|found| found.is_error()), None);
    let settings = Settings {
        root: env!("CARGO_MANIFEST_DIR").into(),
        fixtures: "fixtures".to_owned(),
        timeout: Duration::from_secs(30),
        pass_env: Vec::new(),
        programs: Vec::new(),
        keep: false,
        functions: &[],
    };
    let harness = Harness::new(settings).unwrap();
    let items = contract.items();
    let messages = items.iter().map(|item| match item.check() {
        Ok(Check::Steps(steps)) => {
            harness.run(steps).failure.map(|failure| failure.message).unwrap_or_default()
        }
        other => panic!("{spec} gives {other:?}"),
    });
    messages.collect()
}

const MODEL: &str =
    "## Model\n### States\n- `a`\n- `b`\n- `c`\n### Transitions\n| from | to |\n| a | b |\n| b | c |\n";

const PHRASES: &str = "## THEN `<name>` is listed\n- `ls` runs\n- stdout contains `<name>`\n\
                       ## THEN a check fails\n- `false` runs\n- stdout is empty\n\
                       ## THEN stdout lacks\n- stdout does not contain `<block>`";

fn message(steps: &str) -> String {
    run(&format!("{MODEL}## Requirements\n#### Scenario: S\n{steps}\n"), PHRASES).remove(0)
}

#[track_caller]
fn passes(steps: &str) {
    assert_eq!(message(steps), "", "in {steps}");
}

#[track_caller]
fn fails(steps: &str, cause: &str) {
    let message = message(steps);
    assert!(!message.is_empty() && message.contains(cause), "{steps} gives {message:?}");
}

/// After `before`, each of `holding` passes as a THEN step, and each of `failing` does not.
#[track_caller]
fn judge(before: &str, holding: &[&str], failing: &[&str]) {
    for step in holding {
        passes(&format!("{before}\nTHEN {step}"));
    }
    for step in failing {
        fails(&format!("{before}\nTHEN {step}"), "");
    }
}
