//! What a run reads is what it judges, and stays as it was.

use crate::project::{Project, SPEC, assert_holds, spec};

const PROVEN: &str = "#### Scenario: Proven\n- WHEN `echo hi` runs\n- THEN stdout is `hi`\n";
const PROSE: &str = "#### Scenario: Prose\n- WHEN it rains\n- THEN all is wet\n";
const FAILING: &str = "<testsuite><testcase name='test_other'><failure/></testcase></testsuite>";

fn proven() -> Project {
    let project = Project::new();
    project.write(SPEC, spec(PROVEN));
    project
}

#[test]
fn a_report_never_replaces_an_input() {
    let project = proven();
    project.write("out/tests.xml", FAILING);
    project.write("all.json", project.run("spk", &["conformance", "--json"], 0));
    project.run("spk", &["accept"], 0);
    for (reads, file) in [
        ("--test-report=out/tests.xml", "./out/tests.xml"),
        ("--test-report=./**/*.xml", "out/tests.xml"),
        ("--results=all.json", "all.json"),
        ("--human", "conformance.lock"),
    ] {
        let before = project.read(file);
        assert_holds(&project.run("spk", &["gate", reads, "--junit", file], 2), &["this run reads"]);
        assert_eq!(project.read(file), before);
    }
    project.write("run.py", "print()");
    for file in [SPEC, "run.py"] {
        let before = project.read(file);
        assert_holds(&project.run("spk", &["conformance", "--html", file], 2), &["is not a report"]);
        assert_eq!(project.read(file), before);
    }
    (0..2).for_each(|_| _ = project.run("spk", &["gate", "--junit", "results"], 0));
    assert_holds(&project.run("spk", &["gate", "--junit=a", "--html=./a"], 2), &["the same file"]);
}

#[test]
fn a_runs_own_report_is_no_test_report() {
    let (project, gate) =
        (proven(), ["gate", "--test-report=out/*", "--junit=out/a.xml", "--html=out/a.html"]);
    assert_eq!(project.data(&gate, 2)["code"], "no_test_report");
    project.write("out/tests.xml", FAILING.replace("<failure/>", ""));
    project.run("spk", &gate, 0);
    project.run("spk", &gate, 0);
}

#[test]
fn a_build_that_changes_the_specs_is_no_pass() {
    let project = proven();
    project.write("next.md", spec(&[PROVEN, PROSE].concat()));
    project.write("conformance.toml", format!("build = 'cp next.md {SPEC}'"));
    assert_eq!(project.data(&["gate"], 1)["code"], "build");
    assert_eq!(project.data(&["gate"], 1)["summary"]["unbound"], 1);
}

#[test]
fn a_checkout_that_git_cannot_read_gives_no_results() {
    let project = proven();
    project.write(".git", "gitdir: gone");
    project.write("all.json", project.run("spk", &["conformance", "--json"], 0));
    assert_holds(&project.run("spk", &["gate", "--results", "all.json"], 2), &["`git status` fails"]);
}

#[test]
fn specs_above_the_root_are_named_by_their_paths() {
    let project = proven();
    project.write("app/conformance.toml", "specs = ['../openspec/specs']");
    project.run("sh", &["-c", &format!("cd app && spk conformance ../{SPEC}:14")], 0);
    project.run("sh", &["-c", "cd app && spk validate --strict ../openspec/specs/demo"], 0);
}

#[test]
fn a_change_validates_by_its_path_with_no_item_of_its_own() {
    let (project, delta) = (proven(), "openspec/changes/next/specs/demo/spec.md");
    project.write(
        delta,
        "## RENAMED Requirements\n\n- FROM: `### Requirement: Basics`\n- TO: `### Requirement: Core`\n",
    );
    project.run("spk", &["validate", "openspec/changes/next"], 0);
    project.edit(delta, "Basics", "Missing");
    assert_eq!(project.data(&["validate", "openspec/changes"], 1)["diagnostics"][0]["path"], delta);
}

#[test]
fn new_makes_the_configured_folder_and_no_second_spec() {
    let project = Project::new();
    project.write("conformance.toml", "specs = ['./docs/specs/']\nsteps = ['openspec/steps.md']");
    assert_eq!(project.data(&["new", "billing"], 0)["path"], "docs/specs/billing/spec.md");
    project.run("spk", &["validate"], 0);
    project.write("docs/specs/auth/SPEC.md", spec(PROVEN));
    assert_eq!(project.data(&["new", "auth"], 1)["code"], "exists");
    project.write("docs/specs/file", "");
    assert_eq!(project.data(&["new", "file"], 2)["code"], "cannot_write");
}

#[test]
fn a_change_whose_spec_is_in_the_wrong_folder_is_no_pass() {
    let (project, gate) = (proven(), ["gate", "--change", "next"]);
    project.write("openspec/changes/next/proposal.md", "Tidy up.");
    assert_eq!(project.data(&gate, 0)["diagnostics"][0]["rule"], "no_deltas");
    project.write("openspec/changes/next/spec/demo/spec.md", spec(PROSE));
    assert_eq!(project.data(&gate, 1)["diagnostics"][0]["rule"], "no_deltas");
}

#[test]
fn the_digest_covers_a_fixture_that_is_a_link() {
    let project = proven();
    project.write("example/data", "one");
    project.run("sh", &["-c", "mkdir openspec/fixtures && ln -s ../../example openspec/fixtures"], 0);
    let before = project.data(&["gate"], 0)["digest"].take();
    project.write("example/data", "two");
    assert_ne!(project.data(&["gate"], 0)["digest"], before);
}

#[test]
fn the_gate_says_why_a_shard_has_no_results() {
    let project = proven();
    project.write("conformance.toml", "build = 'false'");
    project.write("all.json", project.run("spk", &["conformance", "--json"], 1));
    assert_holds(&project.run("spk", &["gate", "--results", "all.json"], 2), &["the build `false` ended"]);
}
