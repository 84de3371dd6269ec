//! Which headings make items, what their ids are, and what is an error.

use spec_codegen::read;

use crate::support::{REQUIREMENT, STEPS, summary, with_spec};

/// Reads `text` under the requirement `R`. In both texts, `$` stands for a WHEN and a THEN.
#[track_caller]
fn check(text: &str, expected: &str) {
    let found = with_spec(&format!("{REQUIREMENT}{}", text.replace('$', STEPS)), |read| summary(&read));
    assert_eq!(found, expected.replace('$', "WHEN a; THEN b"), "in {text:?}");
}

#[test]
fn every_spelling_of_a_scenario_reads_alike() {
    for heading in [
        "#### Scenario: It works",
        "### Scenario: It works",
        "###### SCENARIO:It works ##",
        "    #### scenario : It works  ",
        "- #### Scenario: It works",
        "> #### Scenario: It works",
        "####\u{a0}Scenario：It\u{a0}works",
        "####\tScenario Outline: It works",
        "#### Scenario 1b: It works",
        "#### Scenario E-01 - It works",
        "#### Scenario 2. It works",
        "#### Scenario #2 (REQ-1, REQ-2): It works",
        "#### Scenario — It works",
        "#### 1.2 Scenario: It works",
        "#### ✅ Scenario: It works <!-- id: 4 -->",
        "#### **Scenario: It works**",
        "#### **Scenario:** *It* [works](https://example.com)",
        "**Scenario: It works**",
        "**Scenario: It works** since May",
        "**Scenario 3**: It works",
        "- __Scenario:__ It works",
        "#### It works",
        "#### Scenarios\n##### Scenario: It works",
        "#### 场景一：It works",
        "#### シナリオ: It works",
        "#### Escenario: It works",
        "#### Esquema del escenario: It works",
        "#### Сценарий 1: It works",
    ] {
        check(&format!("{heading}\n$"), "c::r::it_works: $");
    }
}

#[test]
fn a_heading_that_resembles_a_scenario_is_one_under_a_requirement() {
    check("#### Senario: S\nProse.", "c::r::senario_s:");
    check("#### Scenario: S\n$**Scenario A: T**\n$", "c::r::s: $\nc::r::scenario_a_t: $");
    check("**Scenario DOC-1** (REQ-1):\n$", "c::r::scenario_doc_1_req_1: $");
    check("#### S\nWhen a\n\nWhy.\n\nThen b", "c::r::s: $");
    check("#### S\n- Then b", "c::r::s: THEN b");
    check("#### S\n- **WEHN** a", "c::r::s: stray WEHN");
    check("#### Scenario: S\n$#### Scenario-based design\nProse.", "c::r::s: $");
}

#[test]
fn a_scenario_outside_a_requirement_has_no_middle_part() {
    check("#### Scenario: S\n$## Notes\n#### Scenario: T\n$", "c::r::s: $\nc::t: $");
    check("#### Scenario: S\n$### T\n$", "c::r::s: $\nc::t: $");
    check("#### Scenario: S\n$\nScenario: T\n---\n$", "c::r::s: $\nc::t: $");
}

#[test]
fn a_requirement_is_an_item_with_no_scenario_or_with_steps() {
    check("It SHALL work.\n- in two ways", "c::r:");
    check("It SHALL work.\n- **TEST** `t`", "c::r: test t");
    check("It SHALL:\n- work\n\n$#### Scenario: S\n$", "c::r: $\nc::r::s: $");
    check("When a\nThen b", "c::r: $");
    check("Given g\n```\n```\nWhen a:\n  - x\n\nThen b", "c::r: GIVEN g \"\"; WHEN a [x]; THEN b");
    check("- **GIVNE** g\n$", "c::r: $; stray GIVNE");
}

#[test]
fn a_statement_in_ears_holds_no_step() {
    for statement in
        ["WHEN a, it SHALL b.", "**WHEN** a,\nit MUST b.", "IF a,\nTHEN it SHALL b.", "- When a, b."]
    {
        check(&format!("{statement}\n#### Scenario: S\n$"), "c::r::s: $");
    }
}

#[test]
fn a_heading_under_requirements_needs_no_keyword_to_be_one() {
    check("### FR-1\n#### Scenario: S\n$", "c::r:\nc::fr_1::s: $");
    check("### Speed\nIt SHALL be fast.\n### History\nIt was slow.", "c::r:\nc::speed:");
    check("### 需求：登录\n#### Scenario: S\n$", "c::r:\nc::登录::s: $");
}

