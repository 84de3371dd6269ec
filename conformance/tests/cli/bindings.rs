//! A package's own Rust and binaries cannot make a suite pass by failing quietly.

use crate::project::{Project, SPEC, assert_holds, spec};
use crate::suite::{BASKET, basket, cargo_test};

const BINDINGS: &str = "tests/conformance/bindings/mod.rs";

fn append(project: &Project, path: &str, text: &str) {
    project.write(path, project.read(path) + text);
}

#[test]
fn a_binary_whose_features_are_off_fails_only_the_scenarios_that_run_it() {
    let project = basket();
    append(
        &project,
        "Cargo.toml",
        "[[bin]]\nname = 'till'\nrequired-features = ['cli']\n[features]\ncli = []\n",
    );
    project.write("src/bin/till.rs", "fn main() { println!(\"open\") }");
    project.run("spk", &["conformance"], 0);
    project.write(SPEC, spec("#### Scenario: Till\n\n- WHEN `till` runs\n- THEN stdout is `open`\n"));
    project.write("conformance.toml", "[rust]\ncargo-args = ['--features', 'cli']\n");
    project.run("spk", &["conformance"], 0);
    assert_holds(&cargo_test(&project, &[], 101), &["required-features", "4 passed; 1 failed"]);
}

#[test]
fn steps_beside_a_property_have_to_pass_whatever_the_lock_says_of_it() {
    let project = basket();
    project.edit(BINDINGS, "pub fn p_discount", "pub fn later");
    project.run("spk", &["accept", "--waive"], 0);
    let steps = "- GIVEN a basket holding an item of 2 cents\n- THEN the total is 1 cents\n";
    append(
        &project,
        BASKET,
        &format!("\n#### Scenario: Wrong\n\n{steps}- **VERIFIES** [[basket.p_discount]]\n"),
    );
    assert_holds(&project.run("spk", &["conformance"], 1), &["expected 1, actual 2"]);
    assert_holds(&cargo_test(&project, &[], 101), &["expected 1, actual 2"]);

    project.write("tests/tenth.rs", "// spec: basket::property::p_discount\n#[test]\nfn tenth() {}\n");
    project.write(
        "conformance.toml",
        "[[tests]]\nrun = 'cargo test --test tenth'\nformat = 'libtest'\n[rust]\n",
    );
    project.run("spk", &["accept"], 0);
    assert_holds(&cargo_test(&project, &[], 101), &["expected 1, actual 2"]);
    project.edit(BASKET, "is 1 cents", "is 2 cents");
    project.run("spk", &["conformance"], 0);
    assert_holds(&cargo_test(&project, &[], 0), &["3 passed", "2 ignored"]);
}

#[test]
fn a_suite_of_waivers_alone_fails() {
    let project = basket();
    project.write(BINDINGS, "");
    project.run("spk", &["accept", "--waive"], 0);
    assert_holds(&cargo_test(&project, &[], 1), &["every item is waived"]);
}

#[test]
fn a_command_that_fails_unread_fails_its_property_and_a_drop_its_scenario() {
    let project = basket();
    let observer =
        "p_discount(prices: Vec<u32>, world: &mut World) -> Bill { world.run(&[\"false\"]).unwrap();";
    project.edit(BINDINGS, "p_discount(prices: Vec<u32>) -> Bill {", observer);
    project.edit(BINDINGS, "let actual", "if expected == 350 { world.state::<Mock>(); }\n    let actual");
    append(
        &project,
        BINDINGS,
        "#[derive(Default)] struct Mock;\nimpl Drop for Mock { fn drop(&mut self) { panic!(\"unmet\") } }",
    );
    assert_holds(
        &project.run("spk", &["conformance"], 1),
        &["the command exited 1", "unmet", "1 passed, 3 failed"],
    );
}
