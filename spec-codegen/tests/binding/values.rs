//! How `<name>` is filled from holes, columns and remembered values.

use spec_codegen::contract::Contract;
use spec_codegen::source::Arena;

use crate::support::{check, outcome, refuse};

const SAY: &str = "## WHEN `<a>` is said\n- `say -- <a>` runs\n## WHEN `<a>` is typed\n- `<a>` runs";

#[test]
fn a_value_is_syntax_only_as_a_whole_command() {
    check(SAY, "WHEN `it's; $x <a>` is said\nTHEN it exits 0", r"run `say -- 'it'\''s; $x <a>'`; it exits 0");
    check(SAY, "WHEN \"\" is said\nTHEN it exits 0", "run `say -- ''`; it exits 0");
    check(SAY, "WHEN `say 'a b' c` is typed\nTHEN it exits 0", "run `say 'a b' c`; it exits 0");
    refuse(SAY, "WHEN `a; b` is typed\nTHEN it exits 0", "unquoted `;`");
    refuse(SAY, "WHEN `say <b>` is typed\nTHEN it exits 0", "placeholder");
}

#[test]
fn a_value_is_never_filled_again() {
    let steps =
        "WHEN `say <a> <b>` runs\nTHEN stdout is `<a>`\n\nExamples:\n| a | b |\n|---|---|\n| `<b>` | 2 |";
    check("", steps, "run `say '<b>' 2`; stdout is `<b>`");
}

#[test]
fn a_hole_lives_in_its_body_and_a_remembered_value_in_its_scenario() {
    let phrases = "## WHEN `<a>` is outer\n- `b` stands for `<a>`\n- it is inner\n## WHEN it is inner\n- `say <b>` runs\n- stdout is `<a>`";
    check(phrases, "WHEN 1 is outer\nTHEN stderr is `<b>`", "run `say 1`; stdout is `<a>`; stderr is `1`");
}

#[test]
fn a_name_may_be_remembered_again() {
    let steps = "WHEN `c` runs\nAND stdout matching `.` is remembered as `a`\nAND `old` stands for `<a>`, `d` runs\n\
                 AND the JSON at `$` is remembered as `<a>`\nTHEN stdout is `<old> <a>`";
    refuse("", steps, "remember the JSON at `$` as `a#3`; stdout is `<a> <a#3>`");
}

#[test]
fn a_script_gets_values_as_variables() {
    let steps = "GIVEN `a` stands for 1, `b` stands for 2, `a` stands for 3\nWHEN this script runs\n```\necho <a>\n```\nTHEN it exits 0";
    check("", steps, "script b=2 a=3; it exits 0");
}

#[test]
fn an_unknown_name_is_plain_text_unless_it_looks_like_a_slip() {
    check("", "WHEN `c` runs\nTHEN stdout contains `<b>`", "run `c`; stdout contains `<b>`");
    refuse("", "WHEN `c '<b>'` runs\nTHEN it exits 0", "placeholder");
    refuse("", "WHEN `c` runs\nTHEN it exits <code>", "nothing fills `<code>`");
    refuse("", "GIVEN `key` stands for 1\nWHEN `c` runs\nTHEN stdout does not contain `<kye>`", "misspelt");
    let early = "WHEN `c` runs\nTHEN stdout does not contain `<a>`\nAND stdout matching `.` is remembered as `a`\nAND stderr is `<a>`";
    refuse("", early, "before it is remembered");
}

#[test]
fn an_outline_fills_its_names_from_examples() {
    let steps =
        "WHEN `c <word>` runs\nTHEN stdout does not contain `<Word>`\n\nExamples:\n| word |\n|---|\n| a |";
    refuse("", steps, "has a column `Word`");
    check("", &steps.replace("Word", "b"), "run `c a`; stdout does not contain `<b>`");
    let arena = Arena::new();
    let spec = "#### Scenario Outline: S\nWHEN `c` runs\nTHEN stdout does not contain `<word>`";
    assert!(outcome(&Contract::of_texts(&arena, spec, "").items()[0]).contains("has a column `word`"));
}

#[test]
fn what_could_never_fail_is_unbound() {
    for script in ["", "# To do.\n"] {
        refuse("", &format!("WHEN this script runs\n```\n{script}```\nTHEN it exits 0"), "runs nothing");
    }
    refuse("", "WHEN `c` runs\nTHEN no file matching `build/` exists", "ends in `/`");
}

#[test]
fn a_regex_may_mention_the_name_that_it_is_remembered_as() {
    for regex in ["<id>(.*)</id>", "(?<id>.+)", "(?P<n>.+)"] {
        let steps = format!(
            "WHEN `c` runs\nTHEN stdout matching `{regex}` is remembered as `id`\nAND stderr is empty"
        );
        check("", &steps, &format!("run `c`; remember stdout matching `{regex}` as `id`; stderr is empty"));
    }
}

#[test]
fn a_cell_may_hold_backticks_and_bars() {
    let steps = "WHEN `c` runs\nTHEN stdout is `<a>`\n\nExamples:\n| a |\n|---|\n| ``x|`y`` |";
    check("", steps, "run `c`; stdout is `x|`y`");
}

#[test]
fn every_column_has_to_be_used() {
    let outline = |steps| format!("{steps}\n\nExamples:\n| the word | code |\n|---|---|\n| a b | 3 |");
    check("", &outline("WHEN `say <the word>` runs\nTHEN it exits <code>"), "run `say 'a b'`; it exits 3");
    refuse("", &outline("WHEN `say <the word>` runs\nTHEN it exits 0"), "no step uses the column `code`");
    let script =
        outline("GIVEN a file `<the word>`\nWHEN this script runs\n```\nexit $code\n```\nTHEN it fails");
    refuse("", &script, "script the word=a b code=3");
}
