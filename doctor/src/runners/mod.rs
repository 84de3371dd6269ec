//! Recognises a project's test runners, and words the `conformance.toml` that runs them.

mod cargo;
mod go;
mod npm_script;
mod python;
mod script;
mod tree;

#[cfg(test)]
pub(crate) mod tests;

use std::path::Path;

use crate::source::Language;
use tree::Tree;

const HEADER: &str = "\
# spk's settings. `spk doctor` checks them, and shows what runs when.

# A command to run once, before anything is judged:
# build = \"make\"
";
const ABOUT_TESTS: &str = "\
# The project's own tests. A comment `spec: capability::scenario` above one makes it that scenario's proof.
";
const EXAMPLE: &str = "\
# Name any command that writes JUnit XML to {report}:
# [[tests]]
# run = \"pytest --junitxml={report}\"
";

/// A first `conformance.toml` for a project.
#[derive(Debug)]
pub struct StartingConfig {
    /// The whole file.
    pub text: String,
    /// The runners that it uses, each named once.
    pub runners: Vec<&'static str>,
    /// What is left for the user to do, such as installing packages.
    pub notes: Vec<String>,
}

/// Looks at the project under `root`, and at which tools are installed. Nothing is run or written.
pub fn starting_config(root: &Path) -> StartingConfig {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let is_installed = |tool: &str| std::env::split_paths(&path).any(|folder| folder.join(tool).is_file());
    config_of(&Tree::new(root, &is_installed))
}

/// The project's own source files in which a runner could find a test, in order.
pub(crate) fn runnable_sources(root: &Path) -> Vec<String> {
    let tree = Tree::new(root, &|_| false);
    let is_runnable = |path: &&str| {
        Language::of(path).is_some_and(|language| language != Language::Rust || cargo::compiles(&tree, path))
    };
    tree.files().filter(is_runnable).map(str::to_owned).collect()
}

fn config_of(tree: &Tree) -> StartingConfig {
    let mut found = Found::default();
    for recognise in [cargo::recognise, go::recognise, python::recognise, script::recognise] {
        recognise(tree, &mut found);
    }
    let Found { suites, mut notes } = found;
    let mut text = format!("{HEADER}\n{ABOUT_TESTS}");
    text += &suites.iter().map(Suite::table).collect::<Vec<_>>().join("\n");
    if suites.is_empty() {
        text += EXAMPLE;
        notes.push(
            "found no tests for cargo, go, pytest, vitest, jest or node; \
             any other runner that writes JUnit XML can go in a `[[tests]]` table"
                .to_owned(),
        );
    }
    let runners = without_repeats(suites.iter().map(|suite| suite.runner));
    StartingConfig { text, runners, notes: without_repeats(notes) }
}

#[derive(Default)]
struct Found {
    suites: Vec<Suite>,
    notes: Vec<String>,
}

/// One `[[tests]]` table. No two may run the same test, or its link would be ambiguous.
struct Suite {
    runner: &'static str,
    /// Where the command runs, relative to the project root.
    folder: String,
    command: String,
    format: Option<&'static str>,
}

impl Suite {
    fn table(&self) -> String {
        let run = match self.folder.as_str() {
            "" => self.command.clone(),
            folder if folder.starts_with('-') => format!("cd ./{} && {}", word(folder), self.command),
            folder => format!("cd {} && {}", word(folder), self.command),
        };
        let format = self.format.map(|format| format!("format = \"{format}\"\n")).unwrap_or_default();
        // A JSON string is a TOML string too.
        format!("[[tests]]\nrun = {}\n{format}", serde_json::Value::from(run))
    }
}

/// `text` as one word of a shell command.
fn word(text: &str) -> String {
    shlex::try_quote(text).map_or_else(|_| text.to_owned(), String::from)
}

/// How a message names a folder.
fn place(folder: &str) -> String {
    if folder.is_empty() { "the project root".to_owned() } else { format!("{folder}/") }
}

fn without_repeats<T: PartialEq>(all: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for one in all {
        if !kept.contains(&one) {
            kept.push(one);
        }
    }
    kept
}
