//! `go test`, read directly and through gotestsum's JUnit.

use crate::project::Project;

const JSON: &str = "run = 'go test -json ./...'\nformat = 'go-json'";
const GOTESTSUM: &str = "run = 'gotestsum --junitfile {report} ./...'";

fn package(project: Project, name: &str, tests: &str) -> Project {
    project
        .file("go.mod", "module example.com/shop\ngo 1.22")
        .file(&format!("{name}/{name}_test.go"), &format!("package {name}\nimport \"testing\"\n{tests}"))
}

fn shop() -> Project {
    let cart = r#"
        // spec: demo::passed_plain
        func TestPlain(t *testing.T) {}
        // spec: demo::failed_plain
        func TestTotal(t *testing.T) { t.Fatal("wrong total") }
        // spec: demo::skipped_plain
        func TestCard(t *testing.T) {
            t.Skip("no card reader")
            // spec: demo::skipped_with_its_parent
            t.Run("chip", func(t *testing.T) {})
        }
        // spec: demo::failed_parent
        func TestParts(t *testing.T) {
            // spec: demo::passed_subtest
            t.Run("an empty cart", func(t *testing.T) { t.Parallel() })
            // spec: demo::failed_subtest
            t.Run("a full cart", func(t *testing.T) { t.Error("too heavy") })
            // spec: demo::failed_twice
            t.Run("same", func(t *testing.T) {})
            t.Run("same", func(t *testing.T) {})
        }
        func TestTable(t *testing.T) {
            for _, name := range []string{"a/b", "c", "c"} {
                // spec: demo::passed_table
                t.Run(name, func(t *testing.T) {})
            }
        }
        func TestRepeats(t *testing.T) {
            for n := range 2 {
                // spec: demo::failed_second_round
                t.Run("round", func(t *testing.T) { if n == 1 { t.Fail() } })
            }
        }
    "#;
    let till = "// spec: demo::failed_namesake\nfunc TestPlain(t *testing.T) { t.Fail() }";
    let broken = "// spec: demo::failed_build\nfunc TestAny(t *testing.T) { nowhere() }";
    let panics = "// spec: demo::failed_panic\nfunc TestDies(t *testing.T) { go panic(\"lost\"); select {} }";
    [("cart", cart), ("till", till), ("broken", broken), ("panics", panics)]
        .into_iter()
        .fold(Project::new(), |project, (name, tests)| package(project, name, tests))
        .bullet("passed_bullet", "cart.TestPlain")
        .bullet("passed_bullet_of_a_table", "TestTable")
        .bullet("passed_bullet_of_a_subtest", "TestParts/an_empty_cart")
        .bullet("failed_bullet_of_two", "TestPlain")
}

#[test]
#[ignore = "needs .ci/install-runners"]
fn go_gives_each_kind_of_test_its_verdict() {
    shop()
        .judge(JSON)
        .has_no_error()
        .says("failed_plain", "wrong total")
        .says("failed_parent", "too heavy")
        .says("failed_build", "undefined: nowhere")
        .says("failed_panic", "lost");
}

#[test]
#[ignore = "needs .ci/install-runners"]
fn gotestsum_gives_each_kind_of_test_its_verdict() {
    shop()
        .judge(GOTESTSUM)
        .has_no_error()
        .says("failed_plain", "wrong total")
        .says("failed_build", "build failed");
}

#[test]
#[ignore = "needs .ci/install-runners"]
fn a_test_that_a_build_tag_leaves_out_cannot_borrow_a_result() {
    let elsewhere =
        "package disk\nimport \"testing\"\n// spec: demo::failed_never_run\nfunc TestPaths(t *testing.T) {}";
    package(Project::new(), "disk", "func TestPaths(t *testing.T) {}")
        .file("disk/disk_plan9_test.go", elsewhere)
        .judge(JSON)
        .says("failed_never_run", "disk/disk_test.go");
}

#[test]
#[ignore = "needs .ci/install-runners"]
fn go_that_stops_before_any_test_is_an_error() {
    package(Project::new(), "cart", "// spec: demo::failed_crash\nfunc TestAny(t *testing.T) {}")
        .file("go.mod", "nonsense")
        .judge(JSON)
        .has_error("unknown directive");
}
