//! Finds the files under the spec folders and in changes, and the capability of each.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use crate::diagnostic::Diagnostic;
use crate::inputs;

/// The folders that hold specs, unless a config names others.
pub const SPEC_FOLDERS: [&str; 2] = ["openspec/specs", "specs"];
/// The folder that holds one folder for each change.
pub const CHANGES_FOLDER: &str = "openspec/changes";

/// The names of the changes that are not archived, sorted.
pub fn open_changes(root: &Path) -> Vec<String> {
    let folders = root
        .join(CHANGES_FOLDER)
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .filter(|entry| entry.path().is_dir());
    let names = folders.map(|entry| entry.file_name().to_string_lossy().into_owned());
    let mut names: Vec<_> = names.filter(|name| name != "archive" && !name.starts_with('.')).collect();
    names.sort();
    names
}

/// The Markdown files under some folders, each once, in a stable order.
#[derive(Default)]
pub(super) struct Listing {
    /// Those that may be specs.
    pub files: Vec<File>,
    pub steps_files: Vec<String>,
    /// An error for each folder or link that could not be followed.
    pub diagnostics: Vec<Diagnostic>,
}

pub(super) struct File {
    /// Relative to the project root.
    pub path: String,
    pub capability: String,
    /// Whether it is called `spec.md`, and so is a spec whatever it holds.
    pub is_named_spec: bool,
}

impl Listing {
    pub(super) fn of_folders(root: &Path, folders: &[String]) -> Self {
        let mut listing = Self::default();
        let mut seen = HashSet::new();
        for folder in folders {
            let folder: PathBuf =
                Path::new(folder).components().filter(|part| *part != Component::CurDir).collect();
            for found in inputs::markdown_files(root, &folder.to_string_lossy()) {
                match found {
                    Ok(path) if !seen.insert(path.clone()) => {}
                    Ok(path) if has_stem(&path, "steps") => listing.steps_files.push(path),
                    Ok(path) => {
                        let capability = capability(root, &folder, &path);
                        listing.files.push(File { capability, is_named_spec: has_stem(&path, "spec"), path });
                    }
                    Err(unreadable) => listing.diagnostics.push(unreadable.into()),
                }
            }
        }
        listing
    }

    /// The deltas of a change. One that touches no spec has none.
    pub(super) fn of_change(root: &Path, change: &str) -> Self {
        let folder = format!("{CHANGES_FOLDER}/{change}/specs");
        if root.join(&folder).exists() { Self::of_folders(root, &[folder]) } else { Self::default() }
    }
}

pub(super) fn has_stem(path: &str, stem: &str) -> bool {
    Path::new(path).file_stem().is_some_and(|found| found.eq_ignore_ascii_case(stem))
}

/// The path of a spec under `folder`, less `.md` or `/spec.md`. Where that leaves nothing, the last name before it.
fn capability(root: &Path, folder: &Path, path: &str) -> String {
    let file = root.join(path);
    let whole = if has_stem(path, "spec") {
        file.parent().unwrap_or(root).to_owned()
    } else {
        file.with_extension("")
    };
    let inside =
        whole.strip_prefix(root.join(folder)).ok().map(Path::as_os_str).filter(|inside| !inside.is_empty());
    inside.or(whole.file_name()).unwrap_or("spec".as_ref()).to_string_lossy().into_owned()
}
