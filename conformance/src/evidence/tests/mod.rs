//! Tests of links and verdicts, through small projects with prepared reports.

mod bullets;
mod comments;
mod links;
mod runs;

use spec_codegen::diagnostic::Diagnostic;
use spec_codegen::read;
use spec_codegen::source::{Arena, Source};
use spec_codegen::spec::Entry;
use tempfile::TempDir;

use super::{Links, Outcome, TestRun};

type Files<'a> = &'a [(&'a str, &'a str)];

const PROSE: &str = "- **WHEN** fog rolls in\n- **THEN** horns sound\n";

fn project(files: Files) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (path, text) in files {
        let path = folder.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}

/// Hands `then` the entries of the capability `demo`, which has these requirements.
fn with_entries<T>(requirements: &str, then: impl FnOnce(&[&Entry]) -> T) -> T {
    let arena = Arena::new();
    let source = Source::new(&arena, "spec.md", format!("## Requirements\n\n{requirements}"));
    let specs = read::spec(&arena, source, "demo").specs;
    then(&specs[0].entries.iter().collect::<Vec<_>>())
}

/// The links of a project with an open change that adds `demo::later::planned`.
fn resolve(project: &TempDir, requirements: &str) -> (Links, Vec<Diagnostic>) {
    with_entries(requirements, |entries| {
        Links::resolve(&super::Sources::scan(project.path()).into(), entries, &|| {
            vec!["demo::later::planned"]
        })
    })
}

/// The verdict on the scenario `demo::it`, which ends in `bullets`, by the `.xml` files among `files`.
fn judge(files: Files, bullets: &str) -> (Outcome, String) {
    let project = project(files);
    let (links, diagnostics) =
        resolve(&project, &format!("### Requirement: A\n#### Scenario: It\n{PROSE}{bullets}"));
    assert_eq!(diagnostics, []);
    assert!(!links.of(0).is_empty());
    let mut run = TestRun::default();
    run.read(project.path(), "**/*.xml").unwrap();
    assert_eq!(run.errors(), []);
    run.judge(links.of(0))
}

/// A report from rows of `class|name`. A row that starts with `!` has failed, and with `~` was skipped.
fn junit(rows: &[&str]) -> String {
    let case = |row: &&str| {
        let inside =
            [('!', "<failure/>"), ('~', "<skipped/>")].iter().find(|(mark, _)| row.starts_with(*mark));
        let (class, name) = row.trim_start_matches(['!', '~']).split_once('|').unwrap();
        format!(
            "<testcase classname='{class}' name='{name}'>{}</testcase>",
            inside.map_or("", |inside| inside.1)
        )
    };
    format!("<testsuite>{}</testsuite>", rows.iter().map(case).collect::<String>())
}
