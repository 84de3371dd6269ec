//! Copies a fixture into a workspace.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Component, Path};

use walkdir::WalkDir;

use super::programs::write_executable;
use super::workspace::Workspace;
use super::{Result, Settings};

/// Links stay links. A file replaces one that an earlier step made, and is never written through a link.
pub(super) fn copy(settings: &Settings, name: &str, workspace: &Workspace) -> Result {
    let folder = settings.root.join(&settings.fixtures).join(name);
    let is_name =
        !name.is_empty() && Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
    if !is_name || !folder.is_dir() {
        return Err(format!("there is no fixture `{name}` in {}", settings.fixtures).into());
    }
    for entry in WalkDir::new(&folder).min_depth(1) {
        let entry = entry?;
        let relative = format!("./{}", entry.path().strip_prefix(&folder)?.display());
        if entry.file_type().is_dir() {
            fs::create_dir_all(workspace.resolve(&relative)?)?;
            continue;
        }
        let target = workspace.resolve_entry(&relative)?;
        let _ = fs::remove_file(&target);
        if entry.file_type().is_symlink() {
            symlink(fs::read_link(entry.path())?, target)?;
        } else if !entry.file_type().is_file() {
            return Err(format!(
                "`{relative}` in the fixture `{name}` is neither a file, a folder nor a link"
            )
            .into());
        } else {
            copy_file(entry.path(), &target)?;
        }
    }
    Ok(())
}

fn copy_file(from: &Path, to: &Path) -> io::Result<()> {
    match from.metadata()?.permissions().mode() {
        mode if mode & 0o111 != 0 => write_executable(to, File::open(from)?, mode),
        _ => fs::copy(from, to).map(drop),
    }
}
