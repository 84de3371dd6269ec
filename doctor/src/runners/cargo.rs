//! Cargo: one command for each workspace, and for each package outside a workspace.

use std::collections::BTreeSet;

use super::tree::{Tree, inside, upward};
use super::{Found, Suite};
use crate::index::may_hold_tests;
use crate::source::{joined, split};

const MANIFEST: &str = "Cargo.toml";

pub(super) fn recognise(tree: &Tree, found: &mut Found) {
    let is_test = |path: &str| path.ends_with(".rs") && may_hold_tests(path, &tree.text("", path));
    let packages = tree.tests_by_package(MANIFEST, is_test).into_keys();
    // `cargo test` succeeds with no tests, and finds those in doc comments.
    let packages = packages.chain(tree.lists("", MANIFEST).then_some(""));
    let folders: BTreeSet<&str> = packages.map(|it| workspace_of(tree, it).unwrap_or(it)).collect();
    for folder in folders {
        let scope = if tree.toml(folder, MANIFEST)["workspace"].is_object() { " --workspace" } else { "" };
        found.suites.push(Suite {
            runner: "cargo",
            folder: folder.to_owned(),
            command: format!("cargo test{scope} --no-fail-fast"),
            format: Some("libtest"),
        });
    }
}

/// Whether a Rust file lies where a target of its package could reach it. Outside a package, any may.
pub(super) fn compiles(tree: &Tree, path: &str) -> bool {
    let Some(package) = tree.package_of(path, &[MANIFEST]) else { return true };
    let is_under = |folder: &str| inside(&joined(package, folder), path).is_some();
    ["src", "tests", "benches", "examples"].into_iter().any(is_under) || {
        let manifest = tree.toml(package, MANIFEST);
        let targets = ["bin", "test", "bench", "example"].map(|kind| manifest[kind].as_array());
        let targets = targets.into_iter().flatten().flatten().chain([&manifest["lib"]]);
        targets.filter_map(|target| target["path"].as_str()).any(|root| is_under(split(root).0))
    }
}

/// Cargo refuses a package under a workspace that neither holds nor excludes it.
fn workspace_of<'p>(tree: &Tree, package: &'p str) -> Option<&'p str> {
    upward(package).find(|folder| {
        let manifest = tree.toml(folder, MANIFEST);
        let excluded = manifest["workspace"]["exclude"].as_array().into_iter().flatten();
        let mut excluded = excluded.filter_map(|path| Some(joined(folder, path.as_str()?)));
        manifest["workspace"].is_object()
            && !excluded.any(|path| path == package || inside(&path, package).is_some())
    })
}
