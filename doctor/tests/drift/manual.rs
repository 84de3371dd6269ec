//! The example in the manual gives the report that the manual shows.

use std::path::Path;

use crate::project::Project;

#[test]
fn the_example_gives_its_report() {
    let manual = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/drift.md");
    let manual = std::fs::read_to_string(manual).unwrap();
    // Each block follows a line that ends with its name, in a code span, and a colon.
    let parts: Vec<&str> = manual.split("```").collect();
    let mut blocks: Vec<(&str, &str)> = parts
        .chunks_exact(2)
        .map(|pair| (pair[0].rsplit('`').nth(1).unwrap(), pair[1].split_once('\n').unwrap().1))
        .collect();
    let (command, report) = blocks.pop().unwrap();
    assert_eq!(command, "spk check");
    assert_eq!(Project::new("", &blocks).report().to_string(), report);
}
