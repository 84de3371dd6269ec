//! The order of a scenario's steps, which scenarios would check nothing, and their mutants.

use crate::support::{check, refuse, script, with_item};

const FILE: &str = "write the empty file `f`";

#[test]
fn a_then_step_takes_only_then_phrases() {
    refuse("", "WHEN `c` runs\nTHEN `d` runs and it exits 0", "takes only THEN phrases");
    refuse("", "WHEN `c` runs\nTHEN it exits 0\nAND a file `f` containing `x`", "takes only THEN phrases");
    check(
        "",
        "GIVEN a file `f` exists\nWHEN `c` runs\nTHEN a file `f` exists",
        &format!("{FILE}; run `c`; `f` exists"),
    );
}

#[test]
fn set_up_goes_before_the_command() {
    check("", "WHEN `c` runs with a file `f`\nTHEN it exits 0", &format!("{FILE}; run `c`; it exits 0"));
    check(
        "",
        "WHEN `b` runs\nAND `c` runs\nAND a file `f`\nAND it exits 1\nAND a directory `d`\nTHEN stdout is empty",
        &format!("run `b`; {FILE}; make the directory `d`; run `c`; it exits 1; stdout is empty"),
    );
    check(
        "",
        "WHEN `b` runs\nAND a file `f`\nAND `c` runs\nTHEN it exits 0",
        &format!("run `b`; {FILE}; run `c`; it exits 0"),
    );
}

#[test]
fn other_set_up_after_the_last_command_is_an_error() {
    for late in [
        "GIVEN a file `f`",
        "WHEN a file `f`",
        "AND a file `f` and it exits 0",
        "THEN it exits 0\nGIVEN no file `f`",
    ] {
        refuse("", &format!("WHEN `c` runs\n{late}\nTHEN the file `f` exists"), "late_set_up");
    }
}

#[test]
fn a_scenario_that_checks_nothing_is_unbound() {
    refuse("", "It works.", "has no steps");
    refuse("", "GIVEN a file `f`\nTHEN the file `f` exists", "runs nothing");
    refuse("", "WHEN `c` runs and it exits 0", "asserts anything");
    refuse("", "WHEN `c` runs\nTHEN stdout matching `a` is remembered as `x`", "asserts anything");
    refuse("", "GIVEN a file `f`\nTHEN the file `f` exists\nWHEN `c` runs", "comes after a command");
    refuse("", "THEN it exits 0\nWHEN `c` runs\nTHEN it exits 0", "no command has run");
    refuse("", "WHEN `c` runs\nTHEN the JSON at `$` follows the model", "no Model");
}

#[test]
fn a_command_has_no_shell() {
    for operator in [";", "&&", "|", "<", ">", "$", "`"] {
        refuse("", &format!("WHEN `` a {operator} b `` runs\nTHEN it exits 0"), "unquoted");
        check(
            "",
            &format!("WHEN `` a '{operator}' `` runs\nTHEN it exits 0"),
            &format!("run `a '{operator}'`; it exits 0"),
        );
    }
    refuse(
        "## WHEN this runs\n- `<block>` runs",
        "WHEN this runs\n```\na\nb\n```\nTHEN it exits 0",
        "several lines",
    );
    refuse("", "WHEN \"\" runs\nTHEN it exits 0", "empty");
}

#[test]
fn a_near_miss_is_offered_with_a_stub() {
    let phrases = "## WHEN the note `<name>` is read\n- `cat <name>` runs";
    with_item(phrases, "WHEN the note \"a\" is raed\nTHEN it exits 0, and stdout contians `a`", |_, item| {
        let unread = item.unread_steps();
        assert_eq!(unread[0].0.help, ["did you mean \"WHEN the note `<name>` is read\" (steps.md:1)?"]);
        assert_eq!((unread[0].0.line, unread[0].0.column), (2, 22));
        assert_eq!(unread[0].1, "## WHEN the note `<value>` is raed");
        assert!(unread[1].0.help[0].contains("THEN stdout contains"));
    });
}

#[test]
fn each_expected_value_has_a_mutant_and_so_has_the_command() {
    let steps = "GIVEN `b` runs\nWHEN `c` runs\nTHEN it exits 0, stdout does not contain `x`\nAND a file matching `*.a` exists";
    let mutants: Vec<_> = with_item("", steps, |_, item| {
        item.mutants().iter().map(|mutant| (mutant.line, script(mutant.steps))).collect()
    });
    let with = |command, code, glob| {
        format!(
            "run `b`; run `{command}`; it exits {code}; stdout does not contain `x`; a file matching `{glob}` exists"
        )
    };
    assert_eq!(
        mutants,
        [(4, with("c", 1, "*.a")), (5, with("c", 0, "*.a-mutant")), (3, with("true", 0, "*.a"))]
    );
}
