//! What a run's results are results of.

use std::path::Path;
use std::process::{Command, Stdio};

use serde::{Deserialize, Serialize};
use spec_codegen::fingerprint::Fingerprint;
use spec_codegen::inputs::{self, relative};
use walkdir::{DirEntry, WalkDir};

use super::Order;
use crate::project::{CHANGES_FOLDER, Project};

/// Taken before anything runs.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Record {
    /// Nothing outside git.
    pub(crate) commit: Option<String>,
    /// Whether tracked files differ from that commit, or may: git is missing or refuses the checkout.
    pub(crate) modified: bool,
    /// Of the specs, the selected changes, the steps, the fixtures and the config.
    pub(crate) digest: String,
    /// The names that `--program` gave another command.
    pub(crate) programs: Vec<String>,
}

impl Record {
    pub(super) fn take(project: &Project, order: &Order) -> Self {
        let root = project.root();
        let commit = git(root, &["rev-parse", "--verify", "HEAD"]);
        let is_checkout = |folder: &Path| folder.join(".git/HEAD").exists() || folder.join(".git").is_file();
        let status = || git(root, &["status", "--porcelain", "--untracked-files=no"]);
        let modified = (commit.is_some() || root.ancestors().any(is_checkout))
            && status().is_none_or(|status| commit.is_some() && !status.is_empty());
        let digest = digest_of_specs(project, order);
        let walk = |folder: &Path| WalkDir::new(folder).sort_by_file_name();
        let fixtures = walk(&root.join(&project.config.fixtures)).min_depth(1).max_depth(1);
        // A walk from each fixture follows a link that is the fixture, and none inside it.
        let entries = fixtures.into_iter().flatten().flat_map(|fixture| walk(fixture.path())).flatten();
        let digest = entries.fold(digest, |digest, entry| with_entry(digest, root, &entry));
        let programs = order.programs.iter().map(|(name, _)| name.clone()).collect();
        Self { commit, modified, digest: digest.to_string(), programs }
    }
}

/// Of the specs, the selected changes, the steps and the config.
pub(super) fn digest_of_specs(project: &Project, order: &Order) -> Fingerprint {
    let changes = order.changes().iter().map(|change| format!("{CHANGES_FOLDER}/{change}/specs"));
    let folders: Vec<String> = project.spec_folders().into_iter().chain(changes).collect();
    inputs::digest(project.root(), &project.existing(folders), &project.setting_files())
}

fn with_entry(digest: Fingerprint, root: &Path, entry: &DirEntry) -> Fingerprint {
    let (path, kind) = (entry.path(), entry.file_type());
    let content = if kind.is_symlink() {
        path.read_link().map(|target| target.into_os_string().into_encoded_bytes()).ok()
    } else {
        kind.is_file().then(|| std::fs::read(path).ok()).flatten()
    };
    digest.and(relative(root, path)).and(content.unwrap_or_default())
}

/// Without optional locks, git leaves its index as it is.
fn git(root: &Path, arguments: &[&str]) -> Option<String> {
    let mut git = Command::new("git");
    let output = git
        .arg("--no-optional-locks")
        .args(arguments)
        .current_dir(root)
        .stdin(Stdio::null())
        .output()
        .ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
