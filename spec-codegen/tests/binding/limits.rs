//! Each limit lets through what is just under it, and refuses the rest.

use crate::support::{bound, refuse};

/// Phrases `level0` to `level{count - 1}`, each of whose bodies has `body` with `@` for the next one.
fn levels(count: usize, head: &str, body: &str, last: &str) -> String {
    let level = |at: usize| {
        let body =
            if at + 1 < count { body.replace('@', &format!("level{}", at + 1)) } else { last.to_owned() };
        format!("## THEN level{at} {head}\n{body}\n")
    };
    (0..count).map(level).collect()
}

const STEPS: &str = "WHEN `c` runs\nTHEN level0";

#[test]
fn phrases_nest_32_deep() {
    assert_eq!(bound(&levels(32, "", "- @", "- it exits 0"), STEPS), "run `c`; it exits 0");
    refuse(&levels(33, "", "- @", "- it exits 0"), STEPS, "limit at 1; unbound");
    refuse(&levels(20_000, "", "- @", "- it exits 0"), STEPS, "limit at");
}

#[test]
fn a_scenario_expands_to_10_000_phrases() {
    let checks = |count| format!("## THEN level0\n{}", "- it exits 0\n".repeat(count));
    assert!(bound(&checks(9_999), STEPS).starts_with("run `c`"));
    refuse(&checks(10_000), STEPS, "10,000 phrases");
    refuse("", &format!("WHEN `c` runs{}", ",".repeat(600_000)), "10,000 phrases");
    refuse(&levels(32, "", "- @, @, @, @", "- it exits 0"), STEPS, "10,000 phrases");
}

#[test]
fn values_cannot_double_without_bound() {
    let phrases = levels(32, "`<a>`", "- @ `<a><a><a><a>`", "- stdout is `<a>`");
    refuse(&phrases, &format!("{STEPS} `{}`", "x".repeat(1000)), "64 MiB");
}

#[test]
fn examples_cannot_copy_a_long_block_without_bound() {
    let block = "<a>\n".repeat(250_000);
    let steps = format!(
        "WHEN `c` runs\nTHEN stdout is\n```\n{block}```\nExamples:\n| a |\n|---|\n{}",
        "| 1 |\n".repeat(1000)
    );
    refuse("", &steps, "too_many_steps");
}
