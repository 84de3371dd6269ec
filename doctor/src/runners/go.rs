//! Go: one command for each module, as `./...` does not reach into another.

use super::tree::{Tree, upward};
use super::{Found, Suite};
use crate::source::joined;

pub(super) fn recognise(tree: &Tree, found: &mut Found) {
    for module in tree.tests_by_package("go.mod", |path| path.ends_with("_test.go")).into_keys() {
        let workspace = upward(module).find(|folder| tree.has(folder, "go.work"));
        let is_left_out = workspace.is_some_and(|workspace| !uses(tree, workspace, module));
        let environment = if is_left_out { "GOWORK=off " } else { "" };
        found.suites.push(Suite {
            runner: "go",
            folder: module.to_owned(),
            // A cached result outlives a change to a program or service that the test calls.
            command: format!("{environment}go test -json -count=1 ./..."),
            format: Some("go-json"),
        });
    }
}

/// Whether the `go.work` in `workspace` lists `module`.
fn uses(tree: &Tree, workspace: &str, module: &str) -> bool {
    let text = tree.text(workspace, "go.work");
    let lines = text.lines().filter_map(|line| line.split("//").next()).filter(|line| !line.contains("=>"));
    let mut paths =
        lines.map(|line| line.trim().trim_start_matches("use ").trim_matches([' ', '(', ')', '"']));
    paths.any(|path| !path.is_empty() && joined(workspace, path) == module)
}
