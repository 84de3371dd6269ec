//! Runs a project's test commands, or reads their reports, and keeps the results.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

use doctor::index::Outcome;
use spec_codegen::diagnostic::Diagnostic;
use spec_codegen::inputs::{CONFIG_FILE, relative};

use super::links::Target;
use super::report::files::{ReportFile, matching, nearest_package};
use super::report::{self, Case, Fault, Reading, without_colours};
use super::sources::Sources;
use super::words::WordIndex;
use super::{Format, TestCommand, fit};
use crate::process::Scratch;
use crate::process::project::{self, Finished};

/// The results of a project's own tests, from any number of commands and reports.
#[derive(Default)]
pub(crate) struct TestRun {
    pub(super) root: PathBuf,
    pub(super) cases: Vec<Case>,
    pub(super) reports: Vec<Report>,
    /// The words of each of `cases`.
    pub(super) index: WordIndex,
    /// The source tree, read only when a test comes with none.
    pub(super) sources: OnceLock<Sources>,
    /// Each linked test's verdict, as many items may share one with many results.
    pub(super) verdicts: Mutex<HashMap<Target, (Outcome, String)>>,
    errors: Vec<Diagnostic>,
    files_read: HashSet<PathBuf>,
}

/// What is known about one report as a whole.
pub(super) struct Report {
    /// The folder that its tests lie in, relative to the project root.
    pub package: String,
    /// Whether a pass in it can be believed.
    pub is_sound: bool,
}

impl TestRun {
    /// Runs `command` once and takes in its results. Whatever goes wrong becomes one of [`Self::errors`].
    pub(crate) fn execute(&mut self, root: &Path, command: &TestCommand) {
        root.clone_into(&mut self.root);
        let (first_report, first_case, first_error) =
            (self.reports.len(), self.cases.len(), self.errors.len());
        let run = &command.run;
        let finished = match self.run_and_read(command) {
            Ok(finished) => finished,
            Err(reason) => return self.fail("test_command", format!("cannot run `{run}`: {reason}")),
        };
        let status = finished.status;
        let has_failure = self.cases[first_case..].iter().any(|case| case.outcome == Outcome::Failed);
        if self.reports.len() == first_report {
            let place = command.report.as_deref().unwrap_or("{report}");
            self.fail(
                "no_test_report",
                format!("`{run}` ended with {status} and wrote no report to `{place}`"),
            );
        } else if self.errors.len() == first_error
            && !status.success()
            && (!has_failure || status.code().is_none())
        {
            let message = format!("`{run}` ended with {status}, which no failure in its report accounts for");
            self.fail("test_command", message);
            self.reports[first_report..].iter_mut().for_each(|report| report.is_sound = false);
        }
        let tail = finished.tail();
        if let Some(error) = self.errors.get_mut(first_error).filter(|_| !tail.is_empty()) {
            error.help.push(format!("the command's output ends:\n{}", without_colours(&tail)));
        }
    }

    /// Takes in the reports that `glob`, or a plain path, names. It is an error if that is none.
    pub(crate) fn read(&mut self, root: &Path, glob: &str) -> Result<(), String> {
        root.clone_into(&mut self.root);
        let files = matching(root, glob)?;
        if files.is_empty() {
            return Err(format!("no test report matches `{glob}`"));
        }
        for ReportFile { path, .. } in files {
            if self.files_read.insert(path.canonicalize().unwrap_or_else(|_| path.clone())) {
                self.read_file(&path, None);
            }
        }
        Ok(())
    }

    /// Keeps [`Self::read`] from taking `file` for a report.
    pub(crate) fn pass_over(&mut self, file: &Path) {
        self.files_read.extend(file.canonicalize());
    }

    /// Why the results are incomplete or cannot be trusted.
    pub(crate) fn errors(&self) -> &[Diagnostic] {
        &self.errors
    }

    /// The names of all tests that failed, linked or not.
    pub(crate) fn failures(&self) -> Vec<String> {
        self.cases.iter().filter(|case| case.outcome == Outcome::Failed).map(Case::full_name).collect()
    }

    fn run_and_read(&mut self, command: &TestCommand) -> Result<Finished, String> {
        if let Some(problem) = command.problem() {
            return Err(problem);
        }
        let root = self.root.clone();
        let reports = || command.report.as_ref().map_or(Ok(Vec::new()), |glob| matching(&root, glob));
        let old: HashSet<ReportFile> = reports()?.into_iter().collect();
        let scratch =
            Scratch::new(false).map_err(|error| format!("cannot make a temporary folder: {error}"))?;
        let report = scratch.path().join("report.xml");
        let finished = project::run(project::shell(&root, &command.script(&report)));
        let finished = finished.map_err(|error| error.to_string())?;

        let folder = root.join(command.folder().unwrap_or_default());
        let written = std::fs::read(&report).ok();
        let printed = (!command.names_report() && command.report.is_none()).then_some(&finished.output);
        if let Some(bytes) = written.as_ref().or(printed) {
            let reading = report::read(command.format, bytes, &folder);
            if let Some(Fault { problem, .. }) = self.add(reading, nearest_package(&root, &folder)) {
                let what = if printed.is_some() { "output" } else { "report" };
                self.fail("bad_test_report", format!("the {what} of `{}` {problem}", command.run));
            }
        }
        for file in reports()?.into_iter().filter(|file| !old.contains(file)) {
            self.read_file(&file.path, Some(command.format));
        }
        Ok(finished)
    }

    fn read_file(&mut self, path: &Path, format: Option<Format>) {
        let reading = match std::fs::read(path) {
            Ok(bytes) => {
                report::read(format.unwrap_or_else(|| report::format_of(path, &bytes)), &bytes, &self.root)
            }
            Err(error) => {
                let fault = Fault { line: 1, problem: format!("cannot be read: {error}") };
                Reading { cases: Vec::new(), fault: Some(fault) }
            }
        };
        let package = nearest_package(&self.root, path.parent().unwrap_or(path));
        if let Some(Fault { line, problem }) = self.add(reading, package) {
            let path = relative(&self.root, path);
            self.errors.push(Diagnostic::at_line(
                "bad_test_report",
                &path,
                line,
                format!("this report {problem}"),
            ));
        }
    }

    /// Keeps a report's results, and hands back its fault.
    fn add(&mut self, reading: Reading, package: String) -> Option<Fault> {
        for mut case in reading.cases {
            case.report = self.reports.len();
            case.file = case.file.map(|file| relative(&self.root, Path::new(&file.replace('\\', "/"))));
            self.index.push(fit::words_of(&case));
            self.cases.push(case);
        }
        self.reports.push(Report { package, is_sound: reading.fault.is_none() });
        reading.fault
    }

    fn fail(&mut self, rule: &str, message: String) {
        self.errors.push(Diagnostic::at_line(rule, CONFIG_FILE, 1, message));
    }
}
