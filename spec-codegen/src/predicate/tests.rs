//! What cells mean, shown as the Rust that they compile to, and which are refused.

use std::fs;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::{check_syntax, compile};
use crate::bindings::{self, Bindings};
use crate::source::Arena;
use crate::spec::Property;

const BINDINGS: &str = "
    pub const LIMIT: u32 = 3;
    pub struct Seen { pub a: bool, pub b: bool, pub c: bool, pub d: bool, pub n: u32, pub xs: Vec<u32>, pub tags: Vec<String> }
    pub fn cases() -> impl Strategy<Value = u32> {}
    pub fn even(n: u32) -> bool {}
    pub fn p(case: u32) -> Seen {}";

#[rustfmt::skip]
const FRAGMENTS: &[&str] = &[
    "a", "b", "n", "xs", "x", "self", "é", "even(", "len(", " ", " ", "(", ")", ")", "{", "}", "∧", "∨", "¬", "⇒", "==", "<", "∈",
    " not ", " in ", "∀ x ∈ xs:", "∃", ".", ",", ":", ";", "-", "*", "1", "0.5", "\"", "“", "\\", "\\|", "`", "``", "—", "**rust:**", "**",
];

/// The verdict of each cell as Rust with no spaces, or else its fault.
fn compiled(cells: &[&str]) -> Vec<Result<String, String>> {
    let (root, arena) = (tempfile::tempdir().unwrap(), Arena::new());
    fs::write(root.path().join("bindings.rs"), BINDINGS).unwrap();
    let modules = bindings::read(&arena, root.path(), ".", &mut Vec::new());
    let bindings = Bindings(modules.values().collect());
    let verdict = |&predicate: &&str| {
        let property = Property { name: "p", generator: "`cases()`", predicate };
        let code =
            compile(&property, bindings.function("p").unwrap(), &bindings).map_err(|fault| fault.message)?;
        // The emitter relies on this.
        syn::parse_str::<syn::Expr>(&code)
            .unwrap_or_else(|error| panic!("{predicate} gives {code}: {error}"));
        let code = code.replace(' ', "").replace("__trial.", "");
        Ok(code.split_once("]);Ok(").unwrap().1.strip_suffix(")})").unwrap().to_owned())
    };
    cells.iter().map(verdict).collect()
}

#[track_caller]
fn check(cell: &str, rust: &str) {
    assert_eq!(compiled(&[cell])[0], Ok(rust.replace(' ', "")));
}

#[track_caller]
fn same(cell: &str, other: &str) {
    check(cell, compiled(&[other])[0].as_ref().unwrap());
}

#[track_caller]
fn refuse(cell: &str, cause: &str) {
    let fault = compiled(&[cell]).remove(0).unwrap_err();
    assert!(fault.contains(cause), "{fault}");
}

#[test]
fn the_last_conjunct_starts_the_next_rule() {
    check("a ⇒ b ∧ ¬c ∧ d ⇒ a", "(!premise(0, a) || (b && (!c))) && (!premise(1, d) || a)");
    same("a ∧ b ⇒ c ∧ d ⇒ a ∧ b ⇒ c ∨ d", "((a ∧ b) ⇒ c) ∧ (d ⇒ a) ∧ (b ⇒ (c ∨ d))");
}

#[test]
fn operators_bind_as_in_logic() {
    check("a ∨ b ∧ ¬n == 1 + 2 * 3", "a || (b && (!(n == (1 + (2 * 3)))))");
    check("n - 1 - 2 < -n", "((n - 1) - 2) < (-n)");
    check("∀ x ∈ xs. x > 0 ∧ a", "xs.iter().all(|x| premise(0, true) && (((*x) > 0) && a))");
    check("∃ x ∈ xs: x == n", "xs.iter().any(|x| ((*x) == n))");
}

