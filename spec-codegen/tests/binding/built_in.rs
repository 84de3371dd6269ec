//! What the built-in phrases mean, however they are typed.

use spec_codegen::spec::Keyword;

use crate::support::{bound, check, refuse, with_item};

#[track_caller]
fn given(spellings: &[&str], op: &str) {
    for words in spellings {
        check(
            "",
            &format!("GIVEN {words}\nWHEN `c` runs\nTHEN it exits 0"),
            &format!("{op}; run `c`; it exits 0"),
        );
    }
}

#[track_caller]
fn then(spellings: &[&str], ops: &str) {
    for words in spellings {
        check("", &format!("- WHEN `c` runs\n- THEN {words}"), &format!("run `c`; {ops}"));
    }
}

/// Every text that a pattern of choices stands for.
fn spellings(pattern: &str) -> Vec<String> {
    pattern.split(['(', ')']).fold(vec![String::new()], |starts, choice| {
        starts
            .iter()
            .flat_map(|start| choice.split('|').map(move |branch| format!("{start}{branch}")))
            .collect()
    })
}

#[test]
fn every_spelling_of_a_phrase_binds_as_its_usual_one() {
    let patterns: Vec<_> = with_item("", "", |contract, _| {
        contract
            .phrases()
            .iter()
            .map(|phrase| (phrase.keyword, phrase.synonyms().unwrap().to_owned()))
            .collect()
    });
    for (keyword, pattern) in patterns {
        let rows = spellings(&pattern.replace(['<', '>'], "").replace(" [block or none]", ""));
        let scenarios = rows.iter().map(|words| {
            let step =
                format!("{} {}", keyword.unwrap_or(Keyword::Then), words.replace("[block]", "\n```\nb\n```"));
            format!("#### Scenario: S\nWHEN `c` runs\n{step}\nWHEN `d` runs\nTHEN it exits 0\n")
        });
        let spec = format!("## Model\n### States\n- `s`\n## Requirements\n{}", scenarios.collect::<String>());
        with_item("", &spec, |contract, _| {
            let outcomes: Vec<_> = contract.items()[1..].iter().map(crate::support::outcome).collect();
            assert!(outcomes[0].starts_with("run `c`"), "{pattern}: {}", outcomes[0]);
            assert_eq!(outcomes, vec![outcomes[0].clone(); rows.len()], "{pattern}");
        });
    }
}

#[test]
fn set_up_phrases() {
    given(&["the fixture `f`", "an empty workspace with the fixture \"f\""], "copy the fixture `f`");
    given(&["a directory `d`"], "make the directory `d`");
    given(&["a file `f`", "an empty file `f`"], "write the empty file `f`");
    given(
        &["a file `f`:\n```\nx\n```", "a file `f` containing\n~~~text\nx\n~~~"],
        "write the file `f` with `x\n`",
    );
    given(&["a file `f` with bytes `ff`"], "write the file `f` with the bytes `ff`");
    given(&["no file `f`"], "make sure that nothing is at `f`");
    given(&["the working directory `d`"], "run later commands in `d`");
    given(&["the environment variable `A` is 1"], "set the environment variable `A` to `1`");
    given(&["standard input \"\""], "give later commands the input ``");
    given(
        &["a program `p` that prints `t` and exits 2"],
        "stand in for `p` with a program that prints `t` and exits 2",
    );
}

#[test]
fn the_synonyms_that_authors_use() {
    then(
        &["exits 3", "exit with code 3", "the CLI MUST exit with exit code `3`", "its exit status will be 3"],
        "it exits 3",
    );
    then(
        &["it exits non-zero", "it exits with a nonzero exit code", "the command should fail"],
        "it exits non-zero",
    );
    then(&["the output SHALL contain `a`", "output should include: `a`"], "the output contains `a`");
    then(
        &["stderr doesn’t contain `a`", "standard error MUST NOT include `a`"],
        "stderr does not contain `a`",
    );
    then(&["the file `f` does not exist", "no file `f` exists"], "`f` does not exist");
    then(&["the JSON at `$` SHALL have 1 item"], "the JSON at `$` has 1 items");
}

