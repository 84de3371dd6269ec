//! What holds for all texts, tried on seeded random ones.

use std::collections::HashSet;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use spec_codegen::read;
use spec_codegen::source::{Arena, Source};

use crate::support::{REQUIREMENT, summary, with_spec};

#[rustfmt::skip]
const FRAGMENTS: &[&str] = &[
    "\n", "\n", "\n", "\n\n", " ", " ", "  ", "\t", "\u{a0}", "\u{3000}", "\u{200b}", "\u{301}", "\r", "#", "\n## ", "\n#### ", "＃",
    "\n- ", "-", "1.", "・", "[x] ", ">", "*", "**", "__", "＊＊", "`", "```", "~~~", "<!--", "-->", "---", "===", "|", "\n| ", "|---|",
    "\\", ":", "：", "—", "(", ")", "\"", "“", "[[", "]]", ".", "<br>", "a", "é", "用", "İ", "2", "Scenario", "Scenario: ", "Outline", "场景",
    "Requirement: ", "Requirements", "ADDED ", "RENAMED ", "FROM: ", "Background", "Examples:", "GIVEN ", "**WHEN** ", "then ", "AND ",
    "当", "И", "THNE", "NOTE", "**TEST** ", "**VERIFIES** ", "---\nid: c\nkind: intent\n", "statement: ", "emits",
    "\n## Scenarios\n| id | when | then |\n|", "\n## Constraints\n| id | kind | expr | supersedes |\n|", "\n## Model\n### States\n- ",
    "\n## Properties\n| id | derives_from | generator | predicate |\n|", "\n### Transitions\n| from | to |\n|",
];

const WORDS: &[&str] = &[
    "it", "exits", "0", "and", "but", "when", "then", "note", "`a", "b`", "\"c d\"", "*very*", "SHALL",
    "to:", "é",
];

/// Whole blocks that CommonMark and the reader agree on. `@` stands for a number.
const BLOCKS: &[&str] = &[
    "#### Scenario: @",
    "   ## Scenario: @ ##",
    "- item\n  #### Scenario: @",
    "> ### Scenario: @",
    "\nScenario: @\n---",
    "text",
    "",
    "- item",
    "```\n#### Scenario: @\n```",
    "````md\n```\n#### Scenario: @\n```\n````",
    "~~~\n```\n#### Scenario: @\n~~~~",
    "```a``` b",
    "```\n    ```\n#### Scenario: @\n```",
    "- item\n  ```\n  #### Scenario: @\n  ```",
    "> ```\n> #### Scenario: @\n> ```",
    "<!--\n#### Scenario: @\n-->",
    "<!-- a -->",
    "a `<!--` b",
    "\\#### Scenario: @",
];

/// A step's keyword, and its words, each with whether the line wraps before it.
type Wording = (&'static str, Vec<(&'static str, bool)>);

fn step() -> impl Strategy<Value = Wording> {
    (select(&["GIVEN", "WHEN", "THEN"][..]), vec((select(WORDS), any::<bool>()), 1..8))
}

/// The entries of a scenario that is laid out in this way, and its fingerprint.
fn laid_out(steps: &[Wording], bullet: &str, wrap: &str, line_end: &str) -> (String, String) {
    let mut text = format!("{REQUIREMENT}#### Scenario: S\n");
    for (keyword, words) in steps {
        text += &format!("{bullet}**{keyword}** the");
        text.extend(words.iter().flat_map(|&(word, wraps)| [if wraps { wrap } else { " " }, word]));
        text += "\n";
    }
    with_spec(&text.replace('\n', line_end), |read| {
        (summary(&read), read::fingerprint(&read.specs[0].entries[0]).to_string())
    })
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_gives_unique_ids_and_no_panic(texts in vec(vec(select(FRAGMENTS), 0..60), 10)) {
        for text in texts.iter().map(|fragments| fragments.concat()) {
            let arena = Arena::new();
            let source = Source::new(&arena, "c/spec.md", &*text);
            let _ = (read::definitions(&arena, source), read::headings(&text), read::plain(&text));
            let mut ids = HashSet::new();
            for entry in &read::spec(&arena, source, "c").specs[0].entries {
                read::fingerprint(entry);
                prop_assert!(ids.insert(entry.id) && entry.line <= entry.last_line);
                prop_assert!(entry.steps.iter().all(|step| source.offset_of(step.text).is_some()));
            }
        }
    }

    #[test]
    fn wrapping_bullets_and_line_ends_change_nothing(
        steps in vec(step(), 1..4),
        bullet in select(&["* ", "+\t", "1. ", "  - [ ] "][..]),
        wrap in select(&["\n", "\n  ", "  \n\t", "\n        "][..]),
        line_end in select(&["\n", "\r\n", "\r"][..]),
    ) {
        prop_assert_eq!(laid_out(&steps, bullet, wrap, line_end), laid_out(&steps, "- ", " ", "\n"));
    }

    #[test]
    fn the_scenarios_are_the_headings_that_commonmark_finds(blocks in vec(select(BLOCKS), 0..12)) {
        let text: String = blocks.iter().enumerate().map(|(at, block)| block.replace('@', &at.to_string()) + "\n").collect();
        let titles: Vec<_> = with_spec(&text, |read| read.specs[0].entries.iter().map(|entry| format!("Scenario: {}", entry.title)).collect());
        prop_assert_eq!(titles, read::headings(&text));
    }
}
