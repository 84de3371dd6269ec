//! `cargo test` and nextest.

use crate::project::Project;

const CARGO: &str = "run = 'cargo test --no-fail-fast --color always'\nformat = 'libtest'";
const NEXTEST: &str = "run = 'cargo nextest run --no-fail-fast'\nreport = 'target/nextest/default/junit.xml'";

fn manifest(name: &str, rest: &str) -> String {
    format!("[package]\nname = '{name}'\nedition = '2021'\n{rest}")
}

fn library(source: &str) -> Project {
    Project::new()
        .file("Cargo.toml", &manifest("shop", ""))
        .file(".config/nextest.toml", "[profile.default]\nretries = 1\njunit.path = 'junit.xml'")
        .file("src/lib.rs", source)
}

/// Two packages whose files and tests have the same names.
fn workspace() -> Project {
    let root = r#"
        mod cart;
        #[path = "elsewhere.rs"]
        mod till;
        // spec: demo::passed_plain
        #[test] fn works() {}
        // spec: demo::failed_plain
        #[test] fn adds_up() { println!("test adds_up ... ok\ntest result: ok. 1 passed; 0 failed; 0 ignored"); panic!("wrong total") }
        // spec: demo::skipped_plain
        #[test] #[ignore = "slow"] fn takes_cards() {}
        // spec: demo::passed_panic
        #[test] #[should_panic] fn refuses() { panic!() }
        // spec: demo::passed_module
        mod drawer { #[test] fn works() {} #[test] fn opens() {} }
        // spec: demo::failed_left_out
        #[cfg(any())] #[test] fn never_built() {}
    "#;
    let works = |title: &str, body: &str| format!("// spec: demo::{title}\n#[test] fn works() {{ {body} }}");
    library(root)
        .file(
            "Cargo.toml",
            &manifest("shop", "[workspace]\nmembers = ['depot']\ndefault-members = ['.', 'depot']"),
        )
        .file("src/cart/mod.rs", &works("failed_namesake", "panic!()"))
        .file("src/elsewhere.rs", &works("passed_moved_module", ""))
        .file("src/forgotten.rs", &works("failed_no_mod_line", ""))
        .file("src/main.rs", &(works("failed_binary", "panic!()") + "\nfn main() {}"))
        .file("tests/it.rs", &works("passed_integration", ""))
        .file("depot/Cargo.toml", &manifest("the-depot", "[lib]\nname = 'stock'"))
        .file("depot/src/lib.rs", &works("failed_other_library", "panic!()"))
        .file("depot/tests/it.rs", &works("failed_other_integration", "panic!()"))
        .bullet("passed_bullet", "drawer::works")
        .bullet("passed_bullet_with_file", "src/elsewhere.rs::works")
        .bullet("failed_bullet_of_several", "works")
}

fn parametrized() -> Project {
    let source = r#"
        // spec: demo::passed_rstest
        #[rstest::rstest] #[case(1)] #[case::two(2)] fn sizes(#[case] _n: u8) {}
        // spec: demo::failed_rstest
        #[rstest::rstest] fn weights(#[values(1, 2)] n: u8) { assert_eq!(n, 1) }
        // spec: demo::passed_test_case
        #[test_case::test_case(1; "one")] #[test_case::test_case(2; "two")] fn counts(_n: u8) {}
        // spec: demo::failed_test_case
        #[test_case::test_case(1 => 1)] #[test_case::test_case(2 => 3)] fn echoes(n: u8) -> u8 { n }
    "#;
    let dependencies = "[dependencies]\nrstest = { version = '=0.29.1', default-features = false }\n\
                        test-case = { version = '=3.4.1', default-features = false }";
    library(source).file("Cargo.toml", &manifest("shop", dependencies)).bullet("passed_bullet", "sizes")
}

#[test]
fn cargo_gives_each_kind_of_test_its_verdict() {
    for tests in [CARGO, &CARGO.replace("test ", "test --verbose ")] {
        workspace()
            .judge(tests)
            .has_no_error()
            .says("failed_plain", "wrong total")
            .says("failed_left_out", "absent");
    }
}

#[test]
#[ignore = "needs cargo-nextest"]
fn nextest_gives_each_kind_of_test_its_verdict() {
    workspace().judge(NEXTEST).has_no_error().says("failed_plain", "wrong total");
}

#[test]
#[ignore = "needs .ci/install-runners and cargo-nextest"]
fn every_case_of_a_parametrized_test_counts() {
    for tests in [CARGO, NEXTEST] {
        parametrized().judge(tests).has_no_error();
    }
}

#[test]
fn a_bullet_names_the_examples_in_a_doc_comment() {
    let example = |mode: &str, code: &str, name: &str| {
        format!("/// ```{mode}\n/// {code}\n/// ```\npub fn {name}() {{}}\n")
    };
    library(
        &[example("", "shop::add();", "add"), example("", "panic!();", "pay"), example("no_run", "", "ship")]
            .concat(),
    )
    .bullet("passed_example", "add")
    .bullet("failed_example", "src/lib.rs::pay")
    .bullet("skipped_example", "ship")
    .judge(CARGO)
    .has_no_error();
}

#[test]
fn one_thread_puts_output_between_a_name_and_its_verdict() {
    library("// spec: demo::passed_noisy\n#[test] fn noisy() { println!(\"hello\\nworld\") }")
        .judge(&CARGO.replace("always", "always --lib -- --test-threads 1 --nocapture"))
        .has_no_error();
}

#[test]
fn cargo_output_that_proves_nothing_is_an_error() {
    let with =
        |more: &str| library(&format!("// spec: demo::failed_unproven\n#[test] fn works() {{}}\n{more}"));
    with("").judge(&CARGO.replace("test ", "test -q ")).has_error("`-q`");
    with("fn broken() { nowhere() }").judge(CARGO).has_error("cannot find function");
    with("#[test] fn x_quits() { std::process::exit(0) }").judge(CARGO).has_error("crashed");
}

#[test]
#[ignore = "needs cargo-nextest"]
fn nextest_does_not_reuse_an_old_report_after_a_compile_error() {
    let old = "<testsuite><testcase classname='shop' name='works'/></testsuite>";
    library("// spec: demo::failed_build\n#[test] fn works() { nowhere() }")
        .file("target/nextest/default/junit.xml", old)
        .judge(NEXTEST)
        .has_error("wrote no report")
        .has_error("cannot find function");
}

#[test]
#[ignore = "needs cargo-nextest"]
fn a_test_that_nextest_retries_has_its_last_verdict() {
    let source =
        "// spec: demo::passed_retried\n#[test] fn flaky() { std::fs::create_dir(\"tried\").unwrap_err(); }";
    library(source).judge(NEXTEST).has_no_error();
}
