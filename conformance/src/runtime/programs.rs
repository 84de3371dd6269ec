//! Finds the programs that scenarios run, and puts the configured ones first on their `PATH`.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use spec_codegen::script::words;

pub(super) struct Programs {
    /// The words that each name stands for. The first is an absolute path.
    commands: HashMap<String, Vec<String>>,
    /// The caller's `PATH`, after a folder of scripts that run those commands.
    pub(super) path: OsString,
}

impl Programs {
    pub(super) fn new(root: &Path, programs: &[(String, String)], scratch: &Path) -> Result<Self, String> {
        let (mut commands, shims) = (HashMap::new(), scratch.join("bin"));
        for (name, line) in programs {
            if !commands.contains_key(name) {
                let fault = |reason| format!("the program `{name}` cannot be run: {reason}");
                let command = resolve(root, line).map_err(fault)?;
                let script = format!("exec {} \"$@\"", words::join(&command));
                write_script(&shims, name, &script).map_err(|error| fault(error.to_string()))?;
                commands.insert(name.clone(), command);
            }
        }
        let inherited = std::env::var_os("PATH").unwrap_or_else(|| "/usr/bin:/bin".into());
        Ok(Self {
            path: if commands.is_empty() { inherited } else { ahead_of(&shims, &inherited) },
            commands,
        })
    }

    pub(super) fn command(&self, name: &str) -> Option<&[String]> {
        self.commands.get(name).map(Vec::as_slice)
    }
}

/// The words of a configured command, with its program and each `./` or `../` word as absolute paths.
pub(crate) fn resolve(root: &Path, line: &str) -> Result<Vec<String>, String> {
    let mut command = words::split_line(line).map_err(|fault| fault.to_string())?;
    for word in command.iter_mut().filter(|word| word.starts_with("./") || word.starts_with("../")) {
        let path = root.join(word.trim_start_matches("./"));
        if !path.exists() {
            return Err(format!("`{word}` does not exist under the project root"));
        }
        *word = path.to_string_lossy().into_owned();
    }
    let program = find_on_path(&command[0], &std::env::var_os("PATH").unwrap_or_default(), root)?;
    command[0] = program.to_string_lossy().into_owned();
    Ok(command)
}

/// The file that a shell in `folder` would run for `name`.
pub(crate) fn find_on_path(name: &str, path: &OsStr, folder: &Path) -> Result<PathBuf, String> {
    let runs = |file: &PathBuf| {
        file.metadata().is_ok_and(|found| found.is_file() && found.permissions().mode() & 0o111 != 0)
    };
    if name.contains('/') {
        return Some(folder.join(name))
            .filter(runs)
            .ok_or_else(|| format!("`{name}` is not an executable file"));
    }
    let mut files = std::env::split_paths(path).map(|place| folder.join(place).join(name));
    files.find(runs).ok_or_else(|| format!("`{name}` was not found on the PATH"))
}

pub(super) fn ahead_of(folder: &Path, path: &OsStr) -> OsString {
    [folder.as_os_str(), path].join(OsStr::new(":"))
}

pub(super) fn write_script(folder: &Path, name: &str, script: &str) -> io::Result<()> {
    if name.is_empty() || name.contains('/') {
        return Err(io::Error::other("a program's name has to be one word with no `/`"));
    }
    fs::create_dir_all(folder)?;
    write_executable(&folder.join(name), format!("#!/bin/sh\n{script}\n").as_bytes(), 0o755)
}

/// Writes a file that can be run at once.
///
/// A child that another thread is just starting holds this descriptor until it has called exec, and until
/// then Linux refuses to run the file. The lock goes with the last copy, so waiting for it closes that gap.
pub(super) fn write_executable(path: &Path, mut content: impl Read, mode: u32) -> io::Result<()> {
    let mut file = File::options().write(true).create(true).truncate(true).mode(mode).open(path)?;
    io::copy(&mut content, &mut file)?;
    file.lock()?;
    drop(file);
    File::open(path)?.lock_shared()
}
