//! A change laid over the specs.

use spec_codegen::read;
use spec_codegen::source::Arena;

use crate::support::{project, strings, summary};

const SPEC: (&str, &str) = (
    "specs/c/spec.md",
    "## Background\n- GIVEN g\n## Requirements\n### Requirement: A\n#### Scenario: S\n- THEN old\n### Requirement: B\n",
);
const DELTA: &str = "openspec/changes/one/specs/c/spec.md";
const A: &str = "c::a::s: GIVEN g; THEN old";
const RENAME: &str = "## RENAMED Requirements\n- FROM: `### Requirement: A`\n- TO: `### Requirement: Z`\n";

#[track_caller]
fn check(delta: &str, expected: &[&str]) {
    let root = project(&[SPEC, (DELTA, delta)]);
    let arena = Arena::new();
    let read = read::specs(&arena, root.path(), &strings(&["specs"]), &strings(&["one"]));
    assert_eq!(summary(&read), expected.join("\n"));
    assert!(read.diagnostics.iter().all(|found| !found.is_error() || &*found.path == DELTA));
}

#[test]
fn added_requirements_come_last_and_share_the_background() {
    let expected = [A, "c::b:", "c::n::t: GIVEN g; THEN new"];
    check("## ADDED Requirements\n### Requirement: N\n#### Scenario: T\n- THEN new", &expected);
    check("## added requirements\n### Requirement:  N \n#### Scenario: T\n- THEN new", &expected);
    check("## 新增需求\n### 需求：N\n#### 场景：T\n- **那么** new", &expected);
}

#[test]
fn adding_what_is_already_there_changes_nothing() {
    check("## ADDED Requirements\n### Requirement: A\n#### Scenario: S\n* **THEN** old", &[A, "c::b:"]);
}

#[test]
fn a_modified_requirement_is_replaced_in_its_place() {
    check(
        "## MODIFIED Requirements\n### Requirement: A\n#### Scenario: S\n- THEN new",
        &["c::a::s: GIVEN g; THEN new", "c::b:"],
    );
}

#[test]
fn a_removed_requirement_is_named_by_a_heading_or_a_bullet() {
    check("## REMOVED Requirements\n### Requirement: A\n**Reason**: unused", &["c::b:"]);
    check("## REMOVED Requirements\n- `### Requirement: B`\n- `### Requirement: Gone`", &[A]);
}

#[test]
fn renames_come_first_wherever_they_are_written() {
    check(RENAME, &["c::z::s: GIVEN g; THEN old", "c::b:"]);
    check("## RENAMED Requirements\n**FROM:** A\n**TO:** Z", &["c::z::s: GIVEN g; THEN old", "c::b:"]);
    let delta = format!(
        "## ADDED Requirements\n### Requirement: A\n## MODIFIED Requirements\n### Requirement: Z\n#### Scenario: S\n{RENAME}"
    );
    check(&delta, &["c::z::s:", "c::b:", "c::a:"]);
}

#[test]
fn a_conflict_is_an_error_whose_items_cannot_pass() {
    check(
        "## MODIFIED Requirements\n### Requirement: b",
        &[A, "c::b:", "c::b_2: error", "missing_requirement at 2"],
    );
    check(
        "## MODIFIED Requirements\n### Requirement: A\n#### Scenario: T",
        &["c::a::t: error", "c::b:", "lost_scenario at 2"],
    );
    check(
        "## ADDED Requirements\n### Requirement: B\nMore.",
        &[A, "c::b:", "c::b_2: error", "conflicting_change at 2"],
    );
    let twice = "## MODIFIED Requirements\n### Requirement: B\n".repeat(2);
    check(&twice, &[A, "c::b:", "c::b_2: error", "conflicting_change at 4"]);
}

#[test]
fn a_rename_needs_an_old_name_and_a_free_new_one() {
    check(&RENAME.replace(": A", ": Q"), &[A, "c::b:", "missing_requirement at 2"]);
    check(&RENAME.replace(": Z", ": B"), &[A, "c::b:", "conflicting_change at 3"]);
    check("## RENAMED Requirements\n- FROM: A", &[A, "c::b:", "unpaired_rename at 2"]);
}

#[test]
fn what_archiving_would_lose_is_an_error() {
    check("## Requirements\n### Requirement: N", &[A, "c::b:", "c::n: error", "outside_delta at 2"]);
    check("## ADDED Requirements\n#### Scenario: T", &[A, "c::b:", "c::t: error", "outside_delta at 2"]);
    check("## Background\n- GIVEN h", &[A, "c::b:", "outside_delta at 1"]);
}

#[test]
fn a_copy_of_the_delta_under_requirements_is_no_error() {
    check(
        "## ADDED Requirements\n### Requirement: N\n## Requirements\n### Requirement: N",
        &[A, "c::b:", "c::n:"],
    );
}

#[test]
fn a_change_builds_on_the_one_before_it() {
    let root = project(&[
        SPEC,
        ("openspec/changes/one/specs/x/y/spec.md", "## ADDED Requirements\n### Requirement: A"),
        ("openspec/changes/two/specs/x/y/spec.md", RENAME),
        ("openspec/changes/three/tasks.md", ""),
    ]);
    let arena = Arena::new();
    let read =
        read::specs(&arena, root.path(), &strings(&["specs"]), &strings(&["one", "two", "three", "one"]));
    assert_eq!(summary(&read), [A, "c::b:", "x/y::z:"].join("\n"));
    assert_eq!(read.specs[1].source.path, "openspec/changes/one/specs/x/y/spec.md");
}

#[test]
fn pending_entries_are_those_that_open_changes_touch() {
    let root = project(&[
        SPEC,
        (DELTA, RENAME),
        (
            "openspec/changes/two/specs/c/spec.md",
            "## MODIFIED Requirements\n### Requirement: B\n#### Scenario: T",
        ),
        ("openspec/changes/archive/specs/c/spec.md", "## ADDED Requirements\n### Requirement: Old"),
    ]);
    assert_eq!(read::open_changes(root.path()), ["one", "two"]);
    let arena = Arena::new();
    let ids: Vec<_> =
        read::pending(&arena, root.path(), &strings(&["specs"])).iter().map(|entry| entry.id).collect();
    assert_eq!(ids, ["c::z::s", "c::b::t"]);
}
