//! Which files are specs, and what their capabilities are.

use spec_codegen::read;
use spec_codegen::source::Arena;

use crate::support::{project, strings, summary};

const SCENARIO: &str = "#### Scenario: S\n";

#[track_caller]
fn check(files: &[(&str, &str)], folders: &[&str], expected: &str) {
    assert_eq!(summary(&read::specs(&Arena::new(), project(files).path(), &strings(folders), &[])), expected);
}

#[test]
fn a_capability_is_a_path_under_its_folder() {
    check(&[("specs/shop/cart/SPEC.md", SCENARIO)], &["specs"], "shop/cart::s:");
    check(&[("specs/shop/v1.2.md", SCENARIO)], &["./specs/"], "shop/v1.2::s:");
    check(&[("specs/spec.md", SCENARIO)], &["specs"], "specs::s:");
    check(&[("shop/spec.md", SCENARIO)], &["."], "shop::s:");
    check(&[("specs/shop/spec.md", SCENARIO)], &["specs/shop/spec.md"], "shop::s:");
}

#[test]
fn folders_that_overlap_give_each_file_once() {
    check(&[("specs/a/spec.md", SCENARIO)], &["specs", "./specs/a"], "a::s:");
}

#[test]
fn ids_are_unique_across_files() {
    check(&[("one/a/spec.md", SCENARIO), ("two/a.md", SCENARIO)], &["one", "two"], "a::s:\na::s_2:");
}

#[test]
fn another_file_is_a_spec_only_with_a_scenario_or_an_error() {
    let files = [
        ("specs/a/design.md", "### Requirement: Sketch\n"),
        ("specs/a/lost.md", "- **THEN** b\n"),
        ("specs/a/more.md", SCENARIO),
        ("specs/a/spec.md", ""),
        ("specs/a/Steps.md", SCENARIO),
    ];
    let arena = Arena::new();
    let read = read::specs(&arena, project(&files).path(), &strings(&["specs"]), &[]);
    let capabilities: Vec<_> = read.specs.iter().map(|spec| spec.capability).collect();
    assert_eq!(capabilities, ["a/lost", "a/more", "a"]);
    assert_eq!(read.steps_files, ["specs/a/Steps.md"]);
}

#[test]
fn a_file_that_cannot_be_read_is_an_error_and_costs_no_other() {
    check(&[("specs/a.md", "#\0 \0"), ("specs/b.md", SCENARIO)], &["specs"], "b::s:\nunreadable_file at 1");
}

#[test]
fn a_spec_that_an_editor_gave_another_ending_is_an_error() {
    for name in ["specs/a/spec.md.txt", "specs/a/SPEC.markdown"] {
        check(&[(name, SCENARIO), ("specs/b.md", SCENARIO)], &["specs"], "b::s:\nunreadable_file at 1");
    }
}