#[test]
fn a_background_goes_before_each_scenario_in_its_reach() {
    let text = "#### Background\n- GIVEN r\n#### Scenario: S\n- AND s\n### Requirement: Q\n#### Scenario: T\n$## Background\n- GIVEN f";
    check(text, "c::r::s: GIVEN f; GIVEN r; +GIVEN s\nc::q::t: GIVEN f; $");
    check("#### Background\n- GIVEN r\n- x\n#### Scenario: S\n$", "c::r::s: GIVEN r; $; stray x");
}

#[test]
fn a_background_gives_no_steps_to_a_scenario_that_has_none() {
    check("#### Background\n$#### Scenario: S\nProse.", "c::r::s:");
}

#[test]
fn a_background_of_prose_is_no_background() {
    check("#### Scenario: S\n$## Background\nGiven the growth, we need this.\n- It was slow.", "c::r::s: $");
}

#[test]
fn the_rows_of_a_scenarios_table_are_scenarios() {
    let table = "## Scenarios\n| Then | ID | When | Given | Owner |\n|-|\n| b | s | a | - | |\n\n| b | `t` | a | g | me |";
    check(table, "c::r:\nc::s: $\nc::t: GIVEN g; $; stray me");
    check("## Scenarios\n| id | when | then |\n| s | `a|b` | c |", "c::r:\nc::s: WHEN `a|b`; THEN c");
    check("## Scenarios\n| Name | Expected |\n|-|-|\n| s | a |", "c::r:\nmissing_column at 5");
    check("## Scenarios\n| id | when | thne |\n|-|-|-|\n| s | a | b |", "c::r:\nmissing_column at 5");
}

#[test]
fn fences_and_comments_hold_no_headings() {
    for example in [
        "````\n```\n@```\n````",
        "~~~\n@~~~",
        "<!--\n@-->",
        "```md\n@```sh\n```",
        "- x\n  ```\n  #### Scenario: T\n  ```",
    ] {
        check(&format!("{}\n#### Scenario: S\n$", example.replace('@', "#### Scenario: T\n$")), "c::r::s: $");
    }
}

#[test]
fn what_looks_like_a_scenario_is_an_error_where_it_is() {
    check("####Scenario: S\n$", "c::r::s: $; error\nmalformed_heading at 4");
    check("＃＃＃＃ Scenario: S\n$", "c::r::s: $; error\nmalformed_heading at 4");
    check("####### Scenario: S\n$", "c::r::s: $; error\nmalformed_heading at 4");
    check("#### Scenario: S\n$Scenario: T", "c::r::s: $; error\nmalformed_heading at 7");
    check("It works.#### Scenario: S", "c::r: error\nmalformed_heading at 4");
    check("Both ` ``` ` and `#### Scenario: S` are code.", "c::r:");
    check("\\#### Scenario: S", "c::r: error\nmalformed_heading at 4");
    check("<h4>Scenario: S</h4>", "c::r: error\nmalformed_heading at 4");
    check("## Tests\n| ID | When | Then |\n| s | a | b |", "c::r:\nstep_outside_scenario at 5");
    check("| id | when | then |\n| s | a | b |", "c::r:\nstep_outside_scenario at 4");
    check("## Cases\n| Given | When | Then |\n| s | a | b |", "c::r:\nstep_outside_scenario at 5");
    check("#### Scenario: S\n$#### THEN c", "c::r::s: $\nstep_outside_scenario at 7");
    check("#### Scenario: S\n$## WHEN to use this", "c::r::s: $");
    check("### REQ-2: Refunds\nIt **shall**\nrefund.", "c::r:\nc::req_2_refunds:");
    check("## Scenaro: S\nProse.", "c::r:\nmalformed_heading at 4");
    check("## Notes\n```gherkin\nWhen a\n```", "c::r:\ngherkin_fence at 5");
}

#[test]
fn a_step_or_a_link_in_no_item_is_an_error() {
    for steps in ["$", "- **AND** a", "THEN b", "- When a\n- And b\n- Then c"] {
        check(&format!("## Notes\n{steps}"), "c::r:\nstep_outside_scenario at 5");
    }
    check("## Notes\n- **TEST** `t`", "c::r:\nlink_outside_scenario at 5");
    check("- **TEST** `t`\n#### Scenario: S\n$", "c::r::s: $\nlink_outside_scenario at 4");
    check("#### Background\n- GIVEN a\nExamples:\n| x |\n| 1 |", "c::r: error\nmisplaced_examples at 8");
}

