//! A project's own phrases: how they are chosen, what they expand to, and which are errors.

use spec_codegen::contract::{Contract, Layout};
use spec_codegen::source::Arena;

use crate::support::{check, outcome, refuse};

const RUN: &str = "WHEN `c` runs\n";

#[test]
fn consecutive_headings_share_a_body() {
    let phrases = "## THEN it says `<a>`\n## THEN \"<a>\" is heard.\n- it exits 0\n- stdout is `<a>!`";
    for step in ["it says `x`", "“x” is heard"] {
        check(phrases, &format!("{RUN}THEN {step}"), "run `c`; it exits 0; stdout is `x!`");
    }
}

#[test]
fn any_other_literal_matches_only_itself() {
    let phrases = "## WHEN `show <id>` is typed\n- `show 1` runs";
    check(phrases, "WHEN `show <id>` is typed\nTHEN it exits 0", "run `show 1`; it exits 0");
    refuse(phrases, "WHEN `Show <id>` is typed\nTHEN it exits 0", "unbound");
}

#[test]
fn phrases_may_be_in_any_language() {
    let phrases =
        "## THEN 输出（标准）包含`<文本>`\n- stdout contains `<文本>`\n## THEN Всё готово, sí\n- it exits 0";
    check(phrases, &format!("{RUN}THEN 输出(标准)\n  包含「好」。"), "run `c`; stdout contains `好`");
    check(phrases, &format!("{RUN}THEN все\u{308} ГОТОВО，si\u{301}"), "run `c`; it exits 0");
}

#[test]
fn a_command_in_a_given_or_then_phrase_is_its_own() {
    let phrases = "## GIVEN a list\n- `add` runs\n## WHEN it is shown\n- `show` runs\n## THEN it is kept\n- it is shown\n- it exits 0";
    check(
        phrases,
        "GIVEN a list\nWHEN it is shown\nTHEN it is kept",
        "{run `add`}; run `show`; {run `show`; it exits 0}",
    );
    check(phrases, "GIVEN a list\nTHEN it is kept", "{run `add`}; {run `show`; it exits 0}");
    refuse(phrases, "GIVEN a list\nTHEN it exits 0", "no command has run");
}

#[test]
fn a_then_phrase_sets_up_only_for_a_command_of_its_own() {
    let steps = format!("{RUN}THEN it is clean");
    for body in ["- it exits 0\n- no file `lock`", "- a file `a` that contains `b`\n- it exits 0"] {
        refuse(&format!("## THEN it is clean\n{body}"), &steps, "late_set_up at 1");
    }
    refuse(
        "## THEN it is clean\n- it exits 0\n- no lock\n## GIVEN no lock\n- no file `lock`",
        &steps,
        "late_set_up at 1",
    );
    let phrases = "## THEN it is clean\n- no file `lock`\n- `d` runs\n- it exits 0";
    refuse(phrases, &steps, "run `d`; it exits 0}");
}

#[test]
fn fewer_phrases_win_and_then_the_projects_own() {
    let long = "## THEN it exits 0 and stdout is empty\n- it exits 7";
    check(long, &format!("{RUN}THEN it exits 0 and stdout is empty"), "run `c`; it exits 7");
    check("## THEN it fails\n- it exits 2", &format!("{RUN}THEN it fails"), "run `c`; it exits 2");
    let short = "## THEN stdout is\n- it exits 1\n## THEN empty\n- it exits 2";
    check(short, &format!("{RUN}THEN stdout is empty"), "run `c`; stdout is empty");
}

#[test]
fn any_other_tie_names_both() {
    let holes = "## THEN `<a>` is `red`\n- stdout is `<a>`\n## THEN `sky` is `<b>`\n- stderr is `<b>`";
    for place in ["ambiguous_step", "steps.md:1", "steps.md:3"] {
        refuse(holes, &format!("{RUN}THEN `sky` is `red` and it exits 0"), place);
    }
    let cuts = "## THEN a\n## THEN b c\n- it exits 0\n## THEN a b\n## THEN c\n- it exits 1";
    refuse(cuts, &format!("{RUN}THEN a b c"), "ambiguous_step");
}

