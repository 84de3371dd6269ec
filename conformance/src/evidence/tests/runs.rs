//! Running a command, and finding its reports.

use doctor::index::tests_in;
use doctor::source::Syntax;

use super::{junit, project};
use crate::evidence::{Outcome, TestCommand, TestRun};

/// Expects the one error of a `[[tests]]` table, or none for an empty text.
#[track_caller]
fn check(table: &str, expected: &str) {
    let project = project(&[("passed.xml", &junit(&["c|a"])), ("failed.xml", &junit(&["!c|a"]))]);
    let mut run = TestRun::default();
    run.execute(project.path(), &toml::from_str::<TestCommand>(table).unwrap());
    let errors: Vec<_> = run
        .errors()
        .iter()
        .map(|error| format!("{}: {} {:?}", error.path, error.message, error.help))
        .collect();
    assert_eq!(errors.len(), usize::from(!expected.is_empty()), "{errors:?}");
    assert!(errors.concat().contains(expected), "{errors:?}");
}

#[test]
fn an_exit_code_needs_a_failure_to_account_for_it() {
    check("run = 'cp failed.xml {report}; exit 1'", "");
    check("run = 'cp passed.xml {report}; exit 1'", "no failure in its report");
    check("run = 'cp failed.xml {report}; kill $$'", "SIGTERM");
}

#[test]
fn a_missing_report_comes_with_the_end_of_the_output() {
    check("run = 'printf %s%s no thing >&2; : {report}'", "nothing");
    check("run = ': > {report}'", "not JUnit");
}

#[test]
fn only_files_that_the_command_wrote_count() {
    check("run = 'true'\nreport = '*.xml'", "wrote no report to `*.xml`");
    check("run = 'mkdir -p a/b; cp passed.xml a/b/r.xml'\nreport = './**/*.xml'", "");
    check("run = 'head -c 20 passed.xml > cut.xml'\nreport = '*.xml'", "cut.xml: this report is cut off");
}

#[test]
fn a_report_is_read_once_by_whatever_name() {
    let project = project(&[("out [1]/r.xml", &junit(&["!c|a"]))]);
    let mut run = TestRun::default();
    for glob in ["out [1]/r.xml", "*/*.xml", &format!("{}/**/r.xml", project.path().display())] {
        run.read(project.path(), glob).unwrap();
    }
    assert_eq!(run.failures(), ["c::a"]);
    assert_eq!(run.read(project.path(), "*.xml"), Err("no test report matches `*.xml`".to_owned()));
}

#[test]
fn a_json_report_is_jests_or_gos_by_its_content() {
    let jest = r#"{"testResults": [{"name": "a.js", "status": "failed", "assertionResults": []}]}"#;
    let go = r#"{"Action":"fail","Package":"p","Test":"TestA","Output":"\"testResults\":"}"#;
    let project = project(&[("a.json", jest), ("b.json", go)]);
    let mut run = TestRun::default();
    run.read(project.path(), "*.json").unwrap();
    assert_eq!((run.failures(), run.errors()), (vec!["a.js".to_owned(), "p::TestA".to_owned()], &[][..]));
}

#[test]
fn a_test_has_an_outcome_only_if_it_has_a_result() {
    let source = "def test_a(): ...\ndef test_b(): ...\ndef test_c(): ...";
    let project = project(&[("test_x.py", source), ("r.xml", &junit(&["test_x|test_a", "!test_x|test_b"]))]);
    let mut run = TestRun::default();
    run.read(project.path(), "r.xml").unwrap();
    let tests = tests_in(&Syntax::parse("test_x.py", source).unwrap());
    let outcomes: Vec<_> = tests.iter().map(|test| run.outcome_of(test)).collect();
    assert_eq!(outcomes, [Some(Outcome::Passed), Some(Outcome::Failed), None]);
}
