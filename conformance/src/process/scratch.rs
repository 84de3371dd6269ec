//! A private temporary folder that is removed on drop, and on a signal.

use std::fs::{self, DirBuilder, Permissions};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};

use super::supervisor;

/// A temporary folder that only this user can enter. Its path has no links in it.
pub(crate) struct Scratch {
    path: PathBuf,
    kept: bool,
}

impl Scratch {
    /// Makes the folder. A `kept` one is never removed.
    pub(crate) fn new(kept: bool) -> io::Result<Self> {
        let create = || {
            let name = format!("spk-{:012x}", RandomState::new().hash_one(std::process::id()) >> 16);
            let path = std::env::temp_dir().canonicalize()?.join(name);
            DirBuilder::new().mode(0o700).create(&path).map(|()| Self { path, kept })
        };
        supervisor::adopt(create, |charges, scratch| {
            charges.folders.extend((!kept).then(|| scratch.path.clone()))
        })
        .map_err(|error| {
            let parent = std::env::temp_dir();
            io::Error::new(error.kind(), format!("cannot make a folder in {}: {error}", parent.display()))
        })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if !self.kept {
            remove_tree(&self.path);
            supervisor::charges().folders.retain(|folder| *folder != self.path);
        }
    }
}

/// Removes a folder, even where a command made parts of it read-only or is still dying in it.
pub(crate) fn remove_tree(folder: &Path) {
    for _ in 0..3 {
        match fs::remove_dir_all(folder) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => unlock(folder),
            _ => return,
        }
    }
}

fn unlock(top: &Path) {
    let mut folders = vec![top.to_owned()];
    while let Some(folder) = folders.pop() {
        if folder.symlink_metadata().is_ok_and(|metadata| metadata.is_dir()) {
            let _ = fs::set_permissions(&folder, Permissions::from_mode(0o700));
            folders.extend(fs::read_dir(&folder).into_iter().flatten().flatten().map(|entry| entry.path()));
        }
    }
}