#[test]
fn case_emphasis_spacing_and_the_last_stop_do_not_matter() {
    then(
        &["IT *EXITS* **0**.", "_it exits 0._", "it\u{a0} exits\n  0", "it exits <!-- why --> 0;"],
        "it exits 0",
    );
    then(&["ｉｔ　ｅｘｉｔｓ　０。", "＊＊it＊＊ \u{200b}exits 0．"], "it exits 0");
    then(&["it exits non‑zero", "it exits non–zero"], "it exits non-zero");
}

#[test]
fn a_literal_is_a_code_span_a_quoted_text_or_a_number() {
    let quoted =
        ["`A b`", "`` A b ``", "\"A b\"", "“A b”", "“A b\"", "„A b“", "«A b»", "「A b」", "`A  \n  b`"];
    for literal in quoted {
        then(&[&format!("stdout is {literal}.")], "stdout is `A b`");
    }
    then(&["stdout is “say \"hi\"”", "stdout is \"say \\\"hi\\\"\""], "stdout is `say \"hi\"`");
    then(&["stdout is \"say “hi”\""], "stdout is `say “hi”`");
    then(&["stdout is -1.50."], "stdout is `-1.50`");
    then(&["stdout is `*a* and it exits 0.`"], "stdout is `*a* and it exits 0.`");
}

#[test]
fn phrases_stand_side_by_side_or_are_joined() {
    for joiner in ["", ",", ";", " and", ", but", " with", "; and while", "，", "、"] {
        then(&[&format!("it exits 0{joiner} stdout is empty")], "it exits 0; stdout is empty");
    }
}

#[test]
fn one_word_left_over_is_underlined() {
    for (step, word) in [
        ("it exits 0 quickly", "quickly"),
        ("never stdout is empty", "never"),
        ("it exits 0 or stdout is empty", "or"),
        ("it exits 0. stdout is empty", "."),
        ("it exits 0?", "?"),
        ("it: exits 0", ":"),
        ("it exits 0 (usually)", "("),
        ("~~it exits 0~~", "~"),
        ("stdout contains hi", "hi"),
        ("stdout contains 'hi'", "'"),
        ("stdout contains `a` and `b`", "`b`"),
        ("stdout is 1.2.3", "."),
        ("it exits 0 and", "and"),
        ("stdout contains \"a", "\""),
    ] {
        with_item("", &format!("WHEN `c` runs\nTHEN {step}"), |_, item| match item.check() {
            Err(spec_codegen::contract::Problem::Unbound(unbound)) => assert_eq!(unbound.at, word),
            other => panic!("{step} gives {other:?}"),
        });
    }
}

#[test]
fn a_block_goes_to_a_phrase_or_leaves_the_step_unbound() {
    then(&["stdout is:\n  ```\n  a\n  ```"], "stdout is `a\n`");
    refuse("", "WHEN `c` runs\nTHEN it exits 0\n```\na\n```", "no phrase takes the block");
    refuse("", "WHEN `c` runs\nTHEN stdout is `b`\n```\na\n```", "no phrase takes the block");
    refuse("", "WHEN `c` runs\nTHEN stdout is", "needs a value");
    refuse("", "WHEN `c` runs\nTHEN stdout is and stderr is\n```\na\n```", "needs a value");
}

#[test]
fn a_path_that_only_a_shell_would_find_proves_no_absence() {
    for step in [
        "the file `*.tmp` does not exist",
        "the file `$HOME/a` does not exist",
        "no file matching `*.{a,b}` exists",
    ] {
        assert!(bound("", &format!("WHEN `c` runs\nTHEN {step}")).starts_with("unbound"), "{step}");
    }
    then(&["the file `routes/$id.ts` does not exist"], "`routes/$id.ts` does not exist");
}
