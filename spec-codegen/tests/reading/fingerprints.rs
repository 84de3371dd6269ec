//! What changes the fingerprint that the lock pins.

use spec_codegen::read;

use crate::support::with_spec;

const SPEC: &str = "\
## Properties
| id | generator | predicate |
| p | `rain()` | `wet == 0` |
## Requirements
### Requirement: Unproven
It SHALL be fast.
### Requirement: Proven
It SHALL work.
#### Background
- **GIVEN** a list
#### Scenario: Title
Some prose, 用户登录.

- **WHEN** `add  milk` runs in a_b
- **THEN** it prints \"*done*\"
  ```
  one
  ```
- a stray
- **TEST** `t1`

Examples:
| x | y |
|---|---|
| 1 | 2 |
| 3 | 4 |
";

fn fingerprints(text: &str) -> Vec<String> {
    with_spec(text, |read| {
        read.specs[0].entries.iter().map(|entry| read::fingerprint(entry).to_string()).collect()
    })
}

/// Checks which entries an edit changes: the property `p`, the requirement `r`, the rows `1` and `2`.
#[track_caller]
fn check(old: &str, new: &str, expected: &str) {
    assert!(SPEC.contains(old), "{old}");
    let (before, after) = (fingerprints(SPEC), fingerprints(&SPEC.replace(old, new)));
    assert_eq!(after.len(), before.len());
    let changed = "pr12".char_indices().filter(|&(at, _)| before[at] != after[at]).map(|(_, name)| name);
    assert_eq!(changed.collect::<String>(), expected, "{old:?} to {new:?}");
}

#[test]
fn the_stored_values_never_change() {
    assert_eq!(
        fingerprints(SPEC),
        ["23ca52ae7f14529c", "06f16a11039cf7a5", "9934a06405f60595", "533a8f2fd0ac84fb"]
    );
}

#[test]
fn layout_and_emphasis_are_no_change() {
    check("\n", "\r\n", "");
    check("\n- ", "\n* ", "");
    check("runs in", "runs\n  in", "");
    check("runs in", "*runs*\u{a0} __in__", "");
    check("**WHEN**", "WHEN:", "");
    check("**GIVEN** a list", "**GIVEN a list**", "");
    check("用户登录", "用户\n登录", "");
    check("\"*done*\"", "“*done*”", "");
    check("| 1 | 2 |", "|1|   2|", "");
    check(
        "generator | predicate |\n| p | `rain()` | `wet == 0`",
        "Predicate | generator |\n| p | `wet == 0` | `rain()`",
        "",
    );
    check("  ```\n  one\n  ```", "~~~\none\n~~~", "");
}

#[test]
fn names_links_and_comments_are_no_change() {
    check("Title", "Another", "");
    check("Requirement: ", "Requirement: New ", "");
    check("| p |", "| q |", "");
    check("- **TEST** `t1`", "- **TEST** `t2`\n- **TEST** `t3`", "");
    check("Some prose", "<!-- a -->\nSome <!-- b --> prose", "");
    check("It SHALL work", "It SHALL run", "");
}

#[test]
fn any_change_of_words_or_literals_is_one() {
    check("wet == 0", "wet == 1", "p");
    check("fast", "slow", "r");
    check("a list", "no list", "12");
    check("Some prose", "Someprose", "12");
    check("**THEN**", "**AND**", "12");
    check("add  milk", "add milk", "12");
    check("`add  milk`", "add  milk", "12");
    check("a_b", "ab", "12");
    check("*done*", "done", "12");
    check("  one", "   one", "12");
    check("a stray", "a cat", "12");
    check("| x |", "| z |", "12");
    check("| 3 |", "| 5 |", "2");
}

#[test]
fn the_escapes_that_a_formatter_adds_are_no_change() {
    check("a_b", r"a\_b", "");
    assert_eq!(fingerprints(&SPEC.replace("a_b", "2 * 3")), fingerprints(&SPEC.replace("a_b", r"2 \* 3")));
}
