//! When each built-in assertion holds.

use super::{fails, judge, passes};

fn printing(json: &str) -> String {
    format!("GIVEN standard input `{json}`\nWHEN `cat` runs")
}

/// As `judge`, with "the JSON at" before each step.
#[track_caller]
fn json(printed: &str, holding: &[&str], failing: &[&str]) {
    holding.iter().for_each(|step| judge(&printing(printed), &[&format!("the JSON at {step}")], &[]));
    failing.iter().for_each(|step| judge(&printing(printed), &[], &[&format!("the JSON at {step}")]));
}

#[test]
fn the_output_is_both_streams() {
    judge(
        "WHEN `sh -c 'printf ab; printf cd >&2'` runs",
        &[
            "the output contains `b`",
            "the output matches `^cd`",
            "stdout does not contain `c`",
            "stderr is `cd`",
        ],
        &[
            "the output contains `bc`",
            "the output does not contain `d`",
            "stderr contains `a`",
            "the output is empty",
        ],
    );
}

#[test]
fn a_block_is_unwanted_with_or_without_its_last_newline() {
    judge("WHEN `printf 'a key'` runs", &["stdout lacks\n```\nlock\n```"], &["stdout lacks\n```\nkey\n```"]);
}

#[test]
fn files_and_globs() {
    judge(
        "GIVEN a file `d/e/a.txt` containing `hi`, a file `.dot`\nWHEN `ln -s nowhere link` runs",
        &[
            "the file `d/e/a.txt` is `hi`",
            "the directory `d/e` exists",
            "the file `d/e/a.txt/b` does not exist",
            "a file matching `**/*.txt` exists",
            "a file matching `.*` exists",
            "no file matching `*.txt` exists",
        ],
        &[
            "the file `missing` does not contain `x`",
            "the file `missing` is empty",
            "the file `d` is empty",
            "the directory `.dot` exists",
            "the file `link` exists",
            "the file `link` does not exist",
            "the file `../missing` does not exist",
            "the file `/missing` does not exist",
            "the file \"\" does not exist",
            "a file matching `d` exists",
            "no file matching `../*` exists",
            "no file matching `[` exists",
        ],
    );
}

#[test]
fn a_glob_starts_where_its_folders_lead() {
    judge(
        "GIVEN a file `d/a.tmp`, a file `~/b.tmp`\nWHEN `ln -s d now` runs",
        &[
            "a file matching `./now/*.tmp` exists",
            "a file matching `~/*` exists",
            "no file matching `e/*` exists",
        ],
        &[
            "no file matching `now/*.tmp` exists",
            "no file matching `n*/*.tmp` exists",
            "a file matching `e/*` exists",
        ],
    );
}

#[test]
fn the_shells_own_complaint_is_no_refusal() {
    let steps = |script| format!("WHEN this script runs\n```\n{script}\n```\nTHEN it exits non-zero");
    passes(&steps("exit 2"));
    for script in ["if true; then", "false $nmae", "set -o nothing", "exec 2>&1\nfi"] {
        fails(&steps(script), "a fault in the script");
    }
}

#[test]
fn unchanged_sees_content_permissions_and_folders() {
    let after = |command| {
        format!(
            "GIVEN a file `f` containing `a`\nWHEN `touch g` runs\nAND `{command}` runs\nTHEN the workspace is unchanged"
        )
    };
    passes(&after("touch f"));
    for (command, change) in [
        ("sh -c 'printf b > f'", "`f` was changed"),
        ("chmod +x f", "`f` was changed"),
        ("mkdir .d", "`.d` was added"),
        ("rm g", "`g` was removed"),
    ] {
        fails(&after(command), change);
    }
}

