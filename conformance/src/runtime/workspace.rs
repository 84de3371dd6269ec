//! The folders of one world, and the paths that cannot leave them.

use std::collections::BTreeMap;
use std::fs::{self, DirBuilder, File};
use std::io::{self, Read};
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Component, Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use spec_codegen::fingerprint::Fingerprint;
use walkdir::WalkDir;

use crate::process::{Scratch, remove_tree};

const PRIVATE: u32 = 0o700;

/// Hands out the workspaces of a run.
pub(super) struct Workspaces {
    scratch: Scratch,
    keep: bool,
    made: AtomicU64,
    /// Boxes whose home and temporary folder were never touched. Renaming one is cheaper than making three folders.
    spare: Mutex<Vec<PathBuf>>,
}

/// A box with a workspace, a home and a temporary folder in it.
pub(super) struct Workspace {
    pub(super) outer: PathBuf,
    pub(super) work: PathBuf,
    pub(super) home: PathBuf,
    pub(super) tmp: PathBuf,
}

/// Each path in a workspace, with the digest of its kind, permissions and content.
pub(super) type Snapshot = BTreeMap<PathBuf, Fingerprint>;

impl Workspaces {
    pub(super) fn new(keep: bool) -> io::Result<Self> {
        Ok(Self { scratch: Scratch::new(keep)?, keep, made: AtomicU64::new(0), spare: Mutex::default() })
    }

    pub(super) fn folder(&self) -> &Path {
        self.scratch.path()
    }

    /// No path is used twice, so a process that escaped its group cannot reach a later scenario.
    pub(super) fn open(&self) -> io::Result<Workspace> {
        let outer = self.folder().join((self.made.fetch_add(1, Ordering::Relaxed) + 1).to_string());
        let workspace =
            Workspace { work: outer.join("work"), home: outer.join("home"), tmp: outer.join("tmp"), outer };
        match self.spare.lock().ok().and_then(|mut spare| spare.pop()) {
            Some(spare) => fs::rename(spare, &workspace.outer)?,
            None => [&workspace.outer, &workspace.home, &workspace.tmp]
                .into_iter()
                .try_for_each(|folder| DirBuilder::new().mode(PRIVATE).create(folder))?,
        }
        fs::create_dir(&workspace.work).map(|()| workspace)
    }

    pub(super) fn close(&self, workspace: Workspace) {
        if self.keep {
            return;
        }
        remove_tree(&workspace.work);
        let holds = |folder: &Path, entries| {
            folder
                .symlink_metadata()
                .is_ok_and(|found| found.is_dir() && found.permissions().mode() & 0o7777 == PRIVATE)
                && fs::read_dir(folder).is_ok_and(|found| found.count() == entries)
        };
        if holds(&workspace.outer, 2) && holds(&workspace.home, 0) && holds(&workspace.tmp, 0) {
            let _ = self.spare.lock().map(|mut spare| spare.push(workspace.outer));
        } else {
            remove_tree(&workspace.outer);
        }
    }
}

impl Workspace {
    /// Where a step's path leads, links and all.
    pub(super) fn resolve(&self, path: &str) -> Result<PathBuf, String> {
        self.walk(path, true)
    }

    /// The same, but a link at the very end is itself the place.
    pub(super) fn resolve_entry(&self, path: &str) -> Result<PathBuf, String> {
        self.walk(path, false)
    }

    /// The folder that a step's path starts in, and the rest of it.
    pub(super) fn base_of<'p>(&self, path: &'p str) -> (&Path, &'p str) {
        match path.strip_prefix("~/").or((path == "~").then_some("")) {
            Some(rest) => (&self.home, rest),
            None => (&self.work, path),
        }
    }

    fn walk(&self, path: &str, follow_last: bool) -> Result<PathBuf, String> {
        let outside = || format!("the path `{path}` leads outside the workspace");
        if path.is_empty() {
            return Err("this path is empty".to_owned());
        }
        let (base, rest) = self.base_of(path);
        // A program may print the absolute path of a file in the workspace, for a later step to look at.
        let inside = [&self.work, &self.home]
            .into_iter()
            .find_map(|base| Some((base.as_path(), Path::new(path).strip_prefix(base).ok()?)));
        let (base, rest) = inside.unwrap_or((base, Path::new(rest)));
        let mut place = base.to_owned();
        let mut components = rest.components().peekable();
        while let Some(component) = components.next() {
            match component {
                Component::Normal(name) => place.push(name),
                Component::CurDir => {}
                Component::ParentDir if place != base => _ = place.pop(),
                _ => return Err(outside()),
            }
            if (follow_last || components.peek().is_some()) && place.is_symlink() {
                place = place
                    .canonicalize()
                    .map_err(|_| format!("the path `{path}` has a link that leads nowhere"))?;
                if !place.starts_with(&self.work) && !place.starts_with(&self.home) {
                    return Err(outside());
                }
            }
        }
        Ok(place)
    }

    pub(super) fn snapshot(&self) -> io::Result<Snapshot> {
        let entries = WalkDir::new(&self.work).min_depth(1).into_iter().map(|entry| {
            let entry = entry?;
            let mut digest = Fingerprint::default()
                .and(entry.path().symlink_metadata()?.permissions().mode().to_le_bytes());
            if entry.file_type().is_symlink() {
                digest = digest.and(fs::read_link(entry.path())?.as_os_str().as_encoded_bytes());
            } else if entry.file_type().is_file() {
                let (mut file, mut block) = (File::open(entry.path())?, Vec::new());
                while file.by_ref().take(1 << 20).read_to_end(&mut block)? > 0 {
                    digest = digest.and(std::mem::take(&mut block));
                }
            }
            Ok((entry.path().strip_prefix(&self.work).unwrap_or(entry.path()).to_owned(), digest))
        });
        entries.collect()
    }

    /// What was added, changed or removed since `before`.
    pub(super) fn changes_since(&self, before: &Snapshot) -> io::Result<Vec<String>> {
        let after = self.snapshot()?;
        let altered = after.iter().filter(|(path, digest)| before.get(*path) != Some(digest));
        let altered =
            altered.map(|(path, _)| (path, if before.contains_key(path) { "changed" } else { "added" }));
        let removed = before.keys().filter(|path| !after.contains_key(*path)).map(|path| (path, "removed"));
        Ok(altered
            .chain(removed)
            .map(|(path, change)| format!("`{}` was {change}", path.display()))
            .collect())
    }
}
