//! Which items a comment's id links to, and what is wrong with one.

use super::{Files, PROSE, project, resolve, with_entries};
use crate::evidence::shortest_links;

/// Seven items: `a::same`, `a::only`, two rows of `b::rows`, `b::same`, and `c::twice` twice.
fn requirements() -> String {
    let examples = "\nExamples:\n\n| n |\n|---|\n| 1 |\n| 2 |\n\n";
    let rows = format!(
        "#### Scenario: Rows\n- **WHEN** <n> ships pass\n- **THEN** horns sound\n- **TEST** `sails[<n>]`\n{examples}"
    );
    let [same, only, twice] =
        ["Same", "Only", "Twice"].map(|title| format!("#### Scenario: {title}\n{PROSE}"));
    format!(
        "### Requirement: A\n{same}{only}### Requirement: B\n{rows}{same}### Requirement: C\n{twice}{twice}"
    )
}

/// Expects the indices of the items that a comment with `link` reaches.
#[track_caller]
fn check(link: &str, expected: &[usize]) {
    let source = format!("# spec: {link}\ndef test_a(): ...");
    let (links, diagnostics) = resolve(&project(&[("test_a.py", &source)]), &requirements());
    assert_eq!(diagnostics, []);
    let is_linked = |index: &usize| links.of(*index).iter().any(|test| test.path == "test_a.py");
    assert_eq!((0..7).filter(is_linked).collect::<Vec<_>>(), expected);
}

/// Expects the diagnostics, each as the start of `Severity path:line message`.
#[track_caller]
fn check_diagnostics(files: Files, requirements: &str, expected: &[&str]) {
    let (_, diagnostics) = resolve(&project(files), requirements);
    let found: Vec<_> = diagnostics
        .iter()
        .map(|it| format!("{:?} {}:{} {}", it.severity, it.path, it.line, it.message))
        .collect();
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| a.starts_with(b)),
        "{found:#?}"
    );
}

#[track_caller]
fn check_error(link: &str, expected: &str) {
    let source = format!("\n# spec: {link}\ndef test_a(): ...");
    check_diagnostics(&[("a.py", &source)], &requirements(), &[&format!("Error a.py:2 {expected}")]);
}

#[test]
fn a_link_may_leave_out_the_requirement() {
    check("demo::a::only", &[1]);
    check("demo::only", &[1]);
    check("demo::b::same", &[4]);
}

#[test]
fn a_link_reaches_all_rows_of_examples_or_one() {
    check("demo::rows", &[2, 3]);
    check("demo::b::rows::2", &[3]);
    check("demo::rows::1", &[2]);
}

#[test]
fn a_bullet_takes_the_values_of_its_row() {
    assert_eq!(resolve(&project(&[]), &requirements()).0.of(3)[0].name(), "sails[2]");
}

#[test]
fn a_link_into_an_open_change_waits() {
    check("demo::planned", &[]);
    check("demo::later::planned", &[]);
}

#[test]
fn a_link_to_nothing_names_the_likeliest_item() {
    check_error("demo::onlyy", "no item has the id `demo::onlyy`; did you mean `demo::only`?");
    check_error("demo::moved::only", "no item has the id `demo::moved::only`; did you mean `demo::a::only`?");
    check_error("Demo::Only", "no item has the id `Demo::Only`; did you mean `demo::only`?");
}

#[test]
fn a_link_that_could_mean_two_items_is_an_error() {
    check_error("demo::same", "`demo::same` fits both `demo::a::same` and `demo::b::same`");
    check_error("demo::c::twice", "`demo::c::twice` (spec.md:");
    check_error("demo::twice_2", "`demo::c::twice_2` (spec.md:");
}

#[test]
fn a_link_that_reaches_no_test_is_never_silent() {
    let files = [
        ("A.java", "// spec: demo::only\nvoid adds() {}"),
        ("a.py", "# spec: demo::only\ndef helper(): ..."),
    ];
    let expected = [
        "Warning A.java:1 the link to `demo::only` is not read",
        "Error a.py:1 the link to `demo::only` belongs to no test",
    ];
    check_diagnostics(&files, &requirements(), &expected);
}

#[test]
fn the_links_of_an_inner_project_are_its_own() {
    let files =
        [("example/conformance.toml", ""), ("example/tests/a.py", "# spec: other::thing\ndef test_a(): ...")];
    check_diagnostics(&files, &requirements(), &[]);
}

#[test]
fn one_plain_test_alone_behind_six_scenarios_is_a_warning() {
    let check_count = |count: usize, test: &str, expected: &[&str]| {
        let scenarios: String = (0..count).map(|n| format!("#### Scenario: S{n}\n{PROSE}")).collect();
        let comments: String = (0..count).map(|n| format!("// spec: demo::s{n}\n")).collect();
        check_diagnostics(
            &[("a.js", &(comments + test))],
            &format!("### Requirement: A\n{scenarios}"),
            expected,
        );
    };
    check_count(6, "it('all', f)", &["Warning a.js:7 `all` is the only evidence for 6 scenarios"]);
    check_count(5, "it('all', f)", &[]);
    check_count(6, "it.each(cases)('all', f)", &[]);
    check_count(6, "describe('all', () => {})", &[]);
}

#[test]
fn the_shortest_link_keeps_the_requirement_only_where_it_must() {
    let links = with_entries(&requirements(), shortest_links);
    assert_eq!(links[..5], ["demo::a::same", "demo::only", "demo::rows", "demo::rows", "demo::b::same"]);
}
