//! The lock through sequences of edits.

use crate::project::{Project, SPEC, assert_holds, spec};

const PROVEN: &str = "#### Scenario: Proven\n- WHEN `echo hi` runs\n- THEN stdout is `hi`\n";
const PROSE: &str = "#### Scenario: Prose\n- WHEN it rains\n- THEN all is wet\n";
const LINKED: &str = "#### Scenario: Linked\n- WHEN it snows\n- THEN all is white\n- **TEST** `test_snow`\n";
const DELTA: &str = "openspec/changes/next/specs/demo/spec.md";

fn with_baseline(scenarios: &[&str]) -> Project {
    let project = Project::new();
    project.write(SPEC, spec(&[&[PROVEN], scenarios].concat().concat()));
    project.write("conformance.toml", "[[tests]]\nrun = 'cp report.xml {report}'\n");
    project.write("report.xml", "<testsuite><testcase name='test_snow'></testcase></testsuite>");
    project.run("spk", &["accept", "--waive", "--reason", "at first"], 0);
    project
}

#[track_caller]
fn accept(project: &Project, arguments: &[&str], expected: &[&str]) {
    let data = project.data(&[&["accept"], arguments].concat(), 0);
    let changes = data["changes"].as_array().unwrap().iter();
    let changes =
        changes.map(|change| ["change", "kind", "id"].map(|key| change[key].as_str().unwrap()).join(" "));
    assert_eq!(changes.collect::<Vec<_>>(), expected);
}

#[test]
fn waivers_follow_rows_that_change_places() {
    let rows = "#### Scenario: Rows\n- WHEN it <falls>\n- THEN all is wet\n\nExamples:\n\n| falls |\n|---|\n| rains |\n| hails |\n";
    let project = with_baseline(&[rows]);
    project.edit(SPEC, "| rains |\n| hails |", "| hails |\n| pours |\n| rains |");
    accept(&project, &[], &["moved waiver demo::basics::rows::1", "moved waiver demo::basics::rows::3"]);
    let summary = project.data(&["gate"], 1)["summary"].take();
    assert_eq!((&summary["waived"], &summary["unbound"]), (&2.into(), &1.into()));
    assert_eq!(project.read("conformance.lock").matches("at first").count(), 2);
}

#[test]
fn a_copy_of_a_waived_scenario_is_not_waived() {
    let project = with_baseline(&[PROSE]);
    project.write("openspec/specs/other/spec.md", spec(PROSE));
    accept(&project, &[], &[]);
    project.run("spk", &["gate"], 1);
}

#[test]
fn only_an_accept_with_no_filter_drops_what_is_gone() {
    let project = with_baseline(&[PROSE, LINKED]);
    project.write(SPEC, spec(PROVEN));
    accept(&project, &["proven"], &[]);
    project.run("spk", &["gate"], 1);
    accept(&project, &[], &["dropped pin demo::basics::linked", "dropped waiver demo::basics::prose"]);
    project.run("spk", &["gate"], 0);
}

#[test]
fn a_pin_outlasts_a_skip_and_a_failure() {
    let project = with_baseline(&[LINKED]);
    project.edit(SPEC, "white", "grey");
    for (old, new) in [("</testcase>", "<skipped/></testcase>"), ("skipped", "failure")] {
        project.edit("report.xml", old, new);
        accept(&project, &[], &[]);
    }
    project.edit("report.xml", "<failure/>", "");
    assert_eq!(project.data(&["conformance", "linked"], 1)["results"][0]["verdict"], "stale");
    accept(&project, &[], &["updated pin demo::basics::linked"]);
}

#[test]
fn a_rename_holds_before_and_after_it_is_archived() {
    let project = with_baseline(&[PROSE, LINKED]);
    project.write(
        DELTA,
        "## RENAMED Requirements\n\n- FROM: `### Requirement: Basics`\n- TO: `### Requirement: Core`\n",
    );
    accept(
        &project,
        &["--change", "next"],
        &["added waiver demo::core::prose", "added pin demo::core::linked"],
    );
    project.run("spk", &["gate", "--change", "next"], 0);
    accept(&project, &[], &[]);
    project.run("spk", &["gate"], 0);

    project.edit(SPEC, "Basics", "Core");
    std::fs::remove_dir_all(project.path("openspec/changes")).unwrap();
    project.run("spk", &["gate"], 1);
    accept(&project, &[], &["dropped pin demo::basics::linked", "dropped waiver demo::basics::prose"]);
    project.run("spk", &["gate"], 0);
}

#[test]
fn a_change_that_removes_an_item_keeps_its_entry_until_then() {
    let project = with_baseline(&[PROSE]);
    project.write("openspec/specs/other/spec.md", spec(PROVEN));
    project.write(DELTA, "## REMOVED Requirements\n\n### Requirement: Basics\n\n**Reason**: unused\n");
    accept(&project, &["--change", "next"], &[]);
    project.run("spk", &["gate", "--change", "next"], 0);
    project.run("spk", &["gate"], 0);
}

#[test]
fn an_item_that_is_not_chosen_keeps_its_pin() {
    let project = with_baseline(&[LINKED]);
    project.edit(SPEC, "white", "grey");
    project.write("openspec/specs/other/spec.md", spec(LINKED));
    accept(&project, &["other::basics"], &["added pin other::basics::linked"]);
    assert_eq!(project.data(&["conformance"], 1)["summary"]["stale"], 1);
}

#[test]
fn hints_name_commands_that_would_be_taken() {
    let project = with_baseline(&[PROSE, LINKED]);
    project.edit(SPEC, "wet", "damp");
    project.write("conformance.toml", "");
    let hints = ["`spk accept --waive FILTER --reason TEXT`", "conformance.toml` opens it"];
    assert_holds(&project.run("spk", &["conformance"], 1), &hints);
    project.edit(SPEC, "white", "grey");
    let printed = project.run("spk", &["gate", "--test-report", "report.xml"], 1);
    assert_holds(&printed, &["--test-report=report.xml", "brings conformance.lock"]);
}

#[test]
fn a_scenario_takes_the_verdict_of_a_property_that_tests_prove() {
    let project = with_baseline(&[]);
    let tables = "## Constraints\n\n| id | kind | expr | traces_to |\n|---|---|---|---|\n| cold | invariant | `x` | [[demo]] |\n\n\
        ## Properties\n\n| id | kind | derives_from | generator | predicate |\n|---|---|---|---|---|\n\
        | p_snow | unit | [[demo.cold]] | `days()` | `white` |\n";
    let front = "---\nid: demo\nkind: intent\nstatement: \"THE sky SHALL snow.\"\n---\n";
    let scenario = format!("{PROSE}- **VERIFIES** [[demo.p_snow]]\n\n");
    project.write(SPEC, [front, &spec(&scenario), tables].concat());
    project.write("test_sky.py", "# spec: demo::property::p_snow\ndef test_snow():\n    pass\n");
    let verdicts = || {
        ["prose", "constraint::cold"]
            .map(|filter| project.data(&["conformance", filter], 1)["results"][0]["verdict"].take())
    };
    project.run("spk", &["accept"], 0);
    project.run("spk", &["gate"], 0);
    project.edit(SPEC, "`white`", "`grey`");
    assert_eq!(verdicts(), ["stale", "unbound"]);
    project.edit("report.xml", "</testcase>", "<skipped/></testcase>");
    assert_eq!(verdicts(), ["skipped", "unbound"]);
}
