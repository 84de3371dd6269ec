//! The manual's examples and its table of keywords are true.

use std::fs;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::support::{errors, summary, with_spec};

/// Uses each keyword of the manual's table once.
const EVERY_KEYWORD: &str = "### Requirement: r\n#### Background\n- **GIVEN** a\n#### Scenario: s\n\
                             - **WHEN** b\n- **THEN** c\n- **AND** d\n- **NOTE** e\n\nExamples:\n| x |\n| 1 |";

fn manual() -> String {
    fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/writing-scenarios.md")).unwrap()
}

#[test]
fn each_example_has_items_and_nothing_that_is_not_read() {
    let manual = manual().replace("id: list", "id: c").replace("[[list", "[[c");
    let events: Vec<_> = Parser::new(&manual).collect();
    let examples = events.windows(2).filter_map(|pair| match pair {
        [Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))), Event::Text(example)] => Some(example),
        _ => None,
    });
    let count_items = |example: &str| {
        with_spec(example, |read| {
            assert_eq!(errors(&read.diagnostics).next(), None, "in {example}");
            assert!(!summary(&read).contains("stray"), "in {example}");
            read.specs[0].entries.len()
        })
    };
    assert_eq!(examples.map(|example| count_items(example)).collect::<Vec<_>>(), [1, 1, 1, 2, 2]);
}

#[test]
fn each_listed_keyword_means_what_the_english_one_does() {
    let manual = manual();
    let rows = manual.lines().skip_while(|line| !line.starts_with("| English |")).skip(2);
    let rows: Vec<_> = rows.take_while(|line| !line.is_empty()).collect();
    assert_eq!(rows.len(), 9);
    for row in rows {
        let words: Vec<_> = row.split(['|', ',']).map(str::trim).filter(|word| !word.is_empty()).collect();
        assert!(EVERY_KEYWORD.contains(words[0]));
        for word in &words {
            let found = with_spec(&EVERY_KEYWORD.replace(words[0], word), |read| summary(&read));
            assert_eq!(found, "c::r::s::1: GIVEN a; WHEN b; THEN c; +THEN d; x=1", "with {word}");
        }
    }
}
