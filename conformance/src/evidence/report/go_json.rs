//! Reads the events that `go test -json` prints.

use std::collections::{BTreeMap, HashSet};

use doctor::index::Outcome;
use serde::Deserialize;

use super::{Case, Fault, Reading};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Event {
    action: String,
    package: String,
    /// Stands for `package` while a package is built.
    import_path: String,
    test: String,
    output: String,
}

pub(super) fn read(text: &str) -> Reading {
    // Other lines are what the compiler or a wrapper printed.
    let mut damaged = None;
    let events = (1..).zip(text.lines()).filter_map(|(number, line)| {
        let event = serde_json::from_str::<Event>(line).ok();
        if event.is_none() && line.contains(r#""Action":"#) {
            damaged.get_or_insert(Fault {
                line: number,
                problem: "holds an event that is cut off or damaged".to_owned(),
            });
        }
        event
    });
    let mut cases = Vec::new();
    // What each test, or with no test each package, has printed since it started.
    let mut running: BTreeMap<(String, String), String> = BTreeMap::new();
    let mut explained = HashSet::new();
    let mut has_events = false;
    for Event { action, package, import_path, test, output } in events.filter(|it| !it.action.is_empty()) {
        has_events = true;
        let package =
            import_path.split(' ').next().filter(|path| !path.is_empty()).map_or(package, str::to_owned);
        let outcome = match action.as_str() {
            "pass" => Outcome::Passed,
            "fail" => Outcome::Failed,
            "skip" => Outcome::Skipped,
            _ if test.starts_with("Benchmark") => continue,
            _ => {
                let printed = running.entry((package, test)).or_default();
                if !output.starts_with("=== ") && !output.trim_start().starts_with("--- ") {
                    *printed += &output;
                }
                continue;
            }
        };
        let detail = running.remove(&(package.clone(), test.clone())).unwrap_or_default();
        if !test.is_empty() {
            if outcome == Outcome::Failed {
                explained.insert(package.clone());
            }
            cases.push(Case { detail, ..Case::new(test, package, outcome) });
            continue;
        }
        // A test that panics in a goroutine, or times out, ends with its package.
        let of_package = (package.clone(), String::new())..(format!("{package}\0"), String::new());
        for ((_, test), detail) in running.extract_if(of_package, |_, _| true) {
            explained.insert(package.clone());
            cases.push(Case { detail, ..Case::new(test, &package, Outcome::Failed) });
        }
        if outcome == Outcome::Failed && !explained.contains(&package) {
            cases.push(Case { detail, ..Case::new(package, "", outcome) });
        }
    }
    let has_failure = cases.iter().any(|case| case.outcome == Outcome::Failed);
    let problem = match running.keys().find(|(_, test)| !(has_failure && test.is_empty())) {
        Some((package, _)) => Some(format!("is cut off: the tests of {package} never end")),
        None => (!has_events).then(|| "holds no event of `go test -json`".to_owned()),
    };
    let at_the_end = problem.map(|problem| Fault { line: text.lines().count().max(1) as u32, problem });
    Reading { cases, fault: damaged.or(at_the_end) }
}
