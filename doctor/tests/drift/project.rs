//! A project in a temporary folder, and the checks that the other modules share.

use std::fs;
use std::path::Path;
use std::process::Command;

use doctor::drift::{self, Finding, Report};
use tempfile::TempDir;

/// Each file's path and text.
pub(crate) type Files<'a> = &'a [(&'a str, &'a str)];

pub(crate) struct Project(TempDir);

impl Project {
    pub(crate) fn new(spec: &str, files: Files) -> Self {
        let project = Self(TempDir::new().unwrap());
        project.write("SPEC.md", spec);
        files.iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    pub(crate) fn root(&self) -> &Path {
        self.0.path()
    }

    pub(crate) fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.root().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub(crate) fn git(&self, args: &[&str]) {
        let mut git = Command::new("git");
        git.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path))).current_dir(self.root());
        let output =
            git.args(["-c", "user.name=A", "-c", "user.email=a@example.com"]).args(args).output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }

    pub(crate) fn commit(&self) {
        [&["init"][..], &["add", "."], &["commit", "-m", "work"]].iter().for_each(|args| self.git(args));
    }

    pub(crate) fn report(&self) -> Report {
        drift::check(self.root(), &[], None).unwrap()
    }

    /// The finding with this id, as the report prints it.
    pub(crate) fn finding(&self, id: &str) -> String {
        self.report().findings.iter().find(|finding| finding.id == id).unwrap().to_string()
    }

    /// Expects every finding, as `ID VERDICT`.
    #[track_caller]
    pub(crate) fn expect(&self, expected: &[&str]) {
        let report = self.report();
        assert_eq!(report.findings.iter().map(short).collect::<Vec<_>>(), expected, "{report}");
    }
}

/// Lists the first of each pair under §I, and expects the second, as `ID VERDICT; ID VERDICT`.
///
/// A pair with no line expects an extra. `prose` stands for a line that names nothing.
#[track_caller]
pub(crate) fn check(files: Files, cases: &[(&str, &str)]) -> Project {
    let lines: String = cases.iter().map(|(line, _)| format!("{line}\n")).collect();
    let project = Project::new(&format!("## §I\n{lines}"), files);
    let expected = cases.iter().flat_map(|(_, expected)| expected.split_terminator("; "));
    project.expect(&expected.collect::<Vec<_>>());
    project
}

fn short(finding: &Finding) -> String {
    if finding.message.starts_with("it names no route") {
        "prose".to_owned()
    } else {
        format!("{} {}", finding.id, finding.verdict)
    }
}
