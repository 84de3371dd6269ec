//! Tests of the readers, through small reports.

use std::path::Path;

use super::read;
use crate::evidence::Format::{self, GoJson, JestJson, Junit, Libtest};

/// Expects a sound report with these results, each as `name Outcome`.
#[track_caller]
fn check(format: Format, report: &str, expected: &[&str]) {
    let reading = read(format, report.as_bytes(), Path::new("/nowhere"));
    assert!(reading.fault.is_none(), "{:?}", reading.fault);
    let found: Vec<_> =
        reading.cases.iter().map(|case| format!("{} {:?}", case.full_name(), case.outcome)).collect();
    assert_eq!(found, expected);
}

#[track_caller]
fn check_fault(format: Format, report: &str, expected: &str) {
    let fault = read(format, report.as_bytes(), Path::new("/nowhere")).fault.expect("a fault");
    assert!(fault.problem.contains(expected), "{}", fault.problem);
}

fn suite(cases: &str) -> String {
    format!("<testsuite name='s'>{cases}</testsuite>")
}

fn events(rows: &[(&str, &str)]) -> String {
    let event = |(action, test): &(&str, &str)| {
        format!("{{\"Action\":\"{action}\",\"Package\":\"p\",\"Test\":\"{test}\"}}\n")
    };
    rows.iter().map(event).collect()
}

const ONE_PASS: &str =
    "running 1 test\ntest a ... ok\n\ntest result: ok. 1 passed; 0 failed; 0 ignored; 0 measured\n";

#[test]
fn a_junit_case_takes_its_outcome_from_its_children_or_its_status() {
    let case = |attributes: &str, inside: &str| {
        suite(&format!("<testcase name='a' {attributes}>{inside}</testcase>"))
    };
    check(Junit, &case("", "<system-out>&lt;failure/></system-out>"), &["a Passed"]);
    check(Junit, &case("", "<error/>"), &["a Failed"]);
    check(Junit, &case("", "<skipped/><failure/>"), &["a Failed"]);
    check(Junit, &case("", "<failure/><skipped/>"), &["a Failed"]);
    check(Junit, &case("", "<skipped type='todo'/><failure/>"), &["a Skipped"]);
    check(Junit, &case("status='notrun'", ""), &["a Skipped"]);
    check(Junit, &case("status='failed'", ""), &["a Failed"]);
}

#[test]
fn a_retry_that_passed_is_a_pass() {
    check(
        Junit,
        "<testsuite failures='1'><testcase name='a'><flakyFailure/></testcase></testsuite>",
        &["a Passed"],
    );
    let pytest =
        |last: &str| format!("<testsuites name='pytest tests'><testcase name='a'/>{last}</testsuites>");
    check(Junit, &pytest("<testcase name='a'/>"), &["a Passed"]);
    check(Junit, &pytest("<testcase name='a'><failure/></testcase>"), &["a Failed"]);
}

#[test]
fn junit_may_hold_what_xml_forbids() {
    let failed = "<testcase classname='test' name='a &amp;quot;b&amp;quot;'><failure>\x1b[1m\x01 & &#0;</failure></testcase>";
    check(Junit, &format!("\u{feff}{}", suite(failed)), &["s > a \"b\" Failed"]);
}

#[test]
fn junit_that_is_cut_off_anywhere_is_a_fault() {
    let whole = format!("<?xml version='1.0'?><testsuites>{}</testsuites>", suite("<testcase name='a'/>"));
    for end in 0..whole.len() {
        check_fault(Junit, &whole[..end], "is ");
    }
}

#[test]
fn junit_that_counts_a_failure_and_names_none_is_a_fault() {
    check_fault(Junit, "<testsuite errors='1'><testcase name='a'/></testsuite>", "counts more failures");
    check_fault(Junit, &suite("<testcase name='a'/><error/>"), "counts more failures");
    check_fault(
        Junit,
        &suite("<testcase name='a'><failure/></testcase><!-- fail 2 -->"),
        "counts more failures",
    );
}

#[test]
fn other_xml_is_a_fault() {
    check_fault(Junit, "<coverage/>", "not JUnit");
    check_fault(Junit, &"<testsuite>".repeat(100_000), "nested deeper");
}

#[test]
fn libtest_results_belong_to_the_binary_announced_before_them() {
    let announced =
        format!("\x1b[1m     Running\x1b[0m tests/it.rs (target/debug/deps/it-0a)\r\n\r\n{ONE_PASS}");
    check(Libtest, &announced, &["tests/it.rs::it::a Passed"]);
}

#[test]
fn line_ends_and_trailing_spaces_change_no_result() {
    let go = events(&[("pass", "TestA"), ("pass", "")]);
    for end in ["\r", "\r\n", "  \n"] {
        check(Libtest, &ONE_PASS.replace('\n', end), &["a Passed"]);
        check(Libtest, &ONE_PASS.replace("... ok", "... \nok").replace('\n', end), &["a Passed"]);
        check(GoJson, &go.replace('\n', end), &["p::TestA Passed"]);
    }
}

