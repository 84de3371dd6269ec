//! A throwaway project to run `spk` and Cargo in.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::{Duration, Instant};
use std::{env, fs};

use serde_json::Value;
use tempfile::TempDir;

pub(crate) const PACKAGE: &str = env!("CARGO_MANIFEST_DIR");
pub(crate) const SPEC: &str = "openspec/specs/demo/spec.md";

pub(crate) struct Project(TempDir);

impl Project {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A copy of a folder of this package. A crate in it is pointed at this checkout and its locked versions.
    #[track_caller]
    pub(crate) fn copy_of(folder: &str) -> Self {
        let (project, from) = (Self::new(), Path::new(PACKAGE).join(folder));
        let entries =
            walkdir::WalkDir::new(&from).into_iter().filter_entry(|entry| entry.file_name() != "target");
        for entry in entries.map(Result::unwrap).filter(|entry| entry.file_type().is_file()) {
            project.write(entry.path().strip_prefix(&from).unwrap(), fs::read(entry.path()).unwrap());
        }
        if project.path("Cargo.toml").exists() {
            project.edit("Cargo.toml", "\"../..\"", &format!("{PACKAGE:?}"));
            // Cargo tells crates in one target folder apart by name and version, so each test has its own.
            let caller = std::panic::Location::caller();
            project.edit("Cargo.toml", "0.1.0", &format!("0.{}.{}", caller.file().len(), caller.line()));
            project.write("Cargo.lock", fs::read(Path::new(PACKAGE).join("../Cargo.lock")).unwrap());
        }
        project
    }

    pub(crate) fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(path)
    }

    pub(crate) fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub(crate) fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let file = self.path(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, content).unwrap();
    }

    pub(crate) fn edit(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "{path} has no {old}");
        self.write(path, text.replacen(old, new, 1));
    }

    /// The crates of all tests share one target folder, so the light library is built once.
    pub(crate) fn command(&self, program: &str, arguments: &[&str]) -> Command {
        let spk = PathBuf::from(env!("CARGO_BIN_EXE_spk"));
        let path = env::var_os("PATH").unwrap();
        let path = spk.parent().map(Path::to_owned).into_iter().chain(env::split_paths(&path));
        let mut command = Command::new(program);
        for (name, _) in
            env::vars().filter(|(name, _)| name.starts_with("NEXTEST") || name == "GITHUB_ACTIONS")
        {
            command.env_remove(name);
        }
        command.args(arguments).current_dir(self.0.path()).env("PATH", env::join_paths(path).unwrap());
        command.env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("suites"));
        command.env("CARGO_NET_OFFLINE", "true");
        command
    }

    /// Both streams of a command that has to exit with `code`.
    #[track_caller]
    pub(crate) fn run(&self, program: &str, arguments: &[&str], code: i32) -> String {
        let Output { status, stdout, stderr } = self.command(program, arguments).output().unwrap();
        let printed = String::from_utf8([stdout, stderr].concat()).unwrap();
        assert_eq!(status.code(), Some(code), "{program} {arguments:?}\n{printed}");
        printed
    }

    #[track_caller]
    pub(crate) fn data(&self, arguments: &[&str], code: i32) -> Value {
        let printed = self.run("spk", &[arguments, &["--json"]].concat(), code);
        serde_json::from_str::<Value>(&printed).unwrap()["data"].take()
    }
}

/// A spec whose one requirement has these scenarios.
pub(crate) fn spec(scenarios: &str) -> String {
    format!(
        "# Demo\n\n## Purpose\n\nShows.\n\n## Requirements\n\n### Requirement: Basics\n\nIt SHALL work.\n\n{scenarios}"
    )
}

#[track_caller]
pub(crate) fn assert_holds(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no {part:?} in:\n{text}"));
}

#[track_caller]
pub(crate) fn wait_until(mut is_so: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !is_so() {
        assert!(Instant::now() < deadline, "it never happened");
        std::thread::sleep(Duration::from_millis(20));
    }
}
