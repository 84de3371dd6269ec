//! Finds report files, tells new ones from old, and says which package each belongs to.

use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path, PathBuf};

use glob::{MatchOptions, Pattern};
use spec_codegen::inputs::relative;
use walkdir::WalkDir;

const MANIFESTS: [&str; 10] = [
    "package.json",
    "deno.json",
    "pyproject.toml",
    "setup.py",
    "setup.cfg",
    "pytest.ini",
    "Cargo.toml",
    "go.mod",
    "pom.xml",
    "build.gradle",
];

/// A report file as it is now. Writing to it, even the same bytes, makes it a different one.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(in crate::evidence) struct ReportFile {
    pub path: PathBuf,
    inode: u64,
    changed: (i64, i64),
}

impl ReportFile {
    fn new(path: &Path, metadata: &Metadata) -> Option<Self> {
        let changed = (metadata.ctime(), metadata.ctime_nsec());
        metadata.is_file().then(|| Self { path: path.components().collect(), inode: metadata.ino(), changed })
    }
}

/// The files that a glob or a plain path names, in order of their paths.
pub(in crate::evidence) fn matching(root: &Path, glob: &str) -> Result<Vec<ReportFile>, String> {
    let file_at = |path: &Path| ReportFile::new(path, &path.metadata().ok()?);
    if let Some(file) = file_at(&root.join(glob)) {
        return Ok(vec![file]);
    }
    let is_literal = |part: &Component| !part.as_os_str().to_string_lossy().contains(['*', '?', '[']);
    let start: PathBuf = Path::new(glob).components().take_while(is_literal).collect();
    let rest = Path::new(glob).strip_prefix(&start).unwrap_or(Path::new(glob));
    let pattern = Pattern::new(&rest.to_string_lossy())
        .map_err(|error| format!("`{glob}` is no glob: {}", error.msg))?;
    let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
    let start = root.join(start);
    // `**` follows no link, as workspaces link their packages into one another.
    let walk = WalkDir::new(&start).sort_by_file_name();
    let walk =
        if glob.contains("**") { walk } else { walk.max_depth(rest.components().count()).follow_links(true) };
    let entries =
        walk.into_iter().filter_entry(|entry| entry.depth() == 0 || entry.file_name() != "node_modules");
    let is_match =
        |path: &Path| path.strip_prefix(&start).is_ok_and(|rest| pattern.matches_path_with(rest, options));
    Ok(entries
        .flatten()
        .filter(|entry| is_match(entry.path()))
        .filter_map(|entry| file_at(entry.path()))
        .collect())
}

/// The nearest package at or above `folder`, relative to `root`. It is empty for the root or outside it.
pub(in crate::evidence) fn nearest_package(root: &Path, folder: &Path) -> String {
    let (Ok(root), Ok(folder)) = (root.canonicalize(), folder.canonicalize()) else { return String::new() };
    let mut folders = folder.ancestors().take_while(|folder| folder.starts_with(&root));
    let package = folders.find(|folder| MANIFESTS.iter().any(|manifest| folder.join(manifest).is_file()));
    package.map(|package| relative(&root, package)).unwrap_or_default()
}
