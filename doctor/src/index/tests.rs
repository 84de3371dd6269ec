//! Tests of the index, through the text of small source files.

use super::{links_in, may_hold_link, may_hold_tests, tests_in};
use crate::source::Syntax;

/// Expects the full names of a file's tests. A group ends in `/`, and a parametrized test in `*`.
#[track_caller]
fn check(path: &str, text: &str, expected: &[&str]) {
    let describe = |test: &super::Test| {
        let marks = [(test.is_group, "/"), (test.is_parametrized, "*")];
        marks.iter().filter(|mark| mark.0).fold(test.full_name(), |name, mark| name + mark.1)
    };
    let found: Vec<_> = tests_in(&Syntax::parse(path, text).unwrap()).iter().map(describe).collect();
    assert_eq!(found, expected);
    assert!(found.is_empty() || may_hold_tests(path, text));
}

/// Expects each link as `target test`, with `-` for no test.
#[track_caller]
fn check_links(path: &str, text: &str, expected: &[&str]) {
    let syntax = Syntax::parse(path, text).unwrap();
    let tests = tests_in(&syntax);
    let name = |test: Option<usize>| test.map_or("-", |test| &tests[test].name);
    let links = links_in(&syntax, &tests);
    let found: Vec<_> = links.iter().map(|link| format!("{} {}", link.target, name(link.test))).collect();
    assert_eq!(found, expected);
    assert!(found.is_empty() || may_hold_link(text));
}

#[test]
fn a_rust_test_is_a_function_with_a_test_attribute() {
    check("a.rs", "#[test] fn a() {} fn b() {} #[inline] fn c() {} #[cfg(test)] fn d() {}", &["a"]);
    check("a.rs", "#[tokio::test(flavor = \"x\")]\n#[ignore]\nasync fn a() {}", &["a"]);
    check("a.rs", "#[cfg_attr(unix, test)] fn a() {}", &["a"]);
    check(
        "a.rs",
        "#[rstest] #[case(1)] fn a(#[case] n: u8) {} #[test_case(1)] fn b(n: u8) {}",
        &["a*", "b*"],
    );
    check("a.rs", "proptest! { #[test] fn a(n in 0..9) {} fn b() {} }", &["a"]);
    check("a.rs", "macro_rules! m { () => { #[test] fn a() {} } }", &[]);
}

#[test]
fn a_rust_module_is_a_group_only_if_it_is_for_tests() {
    check("a.rs", "mod a { mod b { #[test] fn c() {} } mod d {} } mod e {}", &["a/", "a::b/", "a::b::c"]);
    check("a.rs", "#[cfg(test)] mod tests { cases!(); }", &["tests/"]);
}

#[test]
fn a_python_test_is_known_by_its_name() {
    check("a.py", "def test_a(): ...\nasync def test_b(): ...\ndef helper(): ...", &["test_a", "test_b"]);
    check("a.py", "def test_a():\n  def test_inner(): ...", &["test_a"]);
    check("a.py", "@pytest.fixture\ndef test_data(): ...\nclass Cart: ...", &[]);
    check("a.py", "@pytest.mark.parametrize('n', [1])\ndef test_a(n): ...", &["test_a*"]);
    check("a.py", "class Cart(unittest.TestCase):\n  def test_a(self): ...", &["Cart/", "Cart::test_a"]);
}

#[test]
fn a_python_method_knows_the_classes_that_inherit_it() {
    let text = "class Base:\n  def test_a(s): ...\nclass TestX(Base): ...\nclass TestY(TestX): ...\n\
                class TestZ(Base):\n  def test_a(s): ...\n";
    assert_eq!(tests_in(&Syntax::parse("a.py", text).unwrap())[1].heirs, ["TestX", "TestY"]);
}

#[test]
fn a_script_test_is_a_call_with_a_title() {
    check("a.js", "describe('a', () => { it('b', () => {}); test.skip('c', f) })", &["a/", "a > b", "a > c"]);
    check(
        "a.ts",
        "test('a', async (t) => { await t.test('b', () => {}) }); it.todo('c')",
        &["a", "a > b", "c"],
    );
    check("a.ts", "test.describe('a', () => { test.step('b', () => {}) })", &["a/"]);
    check("a.js", "it.skipIf(slow)('a', () => {}); dbTest('b', () => {})", &["a", "b"]);
    check("a.js", "/a/.test('a'); pattern.test('b'); test.skip(slow, 'why')", &[]);
}

#[test]
fn a_script_title_is_read_as_the_runner_sees_it() {
    check("a.js", r"it('it\'s \u00e9', f); it('a' + 'b', () => {})", &["it's é", "ab"]);
    check("a.js", "it(`a ${n} b`, () => {}); it(name, () => {})", &["a ${…} b*", "${…}*"]);
    check(
        "a.js",
        "it.each([1])('a %i', f); describe.each`x`('$b', () => { it('c', f) })",
        &["a %i*", "$b/*", "$b > c*"],
    );
    check("a.js", "[1, 2].forEach((n) => { it('a', f) })", &["a*"]);
}

#[test]
fn a_go_test_is_a_function_or_a_subtest() {
    let text = "package a\nfunc TestMain(m *testing.M) {}\nfunc Testify() {}\nfunc TestA(t *testing.T) {\n\
                t.Run(\"b c\", func(t *testing.T) {})\ncmd.Run(a, b)\n\
                for _, c := range all { t.Run(fmt.Sprintf(\"n=%d\", c), f) }\n}\nfunc (s *Suite) TestD() {}\n";
    check("a_test.go", text, &["TestA", "TestA/b c", "TestA/n=%d*", "${…}/TestD*"]);
    check("a.go", text, &[]);
}

