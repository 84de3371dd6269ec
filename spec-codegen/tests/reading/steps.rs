//! What the lines inside a scenario become.

use crate::support::{REQUIREMENT, STEPS, content, summary, with_spec};

#[track_caller]
fn check(body: &str, expected: &str) {
    let found = with_spec(&format!("{REQUIREMENT}#### Scenario: S\n{body}"), |read| summary(&read));
    assert_eq!(found.strip_prefix("c::r::s:").map(str::trim_start), Some(expected), "in {body:?}");
}

/// Checks what `more` adds to a WHEN and a THEN.
#[track_caller]
fn check_after(more: &str, expected: &str) {
    check(&format!("{STEPS}{more}"), &format!("WHEN a; THEN b{expected}"));
}

#[test]
fn every_spelling_of_a_step_reads_alike() {
    for body in [
        "- When a\n- Then b",
        "- when a\n- then b",
        "* **WHEN:** a\n+ **THEN**: b",
        "1. __WHEN__ a\n2) *THEN* b",
        "- ***WHEN*** a\n- **THEN **b",
        "- [ ] **WHEN** a\n- [x] **THEN** b",
        "-**WHEN** a\n-THEN b",
        "• WHEN a\n•THEN b",
        "WHEN a\nTHEN b",
        "when a\nthen b",
        "**When** a  \n**Then** b",
        "**When** a\\\n**Then** b<br>",
        "- **WHEN** a\n  **THEN** b",
        "- **WHEN** a\n  - **THEN** b",
        "- **WHEN** a\n\n\n- **THEN** b\n",
        "> - **WHEN** a\n> - **THEN** b",
        "-\t**WHEN**\ta\n-\u{a0}**THEN**\u{a0}b",
        "\u{3000}- ＊＊WHEN＊＊：a\n\u{3000}- ＴＨＥＮ\u{3000}b",
        "\u{200b}- \u{200b}**WHEN\u{200b}** a\n- **THEN** b\u{200b}",
        "- **WHEN** a <!-- why -->\n<!-- how --> - <!-- so --> **THEN** b",
        "Why it matters.\nwhen a\nthen b",
        "- **当** a\n- **那么** b",
        "当a\n则b",
        "- もし: a\n- ならば: b",
        "- **CUANDO** a\n- Entonces b",
        "**Когда** a\n\n**ТОГДА** b",
    ] {
        check(body, "WHEN a; THEN b");
    }
}

#[test]
fn and_and_but_continue_the_keyword_before_them() {
    check(
        "- GIVEN a\n- AND b\n- THEN c\n- **BUT** d\n- **Y** e",
        "GIVEN a; +GIVEN b; THEN c; +THEN d; +THEN e",
    );
    check("- **AND** a\n- **THEN** b", "THEN b; stray AND");
}

#[test]
fn a_wrapped_line_stays_in_its_step() {
    check_after("  and c", " and c");
    check_after("when c", " when c");
    check_after("  2. c", " 2. c");
    check_after("  a\n  **note** c", " a **note** c");
    check_after("  `c\n  THEN d\n  | e`", " `c THEN d | e`");
    check_after("  \"c\n  AND d\"", " \"c AND d\"");
    check_after("  当用户", " 当用户");
    check("WHEN a\nTHEN b\nand c", "WHEN a; THEN b and c");
}

