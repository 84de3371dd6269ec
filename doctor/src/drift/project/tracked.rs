//! Asks git which files it tracks, in a way that writes nothing and runs nothing of the project's.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::process::{Command, Stdio};

use super::{ends_with_path, name_of};

/// The paths in git's index, relative to the project root.
pub(crate) struct Tracked {
    by_name: HashMap<String, HashSet<String>>,
}

impl Tracked {
    /// Nothing outside a repository, and git's complaint where there is one that it will not read.
    pub(crate) fn ask(root: &Path) -> Result<Option<Self>, String> {
        let root = std::path::absolute(root).map_err(|error| error.to_string())?;
        if !root.ancestors().any(|folder| folder.join(".git").exists()) {
            return Ok(None);
        }
        let output = Command::new("git")
            .args(["--no-optional-locks", "-c", "core.fsmonitor=false", "ls-files", "-z"])
            .current_dir(root)
            .stdin(Stdio::null())
            .output()
            .map_err(|error| format!("cannot run git: {error}"))?;
        if !output.status.success() {
            return Err(String::from_utf8_lossy(&output.stderr)
                .lines()
                .next()
                .unwrap_or_default()
                .to_owned());
        }
        let mut by_name: HashMap<String, HashSet<String>> = HashMap::new();
        for path in String::from_utf8_lossy(&output.stdout).split_terminator('\0') {
            by_name.entry(name_of(path).to_owned()).or_default().insert(path.to_owned());
        }
        Ok(Some(Self { by_name }))
    }

    /// Whether `path` is tracked, or lies in a submodule that is.
    pub(crate) fn holds(&self, path: &str) -> bool {
        let folders = path.match_indices('/').map(|(at, _)| &path[..at]);
        folders
            .chain([path])
            .any(|entry| self.by_name.get(name_of(entry)).is_some_and(|paths| paths.contains(entry)))
    }

    /// The tracked paths that are `suffix`, or end with it after a slash.
    pub(crate) fn ending_with(&self, suffix: &str) -> impl Iterator<Item = &str> {
        let named = self.by_name.get(name_of(suffix)).into_iter().flatten();
        named.map(String::as_str).filter(move |path| ends_with_path(path, suffix))
    }
}
