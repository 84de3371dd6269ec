//! When a command fails its scenario, and which command is the last.

use super::{fails, judge, passes};

#[test]
fn a_command_that_did_not_really_run_is_not_non_zero() {
    fails("WHEN `no-such-program` runs\nTHEN it exits non-zero", "not found");
    fails("WHEN `sh -c no-such-program` runs\nTHEN it exits non-zero", "not found");
    fails("GIVEN a file `f`\nWHEN `sh -c ./f` runs\nTHEN it exits non-zero", "could not be run");
    fails("WHEN `sh -c 'kill -TERM $$'` runs\nTHEN it exits non-zero", "signal");
    fails("WHEN `true` runs\nTHEN it exits 256", "not an exit code");
}

#[test]
fn every_failure_has_to_be_asserted() {
    let unasserted = "no step asserts its exit status";
    fails("WHEN `false` runs\nTHEN stdout is empty", unasserted);
    fails("WHEN `false` runs and `false` runs\nTHEN it exits 1", unasserted);
    fails("WHEN `true` runs\nTHEN it exits 0\nWHEN `false` runs", unasserted);
    fails("WHEN `false` runs\nTHEN a check fails and it exits 1", unasserted);
    passes("WHEN `false` runs\nTHEN it exits 1\nWHEN `true` runs\nTHEN stdout is empty");
}

#[test]
fn a_command_in_a_then_phrase_is_forgotten_after_it() {
    judge(
        "WHEN `sh -c 'touch milk; exit 3'` runs\nTHEN `milk` is listed",
        &["it exits 3 and stdout is empty"],
        &["it exits 0", "it exits 3 and the workspace is unchanged", "stdout is empty"],
    );
}

#[test]
fn a_script_stops_at_a_failure_or_an_unset_variable() {
    for (body, cause) in [("false", "exit code"), ("echo $unset", "a fault in the script")] {
        fails(&format!("WHEN this script runs\n```\n{body}\necho done\n```\nTHEN it exits 0"), cause);
    }
}

#[test]
fn a_remembered_command_is_split_but_has_no_shell() {
    let running = |line| {
        format!(
            "WHEN `echo \"{line}\"` runs\nAND stdout matching `.+` is remembered as `c`\nAND `<c>` runs\nTHEN stdout is `a b`"
        )
    };
    passes(&running("printf %s 'a b'"));
    fails(&running("echo a b; false"), "unquoted `;`");
}

#[test]
fn set_up_phrases() {
    passes("GIVEN a file `f` with bytes `68 69`\nWHEN `cat f` runs\nTHEN stdout is `hi`");
    passes("GIVEN a file `d/f`, no file `d`\nWHEN `ls -A` runs\nTHEN stdout is empty");
    passes("GIVEN the working directory `d`\nWHEN `touch f` runs\nTHEN the file `d/f` exists");
    passes(
        "GIVEN a program `ls` that prints `'%s' $x` and exits 2\nWHEN `ls` runs\nTHEN it exits 2 and stdout is `'%s' $x`",
    );
    for (step, cause) in [
        ("a file `f` with bytes `6`", "hex digits"),
        ("the fixture `../src`", "no fixture"),
        ("a file `~/../f`", "outside"),
        ("the environment variable `A=B` is `c`", "cannot be the name"),
        ("a program `../p` that prints `a` and exits 0", "no `/`"),
    ] {
        fails(&format!("GIVEN {step}\nWHEN `true` runs\nTHEN it exits 0"), cause);
    }
}
