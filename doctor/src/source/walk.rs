//! Visits the files of a project that git would not ignore, on every core.

use std::path::{Path, PathBuf};
use std::sync::mpsc;

use ignore::{DirEntry, WalkBuilder, WalkState};
use spec_codegen::inputs::{normalised, relative};

/// Larger files are bundles or data, not source that someone wrote.
const MAX_SOURCE_BYTES: u64 = 4 << 20;
/// Other people's code and tools' state, even where no `.gitignore` says so.
const FOREIGN_FOLDERS: [&str; 6] = [".git", "node_modules", ".venv", "venv", "__pycache__", ".tox"];

/// Calls `visit` with each file's path relative to `root`, and returns what it yields, sorted by path.
///
/// Hidden files are visited, and links to folders are not followed.
pub fn scan<T: Send>(root: &Path, visit: impl Fn(&str) -> Option<T> + Sync) -> Vec<(String, T)> {
    gather(root, &walk(root, None), visit)
}

/// The same, but it leaves out `openspec/`, whose many folders hold specs and fixtures, and no source.
pub fn scan_code<T: Send>(root: &Path, visit: impl Fn(&str) -> Option<T> + Sync) -> Vec<(String, T)> {
    gather(root, &walk(root, Some("openspec")), visit)
}

fn gather<T: Send>(
    root: &Path,
    walk: &WalkBuilder,
    visit: impl Fn(&str) -> Option<T> + Sync,
) -> Vec<(String, T)> {
    let (sender, receiver) = mpsc::channel();
    walk.build_parallel().run(|| {
        let (sender, visit) = (sender.clone(), &visit);
        Box::new(move |entry| {
            if let Some(entry) =
                entry.ok().filter(|entry| entry.file_type().is_some_and(|kind| !kind.is_dir()))
            {
                let path = relative(root, entry.path());
                if let Some(found) = visit(&path) {
                    let _ = sender.send((path, found));
                }
            }
            WalkState::Continue
        })
    });
    drop(sender);
    let mut found: Vec<_> = receiver.into_iter().collect();
    found.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    found
}

/// `root`, and each folder under it that [`scan`] looks into.
pub fn folders(root: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = walk(root, None).build().flatten();
    entries.filter(|entry| entry.file_type().is_some_and(|kind| kind.is_dir())).map(DirEntry::into_path)
}

/// The text of a source file with `\n` line ends, or nothing for one that is binary, huge or unreadable.
pub fn read(root: &Path, path: &str) -> Option<String> {
    let file = root.join(path);
    file.metadata().ok().filter(|metadata| metadata.is_file() && metadata.len() <= MAX_SOURCE_BYTES)?;
    let bytes = std::fs::read(file).ok().filter(|bytes| memchr::memchr(0, bytes).is_none())?;
    Some(normalised(
        String::from_utf8(bytes).unwrap_or_else(|bad| String::from_utf8_lossy(bad.as_bytes()).into()),
    ))
}

fn walk(root: &Path, left_out: Option<&'static str>) -> WalkBuilder {
    let mut walk = WalkBuilder::new(root);
    // A user's own global ignore file would make the answer differ between machines.
    walk.hidden(false).require_git(false).git_global(false).parents(false);
    walk.filter_entry(move |entry| {
        let left_out = left_out.filter(|_| entry.depth() == 1);
        !FOREIGN_FOLDERS.into_iter().chain(left_out).any(|folder| entry.file_name() == folder)
    });
    walk
}
