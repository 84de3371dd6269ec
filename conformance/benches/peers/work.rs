//! The same scenarios, written for each contender.

use std::fs;
use std::ops::Range;
use std::path::Path;

use crate::Result;

/// The value of scenario 7, which the races about editing change.
pub(crate) const EDITED_VALUE: &str = "value 7";
const SCENARIOS_A_FILE: usize = 100;
const DEFINITIONS_A_KEYWORD: usize = 100;
const WORDS: [&str; 32] = [
    "account", "archive", "balance", "basket", "browser", "channel", "comment", "coupon", "customer",
    "device", "draft", "export", "filter", "folder", "invoice", "journal", "license", "member", "message",
    "order", "payment", "profile", "refund", "report", "schedule", "session", "shipment", "ticket", "token",
    "upload", "wallet", "webhook",
];

/// A scenario's GIVEN, WHEN and THEN, by its number.
pub(crate) type Steps = fn(usize) -> [String; 3];

/// Writes a file, runs one process, and checks its output.
pub(crate) fn process(number: usize) -> [String; 3] {
    [
        format!("a file \"in.txt\" containing \"value {number}\""),
        "\"cat in.txt\" runs".to_owned(),
        format!("stdout is \"value {number}\""),
    ]
}

/// Calls three of 300 Rust functions.
pub(crate) fn calls(number: usize) -> [String; 3] {
    let [given, when, then] = [1, 7, 13].map(|step| number * step % DEFINITIONS_A_KEYWORD);
    [
        format!("counter c{given} starts at {number}"),
        format!("lever l{when} adds 5"),
        format!("gauge g{then} shows {}", number + 5),
    ]
}

/// Binds to nothing, as most real scenarios do.
pub(crate) fn prose(number: usize) -> [String; 3] {
    let [a, b, c] = topic(number);
    [
        format!("an {a} that was created {number} days ago, and whose owner has not yet confirmed the `{b}`"),
        format!("the user opens the {b} from the **{c}** page while another session is still editing it"),
        format!("the system SHALL show the {c} of that {a}, and SHALL NOT change any other stored {b}"),
    ]
}

/// Three words that few other scenarios share.
pub(crate) fn topic(number: usize) -> [&'static str; 3] {
    [1, 32, 1024].map(|period| WORDS[(number / period + number % 7 * period.ilog2() as usize) % WORDS.len()])
}

pub(crate) fn specs(folder: &Path, count: usize, steps: Steps) -> Result {
    specs_of(folder, count, SCENARIOS_A_FILE, steps)
}

pub(crate) fn specs_of(folder: &Path, count: usize, a_file: usize, steps: Steps) -> Result {
    let scenario = |number| {
        let [given, when, then] = steps(number);
        format!(
            "#### Scenario: Case {number}\n\n- **GIVEN** {given}\n- **WHEN** {when}\n- **THEN** {then}\n\n"
        )
    };
    files(count, a_file).try_for_each(|(file, numbers)| {
        let text = format!(
            "# Capability {file}\n\n## Purpose\n\nGives the benchmark a capability of an ordinary shape to read and to run.\n\n\
             ## Requirements\n\n### Requirement: Behaves\n\nThe program SHALL behave as each case says.\n\n{}",
            numbers.map(scenario).collect::<String>()
        );
        write(&folder.join(format!("openspec/specs/capability_{file}/spec.md")), &text)
    })
}

pub(crate) fn features(folder: &Path, count: usize, steps: Steps) -> Result {
    let scenario = |number| {
        let [given, when, then] = steps(number);
        format!("  Scenario: Case {number}\n    Given {given}\n    When {when}\n    Then {then}\n\n")
    };
    files(count, SCENARIOS_A_FILE).try_for_each(|(file, numbers)| {
        let text = format!("Feature: Capability {file}\n\n{}", numbers.map(scenario).collect::<String>());
        write(&folder.join(format!("features/capability_{file}.feature")), &text)
    })
}

/// [`process`], as trycmd takes it.
pub(crate) fn cases(folder: &Path, count: usize) -> Result {
    (0..count).try_for_each(|number| {
        let case = format!(
            "bin.name = 'cat'\nargs = ['in.txt']\nfs.sandbox = true\nstdout = 'value {number}'\nstderr = ''\n"
        );
        write(&folder.join(format!("cases/case_{number}.in/in.txt")), &format!("value {number}"))?;
        write(&folder.join(format!("cases/case_{number}.toml")), &case)
    })
}

/// `template` once for each definition of a keyword, with its number for `NUMBER`.
pub(crate) fn definitions(template: &str) -> String {
    (0..DEFINITIONS_A_KEYWORD).map(|number| template.replace("NUMBER", &number.to_string())).collect()
}

/// Leaves a file alone that already has this text, so that Cargo builds nothing again.
pub(crate) fn write(path: &Path, text: &str) -> Result {
    if fs::read_to_string(path).is_ok_and(|old| old == text) {
        return Ok(());
    }
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    Ok(fs::write(path, text)?)
}

fn files(count: usize, a_file: usize) -> impl Iterator<Item = (usize, Range<usize>)> {
    (0..count).step_by(a_file).map(move |first| first..count.min(first + a_file)).enumerate()
}
