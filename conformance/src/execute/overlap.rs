//! Keeps the reports that a run writes apart from the files that it reads.

use std::fs;
use std::path::{Path, absolute};

use glob::{MatchOptions, Pattern};

use super::Order;
use crate::answer::Refusal;
use crate::lock;
use crate::project::{Place, config};
use crate::report::Reports;

/// Reports are emptied first, so an input or a source file under that name would be lost.
pub(crate) fn spare_inputs(place: &Place, order: &Order, reports: &Reports) -> Result<(), Refusal> {
    let settings = [lock::FILE, config::FILE].map(|file| place.root.join(file));
    let is_input = |report: &&Path| {
        settings.iter().chain(&order.results).any(|input| is_same(input, report))
            || order.test_reports.iter().any(|glob| matches(place, glob, report)) && is_anothers(report)
    };
    let message = match (reports.paths().find(is_input), reports.paths().find(|report| is_no_report(report)))
    {
        (Some(report), _) => {
            format!("this run reads {}, so it cannot also write a report there", report.display())
        }
        (None, Some(file)) => format!("{} is not a report, so it is not replaced by one", file.display()),
        (None, None) => return Ok(()),
    };
    Err(Refusal::new("usage", message).with_help("give --junit or --html another file"))
}

/// A spec's path is a filter, so it follows `--junit` whenever the report's own name is left out.
fn is_no_report(file: &Path) -> bool {
    let ending = file.extension().unwrap_or_default().to_ascii_lowercase();
    let is_text = |text: Vec<u8>| !text.is_empty() && (ending == "md" || !text.starts_with(b"<"));
    // What a link such as /dev/stdout leads to was opened for this very run.
    let is_stored = file.is_file() && !file.starts_with("/dev");
    !["xml", "html", "htm"].iter().any(|known| ending == *known)
        && is_stored
        && fs::read(file).is_ok_and(is_text)
}

/// Whether a glob of test reports matches one of the run's own reports, and no other file.
pub(super) fn matches_only_own(place: &Place, glob: &str, reports: &Reports) -> bool {
    let is_other = |file: &Path| file.is_file() && !reports.paths().any(|report| is_same(file, report));
    let others = || glob::glob(&pattern(place, glob)).into_iter().flatten().flatten();
    reports.paths().any(|report| matches(place, glob, report)) && !others().any(|file| is_other(&file))
}

fn matches(place: &Place, glob: &str, file: &Path) -> bool {
    let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
    let fits = |pattern: Pattern| absolute(file).is_ok_and(|file| pattern.matches_path_with(&file, options));
    is_same(&place.here.join(glob), file) || Pattern::new(&pattern(place, glob)).is_ok_and(fits)
}

fn pattern(place: &Place, glob: &str) -> String {
    let pattern = Path::new(&Pattern::escape(&place.here.to_string_lossy())).join(glob);
    pattern.components().collect::<std::path::PathBuf>().to_string_lossy().into_owned()
}

fn is_same(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}

/// Whether the file holds test results that no earlier run of spk left there.
fn is_anothers(file: &Path) -> bool {
    let text = file.is_file().then(|| fs::read(file).ok()).flatten().unwrap_or_default();
    let text = String::from_utf8_lossy(&text);
    let is_own = text.contains("<testsuites name=\"spk ") || text.starts_with("<!doctype html");
    !is_own && ["<testsuite", "<testcase", "{\"", "test result:"].iter().any(|mark| text.contains(mark))
}