#[test]
fn what_a_failed_test_printed_is_no_result() {
    let replay = format!("failures:\n\n---- b stdout ----\n{ONE_PASS}\nfailures:\n    b\n");
    let output = format!(
        "running 1 test\ntest b ... FAILED\n{replay}test result: FAILED. 0 passed; 1 failed; 0 ignored"
    );
    check(Libtest, &output, &["b Failed"]);
}

#[test]
fn what_a_child_prints_beside_a_verdict_changes_nothing() {
    for verdict in ["okInitialized\n", "Initialized\nok", "Initializedok", "Initialized\nokDone\n"] {
        check(Libtest, &ONE_PASS.replace("... ok", &format!("... {verdict}")), &["a Passed"]);
    }
    let failed = ONE_PASS.replace("... ok", "... okay\nFAILED").replace("1 passed; 0", "0 passed; 1");
    check(Libtest, &failed, &["a Failed"]);
}

#[test]
fn trybuild_files_are_no_results() {
    check(Libtest, &ONE_PASS.replace("test a", "test tests/ui/b.rs ... ok\ntest a"), &["a Passed"]);
}

#[test]
fn libtest_output_that_disagrees_with_itself_is_a_fault() {
    check_fault(Libtest, &ONE_PASS.replace("test a ... ok", "."), "`-q`");
    check_fault(Libtest, &ONE_PASS.replace("test a", "test printed ... ok\ntest a"), "counts");
    check_fault(Libtest, &ONE_PASS.replace("test a", &format!("{ONE_PASS}test b")), "a run of its own");
    check_fault(Libtest, "running 2 tests\ntest a ... ok\n", "crashed");
    check_fault(Libtest, "error: could not compile", "no test binary started");
}

#[test]
fn a_binary_that_quits_at_any_byte_is_a_fault_and_takes_no_result_from_the_next() {
    let first = "test a ... ok\ntest b ... printed";
    let next = "     Running tests/it.rs (target/debug/deps/it-0a)\n";
    for end in 0..=first.len() {
        for (announcement, name) in [(next, "tests/it.rs::it::a"), ("", "a")] {
            let output = format!("running 2 tests\n{}{announcement}\n{ONE_PASS}", &first[..end]);
            check_fault(Libtest, &output, "crashed");
            let cases = read(Libtest, output.as_bytes(), Path::new("/nowhere")).cases;
            assert_eq!(cases.last().unwrap().full_name(), name);
        }
    }
}

#[test]
fn a_go_test_ends_with_its_own_event_or_with_its_package() {
    check(GoJson, &events(&[("run", "TestA"), ("skip", "TestA"), ("pass", "")]), &["p::TestA Skipped"]);
    check(GoJson, &events(&[("run", "TestA"), ("fail", "")]), &["p::TestA Failed"]);
    check(
        GoJson,
        &events(&[("run", "TestA"), ("pass", "TestA"), ("fail", "")]),
        &["p::TestA Passed", "p Failed"],
    );
}

#[test]
fn go_events_that_stop_early_are_a_fault() {
    check_fault(GoJson, &events(&[("start", ""), ("run", "TestA"), ("pass", "TestA")]), "cut off");
    check_fault(GoJson, &events(&[("fail", "TestA"), ("pass", "")]).replacen('}', "", 1), "damaged");
    check_fault(GoJson, "ok  \texample.com/shop\t0.01s", "no event");
}

fn jest_report(file_status: &str, results: &[&str]) -> String {
    let result = |fields| format!(r#"{{"ancestorTitles":["g"],"title":"t",{fields}}}"#);
    let results = results.iter().map(result).collect::<Vec<_>>().join(",");
    format!(
        r#"{{"testResults":[{{"name":"a.js","status":"{file_status}","assertionResults":[{results}]}}]}}"#
    )
}

#[test]
fn a_jest_result_passes_only_if_it_ran_and_held() {
    for (fields, outcome) in [
        (r#""status":"passed""#, "Passed"),
        (r#""status":"failed""#, "Failed"),
        (r#""status":"pending""#, "Skipped"),
        (r#""status":"todo""#, "Skipped"),
        (r#""status":"passed","failing":true"#, "Skipped"),
    ] {
        check(JestJson, &jest_report("passed", &[fields]), &[&format!("a.js > g > t {outcome}")]);
    }
}

#[test]
fn a_jest_file_that_fails_outside_its_tests_fails_them_all() {
    check(JestJson, &jest_report("failed", &[]), &["a.js Failed"]);
    check(JestJson, &jest_report("failed", &[r#""status":"passed""#]), &["a.js > g > t Failed"]);
}

#[test]
fn a_jest_report_that_is_not_whole_has_a_fault() {
    check_fault(JestJson, &jest_report("passed", &[])[..30], "is not what `jest --json` writes");
    check_fault(JestJson, "{}", "is not what `jest --json` writes");
    check_fault(JestJson, r#"{"testResults":[],"wasInterrupted":true}"#, "interrupted");
}
