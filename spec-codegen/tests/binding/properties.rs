//! What holds for all steps and phrases, tried on seeded random ones.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use spec_codegen::contract::{Check, Contract, Problem};
use spec_codegen::read;
use spec_codegen::script::Op;
use spec_codegen::source::Arena;

use crate::support::outcome;

#[rustfmt::skip]
const FRAGMENTS: &[&str] = &[
    "`c <a>` runs", "`c` runs", "it exits 0", "it exits `<a>`", "stdout is", "stdout is `<block>`", "a file `<a>`", "`a` stands for `<a>é`",
    "stdout matching `(.)` is remembered as `<a>`", "`<a>` runs", "this script runs", "ok", "ok `<a>`", "ok “x”", "ok <a>", " and ", ", ", " ", ":",
    "\n  ```\n  $a <a>\n  ```", "\n  - ", "\n  ", "\n> ", "`", "``", "\"", "“", "”", "「", "\\", "*", "_", "<", ">", "<!--", "-->", "-", "1.", "０",
    "\u{301}", "İ", "用", "。", "\n\nExamples:\n| a |\n| x'y |\n",
];

const PHRASES: &str =
    "## GIVEN a list, and more\n- `add 'a b'` runs\n## THEN it says `<a>`\n- stdout contains `<a>`";
const GIVEN: &[&str] =
    &["a list, and more", "a file `a b` containing \"when c d\"", "`x` stands for “then y”"];
const WHEN: &[&str] = &["`say 'a and b'` runs", "the user runs `ls -l` with no file `f`"];
const THEN: &[&str] = &["it says `a b` but it exits 0.", "stderr is empty, and *the workspace is* unchanged"];

fn lines(starts: &'static [&'static str], count: usize) -> impl Strategy<Value = String> {
    let line = (select(starts), vec(select(FRAGMENTS), 1..3))
        .prop_map(|(start, words)| start.to_owned() + &words.concat());
    vec(line, 0..count).prop_map(|lines| lines.concat())
}

/// The id, the fingerprint and the ops of a scenario whose steps wrap at the spaces that `wraps` picks.
fn laid_out(steps: &[String], bullet: &str, wrap: &str, wraps: u64, line_end: &str) -> [String; 3] {
    let mut text = "#### Scenario: S\n".to_owned();
    let mut picks = (0..u64::BITS).cycle().map(|bit| wraps >> bit & 1 == 1);
    for step in steps {
        let (keyword, words) = step.split_once(' ').unwrap();
        let words: Vec<_> = words.split(' ').collect();
        text += &format!("{bullet}{keyword} {}", words[0]);
        text.extend(
            words[1..]
                .iter()
                .zip(&mut picks)
                .flat_map(|(word, picked)| [if picked { wrap } else { " " }, word]),
        );
        text += "\n";
    }
    let arena = Arena::new();
    let contract =
        Contract::of_texts(&arena, &text.replace('\n', line_end), &PHRASES.replace('\n', line_end));
    let item = contract.items()[0];
    [item.entry.id.to_owned(), read::fingerprint(item.entry).to_string(), outcome(&item)]
}

proptest! {
    #![proptest_config(Config { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn whatever_binds_runs_and_asserts_and_nothing_panics(
        phrases in lines(&["\n## THEN ", "\n## WHEN ok `<a>`\n- ", "\n## THEN ok\n- ", "\n- "], 4),
        scenarios in vec(lines(&["\n- GIVEN ", "\n- WHEN ", "\n- WHEN `c` runs\n- THEN ", "\n- AND "], 4), 60),
    ) {
        let spec: String = scenarios.iter().map(|steps| format!("\n#### Scenario: S{steps}")).collect();
        let arena = Arena::new();
        let contract = Contract::of_texts(&arena, &spec, &phrases);
        for (at, item) in contract.items().iter().enumerate() {
            match item.check() {
                Ok(Check::Steps(steps)) => {
                    let has = |test: fn(&Op) -> bool| steps.iter().flat_map(|step| step.ops).any(|op| op.any(&test));
                    prop_assert!(has(|op| op.to_string().starts_with("run ")) && has(|op| op.to_string().starts_with("check ")));
                    prop_assert!(item.mutants().iter().all(|mutant| mutant.steps.len() == steps.len()));
                }
                // Near misses are slow to find.
                Err(Problem::Unbound(unbound)) if at < 3 => _ = (item.diagnose(&unbound), item.unread_steps()),
                _ => {}
            }
        }
    }

    #[test]
    fn wrapping_bullets_and_line_ends_leave_the_contract_the_same(
        (given, when, then) in (select(GIVEN), select(WHEN), select(THEN)),
        bullet in select(&["* ", "+\t", "1. ", "  - [ ] "][..]),
        wrap in select(&["\n", "\n  ", "  \n\t", "\n        "][..]),
        wraps in any::<u64>(),
        line_end in select(&["\n", "\r\n", "\r"][..]),
    ) {
        let steps = [format!("**GIVEN** {given}"), format!("**WHEN** {when}"), format!("**THEN** {then}")];
        let clean = laid_out(&steps, "- ", " ", 0, "\n");
        prop_assert!(clean[2].contains("run `"), "{}", clean[2]);
        prop_assert_eq!(laid_out(&steps, bullet, wrap, wraps, line_end), clean);
    }
}
