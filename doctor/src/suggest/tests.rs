//! Tests of what is offered, through small projects.

use spec_codegen::contract::Contract;
use spec_codegen::source::Arena;

use super::Candidates;

const SPEC: &str = "### Requirement: Sessions\nSessions SHALL be short.\n\n#### Scenario: Expired tokens are rejected\n\
                    - **WHEN** a request carries an expired token\n- **THEN** it is refused\n";
const UNRELATED: &str = "def test_cart_starts_empty(): pass\ndef test_discount_applies(): pass\n";

/// Expects the tests that are offered for [`SPEC`], best first, as `path:line`.
#[track_caller]
fn check(files: &[(&str, &str)], expected: &[&str]) {
    let root = crate::runners::tests::project(&[files, &[("test_shop.py", UNRELATED)]].concat());
    let arena = Arena::default();
    let contract = Contract::of_texts(&arena, SPEC, "");
    let candidates = Candidates::read(root.path());
    let best = candidates.best(&contract.items(), 3).remove(0);
    assert_eq!(
        best.iter().map(|fit| format!("{}:{}", fit.test.path, fit.test.line)).collect::<Vec<_>>(),
        expected
    );
}

#[test]
fn each_part_of_a_test_can_make_it_fit() {
    check(&[("a.rs", "#[test]\nfn rejects_an_expired_token() {}")], &["a.rs:2"]);
    check(&[("a.ts", "describe('an expired token', () => {\nit('gives 401', () => {}) })")], &["a.ts:2"]);
    check(
        &[("expired/token/rejection_test.go", "package a\nfunc TestA(t *testing.T) {}")],
        &["expired/token/rejection_test.go:2"],
    );
    check(&[("a.rs", "/// An expired token is refused.\n#[test]\nfn issue_12() {}")], &["a.rs:3"]);
    check(&[("a.py", "def test_12():\n  assert send(expiredToken) == 'refused'")], &["a.py:1"]);
}

#[test]
fn a_name_counts_for_more_than_a_body() {
    let tests = "def test_token(): 'expired', 'rejected'\ndef test_expired_token(): pass";
    check(&[("a.py", tests)], &["a.py:2", "a.py:1"]);
}

#[test]
fn equals_keep_the_order_of_the_source_and_three_are_offered() {
    let test = "def test_expired_token(): pass";
    check(&[("d.py", test), ("b.py", test), ("c.py", test), ("e.py", test)], &["b.py:1", "c.py:1", "d.py:1"]);
}

#[test]
fn a_chance_word_or_the_requirements_alone_is_no_fit() {
    check(&[], &[]);
    check(&[("a.py", "def test_request_logs_its_duration_and_size(): pass")], &[]);
    check(&[("a.py", "def test_short_sessions(): pass")], &[]);
}

#[test]
fn a_test_that_would_never_run_is_not_offered() {
    let test = "#[test]\nfn expired_token() {}";
    check(&[("a.rs", &format!("#[ignore]{test}"))], &[]);
    check(&[("tests/fixtures/a.rs", test)], &[]);
    check(&[("Cargo.toml", "[package]"), ("generated/a.rs", test), ("tests/a.rs", test)], &["tests/a.rs:2"]);
    check(&[("Cargo.toml", "[[test]]\npath = 'it/main.rs'"), ("it/a.rs", test)], &["it/a.rs:2"]);
}

#[test]
fn a_table_is_offered_and_not_its_nameless_subtest() {
    let test = "package a\nfunc TestAuth(t *testing.T) {\ncases := []string{\"expired token is rejected\"}\n\
                for _, c := range cases { t.Run(c, func(t *testing.T) { reject(expiredToken) }) } }";
    check(&[("a_test.go", test)], &["a_test.go:2"]);
}
