//! The steps that look at a workspace's files, or take one away.

use std::{fs, io};

use spec_codegen::script::Presence;

use super::text::mismatch;
use super::{Result, World};
use crate::process::remove_tree;

const MAX_FILE_BYTES: u64 = 64 << 20;

pub(super) fn bytes(hex: &str) -> Result<Vec<u8>> {
    let digits: Option<Vec<u32>> =
        hex.chars().filter(|c| !c.is_whitespace()).map(|c| c.to_digit(16)).collect();
    let digits = digits
        .filter(|digits| digits.len() % 2 == 0)
        .ok_or_else(|| format!("`{hex}` is not pairs of hex digits"))?;
    Ok(digits.chunks(2).map(|pair| (pair[0] * 16 + pair[1]) as u8).collect())
}

pub(super) fn remove(world: &World, path: &str) -> Result {
    let place = world.workspace()?.resolve_entry(path)?;
    if fs::remove_file(&place).is_err() {
        remove_tree(&place);
    }
    is_present(world, path, Presence::Absent)
}

pub(super) fn read(world: &World, path: &str) -> Result<Vec<u8>> {
    let file = world.path(path)?;
    let content = file.metadata().and_then(|found| match found {
        _ if !found.is_file() => Err(io::Error::other("it is not a regular file")),
        _ if found.len() > MAX_FILE_BYTES => Err(io::Error::other("it is larger than the limit of 64 MiB")),
        _ => fs::read(&file),
    });
    content.map_err(|error| format!("the file `{path}` cannot be read: {error}").into())
}

pub(super) fn is_present(world: &World, path: &str, expected: Presence) -> Result {
    let place = world.workspace()?.resolve_entry(path)?;
    let is_absent =
        |error: io::Error| matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory);
    match expected {
        Presence::Exists if place.exists() => Ok(()),
        Presence::IsDirectory if place.is_dir() => Ok(()),
        Presence::Absent if place.symlink_metadata().is_err_and(is_absent) => Ok(()),
        Presence::Absent => Err(format!("`{path}` exists, and should not").into()),
        Presence::IsDirectory if place.exists() => Err(format!("`{path}` is not a directory").into()),
        _ => {
            let nearest = place.ancestors().skip(1).find_map(|folder| fs::read_dir(folder).ok());
            let mut names: Vec<_> = nearest
                .into_iter()
                .flatten()
                .flatten()
                .map(|entry| entry.file_name().to_string_lossy().into_owned())
                .collect();
            names.sort();
            Err(mismatch(
                &format!("`{path}` does not exist"),
                path,
                &format!(
                    "its nearest folder holds: {}",
                    if names.is_empty() { "nothing".to_owned() } else { names.join(", ") }
                ),
            ))
        }
    }
}

pub(super) fn matches_a_file(world: &World, glob: &str, expected: Presence) -> Result {
    let (base, rest) = world.workspace()?.base_of(glob);
    if rest.is_empty() || rest.starts_with('/') || rest.split('/').any(|part| part == "..") {
        return Err(format!("the glob `{glob}` is empty, or leads outside the workspace").into());
    }
    // The folders before the first wildcard are a path like any other, and may be links.
    let plain = glob.split(['*', '?', '[']).next().unwrap_or_default();
    let (folder, wild) = glob.split_at(plain.rfind('/').map_or(0, |at| at + 1));
    let top = if folder.is_empty() { base.to_owned() } else { world.path(folder)? };
    if !top.is_dir() {
        return is_present(world, glob, expected);
    }
    let pattern =
        glob::Pattern::new(wild).map_err(|error| format!("`{glob}` is not a glob: {}", error.msg))?;
    let options = glob::MatchOptions { require_literal_separator: true, ..glob::MatchOptions::new() };
    let mut files = Vec::new();
    // With `**`, links could lead round and round.
    let depth = if wild.contains("**") { usize::MAX } else { wild.split('/').count() };
    let walk = walkdir::WalkDir::new(&top).min_depth(1).max_depth(depth).sort_by_file_name();
    let mut entries = walk.follow_links(depth < usize::MAX).into_iter();
    while let Some(entry) = entries.next() {
        let name = |path| spec_codegen::inputs::relative(&top, path);
        match &entry {
            Ok(entry) if !entry.file_type().is_dir() => files.push(name(entry.path())),
            Ok(link) if link.path_is_symlink() => {
                files.push(name(link.path()));
                if world.path(&format!("{folder}{}", name(link.path()))).is_err() {
                    entries.skip_current_dir();
                }
            }
            Ok(_) => {}
            Err(error) => {
                files.push(name(error.path().filter(|path| path.is_symlink()).ok_or(error.to_string())?))
            }
        }
    }
    match (files.iter().find(|file| pattern.matches_with(file, options)), expected) {
        (Some(file), Presence::Absent) => {
            Err(format!("`{folder}{file}` matches `{glob}`, and no file should").into())
        }
        (None, Presence::Exists | Presence::IsDirectory) => {
            Err(mismatch("no file matches the glob", glob, &files.join("\n")))
        }
        _ => Ok(()),
    }
}