#[test]
fn a_check_in_a_body_is_never_read_as_set_up() {
    let phrases = "## GIVEN the file `<p>` exists\n- a file `<p>`\n## THEN it is saved\n- it exits 0\n- the file `f` exists";
    check(phrases, &format!("{RUN}THEN it is saved"), "run `c`; it exits 0; `f` exists");
    let phrases = "## WHEN it is made\n- `c` runs\n- **THEN** a file `f` exists\n- **AND** a file `g` exists";
    check(phrases, "WHEN it is made\nTHEN it exits 0", "run `c`; `f` exists; `g` exists; it exits 0");
}

#[test]
fn a_phrase_takes_its_steps_block() {
    let phrases = "## GIVEN the config:\n- a file `c` containing `<block>`";
    let expected = "write the file `c` with `a\n`; run `c`; it exits 0";
    check(phrases, &format!("GIVEN the config:\n```\na\n```\n{RUN}THEN it exits 0"), expected);
    let framed = "## THEN it shows\n- stdout is\n  ```\n  [<block>]\n  ```";
    check(framed, &format!("{RUN}THEN it shows\n```\na\n```"), "run `c`; stdout is `[a\n]\n`");
    refuse(phrases, &format!("GIVEN the config\n{RUN}THEN it exits 0"), "needs a value, or a fenced block");
}

#[test]
fn a_bad_phrase_is_an_error_and_proves_nothing() {
    let script = |hole, body| {
        format!("## THEN ok `<{hole}>`\n- this script runs\n  ```\n  {body}\n  ```\n- it exits 0")
    };
    for (phrases, error) in [
        ("## THEN ok 1\n- it exits 0\n## THEN OK `1`.\n- it exits 0", "duplicate_phrase at 3"),
        ("## THEN ok `<a>`\n- it exits `<a>`\n## THEN ok `<b>`\n- it exits `<b>`", "duplicate_phrase at 3"),
        ("## THEN ok 1\n- ok 1", "recursive_phrase at 1"),
        ("## THEN ok 1\n- b\n## THEN b\n- c\n## THEN c\n- b", "recursive_phrase at 3"),
        ("## THEN ok 1\n- it exits 0\n- the sun shines", "unbound_body at 3"),
        ("## THEN ok 1", "empty_phrase at 1"),
        ("## THEN ok 1\n- `c` runs\n- stdout matching `a` is remembered as `b`", "no_assertion at 1"),
        ("## THEN ok `<a>`\n- it exits 0", "unused_hole at 1"),
        (&script("a", "echo <a> $ab"), "unused_hole at 1"),
        (&script("a", "# $a"), "unused_hole at 1"),
        (&script("a-b", "echo ${a-b}"), "unused_hole at 1"),
        (&script("имя", "echo $имя"), "unused_hole at 1"),
        ("## THEN `<a>`\n- it exits `<a>`", "bad_phrase at 1"),
        ("## THEN ok `<a>` `<a>`\n- it exits `<a>`", "bad_phrase at 1"),
    ] {
        refuse(phrases, &format!("{RUN}THEN ok 1"), &format!("{error}; unbound"));
    }
    for body in ["echo $a", "echo \"${a%.md}\"", "echo ${#a}"] {
        check(&script("a", body), &format!("{RUN}THEN ok 1"), "run `c`; {script a=1; it exits 0}");
    }
}

#[test]
fn a_rust_function_runs_aside_unless_it_is_the_action() {
    let root = tempfile::tempdir().unwrap();
    let function = |keyword, name| {
        format!("/// {keyword} {name}\npub fn {name}(world: &mut World) -> Result {{ work(world) }}\n")
    };
    let bindings = [function("GIVEN", "a"), function("WHEN", "b"), function("THEN", "c")].concat();
    std::fs::write(root.path().join("bindings.rs"), bindings).unwrap();
    std::fs::write(root.path().join("spec.md"), "#### Scenario: S\nGIVEN a\nWHEN b\nTHEN c and it exits 0")
        .unwrap();
    let layout =
        Layout { root: root.path(), specs: &[".".to_owned()], steps: &[], changes: &[], suite: Some(".") };
    let arena = Arena::new();
    let found = outcome(&Contract::load(&arena, layout).items()[0]);
    assert_eq!(found.replace("call the Rust function ", ""), "{`a`}; `b`; {`c`}; it exits 0");
}
