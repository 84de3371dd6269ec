//! Which results belong to a test that a comment links.

use super::{Files, judge, junit};
use crate::evidence::Outcome::{self, Failed, Passed, Skipped};

const PYTHON: &str = "# spec: demo::it\ndef test_add(): ...";
const SCRIPT: &str = "describe('cart', () => {\n// spec: demo::it\nit('adds', f) })";
const RUST: &str = "// spec: demo::it\n#[test] fn adds() {}";
const GO: &str = "package cart\n// spec: demo::it\nfunc TestAdd(t *testing.T) {}";

#[track_caller]
fn check(files: Files, rows: &[&str], expected: Outcome) {
    let (outcome, message) = judge(&[files, &[("r.xml", &junit(rows))]].concat(), "");
    assert_eq!(outcome, expected, "{message}");
}

#[test]
fn a_python_result_must_be_of_the_same_module_and_class() {
    let files = [("api/tests/test_cart.py", PYTHON)];
    check(&files, &["api.tests.test_cart|test_add"], Passed);
    check(&files, &["tests.test_cart|test_add"], Passed);
    check(&files, &["tests.test_till|test_add"], Failed);
    check(&files, &["web.tests.test_cart|test_add"], Failed);
    check(&files, &["old.api.tests.test_cart|test_add"], Failed);
    check(&files, &["tests.test_cart.TestMore|test_add"], Failed);
    check(&[("tests/py/test_cart.py", PYTHON)], &["tests.py.test_cart|test_add"], Passed);
}

#[test]
fn a_result_that_fits_an_unlinked_namesake_as_well_proves_nothing() {
    let files = [("api/tests/test_cart.py", PYTHON), ("web/tests/test_cart.py", "def test_add(): ...")];
    check(&files, &["tests.test_cart|test_add"], Failed);
    check(&files, &["api.tests.test_cart|test_add", "!web.tests.test_cart|test_add"], Passed);
}

#[test]
fn a_report_belongs_to_its_nearest_package() {
    let (passed, failed) = (junit(&["test|adds"]), junit(&["!test|adds"]));
    let linked = [("web/package.json", "{}"), ("web/a.test.js", "// spec: demo::it\nit('adds', f)")];
    let other = [("api/package.json", "{}"), ("api/a.test.js", "it('adds', f)")];
    let verdict = |reports: Files| judge(&[&linked, &other, reports].concat(), "").0;
    assert_eq!(verdict(&[("web/out/r.xml", &passed), ("api/out/r.xml", &failed)]), Passed);
    assert_eq!(verdict(&[("api/out/r.xml", &passed)]), Failed);
}

#[test]
fn a_script_result_may_join_its_groups_in_any_way() {
    let files = [("src/cart.test.ts", SCRIPT)];
    for row in [
        "src/cart.test.ts|cart > adds",
        "cart.test.ts|cart › adds",
        "cart adds|cart adds",
        "cart|adds",
        "adds|cart adds",
    ] {
        check(&files, &[row], Passed);
    }
    check(&files, &["/home/ci/shop/src/cart.test.ts|cart > adds"], Passed);
    check(&files, &["src/till.test.ts|cart > adds"], Failed);
    check(&files, &["src/cart.test.ts|till > adds"], Failed);
    check(&files, &["src/cart.test.ts|adds"], Failed);
}

#[test]
fn a_result_of_another_language_proves_nothing() {
    let manifest = ("Cargo.toml", "[package]\nname = 'shop'");
    check(&[manifest, ("src/lib.rs", RUST)], &["test|adds", "adds|adds"], Failed);
    check(&[("a.test.js", "// spec: demo::it\nit(name, () => {})")], &["tests.test_cart|test_add"], Failed);
}

#[test]
fn a_title_without_a_table_has_no_holes() {
    check(&[("a.test.js", "// spec: demo::it\nit('costs $price', f)")], &["a.test.js|costs nothing"], Failed);
}

#[test]
fn a_template_gets_no_credit_for_the_result_of_a_plain_test() {
    let files = [("a.test.js", "// spec: demo::it\nit.each(none)('adds %s', f)\nit('adds nothing', f)")];
    check(&files, &["a.test.js|adds nothing"], Failed);
    check(&files, &["a.test.js|adds milk", "!a.test.js|adds nothing"], Passed);
    check(&files, &["a.test.js|adds milk", "a.test.js|adds nothing", "!a.test.js|adds nothing"], Failed);
}

#[test]
fn a_group_needs_a_result_for_each_test_in_it() {
    let files =
        [("a.test.js", "// spec: demo::it\ndescribe('g', () => { it('a', f); it('b', f); shared() })")];
    check(&files, &["a.test.js|g > a", "a.test.js|g > b"], Passed);
    check(&files, &["a.test.js|g > a"], Failed);
    check(&files, &["a.test.js|g > a", "~a.test.js|g > b"], Skipped);
    check(&files, &["a.test.js|g > a", "a.test.js|g > b", "!a.test.js|g > from a helper"], Failed);
    check(&[("a.test.js", "// spec: demo::it\ndescribe('g', () => {})")], &["test|g"], Failed);
}

#[test]
fn a_class_answers_for_the_tests_that_it_inherits() {
    let text =
        "class Base:\n  def test_a(s): ...\n# spec: demo::it\nclass TestX(Base):\n  def test_b(s): ...";
    check(&[("t.py", text)], &["t.TestX|test_a", "t.TestX|test_b"], Passed);
    check(&[("t.py", text)], &["!t.TestX|test_a", "t.TestX|test_b"], Failed);
}

#[test]
fn a_rust_result_must_be_of_the_same_binary_and_module() {
    let manifest =
        ("Cargo.toml", "[package]\nname = 'shop'\n[[test]]\nname = 'all'\npath = 'checks/root.rs'");
    let check_at = |path, row, expected| check(&[manifest, (path, RUST)], &[row], expected);
    check_at("src/cart/sums.rs", "shop|cart::sums::adds", Passed);
    check_at("src/cart/sums.rs", "shop|sums::adds", Failed);
    check_at("src/cart.rs", "shop|adds", Failed);
    check_at("src/cart.rs", "depot|cart::adds", Failed);
    check_at("src/lib.rs", "shop|cart::adds", Failed);
    check_at("src/lib.rs", "shop|adds::more", Failed);
    check_at("tests/it/cart.rs", "shop::it|cart::adds", Passed);
    check_at("checks/root.rs", "shop::all|adds", Passed);
}

#[test]
fn a_go_result_must_be_of_the_same_package() {
    let files = [("go.mod", "module example.com/shop // main\n"), ("pay/cart/a_test.go", GO)];
    check(&files, &["example.com/shop/pay/cart|TestAdd"], Passed);
    check(&files, &["cart|TestAdd"], Passed);
    check(&files, &["example.com/shop/cart|TestAdd"], Failed);
    check(&files, &["cart|TestAdd", "~cart|TestAdd/slow"], Skipped);
}

#[test]
fn a_file_saved_on_windows_links_the_same() {
    let text = format!("\u{feff}{}", PYTHON.replace('\n', "\r\n"));
    check(&[("test_cart.py", &text)], &["test_cart|test_add"], Passed);
}