#[test]
fn a_go_suite_runs_under_the_function_that_starts_it() {
    let text =
        "package a\nfunc (s *Carts) TestAdd() {}\nfunc TestAll(t *testing.T) { suite.Run(t, new(Carts)) }";
    check("a_test.go", text, &["TestAll/TestAdd", "TestAll"]);
}

#[test]
fn a_link_stands_above_a_test_or_at_the_top_of_its_body() {
    check_links("a.rs", "// spec: a::b\n\n/// Why.\n#[test]\nfn t() {}", &["a::b t"]);
    check_links(
        "a.rs",
        "#[test]\n/// spec: a::b\nfn t() {\n// Why.\n// spec: a::c\nf() }",
        &["a::b t", "a::c t"],
    );
    check_links(
        "a.py",
        "# spec: a::b\n@mark\ndef test_t():  # spec: a::c\n  pass",
        &["a::b test_t", "a::c test_t"],
    );
    check_links(
        "a.py",
        "def test_t():\n  '''spec: a::b'''\n  # spec: a::c\n  pass",
        &["a::b test_t", "a::c test_t"],
    );
    check_links(
        "a.js",
        "/**\n * spec: a::b\n */\nawait it('t', () => { /* spec: a::c */ })",
        &["a::b t", "a::c t"],
    );
    check_links("a.js", "it('t', f); // spec: a::b\nit('u', f);", &["a::b t"]);
    check_links("a_test.go", "package a\n// spec: a::b\nfunc TestT(t *testing.T) {}", &["a::b TestT"]);
}

#[test]
fn a_link_between_python_tests_belongs_to_the_one_below() {
    let text = "class TestA:\n  def test_a(s):\n    pass\n  # spec: a::b\n  def test_b(s):\n    pass\n\
                # spec: a::c\ndef test_c(): ...";
    check_links("a.py", text, &["a::b test_b", "a::c test_c"]);
}

#[test]
fn a_blank_line_gives_a_link_at_the_top_of_a_group_to_the_group() {
    check_links("a.js", "describe('g', () => {\n// spec: a::b\nit('t', f) })", &["a::b t"]);
    check_links("a.js", "describe('g', () => {\n// spec: a::b\n\nit('t', f) })", &["a::b g"]);
    check_links("a.py", "class TestG:\n  # spec: a::b\n  def test_t(s): ...", &["a::b test_t"]);
}

#[test]
fn a_link_elsewhere_belongs_to_no_test() {
    check_links("a.rs", "// spec: a::b\nfn helper() {}\n#[test] fn t() {}", &["a::b -"]);
    check_links("a.py", "def test_a():\n  f()\n  # spec: a::b\n  g()\ndef test_b(): ...", &["a::b -"]);
    check_links("a.py", "def test_a():\n  f()\n  # spec: a::b\ndef test_b(): ...", &["a::b -"]);
    check_links("a.js", "// spec: a::b\n// it('old', f)\nit('t', f)", &["a::b -"]);
}

#[test]
fn a_comment_may_hold_several_ids() {
    check_links(
        "a.js",
        "// Spec: `a::b`, a::c and x/y::z. More.\nit('t', f)",
        &["a::b t", "a::c t", "x/y::z t"],
    );
}

#[test]
fn a_list_of_ids_may_wrap() {
    for list in
        ["a::b,\n//   a::c", "\n// - a::b\n// - a::c", "a::b (the usual) & a::c\n// Cart::add does it."]
    {
        check_links("a.rs", &format!("// spec: {list}\n#[tokio::test]\nfn t() {{}}"), &["a::b t", "a::c t"]);
    }
    let text = "def test_t():\n  r\'\'\'spec: a::b,\n  a::c\n  \'\'\'";
    check_links("a.py", text, &["a::b test_t", "a::c test_t"]);
}

#[test]
fn a_link_may_follow_another_comment() {
    check_links("a.js", "// @spec: a::b\n// old.js::t\nit('t', f)", &["a::b t"]);
    check_links("a.py", "def test_t():  # noqa  # spec: a::b\n  pass", &["a::b test_t"]);
    check_links("a.py", "# def test_old():  # spec: a::b\n# # Old. spec: a::b\ndef test_t(): ...", &[]);
}

#[test]
fn a_script_test_that_is_to_do_or_expected_to_fail_is_ignored() {
    let text = "it.fails('a', f); it.failing('b', f); it('c', {todo: 'x'}, f); it('d', {todo: false}, f)\n\
                describe('e', {fails: true}, () => it('f', f))";
    let tests = tests_in(&Syntax::parse("a.js", text).unwrap());
    assert_eq!(
        tests.iter().map(|test| test.is_ignored).collect::<Vec<_>>(),
        [true, true, true, false, true, true]
    );
}

#[test]
fn strings_code_and_prose_hold_no_links() {
    check_links(
        "a.py",
        "# Not covered, cf. spec: a::b\n@cases([\n'spec: a::c'])\ndef test_t():\n  'Not \"spec: a::d\"'",
        &[],
    );
    check_links("a.py", "TEXT = '''\n# spec: a::b\n'''\ndef test_t(): ...", &[]);
    check_links(
        "a.rs",
        "struct A {\nspec: a::B }\n// see the spec: a::b\n// // spec: a::b\n// spec: RFC 1",
        &[],
    );
}

#[test]
fn deep_nesting_does_not_overflow_the_stack() {
    let text = format!("{}{}", "describe('a', () => {".repeat(3000), "})".repeat(3000));
    assert_eq!(tests_in(&Syntax::parse("a.js", &text).unwrap()).len(), super::MAX_NESTING);
}
