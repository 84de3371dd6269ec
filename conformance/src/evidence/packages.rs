//! The Cargo packages and Go modules of a source tree, whose names reports use in place of paths.

use std::collections::HashMap;
use std::sync::LazyLock;

use doctor::source::{folders_above, joined, split};
use regex::Regex;
use serde::Deserialize;

/// What manifests and `#[path]` attributes say about where source files belong.
#[derive(Default)]
pub(super) struct Packages {
    /// By folder.
    crates: HashMap<String, Manifest>,
    /// Each `go.mod`'s module path, by folder.
    modules: HashMap<String, String>,
    /// For a Rust file that a `#[path]` attribute names: the file that does so, and the module's name.
    mounts: HashMap<String, (String, String)>,
}

/// The parts of a `Cargo.toml` that name targets.
#[derive(Deserialize)]
pub(super) struct Manifest {
    package: Target,
    lib: Option<Target>,
    #[serde(default)]
    bin: Vec<Target>,
    #[serde(default)]
    test: Vec<Target>,
    #[serde(default)]
    example: Vec<Target>,
    #[serde(default)]
    bench: Vec<Target>,
}

#[derive(Deserialize)]
struct Target {
    #[serde(default)]
    name: String,
    path: Option<String>,
}

impl Packages {
    /// Whether [`Self::add`] has something to learn from a file.
    pub(super) fn is_described_by(path: &str, text: &str) -> bool {
        is_manifest(path) || path.ends_with(".rs") && text.contains("#[path")
    }

    pub(super) fn add(&mut self, path: &str, text: &str) {
        static MOUNT: LazyLock<Regex> = LazyLock::new(|| {
            let mount = r#"#\[path *= *"([^"]+)"\]\s*(?:#\[.*\]\s*)*(?:pub[^ ]* )?mod ([a-zA-Z0-9_]+)"#;
            Regex::new(mount).expect("a valid regex")
        });
        let (folder, name) = split(path);
        match name {
            "Cargo.toml" => self.crates.extend(toml::from_str(text).ok().map(|it| (folder.to_owned(), it))),
            "go.mod" => {
                let module =
                    text.lines().find_map(|line| line.strip_prefix("module")?.split_whitespace().next());
                self.modules.extend(module.map(|it| (folder.to_owned(), it.trim_matches('"').to_owned())));
            }
            _ => {
                for [file, module] in MOUNT.captures_iter(text).map(|mount| mount.extract().1) {
                    self.mounts.insert(joined(folder, file), (path.to_owned(), module.to_owned()));
                }
            }
        }
    }

    /// The folder and the manifest of the package that a Rust file is in.
    pub(super) fn crate_of<'p>(&self, path: &'p str) -> Option<(&'p str, &Manifest)> {
        folders_above(path).find_map(|folder| Some((folder, self.crates.get(folder)?)))
    }

    /// The file that declares a Rust file as a module under another name, and that name.
    pub(super) fn mount_of(&self, path: &str) -> Option<(&str, &str)> {
        self.mounts.get(path).map(|(file, module)| (file.as_str(), module.as_str()))
    }

    /// The import path of the package that a Go file is in.
    pub(super) fn import_path(&self, path: &str) -> Option<String> {
        let (folder, module) =
            folders_above(path).find_map(|folder| Some((folder, self.modules.get(folder)?)))?;
        Some(joined(module, &split(path).0[folder.len()..]))
    }
}

impl Manifest {
    /// Whether the package, its library or one of its binaries compiles under `name`.
    pub(super) fn has_crate(&self, name: &str) -> bool {
        let mut targets = [&self.package].into_iter().chain(&self.lib).chain(&self.bin);
        targets.any(|target| target.name.replace('-', "_") == name)
    }

    /// Whether a target's `path` ends in the file `name`.
    pub(super) fn declares(&self, name: &str) -> bool {
        let targets =
            self.lib.iter().chain([&self.bin, &self.test, &self.example, &self.bench].into_iter().flatten());
        targets.filter_map(|target| target.path.as_deref()).any(|path| split(path).1 == name)
    }

    /// Where the root file may be of the binary that nextest calls `id`, if it is this package's.
    pub(super) fn roots_of(&self, id: &str) -> Vec<String> {
        let (package, target) = id.split_once("::").unwrap_or((id, ""));
        if package != self.package.name {
            return Vec::new();
        }
        let (declared, folder, name) = match target.split_once('/') {
            _ if target.is_empty() => {
                return vec![
                    self.lib.as_ref().and_then(|lib| lib.path.clone()).unwrap_or("src/lib.rs".to_owned()),
                ];
            }
            Some(("bin", name)) => (&self.bin, "src/bin", name),
            Some(("example", name)) => (&self.example, "examples", name),
            Some(("bench", name)) => (&self.bench, "benches", name),
            _ => (&self.test, "tests", target),
        };
        if let Some(path) = declared.iter().find(|target| target.name == name).and_then(|it| it.path.clone())
        {
            return vec![path];
        }
        let main = (folder == "src/bin" && name == package).then(|| "src/main.rs".to_owned());
        [format!("{folder}/{name}.rs"), format!("{folder}/{name}/main.rs")].into_iter().chain(main).collect()
    }
}

pub(super) fn is_manifest(path: &str) -> bool {
    matches!(split(path).1, "Cargo.toml" | "go.mod")
}