#[test]
fn a_step_carries_one_block_without_its_indentation() {
    check_after("  ```json\n  x\n    y\n\n  ```", r#" "x\n  y\n\n""#);
    check_after("\n~~~\n```\n~~~", r#" "```\n""#);
    check_after("\t```\n\t\tx\n\t```", r#" "\tx\n""#);
    check_after("  ```\n  ```", r#" """#);
    check("> - THEN b:\n>   ```\n>   x\n>   ```", r#"THEN b "x\n""#);
    check_after("  ```\n  x\n  ```\n  ~~~\n  y\n  ~~~", r#" "x\n"; stray ~~~"#);
}

#[test]
fn a_step_that_ends_in_a_colon_is_read_with_each_bullet() {
    check("- THEN b:\n  - `x`\n  - and y", "THEN b [`x`]; THEN b [and y]");
    check("THEN b：\n- x\n- y", "THEN b [x]; THEN b [y]");
    check("- **THEN**\n  1. x\n  2. y", "THEN  [x]; THEN  [y]");
    check("- GIVEN a:\n  - x:\n    ```\n    1\n    ```\n  - y", r#"GIVEN a [x] "1\n"; GIVEN a [y]"#);
    check("- THEN b:\n  - x\n    - y", "THEN b [x]; stray y");
    check("- THEN b:\n- x", "THEN b:; stray x");
}

#[test]
fn commentary_changes_nothing() {
    for more in [
        "- **NOTE** c\n  - and d\n  ```\n  e\n  ```",
        "- Note: c",
        "\n**NOTE** c",
        "---",
        "\nA paragraph, and\nthen more of it.",
        "\n**Why**: c",
        "\nTHE system does it.",
        "> A quotation.",
        "<!--\n- **AND** c\n-->",
        "\nExamples:\n\nNone yet.",
        "##### Rationale\nBecause.",
        "\n```",
    ] {
        check_after(more, "");
    }
}

#[test]
fn anything_else_is_a_stray() {
    check_after("\n✅ THEN c", "; stray ✅ THEN c");
    check_after("\n`THEN` c", "; stray `THEN` c");
    check_after("- c", "; stray c");
    check_after("- <!-- old --> c", "; stray c");
    check_after("  - and c", "; stray and c");
    check_after("- **THNE** c", "; stray THNE");
    check_after("\n**OR** c", "; stray OR");
    check_after("\n✅ **THEN** c", "; stray THEN");
    check_after("\nTHNE c", "; stray THNE");
    check_after("- **NOTE** c\n  **Thne** d", "; stray Thne");
    check_after("| c |\n|---|", "; stray | c |");
    check_after("\nc | d\n--- | ---", "; stray c | d");
    check_after("\n      c", "; stray c");
    check_after("  <!-- old -->\n  c", "; stray c");
    check_after("\nLike so:\n```\nc\n```", "; stray ```");
    check_after("\n<table><tr><td>c</table>", "; stray <table><tr><td>c</table>");
    check_after("##### Details\n- c", "; stray c");
    check_after("##### THEN c", "; stray THEN c");
    check_after("- **AND**", "; +THEN ; stray - **AND**");
}

#[test]
fn a_test_bullet_names_tests() {
    check_after("- **TEST** `t1`", "; test t1");
    check_after("- **TEST**: `t1`, `a b` and `t3`.", "; test t1; test a b; test t3");
    check_after("- **TEST** `t1` (the happy path)", "; test t1");
    check_after("- TEST t1", "; test t1");
    check_after("- **Test** `t1`", "; test t1");
    check_after("- **TEST** by hand", "; stray TEST");
    check_after("- **TEST** `t0`\n- **TEST** `t1` or `t2`", "; stray TEST");
    check_after("- **Test**: run `make` by hand", "; stray **Test**: run `make` by hand");
}

#[track_caller]
fn check_rows(table: &str, expected: &[&str]) {
    with_spec(&format!("{REQUIREMENT}#### Scenario: S\n- THEN b\n{table}"), |read| {
        let spec = &read.specs[0];
        let found: Vec<_> =
            spec.entries.iter().map(|entry| format!("{} {}", entry.id, content(entry))).collect();
        let expected: Vec<_> =
            (1..).zip(expected).map(|(row, cells)| format!("c::r::s::{row} THEN b; {cells}")).collect();
        assert_eq!((found, spec.scenarios), (expected, 1));
    });
}

#[test]
fn each_row_of_examples_is_an_entry() {
    for label in
        ["Examples:", "\n**Examples:**\n", "- Examples:", "##### Examples", "#### Examples:", "Ejemplos:"]
    {
        check_rows(
            &format!("{label}\n| x | y |\n|---|---|\n| 1 | 2 |\n\n| 3 | 4 |"),
            &["x=1; y=2", "x=3; y=4"],
        );
    }
    check_rows("Examples:\nx | y\n-|-\n1 | 2", &["x=1; y=2"]);
    check_rows("Examples:\n| `x` |\n|-|\n| `a\\|b` |\n| - |\n| |", &["x=a|b", "x=-", "x="]);
    check_rows("Examples:\n| x |\n|-|\n| 1 |\n\nExamples: bad ones\n| y |\n|-|\n| 2 |", &["x=1", "y=2"]);
}

#[test]
fn a_row_that_does_not_fit_its_header_is_a_stray() {
    check_rows("Examples:\n| x | y |\n|-|-|\n| 1 |\n| 1 | 2 |", &["x=1; stray | 1 |", "x=1; y=2"]);
    check_rows("Examples:\n| x | x |\n|-|-|\n| 1 | 2 |", &["x=1; x=2; stray x"]);
}

#[test]
fn examples_with_no_rows_are_an_error() {
    check_after("\nExamples:\n| x |\n|---|", "; error\nempty_examples at 8");
}

#[test]
fn examples_cannot_multiply_steps_without_bound() {
    let body = format!("{}Examples:\n| x |\n|-|\n{}", "- THEN b\n".repeat(2000), "| 1 |\n".repeat(1001));
    let found = with_spec(&format!("{REQUIREMENT}#### Scenario: S\n{body}"), |read| summary(&read));
    assert!(found.ends_with("THEN b; error\ntoo_many_steps at 4"));
}
