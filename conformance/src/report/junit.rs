//! JUnit XML: a suite for each capability and a case for each item. Whatever fails the run is a failure.

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use spec_codegen::diagnostic::Diagnostic;

use super::{Conclusion, errors, explained, printable};
use crate::judgement::{Judged, Judgement, Verdict};

pub(super) fn document(conclusion: &Conclusion) -> String {
    let name = format!("spk {}", conclusion.verb);
    let mut report = Report::new(&name);
    let errors = errors(conclusion.diagnostics);
    if !errors.is_empty() {
        report.add_test_suite(suite(&name, errors.into_iter().map(of_error)));
    }
    if let Some(judgement) = conclusion.judgement {
        for (spec, results) in judgement.by_spec() {
            let cases = results.iter().map(|result| of_result(judgement, result));
            report.add_test_suite(suite(spec.capability, cases));
        }
    }
    report.to_string().expect("memory takes every write")
}

fn suite(name: &str, cases: impl Iterator<Item = TestCase>) -> TestSuite {
    let name = printable(name);
    let mut suite = TestSuite::new(&name);
    for mut case in cases {
        case.set_classname(&name);
        suite.add_test_case(case);
    }
    suite
}

fn of_result(judgement: &Judgement, result: &Judged) -> TestCase {
    let Judged { id, verdict, path, line, message, .. } = result;
    let status = match verdict {
        Verdict::Passed => TestCaseStatus::success(),
        Verdict::Waived => {
            let mut status = TestCaseStatus::skipped();
            status.set_message(printable(format!("waived: {message}").trim_end_matches([':', ' '])));
            status
        }
        _ => failure(
            verdict.name(),
            message,
            &format!("{path}:{line}: {message}\nrerun: {}", judgement.again(result)),
        ),
    };
    case(id, path, *line, status)
}

/// Tools merge cases of one name, so the name holds the place and the message.
fn of_error(error: &Diagnostic) -> TestCase {
    let Diagnostic { rule, path, line, message, .. } = error;
    let place = if path.is_empty() { String::new() } else { format!("{path}:{line}: ") };
    let status = failure(rule, message, &format!("{place}{}", explained(error)));
    case(&format!("{place}{}", headline(message)), path, *line, status)
}

fn failure(kind: &str, message: &str, detail: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
    status.set_type(kind).set_message(printable(headline(message))).set_description(printable(detail));
    status
}

fn case(name: &str, path: &str, line: u32, status: TestCaseStatus) -> TestCase {
    let mut case = TestCase::new(printable(name), status);
    if !path.is_empty() {
        case.extra
            .extend([("file".into(), printable(path).into()), ("line".into(), line.to_string().into())]);
    }
    case
}

fn headline(message: &str) -> &str {
    message.lines().next().unwrap_or_default()
}
