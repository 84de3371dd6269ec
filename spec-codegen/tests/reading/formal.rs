//! Constraints, models and properties, and the rules of the specodelic format.

use spec_codegen::read;
use spec_codegen::source::Arena;

use crate::support::{errors, project, strings, summary, with_spec};

const SPEC: &str = "\
---
id: c
kind: intent
statement: WHEN it rains THE roof SHALL close
---
## Constraints
| id | kind | expr | traces_to | supersedes |
|---|---|
| dry | invariant | `a | b` and [[no.reference]] | [[c]] | |

| neat | advisory | `b` | [[c]] | [[dry]] |
## Model
### States
- `open`
- shut
### Transitions
| id | from | to | guard |
|---|---|---|---|
| close | open | [[c.shut]] | [[c.dry]] |
## Properties
| Predicate | ID | Kind | Derives from | Generator |
|---|---|---|---|---|
| `wet == 0` | `p_dry` | unit | [[c.dry]] | `rain()` |
| `true` | p_law | law | [[p_dry]] | `rain()` |
## Requirements
#### Scenario: S
- **VERIFIES** [[c.p_dry]]
";

/// Checks the errors that an edit of the spec causes.
#[track_caller]
fn check(old: &str, new: &str, expected: &[&str]) {
    assert_eq!(SPEC.matches(old).count(), 1, "{old}");
    let found: Vec<_> = with_spec(&SPEC.replace(old, new), |read| errors(&read.diagnostics).collect());
    assert_eq!(found, expected);
}

#[test]
fn rows_become_entries_linked_to_their_properties() {
    with_spec(SPEC, |read| {
        let expected = "c::constraint::dry: by c::property::p_dry\nc::property::p_dry:\nc::property::p_law:\nc::s: by c::property::p_dry";
        assert_eq!(summary(&read), expected);
        let spec = &read.specs[0];
        assert_eq!((spec.constraints, &spec.model.states), (2, &vec!["open", "shut"]));
        assert_eq!((spec.model.transitions[0].from, spec.model.transitions[0].to), ("open", "shut"));
        let property = spec.entries[1].extras.as_ref().unwrap().property.as_ref().unwrap();
        assert_eq!(
            (property.name, property.generator, property.predicate),
            ("p_dry", "`rain()`", "`wet == 0`")
        );
    });
}

#[test]
fn the_frontmatter_is_checked() {
    check("id: c", "id: d", &["id_matches_file at 2"]);
    check("id: c\n", "", &["frontmatter_valid at 2"]);
    check("kind: intent", "kind: wish", &["frontmatter_valid at 3"]);
    check("it rains THE", "it rains: THE", &["frontmatter_valid at 4"]);
}

#[test]
fn the_statement_follows_an_ears_pattern() {
    let old = "WHEN it rains THE roof SHALL close";
    for good in
        ["THE roof SHALL close", "WHILE wet, the roof SHALL NOT open", "IF wet THEN THE roof SHALL close"]
    {
        check(old, good, &[]);
    }
    for bad in [
        "the roof should close",
        "THE SHALL close",
        "IF wet THE roof SHALL close",
        "Roofs SHALL close",
        "THE roof SHALL",
    ] {
        check(old, bad, &["ears_statement at 4"]);
    }
}

#[test]
fn a_reference_resolves_to_the_right_kind() {
    check("[[c.shut]] | [[c.dry]]", "shut | [[c.dyr]]", &["total_refs at 19"]);
    check("[[c.shut]] | [[c.dry]]", "shut | [[c.neat]]", &["ref_kind_compatible at 19"]);
    check("[[c.shut]] | [[c.dry]]", "shut | [[c.open]] and it rains", &[]);
    check("| law |", "| unit |", &["ref_kind_compatible at 24"]);
    check("- shut", "- shut (emits: `[[c.dry]]`)", &["ref_kind_compatible at 15"]);
    check("| supersedes |", "| derives_from |", &["ref_kind_compatible at 11"]);
    check("[[c.p_dry]]", "[[c.dry]]", &["ref_kind_compatible at 27"]);
    check("[[c.p_dry]]", "[[c.p_wet]]", &["total_refs at 27"]);
}

#[test]
fn a_cycle_is_an_error() {
    check("[[p_dry]]", "[[p_law]]", &["acyclic_traces at 24"]);
    check("[[c]] | |", "[[c]] | [[neat]] |", &["supersedes_acyclic at 11"]);
}

#[test]
fn rows_are_whole_and_of_a_known_kind() {
    check("| p_law |", "| neat |", &["unique_id at 24"]);
    check("| p_law |", "| |", &["missing_id at 24"]);
    check("| unit |", "| hunch |", &["property_kind_closed at 23"]);
    check("| advisory |", "| hunch |", &["coverage at 11", "constraint_kind_closed at 11"]);
    check("| [[c]] | |", "| | |", &["single_root_reachable at 9"]);
    check("[[dry]] |", "[[dry]] | more |", &["ragged_row at 11"]);
    check(
        "| id | from |",
        "| id | form |",
        &["every_state_used at 14", "every_state_used at 15", "missing_column at 17"],
    );
}

#[test]
fn the_model_uses_each_state_and_guards_each_move() {
    check(
        "| close | open |",
        "| close | ajar |",
        &["every_state_used at 14", "every_transition_valid at 19"],
    );
    check("[[c.shut]] | [[c.dry]]", "shut | ", &["guard_required at 19"]);
}

#[test]
fn an_error_in_a_row_marks_its_entry() {
    let found = with_spec(&SPEC.replace("| unit |", "| hunch |"), |read| summary(&read));
    assert!(found.contains("c::property::p_dry: error\nc::property::p_law:\n"), "{found}");
}

#[test]
fn other_frontmatter_and_other_tables_are_left_alone() {
    let text = "---\nid: page\ntitle: A\n---\n## Constraints\n| id | limit |\n|-|-|\n| size | 1 |\n## Properties\n| name | type |\n|-|-|\n| a | b |";
    assert_eq!(with_spec(text, |read| summary(&read)), "");
}

#[test]
fn a_property_may_derive_from_a_constraint_in_another_file() {
    let other = "---\nid: roof.motor\nkind: intent\nstatement: THE motor SHALL run\n---\n## Properties\n\
                 | id | kind | derives_from | generator | predicate |\n| p | unit | [[c.dry]] | `g()` | `true` |";
    let root = project(&[("specs/c/spec.md", SPEC), ("specs/roof-motor.md", other)]);
    let found = summary(&read::specs(&Arena::new(), root.path(), &strings(&["specs"]), &[]));
    assert_eq!(
        found.lines().next(),
        Some("c::constraint::dry: by c::property::p_dry; by roof-motor::property::p")
    );
    assert_eq!(found.lines().last(), Some("roof-motor::property::p:"));
}