#[test]
fn is_takes_one_node_as_text_or_as_json() {
    json(
        r#"{"n": 3.0, "s": "3", "nil": null, "a": ["x", "x"], "big": 100000000000000000001}"#,
        &[
            "`$.n` is 3",
            "`$.s` is 3",
            "`$.s` is `\"3\"`",
            "`$.nil` is `null`",
            r#"`$.a` is `["x","x"]`"#,
            "`$.big` is 100000000000000000001",
        ],
        &[
            "`$.n` is `\"3\"`",
            "`$.s` is 3.0",
            "`$.a[*]` is `x`",
            "`$.a` is `x`",
            "`$.nil` is \"\"",
            "`$.big` is 100000000000000000002",
        ],
    );
}

#[test]
fn contains_looks_at_scalars_and_its_negation_at_keys_too() {
    json(
        r#"{"key": [{"t": "oat \"milk\"", "p": 1.50, "ok": true}]}"#,
        &[
            "`$` contains `t \"m`",
            "`$` contains `true`",
            "`$` contains 1.50",
            "`$.key` does not contain `key`",
        ],
        &[
            "`$` contains `key`",
            "`$` does not contain `ke`",
            "`$` does not contain 1.50",
            "`$` contains \"\"",
            "`$` does not contain \"\"",
        ],
    );
}

#[test]
fn a_path_that_selects_nothing_only_does_not_exist() {
    let verbs =
        ["exists", "is empty", "has 0 items", "is `null`", "does not contain `x`", "follows the model"];
    verbs.iter().for_each(|verb| {
        fails(&format!("{}\nTHEN the JSON at `$.b` {verb}", printing("{}")), "selects nothing")
    });
    json(
        r#"{"a": null}"#,
        &["`$.b` does not exist", "`$.a` exists"],
        &["`$.a` does not exist", "`b` does not exist", "`$.a` is empty"],
    );
    for printed in [" ", "{} {}", "{"] {
        fails(&format!("{}\nTHEN the JSON at `$.b` does not exist", printing(printed)), "not JSON");
    }
}

#[test]
fn items_are_those_of_one_array_or_the_nodes_of_a_wildcard() {
    json(
        r#"{"s": "a", "rows": [{"id": "a", "tags": ["x", "y", "z"]}, {"id": "b", "tags": []}]}"#,
        &[
            "`$.rows` has 2 items",
            "`$.rows[*].id` has 2 items",
            "`$.rows[?length(@.tags) == 3 && match(@.id, '[a-c]')].tags` has 3 items",
        ],
        &[
            "`$.s` has 1 item",
            "`$.rows[*].tags` has 2 items",
            "`$.rows[?@.id == 'a']` has 2 items",
            "`$.rows` has -2 items",
        ],
    );
}

#[test]
fn a_run_of_the_model_is_an_array_of_states() {
    json(
        r#"{"run": ["a", "b", "c"], "one": "a", "jump": ["a", "c"], "mixed": ["a", 1], "log": [{"s": "a"}, {"s": "b"}]}"#,
        &["`$.run` follows the model", "`$.log[*].s` follows the model"],
        &[
            "`$.one` follows the model",
            "`$.jump` follows the model",
            "`$.mixed` follows the model",
            "`$.run[1:]` follows the model",
        ],
    );
}

#[test]
fn a_path_that_nests_without_end_is_refused() {
    fails(
        &format!("{}\nTHEN the JSON at `${}` does not exist", printing("{}"), "[?@".repeat(10_000)),
        "limit",
    );
}

#[test]
fn a_remembered_value_is_escaped_where_it_lands() {
    judge(
        &format!(
            "{}\nAND the JSON at `$.k` is remembered as `k`",
            printing(r#"{"k": "a.*", "a.*": 1, "ab": 2}"#)
        ),
        &[
            "stdout matches `\"<k>\": 1`",
            "the JSON at `$.<k>` is 1",
            "the JSON at `$['<k>']` is 1",
            "stdout matches `<k>`",
        ],
        &["stdout matches `\"<k>\": 2`", "stdout matching `none` is remembered as `n`, stdout is not empty"],
    );
}
