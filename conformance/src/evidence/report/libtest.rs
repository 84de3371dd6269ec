//! Reads what `cargo test` prints. Tests can print the same words, so every count is checked.

use std::collections::HashMap;
use std::path::Path;
use std::sync::LazyLock;

use doctor::index::Outcome;
use regex::Regex;

use super::{Case, Fault, Reading};

const COUNTS_DIFFER: &str = "names other tests than its `test result:` line counts; `-q` leaves names out, \
                             and `--nocapture` mixes in what tests print";
const ENDS_EARLY: &str = "stops before its `test result:` line, so a test binary crashed, quit or was killed, \
                          or a test printed a run of its own";

pub(super) fn read(text: &str, folder: &Path) -> Reading {
    let mut reading = Reading::default();
    let mut target = Target::default();
    let mut binaries = 0;
    let mut lines = (1..).zip(text.lines().map(str::trim_end)).peekable();
    while let Some((number, line)) = lines.next() {
        if let Some(next) = Target::announced(line, folder) {
            target = next;
        } else if is_start(line) {
            binaries += 1;
            let mut binary = Binary::default();
            let mut last_words = "";
            // Cargo goes on to the next binary after one that quit, and after a crash under `--no-fail-fast`.
            while binary.is_confirmed.is_none()
                && let Some((_, line)) = lines.next_if(|(_, line)| binary.is_in_replay || !is_start(line))
            {
                binary.take(line, &target);
                last_words = if line.is_empty() { last_words } else { line };
            }
            if binary.is_confirmed.is_none() {
                target = Target::announced(last_words, folder).unwrap_or_default();
            }
            let problem = match binary.is_confirmed {
                Some(true) => None,
                None if !binary.is_in_replay => Some(ENDS_EARLY),
                _ => Some(COUNTS_DIFFER),
            };
            let fault = problem.map(|problem| Fault { line: number, problem: problem.to_owned() });
            reading.fault = reading.fault.or(fault);
            reading.cases.extend(binary.cases.into_iter().map(as_doc_test));
        } else if counts_in(line).is_some() {
            // The line that closed the list before this one was printed by a test.
            reading.fault.get_or_insert(Fault { line: number, problem: COUNTS_DIFFER.to_owned() });
        }
    }
    if binaries == 0 {
        let problem = "holds no `running N tests` line, so no test binary started".to_owned();
        reading.fault = Some(Fault { line: 1, problem });
    }
    reading
}

/// The crate whose tests follow.
#[derive(Default)]
struct Target {
    name: String,
    root_file: Option<String>,
}

impl Target {
    /// The announcement may follow the half line that a dying binary left.
    fn announced(line: &str, folder: &Path) -> Option<Self> {
        if let Some((_, name)) = line.rsplit_once("   Doc-tests ") {
            return Some(Self { name: name.to_owned(), root_file: None });
        }
        let announcement = line.rsplit_once("     Running ")?.1.trim_start_matches("unittests ");
        let (file, binary) = match announcement.strip_prefix('`') {
            // Under `--verbose` Cargo gives the command instead, also rustc's and rustdoc's.
            Some(command) => ("", command.split([' ', '`']).next().filter(|it| it.contains("/deps/"))?),
            None => announcement.strip_suffix(')').and_then(|it| it.split_once(" (")).unwrap_or_default(),
        };
        let name = binary.rsplit('/').next()?.rsplit_once('-').unwrap_or_default().0;
        // `file` is relative to a package that goes unnamed. The compiler's list of inputs has its folder.
        let inputs = std::fs::read_to_string(folder.join(format!("{binary}.d"))).unwrap_or_default();
        let first_input = inputs.split_once(": ").and_then(|(_, inputs)| inputs.split_whitespace().next());
        let root_file = first_input.filter(|input| input.ends_with(file)).unwrap_or(file);
        Some(Self { name: name.to_owned(), root_file: (!root_file.is_empty()).then(|| root_file.to_owned()) })
    }
}

/// The output of one test binary.
#[derive(Default)]
struct Binary {
    cases: Vec<Case>,
    /// Whether the last test's verdict may be still to come, after what the test prints.
    is_waiting: bool,
    /// Whether the list is over, and what tests printed is being repeated.
    is_in_replay: bool,
    /// The test whose output is being repeated.
    replayed: Option<usize>,
    places: HashMap<String, usize>,
    /// Whether the closing line agrees with the list, once it has come.
    is_confirmed: Option<bool>,
}

