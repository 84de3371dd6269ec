//! Vitest, Jest and Node's own runner.

use crate::project::Project;

const VITEST: &str = "run = 'vitest run --globals --reporter=junit --outputFile={report}'";
const JEST: &str = "run = 'JEST_JUNIT_OUTPUT_FILE={report} jest --reporters=jest-junit'";
const JEST_JSON: &str = "run = 'jest --json --outputFile={report}'\nformat = 'jest-json'";
const NODE: &str = "run = 'node --test --test-reporter=junit --test-reporter-destination={report}'";
const FROM_NODE: &str = "const { describe, it, after } = require('node:test');";

/// What all three runners accept, after `imports`. `namesake` is the verdict that a test gets if
/// another file has one of its name.
fn shop(imports: &str, namesake: &str) -> Project {
    let cart = r#"
        describe("cart", () => {
          // spec: demo::passed_plain
          it('says "hi" & <waves>', () => {});
          // spec: demo::failed_plain
          it("adds up", () => { throw new Error("\x1b[1mwrong total"); });
          // spec: demo::skipped_plain
          it.skip("takes cards", () => {});
          // spec: demo::skipped_todo
          it.todo("takes coins");
          // spec: demo::failed_twice
          it("empties", () => {});
          it("empties", () => {});
          for (const n of [1, 2]) {
            // spec: demo::passed_template
            it(`holds ${n} items`, () => {});
            // spec: demo::failed_template
            it(`weighs ${n} kg`, () => { if (n === 2) throw new Error("too heavy"); });
          }
          it("holds no sold items", () => { throw new Error("not one of the template's"); });
        });
        // spec: demo::passed_group
        describe("till", () => {
          it("adds up", () => {});
          describe("drawer", () => { it("opens", () => {}); });
        });
        describe.skip("scales", () => {
          // spec: demo::skipped_with_its_group
          it("tare", () => {});
        });
        // spec: demo::NAMESAKE_namesake
        it("starts", () => {});
    "#;
    let till = "describe('till', () => { it('jams', () => { throw new Error('in another file'); }); });";
    Project::new()
        .file("package.json", "{}")
        .file("cart.test.js", &format!("{imports}{}", cart.replace("NAMESAKE", namesake)))
        .file("door.test.js", &format!("{imports}\nit('starts', () => {{}});\n{till}"))
        .bullet("passed_bullet", "opens")
        .bullet("passed_bullet_with_group", "till > adds up")
        .bullet("passed_bullet_with_file", "cart.test.js > till > drawer > opens")
        .bullet("passed_bullet_of_a_case", "weighs 1 kg")
        .bullet("failed_bullet_of_all_cases", "weighs ${n} kg")
        .bullet("failed_bullet_of_two", "adds up")
        .bullet("failed_bullet_of_a_word", "kg")
        .bullet("skipped_bullet", "takes coins")
}

fn with_tables(project: Project) -> Project {
    let tables = r#"
        if (it.failing) it.fails = it.failing;
        // spec: demo::skipped_expected_failure
        it.fails("rounds", () => { throw new Error("known"); });
        // spec: demo::passed_table
        it.each([[1, "a"], [2, "b"]])("row %i is %s", () => {});
        // spec: demo::failed_table
        it.each([{ n: 1 }, { n: 2 }])("size $n fits", ({ n }) => { expect(n).toBe(1); });
        describe.each(["red", "blue"])("a %s bag", () => {
          // spec: demo::passed_group_table
          it("closes", () => {});
        });
    "#;
    project.file("tables.test.js", tables).bullet("skipped_bullet_of_an_expected_failure", "rounds")
}

#[test]
#[ignore = "needs .ci/install-runners"]
fn vitest_gives_each_kind_of_test_its_verdict() {
    let hook = "describe('db', () => { beforeAll(() => { throw new Error('refused'); });\n\
                // spec: demo::failed_hook\nit('reads', (): void => {}); });";
    with_tables(shop("", "passed"))
        .file("db.test.ts", hook)
        .file(
            "broken.test.js",
            "import './missing.js';\n// spec: demo::failed_import\nit('loads', () => {});",
        )
        .judge(VITEST)
        .has_no_error()
        .says("failed_plain", "wrong total")
        .says("failed_hook", "refused")
        .says("failed_import", "missing.js");
}

#[test]
#[ignore = "needs .ci/install-runners"]
fn jest_gives_each_kind_of_test_its_verdict() {
    with_tables(shop("", "failed")).judge(JEST).has_no_error().says("failed_plain", "wrong total");
}

