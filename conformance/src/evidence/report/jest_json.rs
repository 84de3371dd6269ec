//! Reads what `jest --json` writes. Jest has no JUnit reporter of its own.

use doctor::index::Outcome;
use serde::Deserialize;

use super::{Case, Fault, Layout, Reading, without_colours};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Report {
    test_results: Vec<File>,
    #[serde(default)]
    was_interrupted: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct File {
    name: String,
    status: String,
    #[serde(default)]
    message: String,
    assertion_results: Vec<Test>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Test {
    ancestor_titles: Vec<String>,
    title: String,
    status: String,
    /// Whether it is a `test.failing`, which passes by failing.
    #[serde(default)]
    failing: bool,
    failure_messages: Option<Vec<String>>,
}

pub(super) fn read(text: &str) -> Reading {
    match serde_json::from_str(text) {
        Ok(Report { test_results, was_interrupted }) => Reading {
            cases: test_results.into_iter().flat_map(cases_of).collect(),
            fault: was_interrupted.then(|| Fault { line: 1, problem: "is of an interrupted run".to_owned() }),
        },
        Err(error) => {
            let problem = format!("is not what `jest --json` writes: {error}");
            Reading { cases: Vec::new(), fault: Some(Fault { line: error.line().max(1) as u32, problem }) }
        }
    }
}

fn cases_of(File { name, status, message, assertion_results: tests }: File) -> Vec<Case> {
    // A file that does not load, or whose `afterAll` throws, fails with no failed test.
    let fails_whole = status == "failed" && tests.iter().all(|test| test.status != "failed");
    let message = without_colours(&message).into_owned();
    if fails_whole && tests.is_empty() {
        return vec![Case { detail: message, ..Case::new(name, "", Outcome::Failed) }];
    }
    let case = |test: Test| {
        let (outcome, detail) = match test.status.as_str() {
            _ if fails_whole => (Outcome::Failed, message.clone()),
            "failed" => {
                let detail = test.failure_messages.unwrap_or_default().join("\n");
                (Outcome::Failed, without_colours(&detail).into_owned())
            }
            "passed" if test.failing => (Outcome::Skipped, "it is expected to fail".to_owned()),
            "passed" => (Outcome::Passed, String::new()),
            _ => (Outcome::Skipped, String::new()),
        };
        let titles = [test.ancestor_titles, vec![test.title]].concat().join(" > ");
        Case { file: Some(name.clone()), layout: Layout::Arrows, detail, ..Case::new(titles, "", outcome) }
    };
    tests.into_iter().map(case).collect()
}