impl Binary {
    fn take(&mut self, line: &str, target: &Target) {
        if let Some(counts) = counts_in(line) {
            let count = |outcome| self.cases.iter().filter(|case| case.outcome == outcome).count();
            let agrees = counts == [Outcome::Passed, Outcome::Failed, Outcome::Skipped].map(count);
            if agrees || !self.is_in_replay {
                self.is_confirmed = Some(agrees);
            }
        } else if line == "failures:" || line == "successes:" {
            (self.is_in_replay, self.replayed) = (true, None);
        } else if self.is_in_replay {
            self.replay(line);
        } else if let Some((name, verdict)) = line.strip_prefix("test ").and_then(|it| it.split_once(" ..."))
        {
            let verdict = verdict.trim_start();
            let name = name.trim_end().trim_end_matches(" - should panic");
            // trybuild lists the files that it compiles in the same words as the tests around it.
            if !name.contains("::") && (name.ends_with(".rs") || name.contains(".rs [should")) {
                return;
            }
            let outcome = outcome_of(verdict);
            let mut case = Case::new(name, &target.name, outcome.unwrap_or(Outcome::Failed));
            case.file.clone_from(&target.root_file);
            case.detail = verdict.strip_prefix("ignored, ").unwrap_or_default().to_owned();
            self.is_waiting = !matches!(verdict, "ok" | "FAILED") && outcome != Some(Outcome::Skipped);
            self.places.insert(name.trim_end_matches(" - compile fail").to_owned(), self.cases.len());
            self.cases.push(case);
        } else if let Some(case) = self.cases.last_mut().filter(|_| self.is_waiting) {
            case.outcome = outcome_of(line).unwrap_or(case.outcome);
        }
    }

    fn replay(&mut self, line: &str) {
        let heading = line.strip_prefix("---- ").and_then(|rest| rest.strip_suffix(" ----"));
        if let Some(&place) = heading.and_then(|name| self.places.get(name.trim_end_matches(" stdout"))) {
            self.replayed = Some(place);
        } else if let Some(place) = self.replayed {
            self.cases[place].detail.extend([line, "\n"]);
        }
    }
}

/// What a test's child process prints may land on either side of a verdict.
fn outcome_of(verdict: &str) -> Option<Outcome> {
    match verdict {
        _ if verdict.ends_with("FAILED") || verdict.starts_with("FAILED") => Some(Outcome::Failed),
        _ if verdict.starts_with("ignored") => Some(Outcome::Skipped),
        _ if verdict.ends_with("ok") || verdict.starts_with("ok") => Some(Outcome::Passed),
        _ => None,
    }
}

fn is_start(line: &str) -> bool {
    let count = line.strip_prefix("running ").and_then(|rest| rest.split_once(" test"));
    count.is_some_and(|(count, plural)| count.parse::<u64>().is_ok() && matches!(plural, "" | "s"))
}

/// How many tests passed, failed and were ignored, by a closing line.
fn counts_in(line: &str) -> Option<[usize; 3]> {
    static CLOSING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^test result: \w+\. ([0-9]+) passed; ([0-9]+) failed; ([0-9]+) ignored")
            .expect("a valid regex")
    });
    Some(CLOSING.captures(line)?.extract().1.map(|count| count.parse().unwrap_or(usize::MAX)))
}

/// Turns `src/lib.rs - Cart::add (line 12)` into a case of `Cart::add`.
fn as_doc_test(mut case: Case) -> Case {
    let parts = case.name.split_once(" - ").and_then(|(file, rest)| Some((file, rest.split_once("(line ")?)));
    let Some((file, (item, rest))) = parts else { return case };
    let (line, mode) = rest.split_once(')').unwrap_or_default();
    if mode == " - compile" && case.outcome == Outcome::Passed {
        (case.outcome, case.detail) = (Outcome::Skipped, "a `no_run` example is only compiled".to_owned());
    }
    let item = if item.is_empty() { &case.class } else { item.trim_end() };
    (case.file, case.name) = (Some(file.to_owned()), format!("{item}[line {line}]"));
    case
}