#[test]
fn other_spellings_mean_the_same() {
    same("not a && b || n != 1 => n in xs", "¬a ∧ b ∨ n ≠ 1 ⇒ n ∈ xs");
    same(r"forall x in xs: x <= 1 \|\| x >= 2", "∀ x ∈ xs: x ≤ 1 ∨ x ≥ 2");
    same("a and !b -> n not in xs", "a ∧ ¬b ⇒ n ∉ xs");
    same("even（n）", "even(n)");
}

#[test]
fn a_name_is_a_field_or_else_a_constant() {
    check("n < LIMIT ∧ even(n)", "(n < crate::bindings::LIMIT) && crate::bindings::even(n.clone())");
    check("len(xs) == tags.len()", "xs.len() == tags.len()");
    refuse("tag == 1", "did you mean `tags`?");
    refuse("odd(n)", "no `pub fn odd`");
    refuse("even(n, n)", "takes 1 arguments");
}

#[test]
fn membership_is_contains() {
    check("n ∈ xs", "xs.contains(&n)");
    check("n ∈ {1, 2}", "false || n == 1 || n == 2");
    check(r#"“a"b” ∈ tags"#, r#"tags.contains(&String::from("a\"b"))"#);
}

#[test]
fn every_span_of_a_cell_has_to_hold() {
    check("**one:** `a`; **two:** `b` — a remark", "a && b");
    check(
        r"**rust:** `xs.iter().all(\|x\| *x > n)`",
        "{ use crate::bindings::*; xs.iter().all(|x| *x > n) }",
    );
    refuse("`a` unless `b`", "`unless` is not part of an expression");
    refuse("**py:** `a`", "cannot be compiled");
    refuse("**rust:** `a` `b`", "one expression");
}

#[test]
fn what_is_unclear_or_cannot_fail_is_refused() {
    refuse("a ⇒ b ⇒ c", "two ways");
    refuse("a ⇒ b ∨ c ⇒ d", "where this rule starts");
    refuse("a ⇒ ∀ x ∈ xs: x > 1 ∧ b ⇒ c", "where the quantifier ends");
    same("a ⇒ (∀ x ∈ xs: x > 1) ∧ b ⇒ c", "(a ⇒ ∀ x ∈ xs: x > 1) ∧ (b ⇒ c)");
    refuse("n ∉ [1, 99]", "for a range");
    refuse("**rust:** `\"n\".len() == 1`", "no program could fail it");
    refuse("1 < n < 3", "do not chain");
    refuse("a holds", "expected an operator, not `holds`");
    refuse("xs ⊆ xs", "no meaning");
    refuse("even(n", "the cell ends");
    refuse("", "the cell ends");
    refuse("LIMIT == 3", "no program could fail it");
    refuse("**rust:** `true`", "no program could fail it");
}

#[test]
fn nesting_and_length_have_limits() {
    let nested = |depth| format!("{}a{}", "(".repeat(depth), ")".repeat(depth));
    check(&nested(64), "a");
    for cell in [nested(65), "(".repeat(100_000), "¬".repeat(100_000), "1 + ".repeat(100_000)] {
        refuse(&cell, "64 levels");
    }
    refuse(&format!("**rust:** `{}`", nested(65)), "64 levels");
    refuse(&format!("**rust:** `{}a`", "!".repeat(100_000)), "longer than the limit");
    refuse(&format!("**rust:** `{}a`", "if ".repeat(99)), "not a Rust expression");
    refuse(&format!("{}a", "a ∧ ".repeat(100_000)), "longer than the limit");
    refuse(&format!("**rust:** `{}a`", "a = ".repeat(100_000)), "longer than the limit");
}

proptest! {
    #![proptest_config(Config { cases: 32, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_cell_is_refused_or_gives_rust(cells in vec(vec(select(FRAGMENTS), 0..9), 500)) {
        let cells: Vec<String> = cells.iter().map(|fragments| fragments.concat()).collect();
        let cells: Vec<&str> = cells.iter().map(String::as_str).collect();
        for (cell, rust) in cells.iter().zip(compiled(&cells)) {
            prop_assert!(rust.is_err() || check_syntax(cell).is_ok());
        }
    }
}
