//! The phrases of a `steps.md`.

use spec_codegen::read;
use spec_codegen::source::{Arena, Source};
use spec_codegen::spec::Step;

use crate::support::{errors, step};

#[track_caller]
fn check(text: &str, expected: &[&str]) {
    let arena = Arena::new();
    let (definitions, diagnostics) = read::definitions(&arena, Source::new(&arena, "steps.md", text));
    let list = |steps: &[Step]| steps.iter().map(step).collect::<Vec<_>>().join("; ");
    let found = definitions.iter().map(|found| format!("{} = {}", list(&found.headings), list(&found.body)));
    assert_eq!(found.chain(errors(&diagnostics)).collect::<Vec<_>>(), expected, "in {text:?}");
}

#[test]
fn consecutive_headings_share_a_body() {
    check(
        "## THEN a\n\n### **Then** b\n- c\n## WHEN d\n- e",
        &["THEN a; THEN b = THEN c", "WHEN d = WHEN e"],
    );
}

#[test]
fn a_heading_with_no_bullets_has_an_empty_body() {
    check("## THEN a\nLater.\n## THEN b\n- c", &["THEN a = ", "THEN b = THEN c"]);
    check("## THEN a\n\n<!--\n- old\n-->\n\n## THEN b\n- c", &["THEN a = ", "THEN b = THEN c"]);
    check("## THEN a <!-- why -->\n## THEN b\n- c", &["THEN a; THEN b = THEN c"]);
}

#[test]
fn a_bullet_wraps_and_carries_a_block_or_a_list() {
    check("## GIVEN a\n- b\n  c\n  ```\n  d\n  ```", &["GIVEN a = GIVEN b c \"d\\n\""]);
    check("## THEN a\n- b:\n  - c\n  - d", &["THEN a = THEN b [c]; THEN b [d]"]);
    check("## THEN a\n- b\n  AND c", &["THEN a = THEN b; THEN c"]);
}

#[test]
fn a_keyword_that_stands_out_is_no_part_of_a_bullet() {
    check("## THEN a\n- **WHEN** b\n- given c", &["THEN a = WHEN b; THEN given c"]);
}

#[test]
fn commentary_changes_nothing() {
    check(
        "# Phrases\nOurs.\n## THEN a\nWhy.\n- b\n- **NOTE** c\n  - d\n\nMore.\n---\n## Others",
        &["THEN a = THEN b"],
    );
}

#[test]
fn what_no_phrase_takes_is_an_error() {
    check("# Phrases\n- a\n- b", &["outside_phrase at 2"]);
    check("## THNE a\n- b", &["outside_phrase at 1"]);
    check("## AND a\n- b", &["outside_phrase at 1"]);
    check("#### Scenario: S\nWhen a\nThen b", &["outside_phrase at 1"]);
    check("**THEN** a", &["outside_phrase at 1"]);
    check("## THEN a\n- b\n\n##THEN c\n- d", &["THEN a = THEN b", "malformed_heading at 4"]);
    for more in ["  - c", "| c |", "  THNE c", "  <!-- old --> \n  c"] {
        let line = 2 + more.lines().count();
        check(&format!("## THEN a\n- b\n{more}"), &["THEN a = THEN b", &format!("outside_phrase at {line}")]);
    }
    check("## THEN a\n```\nb\n```", &["THEN a = ", "outside_phrase at 2"]);
    check("```\n## THEN a\n- b", &["unclosed_fence at 1"]);
}
