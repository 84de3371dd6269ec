//! `docs/phrases.md` lists the built-in phrases as they are, and its examples pass.

use std::fs;

use spec_codegen::contract::{Contract, Phrase};
use spec_codegen::source::Arena;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/phrases.md");
const HEADER: &str = "| Kind | Phrase | Every spelling |\n|---|---|---|\n";

fn row(phrase: &Phrase) -> String {
    let kind = phrase.keyword.map_or("any".to_owned(), |keyword| keyword.to_string());
    let spellings = phrase.synonyms().unwrap().replace('|', "\\|");
    format!("| {kind} | {} | {spellings} |\n", phrase.text)
}

#[test]
fn the_table_of_built_in_phrases_is_current() {
    let (page, arena) = (fs::read_to_string(PAGE).unwrap(), Arena::new());
    let rows: String = Contract::of_texts(&arena, "", "").phrases().iter().map(row).collect();
    let (before, table) = page.split_once(HEADER).unwrap();
    let after = table.find("\n\n").map_or("", |end| &table[end + 1..]);
    let current = format!("{before}{HEADER}{rows}{after}");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return fs::write(PAGE, current).unwrap();
    }
    assert!(page == current, "docs/phrases.md is out of date; run this test again with UPDATE_DOCS=1");
}

#[test]
fn every_example_passes() {
    let page = fs::read_to_string(PAGE).unwrap();
    let examples = page.split("\n````markdown\n").skip(1).map(|rest| rest.split_once("\n````\n").unwrap().0);
    let (scenarios, phrases): (Vec<_>, Vec<_>) =
        examples.partition(|example| example.starts_with("#### Scenario"));
    assert!(
        !scenarios.is_empty() && !page.contains("\n```markdown"),
        "an example is fenced with four backticks"
    );
    for scenario in scenarios {
        assert_eq!(super::run(scenario, &phrases.join("\n\n")), [""], "in {scenario}");
    }
}
