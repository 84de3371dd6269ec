//! The files in which a project's packages and tests are looked for.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::source::{self, folders_above, joined, split};

/// Folders of test data, of other people's code and of build output.
const FOREIGN: [&str; 7] =
    ["__fixtures__", "dist", "fixtures", "site-packages", "testdata", "third_party", "vendor"];
/// Folders whose packages are samples. Their other files may be the project's own.
const SAMPLES: [&str; 5] = ["example", "examples", "openspec", "template", "templates"];
const MANIFESTS: [&str; 5] = ["Cargo.toml", "go.mod", "package.json", "pyproject.toml", "setup.py"];

pub(super) struct Tree<'a> {
    root: &'a Path,
    files: BTreeSet<String>,
    /// Whether a program is on the `PATH`.
    pub is_installed: &'a dyn Fn(&str) -> bool,
}

impl<'a> Tree<'a> {
    pub(super) fn new(root: &'a Path, is_installed: &'a dyn Fn(&str) -> bool) -> Self {
        let all = source::scan(root, |_| Some(()));
        let mut tree = Self { root, files: all.into_iter().map(|(path, ())| path).collect(), is_installed };
        tree.files = tree.files().filter(|path| tree.is_own(path)).map(str::to_owned).collect();
        tree
    }

    /// The project's own files, in order.
    pub(super) fn files(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(String::as_str)
    }

    /// Whether `name` is one of the project's own files in `folder`.
    pub(super) fn lists(&self, folder: &str, name: &str) -> bool {
        self.files.contains(&joined(folder, name))
    }

    /// Whether `name` is in `folder`, even if git ignores it.
    pub(super) fn has(&self, folder: &str, name: &str) -> bool {
        self.root.join(folder).join(name).exists()
    }

    /// A file's text, which is empty if it cannot be read.
    pub(super) fn text(&self, folder: &str, name: &str) -> String {
        source::read(self.root, &joined(folder, name)).unwrap_or_default()
    }

    /// A TOML file's content, which is empty if it cannot be read.
    pub(super) fn toml(&self, folder: &str, name: &str) -> serde_json::Value {
        toml::from_str(&self.text(folder, name)).unwrap_or_default()
    }

    /// The nearest folder above the file `path` that holds one of `manifests`.
    pub(super) fn package_of<'p>(&self, path: &'p str, manifests: &[&str]) -> Option<&'p str> {
        folders_above(path).find(|folder| manifests.iter().any(|name| self.lists(folder, name)))
    }

    /// The files that `is_test` picks, by the folder of their `manifest`.
    pub(super) fn tests_by_package(
        &self,
        manifest: &str,
        is_test: impl Fn(&str) -> bool,
    ) -> BTreeMap<&str, Vec<&str>> {
        let mut packages: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for path in self.files().filter(|path| is_test(path)) {
            if let Some(package) = self.package_of(path, &[manifest]) {
                packages.entry(package).or_default().push(path);
            }
        }
        packages
    }

    fn is_own(&self, path: &str) -> bool {
        let package = self.package_of(path, &MANIFESTS).unwrap_or_default();
        !folders_above(path).filter(|folder| !folder.is_empty()).any(|folder| {
            let (parent, name) = split(folder);
            // A member of a workspace may have any name.
            let is_member = matches!(parent, "packages" | "crates");
            let is_sample = SAMPLES.contains(&name) && folder.len() <= package.len();
            let is_output =
                name == "target" && ["Cargo.toml", "pom.xml"].iter().any(|it| self.lists(parent, it));
            let is_foreign = FOREIGN.contains(&name) || is_output || is_sample || name.starts_with('.');
            is_foreign && !is_member || self.lists(folder, spec_codegen::inputs::CONFIG_FILE)
        })
    }
}

/// `folder`, and then each folder above it up to the project root.
pub(super) fn upward(folder: &str) -> impl Iterator<Item = &str> {
    Some(folder).filter(|folder| !folder.is_empty()).into_iter().chain(folders_above(folder))
}

/// The way from `folder` down to `path`, if that lies inside it.
pub(super) fn inside<'p>(folder: &str, path: &'p str) -> Option<&'p str> {
    let rest = if folder.is_empty() { path } else { path.strip_prefix(folder)?.strip_prefix('/')? };
    Some(rest).filter(|rest| !rest.is_empty())
}
