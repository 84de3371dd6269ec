//! §V: citations and rules.

use doctor::drift::{self, Section};
use doctor::index::{Outcome, Test};

use crate::project::{Files, Project};

#[track_caller]
fn check(invariant: &str, files: Files, verdict: &str) -> Project {
    let project = Project::new(&format!("## §V\nV12: {invariant}\n"), files);
    project.expect(&[&format!("V12 {verdict}")]);
    // With results, whole files are parsed.
    let with_results = drift::check(project.root(), &[], Some(&|_| None)).unwrap();
    assert_eq!(with_results.to_string(), project.report().to_string());
    project
}

#[test]
fn a_test_an_assertion_or_a_guard_cites() {
    for file in [
        ("test_a.py", "def test_v12_holds(): ..."),
        ("test_a.py", "def test_a():\n    \"\"\"Covers §V.12.\"\"\"\n"),
        ("a.rs", "fn a() {}\n\n// V12\n\n// More.\n\n#[test]\nfn b() {}\n\nfn c() {}"),
        ("a.rs", "// V12\n#[test]\nfn a() {}"),
        ("a.rs", "fn a() {\n    assert!(n > 0, \"V12: positive\");\n}"),
        ("a.test.ts", "it('keeps V12', () => {});"),
        ("a.test.ts", "describe('V12', () => { it('a', () => {}) });"),
        ("a_test.go", "package a\nfunc TestV12Holds(t *testing.T) {}"),
        ("a.py", "def a(n):\n    # V12\n    if n < 0:\n        raise ValueError(n)\n"),
        ("a.ts", "if (n < 0) throw new Error('V12: negative');"),
        ("a.go", "package a\nfunc a() error {\n\tif n < 0 { // V12\n\t\treturn errors.New(\"no\")\n\t}\n}"),
        ("a.bats", "@test \"V12 holds\" {\n  run a\n}"),
    ] {
        check("it holds", &[file], "HOLD");
    }
}

#[test]
fn nothing_else_cites() {
    for file in [
        ("test_a.py", "def test_a():\n    get('/api/v12/users')\n"),
        ("test_a.py", "from api import v12\ndef test_a():\n    v12 = 1\n"),
        ("test_a.py", "def test_v120(): ...\ndef test_v1(): ...\ndef test_ipv12(): ..."),
        ("test_a.py", "def test_a():\n    assert parse('V12') == 1\n"),
        ("a.py", "# V12\ndef a():\n    return 1\n"),
        ("test_a.py", "SAMPLE = '''\n\ndef test_v12(): ...\n\nx = 1\n'''\n"),
        ("a.rs", "#[test]\nfn a() {}\n\n// V12\nfn b() {}\n\n#[test]\nfn c() {}"),
        ("NOTES.md", "assert V12"),
    ] {
        check("it holds", &[file], "UNVERIFIABLE");
    }
}

#[test]
fn the_message_says_how_a_citing_test_fared() {
    let project = Project::new("§V\nV1 a\n", &[("test_a.py", "\ndef test_v1(): ...")]);
    for (outcome, expected) in [
        (None, "V1 HOLD: cited by `test_v1`, which did not run (test_a.py:2)"),
        (Some(Outcome::Skipped), "V1 HOLD: cited by `test_v1`, which did not run (skipped) (test_a.py:2)"),
        (Some(Outcome::Passed), "V1 HOLD: cited by `test_v1`, which passed (test_a.py:2)"),
        (Some(Outcome::Failed), "V1 VIOLATE: cited by `test_v1`, which failed (test_a.py:2)"),
    ] {
        let report = drift::check(project.root(), &[Section::V], Some(&|_| outcome)).unwrap();
        assert_eq!(report.findings[0].to_string(), expected);
        assert_eq!(report.holds(), outcome != Some(Outcome::Failed));
    }
}

#[test]
fn one_failure_among_the_citing_tests_is_a_violation() {
    let project =
        Project::new("§V\nV1 a\n", &[("test_a.py", "def test_v1_a(): ...\n\ndef test_v1_b(): ...")]);
    let outcome = |test: &Test| Some(if test.line == 3 { Outcome::Failed } else { Outcome::Passed });
    let report = drift::check(project.root(), &[], Some(&outcome)).unwrap();
    assert_eq!(
        report.findings[0].to_string(),
        "V1 VIOLATE: cited by `test_v1_b`, which failed (test_a.py:3)"
    );
}

#[test]
fn a_rule_looks_at_code_and_not_at_comments() {
    let files = [
        ("src/a.ts", "// eval(a)\nconst url = 'http://a'; log(url); /* exec */\n"),
        ("src/deep/b.py", "'''eval(b)'''\nx = '#'; exit(1)  # exec\n"),
    ];
    for (rule, verdict) in [
        (r"`forbid /eval\(|exec/ in src/**`", "HOLD"),
        (r"`forbid /log\(/ in src/**/*.ts`", "VIOLATE"),
        (r"`forbid /exit/ in *.{py,rs}`", "VIOLATE"),
        (r"`forbid /exit/ in src/*.*`", "HOLD"),
        (r"`forbid /EXIT/i in src`", "VIOLATE"),
        (r"`require /exit/ in src/**`", "HOLD"),
        (r"`require /eval/ in src/**`", "VIOLATE"),
        (r"`require /exit/ in src/**` and `forbid /log/ in src/**`", "VIOLATE"),
        ("wraps,\n  `forbid /log/ in **`", "VIOLATE"),
        (r"`forbid /only in the spec/ in **`", "HOLD"),
        (r"`forbid /a/ in lib/**`", "UNVERIFIABLE"),
        (r"`require /a/ in lib/**`", "UNVERIFIABLE"),
    ] {
        check(rule, &files, verdict);
    }
    assert!(
        check("`forbid /exit/ in src/**`", &files, "VIOLATE").finding("V12").ends_with("(src/deep/b.py:2)")
    );
}

#[test]
fn a_broken_rule_outweighs_a_citing_test() {
    check("`forbid /pass/ in *.py`", &[("test_a.py", "def test_v12(): pass")], "VIOLATE");
}

#[test]
fn a_bad_rule_is_an_error_at_its_line() {
    for (rule, reason) in [
        ("`forbid /(a/ in src/**`", "regex is not valid"),
        ("`forbid /a{9999}{9999}/ in src/**`", "regex is not valid"),
        ("`require /a/ in src/[a`", "glob is not valid"),
        ("`forbid /a/`", "cannot be read"),
    ] {
        let report = check(&format!("first\n  {rule}"), &[], "UNVERIFIABLE").report();
        let [error] = &report.diagnostics[..] else { panic!("{report:?}") };
        assert!(error.is_error() && error.message.contains(reason) && !report.holds(), "{error:?}");
        assert_eq!((&*error.path, error.line), ("SPEC.md", 3));
    }
}

#[test]
fn an_invariant_is_a_line_bullet_or_row_led_by_its_id() {
    for spec in [
        "## §V INVARIANTS\nV1: a\nV9a: b, as V1 says\n",
        "§V\n- **V1** a\n* `V9a` — b\n§B\nV3: no invariant\n",
        "## §V\n| id | rule |\n|---|---|\n| V1 | a |\n| V9a | b |\n",
        "## §V\n```\nV1|a\nV9a|b\n```\n",
        "## §V\n1. a\n### More\nV9a. b\nV1-V9a hold together\n",
        "\u{feff}# §V\r\nV1: a\r\nV9a: b\r\n",
    ] {
        Project::new(spec, &[]).expect(&["V1 UNVERIFIABLE", "V9a UNVERIFIABLE"]);
    }
}
