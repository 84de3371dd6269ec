//! The generated suite follows the spec, under `spk` and under plain `cargo test`.

use crate::project::{Project, SPEC, assert_holds, spec};

pub(crate) const BASKET: &str = "openspec/specs/basket/spec.md";
const GENERATED: &str = "tests/conformance/generated/basket_spec.rs";
const PROSE: &str = "\n#### Scenario: Gift wrap\n\n- **WHEN** a gift is wrapped\n- **THEN** it looks nice\n";

#[track_caller]
pub(crate) fn basket() -> Project {
    Project::copy_of("examples/basket-rust")
}

#[track_caller]
pub(crate) fn cargo_test(project: &Project, arguments: &[&str], code: i32) -> String {
    project.run(env!("CARGO"), &[&["test", "--test", "conformance", "--"], arguments].concat(), code)
}

fn verdict(project: &Project, arguments: &[&str], code: i32) -> String {
    let data = project.data(&[&["conformance"], arguments].concat(), code);
    data["results"][0]["verdict"].as_str().unwrap().to_owned()
}

#[test]
fn the_example_is_fresh_and_passes_and_no_file_is_rewritten() {
    let project = basket();
    let written = || project.path(GENERATED).metadata().unwrap().modified().unwrap();
    let before = written();
    assert_holds(&cargo_test(&project, &[], 0), &["4 passed"]);
    for verb in ["gate", "conformance", "mutate"] {
        project.run("spk", &[verb], 0);
    }
    assert_eq!(written(), before);
}

#[test]
fn another_expected_value_fails_at_its_line_and_a_stale_suite_says_what_to_run() {
    let project = basket();
    project.edit(BASKET, "is 350 cents", "is 351 cents");
    let committed = project.read(GENERATED);
    assert_holds(&cargo_test(&project, &[], 1), &["stale", "`spk conformance`"]);
    for verb in ["gate", "mutate"] {
        assert_holds(&project.run("spk", &[verb], 1), &["stale", "`spk conformance`"]);
    }
    assert_eq!(project.read(GENERATED), committed);

    let line = project.read(BASKET).lines().position(|line| line.contains("351")).unwrap() + 1;
    let failure =
        [&format!("{BASKET}:{line}"), "expected 351, actual 350", "spk conformance basket::total::a_small"];
    assert_holds(&project.run("spk", &["conformance"], 1), &failure);
    assert_holds(&cargo_test(&project, &[], 101), &failure);
}

#[test]
fn the_bindings_phrases_and_signatures_are_inputs_and_their_bodies_are_not() {
    let (project, bindings) = (basket(), "tests/conformance/bindings/mod.rs");
    let original = project.read(bindings);
    for (old, new, code) in [
        ("let actual", "// A remark.\n    let actual", 0),
        ("fn total_is(", "fn total_is(\n    ", 0),
        ("/// THEN the total is", "/// THEN the sum is", 1),
        ("pub fn prices", "pub fn p_later() {}\npub fn prices", 1),
        ("fn total_is(world", "fn total_is(mut world", 1),
    ] {
        project.write(bindings, &original);
        project.edit(bindings, old, new);
        assert_eq!(cargo_test(&project, &[], code).contains("stale"), code == 1);
    }
}

#[test]
fn in_github_actions_a_failure_of_the_suite_holds_no_workflow_command() {
    let project = basket();
    let steps = "- WHEN `printf 'a\\n::%s::x' error` runs\n- THEN stdout is `a`\n";
    project.write(SPEC, spec(&format!("#### Scenario: Noise\n\n{steps}")));
    project.run("spk", &["conformance"], 1);
    let cargo = ["GITHUB_ACTIONS=true", env!("CARGO"), "test", "--test", "conformance"];
    let printed = project.run("env", &cargo, 101);
    assert!(printed.contains(r":\:error::x") && !printed.contains("::error"), "{printed}");
}

#[test]
fn scenarios_and_specs_come_and_go_as_tests() {
    let project = basket();
    project.edit(BASKET, "Scenario: A small basket", "Scenario: A light basket");
    project.write(SPEC, spec("#### Scenario: Echo\n\n- WHEN `echo hi` runs\n- THEN stdout is `hi`\n"));
    project.run("spk", &["conformance"], 0);
    let listed = cargo_test(&project, &["--list"], 0);
    assert_holds(&listed, &["basket::total::a_light_basket: test", "demo::basics::echo: test"]);
    assert!(!listed.contains("a_small_basket"));

    std::fs::remove_file(project.path(SPEC)).unwrap();
    assert_holds(&cargo_test(&project, &[], 1), &["stale"]);
    project.run("spk", &["conformance"], 0);
    assert!(!project.path("tests/conformance/generated/demo_spec.rs").exists());
}

#[test]
fn an_unknown_word_is_unbound_and_only_a_waiver_of_that_text_sets_it_aside() {
    let project = basket();
    project.edit(BASKET, "is 350 cents", "is roughly 350 cents");
    assert_eq!(verdict(&project, &["a_small_basket"], 1), "unbound");
    assert_holds(&cargo_test(&project, &[], 101), &["unbound", "roughly"]);
    project.run("spk", &["accept", "--waive"], 0);
    assert_holds(&cargo_test(&project, &[], 0), &["3 passed", "1 ignored"]);
    project.edit(BASKET, "roughly", "about");
    project.run("spk", &["conformance"], 1);
    assert_holds(&cargo_test(&project, &[], 101), &["1 failed", "0 ignored"]);
}