#[test]
fn prose_is_no_step() {
    for prose in [
        "When in doubt, ask.",
        "Write `#### Scenario: S` or \"#### Scenario: S\".",
        "- When in doubt, ask.\n- And wait.",
        "- **When to use**: always",
        "- **Y** axis",
        "- **Test**: `make`",
        "- 场景：登录",
    ] {
        check(&format!("## Notes\n{prose}"), "c::r:");
    }
}

#[test]
fn a_fence_or_a_comment_that_never_closes_is_an_error() {
    check("## Notes\n```sh\n#### Scenario: S\n$", "c::r:\nunclosed_fence at 5");
    check("## Notes\n<!-- later\n#### Scenario: S\n$", "c::r:\nunclosed_comment at 5");
}

#[test]
fn the_end_of_a_later_fence_or_comment_does_not_close_it() {
    check(
        "## Notes\n```sh\n#### Scenario: S\n- THEN b\n```json\n1\n```",
        "c::r:\nc::s: THEN b \"1\\n\"\nunclosed_fence at 5",
    );
    check("## Notes\n```sh\n#### Scenario: S\n- THEN b\n```\n1\n```", "c::r:\nunclosed_fence at 10");
    check("## Notes\n<!-- later\n#### Scenario: S\n$<!-- note -->", "c::r:\nunclosed_comment at 5");
    check(
        "#### Scenario: S\n- THEN b\n  ```\n#### Scenario: T\n$",
        "c::r::s: THEN b \"\"; error\nc::r::t: $\nunclosed_fence at 6",
    );
}

#[test]
fn an_id_keeps_the_letters_and_digits_of_every_script() {
    for (title, id) in [
        ("Add `items` (v2)!", "add_items_v2"),
        ("Run <command> & wait", "run_command_wait"),
        ("Café — déjà vu", "café_déjà_vu"),
        ("Cafe\u{301} so\u{ad}lo", "café_solo"),
        ("ВХОД в систему", "вход_в_систему"),
        ("用户登录（成功）", "用户登录_成功"),
        ("हिन्दी", "हिन्दी"),
        ("1. First", "1_first"),
        ("🎉", "scenario"),
    ] {
        check(&format!("#### Scenario: {title}"), &format!("c::r::{id}:"));
    }
}

#[test]
fn a_repeated_id_gets_the_first_free_number_and_a_warning() {
    with_spec(&format!("{REQUIREMENT}#### Scenario: S\n#### Scenario: s!\n#### Scenario: S 2"), |read| {
        let ids: Vec<_> =
            read.specs[0].entries.iter().map(|entry| (entry.id, entry.id_is_repeated)).collect();
        assert_eq!(ids, [("c::r::s", true), ("c::r::s_3", true), ("c::r::s_2", false)]);
        let found: Vec<_> =
            read.diagnostics.iter().map(|found| (&*found.rule, found.line, found.is_error())).collect();
        assert_eq!(found, [("repeated_id", 5, false)]);
    });
}

#[test]
fn an_entry_runs_from_its_heading_to_its_last_line() {
    with_spec(
        &format!("{REQUIREMENT}#### Scenario: S\n- THEN b\n  ```\n  ```\n\n#### Scenario: T\n\n"),
        |read| {
            let lines: Vec<_> =
                read.specs[0].entries.iter().map(|entry| (entry.line, entry.last_line)).collect();
            assert_eq!(lines, [(4, 7), (9, 9)]);
        },
    );
}

#[test]
fn a_missing_section_is_a_warning_and_loses_nothing() {
    with_spec(&format!("---\n#### Scenario: S\n{STEPS}---\n"), |read| {
        assert_eq!(summary(&read), "c::s: WHEN a; THEN b");
        let messages: Vec<_> = read.diagnostics.iter().map(|warning| &*warning.message).collect();
        assert_eq!(
            messages,
            ["this spec has no `## Purpose` section", "this spec has no `## Requirements` section"]
        );
    });
}

#[test]
fn plain_text_has_no_marks() {
    assert_eq!(read::plain("- **a** `b_c` [d](e) \\* <f> &amp;\n  g<!-- h -->"), "- a b_c d * <f> & g");
}

#[test]
fn headings_are_those_of_commonmark() {
    let text = "\u{feff}---\r\nid: x\r\n# no\r\n---\r\n# *One*\r\nTwo\r\n---\r\n```\r\n# no\r\n```\r\n<!--\r\n# no\r\n-->\r\n#no\r\n";
    assert_eq!(read::headings(text), ["One", "Two"]);
}