#[test]
#[ignore = "needs .ci/install-runners"]
fn jests_own_report_gives_each_kind_of_test_its_verdict() {
    with_tables(shop("", "passed"))
        .file("broken.test.js", "require('./missing');\n// spec: demo::failed_import\nit('loads', () => {});")
        .judge(JEST_JSON)
        .has_no_error()
        .says("failed_plain", "wrong total")
        .says("failed_import", "./missing");
}

#[test]
#[ignore = "needs .ci/install-runners"]
fn jest_tells_namesakes_apart_when_it_names_their_files() {
    let jest = JEST.replace("JEST_", "JEST_JUNIT_ADD_FILE_ATTRIBUTE=true JEST_");
    with_tables(shop("", "passed")).judge(&jest).has_no_error();
}

#[test]
#[ignore = "needs Node.js 20"]
fn node_gives_each_kind_of_test_its_verdict() {
    let subtests = "
        // spec: demo::passed_parent
        it('pays', async (t) => { if (!t) return t.skip(); await t.test('cash', () => {}); ({ skip() {} }).skip(1); });
        // spec: demo::skipped_parent_early
        it('lists', async (t) => { t.todo('should return CSV'); await t.test('sorts', () => {}); });
        // spec: demo::skipped_parent_for_now
        it('mails', { todo: !process.env.READY }, async (t) => { await t.test('signs', () => {}); });
        // spec: demo::skipped_parent
        it('saves', async (t) => { await t.test('parses', () => {}); t.skip('no database'); });
        // spec: demo::skipped_parent_to_do
        it('refunds', { todo: true }, async (t) => { await t.test('adds', () => {}); throw 1; });
    ";
    shop(FROM_NODE, "failed")
        .file("pay.test.js", &format!("{FROM_NODE}\n{subtests}"))
        .file("broken.test.js", "require('./missing');\n// spec: demo::failed_import\nit('loads', () => {});")
        .judge(NODE)
        .has_no_error()
        .says("failed_plain", "wrong total")
        .says("failed_import", "broken.test.js");
}

#[test]
#[ignore = "needs Node.js 20"]
fn node_cannot_lend_a_result_to_a_test_that_never_ran() {
    Project::new()
        .file("runs.test.js", &format!("{FROM_NODE}\nit('starts', () => {{}});"))
        .file(
            "misnamed.js",
            &format!("{FROM_NODE}\n// spec: demo::failed_never_run\nit('starts', () => {{}});"),
        )
        .judge(NODE)
        .says("failed_never_run", "runs.test.js:2");
}

#[test]
#[ignore = "needs Node.js 20"]
fn a_failure_that_node_leaves_out_of_its_report_is_an_error() {
    let hook = "describe('db', () => { after(() => { throw 1; });\n// spec: demo::failed_hook\nit('a', () => {}); });";
    Project::new()
        .file("a.test.js", &format!("{FROM_NODE}\n{hook}"))
        .judge(NODE)
        .has_error("no failure in its report");
    let parent = "// spec: demo::failed_parent\nit('a', async (t) => { await t.test('b', () => {}); throw 1; });\n\
                  it('explains the exit code', () => { throw 1; });";
    Project::new()
        .file("a.test.js", &format!("{FROM_NODE}\n{parent}"))
        .judge(NODE)
        .has_error("counts more failures");
}

#[test]
#[ignore = "needs .ci/install-runners"]
fn each_package_of_a_workspace_has_its_own_results() {
    let package = |project: Project, name: &str, title: &str, body: &str| {
        let test = format!("// spec: demo::{title}\nit('starts', () => {{ {body} }});");
        project.file(&format!("{name}/package.json"), "{}").file(&format!("{name}/src/app.test.js"), &test)
    };
    let project = package(Project::new(), "web", "passed_web", "");
    let project = package(project, "admin", "failed_admin", "throw 1;");
    let run =
        "for p in web admin; do vitest run --root $p --globals --reporter=junit --outputFile=junit.xml; done";
    package(project, "forgotten", "failed_never_run", "")
        .judge(&format!("run = '{run}'\nreport = '**/junit.xml'"))
        .has_no_error();
}

#[test]
#[ignore = "needs .ci/install-runners"]
fn a_runner_that_dies_before_its_report_is_an_error() {
    let runs = [
        (VITEST, "vitest.config.js"),
        (JEST, "jest.config.js"),
        (JEST_JSON, "jest.config.js"),
        (&NODE.replace("node", "node -r ./setup.js"), "setup.js"),
    ];
    for (tests, setup) in runs {
        Project::new()
            .file("package.json", "{}")
            .file(setup, "console.log('bad set-up'); process.exit(1);")
            .file("a.test.js", "// spec: demo::failed_crash\nit('a', () => {});")
            .judge(tests)
            .has_error("bad set-up");
    }
}