#[test]
fn the_predicate_cell_decides_the_property_and_its_constraint() {
    let project = basket();
    project.edit(BASKET, "subtotal < 10000 ⇒", "subtotal < 20000 ⇒");
    let printed = project.run("spk", &["conformance", "discount"], 1);
    assert_holds(
        &printed,
        &["failed basket::constraint::discount", "the predicate is false", "subtotal = 10000"],
    );
    project.edit(BASKET, "subtotal < 20000 ⇒", "subtotal > 900000 ⇒");
    assert_holds(&project.run("spk", &["conformance", "p_discount"], 1), &["vacuous", "subtotal > 900000"]);
    project.edit(BASKET, "total == subtotal", "totl == subtotal");
    assert_holds(&project.run("spk", &["conformance"], 1), &["did you mean `total`?"]);
    assert_holds(&cargo_test(&project, &["a_small_basket"], 101), &["the_specs_have_no_error"]);
}

#[test]
fn odd_titles_and_literals_compile_and_mean_the_same() {
    let project = basket();
    let values = [r#"a "b" {c} }} \n \"#, "r#\"*/ // fn", "日本語 \u{202e}é", "'\\u{0}' #[x]"];
    let titles = ["fn", "\"{self}\" */", "日本語", "!?"];
    let scenario = |(title, value)| {
        format!(
            "#### Scenario: {title}\n\n- GIVEN a file `f`\n  ```\n  {value}\n\n  end\n  ```\n- WHEN `cat f` runs\n\
             - THEN stdout contains `{value}` and stdout matches `\\n\\nend$`\n\n"
        )
    };
    let scenarios: String = titles.into_iter().zip(values).map(scenario).collect();
    for capability in ["mod", "仕様", "1 a-b", "1_a/b"] {
        project.write(format!("openspec/specs/{capability}/spec.md"), spec(&scenarios));
    }
    assert_eq!(project.data(&["conformance"], 0)["summary"]["passed"], 20);
    assert_holds(&cargo_test(&project, &[], 0), &["20 passed", "仕様::basics::日本語"]);
    project.edit("openspec/specs/mod/spec.md", "contains `a \"b\" {c}", "contains `a \"b\" {{c}}");
    assert_eq!(verdict(&project, &["mod::basics::fn"], 1), "failed");
}

#[test]
fn a_run_of_nothing_is_no_pass() {
    let project = basket();
    assert_holds(&cargo_test(&project, &["typo"], 1), &["matches no contract item"]);
    assert_holds(&cargo_test(&project, &["--test-threads", "0"], 1), &["at least 1"]);
    assert_holds(&cargo_test(&project, &["a_small", "just_large"], 0), &["2 passed"]);
}

#[test]
fn a_suite_that_dies_or_does_not_compile_fails() {
    let project = basket();
    let bindings = "tests/conformance/bindings/mod.rs";
    project.edit(bindings, "let actual", "if expected == 9000 { std::process::exit(0) }\n    let actual");
    let data = project.data(&["conformance", "--jobs", "1"], 1);
    assert_eq!((&data["summary"]["passed"], &data["results"][3]["verdict"]), (&3.into(), &"failed".into()));
    let cargo = cargo_test(&project, &[], 101);
    assert_holds(&cargo, &["called `exit`"]);
    project.edit("src/lib.rs", "self.0.push(price)", "self.0.push(prize)");
    assert_holds(&project.run("spk", &["conformance"], 1), &["cannot find value `prize`"]);
}

#[test]
fn a_change_runs_on_the_committed_suite_and_leaves_it_alone() {
    let project = basket();
    let committed = project.read(GENERATED);
    let delta = "## ADDED Requirements\n\n### Requirement: Free\n\nIt SHALL be.\n\n#### Scenario: Gift\n\n\
        - WHEN an item of 0 cents is added\n- THEN the total is 0 cents\n";
    project.write("openspec/changes/next/specs/basket/spec.md", delta);
    assert_eq!(verdict(&project, &["gift", "--change", "next"], 0), "passed");
    project.edit("openspec/changes/next/specs/basket/spec.md", "is 0 cents", "is 1 cents");
    assert_eq!(verdict(&project, &["gift", "--change", "next"], 1), "failed");
    assert_eq!(project.read(GENERATED), committed);
}

#[test]
fn the_suite_stands_aside_for_the_projects_own_tests() {
    let project = basket();
    project.write(BASKET, project.read(BASKET) + PROSE);
    project.write("tests/wrap.rs", "// spec: basket::gift_wrap\n#[test]\nfn wraps() {}\n");
    project.write(
        "conformance.toml",
        "[[tests]]\nrun = 'cargo test --no-fail-fast'\nformat = 'libtest'\n[rust]\n",
    );
    project.run("spk", &["accept"], 0);
    assert_eq!(project.data(&["gate"], 0)["summary"]["passed"], 5);
    assert_holds(&cargo_test(&project, &[], 0), &["4 passed", "1 ignored"]);
}

#[test]
fn a_new_crate_is_told_what_it_lacks_and_gets_the_rest() {
    let project = basket();
    std::fs::remove_dir_all(project.path("tests")).unwrap();
    std::fs::remove_dir_all(project.path("openspec")).unwrap();
    project.write(SPEC, spec("#### Scenario: Own\n\n- WHEN `ls` runs\n- THEN stdout is `mine`\n"));
    project.write("src/bin/ls.rs", "fn main() { println!(\"mine\") }");
    project.edit("Cargo.toml", "harness = false", "harness = true");
    assert_holds(&project.run("spk", &["conformance"], 2), &["[[test]]", "harness = false"]);
    project.edit("Cargo.toml", "harness = true", "harness = false");
    // The package's own program wins over its namesake on the PATH, and --program over both.
    assert_eq!(verdict(&project, &[], 0), "passed");
    assert_eq!(verdict(&project, &["--program", "ls=echo other"], 1), "failed");
}
