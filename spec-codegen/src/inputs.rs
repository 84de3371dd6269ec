//! The files that a contract is made from: finding them, reading them, and their digest.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use walkdir::WalkDir;

use crate::fingerprint::Fingerprint;

/// The name of a project's config.
pub const CONFIG_FILE: &str = "conformance.toml";
const MAX_FILE_BYTES: u64 = 16 << 20;

/// A file or folder that could not be read.
#[derive(Debug)]
pub struct Unreadable {
    /// Its path, relative to the project root.
    pub path: String,
    /// The line of the fault, or 1.
    pub line: u32,
    /// The cause, for a person.
    pub reason: String,
}

/// Every Markdown file at or under `folder`, as sorted paths relative to `root`. Links are followed.
pub fn markdown_files<'a>(
    root: &'a Path,
    folder: &str,
) -> impl Iterator<Item = Result<String, Unreadable>> + use<'a> {
    // Editors keep lock files and swap files under names that start with these.
    let scratch = |name: &[u8]| name.starts_with(b".#") || name.starts_with(b"._") || name.starts_with(b"~$");
    let is_markdown = move |path: &Path| {
        path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("md"))
            && !path.file_name().is_some_and(|name| scratch(name.as_encoded_bytes()))
    };
    WalkDir::new(root.join(folder)).follow_links(true).sort_by_file_name().into_iter().filter_map(
        move |entry| {
            match entry {
                Ok(entry) if is_misnamed(entry.path()) => {
                    let reason = "only names that end in .md are read; rename it".to_owned();
                    Some(Err(Unreadable { path: relative(root, entry.path()), line: 1, reason }))
                }
                Ok(entry) => (entry.file_type().is_file() && is_markdown(entry.path()))
                    .then(|| Ok(relative(root, entry.path()))),
                // Everything behind a link to an enclosing folder is visited anyway.
                Err(error) if error.loop_ancestor().is_some() => None,
                Err(error) => {
                    let path = error.path().unwrap_or(root);
                    let harmless = path.extension().is_some() && !is_markdown(path) && !path.exists();
                    let reason = error.io_error().map_or_else(|| error.to_string(), io::Error::to_string);
                    (!harmless).then(|| Err(Unreadable { path: relative(root, path), line: 1, reason }))
                }
            }
        },
    )
}

/// Whether the file is meant as a spec, under a name that an editor chose. Passing it over would lose its scenarios.
fn is_misnamed(path: &Path) -> bool {
    let names = ["spec.md.txt", "spec.markdown", "spec.mdx"];
    path.file_name().is_some_and(|name| names.iter().any(|known| name.eq_ignore_ascii_case(known)))
}

/// `path` as users see it: relative to `root` where it lies under it.
pub fn relative(root: &Path, path: &Path) -> String {
    path.strip_prefix(root).unwrap_or(path).to_string_lossy().into_owned()
}

/// Reads a UTF-8 file of at most 16 MiB, without its byte order mark and with `\n` line ends.
pub fn read_text(root: &Path, path: &str) -> Result<String, Unreadable> {
    decoded(path, read_bounded(&root.join(path)))
}

/// What was read from the file at `path`, as [`read_text`] gives it.
pub fn decoded(path: &str, bytes: io::Result<Vec<u8>>) -> Result<String, Unreadable> {
    let unreadable = |line, reason| Unreadable { path: path.to_owned(), line, reason };
    let bytes = bytes.map_err(|error| unreadable(1, error.to_string()))?;
    let text = String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = valid.iter().filter(|&&byte| byte == b'\n').count() as u32 + 1;
        unreadable(line, NOT_UTF8.to_owned())
    })?;
    // UTF-16 with no byte order mark is valid UTF-8 in which nothing would be recognised.
    match text.find('\0') {
        Some(at) => Err(unreadable(text[..at].matches('\n').count() as u32 + 1, NOT_UTF8.to_owned())),
        None => Ok(normalised(text)),
    }
}

const NOT_UTF8: &str = "the file is not UTF-8 text; save it as UTF-8";

fn read_bounded(path: &Path) -> io::Result<Vec<u8>> {
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if metadata.len() > MAX_FILE_BYTES {
        return Err(io::Error::other("the file is larger than the limit of 16 MiB; split it"));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
    File::open(path)?.take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// `text` without its byte order mark, and with `\n` line ends.
pub fn normalised(mut text: String) -> String {
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

/// The [`digest`], followed by the phrases and public signatures in the bindings of the suite at `suite`.
///
/// The rest of those files is compiled into the suite, so an edit to it leaves the suite fresh.
pub fn suite_digest(
    root: &Path,
    folders: &[impl AsRef<str>],
    files: &[impl AsRef<str>],
    suite: &str,
) -> Fingerprint {
    let digest = digest(root, folders, files);
    let bindings = root.join(suite).join("bindings");
    let modules = WalkDir::new(&bindings).follow_links(true).sort_by_file_name().into_iter().flatten();
    let files = modules.map(walkdir::DirEntry::into_path).chain([bindings.with_extension("rs")]);
    let files = files.filter(|file| file.extension().is_some_and(|ending| ending == "rs"));
    files.map(|file| relative(root, &file)).fold(digest, |mut digest, path| {
        let text = read_text(root, &path).unwrap_or_default() + "\n";
        let mut rest = text.as_str();
        while let Some((line, after)) = rest.split_once('\n') {
            let words: Vec<&str> = line.split_whitespace().take(2).collect();
            match words[..] {
                ["///", "GIVEN" | "WHEN" | "THEN"] => digest = digest.and(&path).and(line.trim()),
                [visibility, "fn"] if visibility.starts_with("pub") => {
                    // rustfmt may wrap it, and add a last comma.
                    let signature = rest.split('{').next().unwrap_or_default();
                    digest =
                        digest.and(&path).and(signature.replace(|c: char| c.is_whitespace() || c == ',', ""));
                }
                _ => {}
            }
            rest = after;
        }
        digest
    })
}

/// The digest of the generator's version, of the Markdown files under `folders`, and of `files`.
///
/// A file that is absent or unreadable counts as such, so its arrival changes the digest.
pub fn digest(root: &Path, folders: &[impl AsRef<str>], files: &[impl AsRef<str>]) -> Fingerprint {
    let found = folders.iter().flat_map(|folder| markdown_files(root, folder.as_ref()));
    let found = found.map(|file| file.unwrap_or_else(|unreadable| unreadable.path));
    let start = Fingerprint::default().and(env!("CARGO_PKG_VERSION"));
    found.chain(files.iter().map(|file| file.as_ref().to_owned())).fold(
        start,
        |digest, path| match read_text(root, &path) {
            Ok(text) => digest.and(path).and(text),
            Err(_) if root.join(&path).exists() => digest.and(path),
            Err(_) => digest,
        },
    )
}
