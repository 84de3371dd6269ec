//! pytest: one command for each package, in the environment that the project keeps for it.

use std::collections::BTreeSet;

use super::tree::{Tree, inside, upward};
use super::{Found, Suite, word};
use crate::source::{joined, split};

const PROJECT: &str = "pyproject.toml";
const MANIFESTS: [&str; 5] = [PROJECT, "setup.py", "setup.cfg", "pytest.ini", "tox.ini"];
/// Each tool that keeps an environment, after its lock file.
const TOOLS: [(&str, &str); 4] =
    [("uv.lock", "uv"), ("poetry.lock", "poetry"), ("pdm.lock", "pdm"), ("Pipfile.lock", "pipenv")];

pub(super) fn recognise(tree: &Tree, found: &mut Found) {
    let tests = tree.files().filter(|path| is_test(tree, path));
    let packages: BTreeSet<&str> = tests.map(|path| package_of(tree, path)).collect();
    for &package in &packages {
        let nested = packages.iter().filter_map(|other| inside(package, other));
        // `--ignore` does not hold against `testpaths`.
        let ignored: String =
            nested.map(|folder| format!(" --ignore-glob={}", word(&format!("{folder}/*")))).collect();
        found.suites.push(Suite {
            runner: "pytest",
            folder: package.to_owned(),
            command: format!("{} -m pytest{ignored} --junitxml={{report}}", python(tree, package)),
            format: None,
        });
    }
}

/// Whether pytest collects something from a file. With nothing to collect, it fails.
fn is_test(tree: &Tree, path: &str) -> bool {
    let is_chosen = || {
        let package = package_of(tree, path);
        MANIFESTS.iter().any(|name| tree.text(package, name).contains("python_files"))
    };
    let is_named = |stem: &str| {
        stem.starts_with("test_") || stem.ends_with("_test") || stem.contains("test") && is_chosen()
    };
    split(path).1.strip_suffix(".py").is_some_and(is_named) && tree.text("", path).contains("def test")
}

/// A back end often has only a `requirements.txt`. So may a folder of tests, which is no package.
fn package_of<'p>(tree: &Tree, path: &'p str) -> &'p str {
    let by_requirements = || {
        let folder = tree.package_of(path, &["requirements.txt"]);
        folder.filter(|folder| !folder.split('/').any(|name| matches!(name, "test" | "tests")))
    };
    tree.package_of(path, &MANIFESTS).or_else(by_requirements).unwrap_or_default()
}

/// The command that starts the package's Python, from its folder.
fn python(tree: &Tree, package: &str) -> String {
    let environment = upward(package).enumerate().find_map(|(depth, folder)| {
        let tool = TOOLS.iter().find(|(lock, tool)| tree.has(folder, lock) && (tree.is_installed)(tool));
        match tool {
            Some((_, "uv")) => Some(format!("uv run{} python", uv_options(tree, package, folder))),
            Some((_, tool)) => Some(format!("{tool} run python")),
            None => [".venv", "venv"]
                .into_iter()
                .map(|name| joined(name, "bin/python"))
                .find(|python| tree.has(folder, python))
                .map(|python| "../".repeat(depth) + &python),
        }
    });
    environment.unwrap_or_else(|| "python3".to_owned())
}

/// What `uv run` must be told so that it installs pytest.
fn uv_options(tree: &Tree, package: &str, workspace: &str) -> String {
    let scope = if package == workspace { "" } else { " --all-packages" };
    let projects = [package, workspace].map(|folder| tree.toml(folder, PROJECT));
    let has_pytest = |list: &serde_json::Value| list.to_string().contains("\"pytest");
    let is_default = projects.iter().any(|project| {
        let lists = ["/project/dependencies", "/dependency-groups/dev", "/tool/uv/dev-dependencies"];
        lists.iter().filter_map(|list| project.pointer(list)).any(has_pytest)
    });
    let named = projects.iter().find_map(|project| {
        let tables = [("group", "/dependency-groups"), ("extra", "/project/optional-dependencies")];
        tables.iter().find_map(|(option, table)| {
            let (name, _) = project.pointer(table)?.as_object()?.iter().find(|(_, list)| has_pytest(list))?;
            Some(format!(" --{option} {}", word(name)))
        })
    });
    match named {
        _ if is_default => scope.to_owned(),
        Some(option) => format!("{scope}{option}"),
        None => format!("{scope} --with pytest"),
    }
}
