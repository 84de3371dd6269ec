//! What `spk init` writes runs each test of a workspace, and none twice, which would fail its link.

use crate::project::Project;

#[test]
fn a_cargo_workspace() {
    let package = |project: Project, folder: &str, name: &str, more: &str| {
        let test = format!("// spec: demo::passed_{name}\n#[test]\nfn works() {{}}");
        project
            .file(&format!("{folder}/Cargo.toml"), &format!("[package]\nname = '{name}'\n{more}"))
            .file(&format!("{folder}/src/lib.rs"), &test)
    };
    let project = package(Project::new(), ".", "top", "[workspace]\nmembers = ['cart']\nexclude = ['apart']");
    let project = package(package(project, "cart", "cart", ""), "apart", "apart", "");
    project
        .file("cart/tests/a.rs", "// spec: demo::failed_first\n#[test]\nfn breaks() { panic!() }")
        .judge_after_init()
        .has_no_error();
}

#[test]
#[ignore = "needs .ci/install-runners"]
fn go_modules_in_and_out_of_a_workspace() {
    let module = |project: Project, name: &str| {
        let test = format!(
            "package p\nimport \"testing\"\n// spec: demo::passed_{name}\nfunc TestIt(t *testing.T) {{}}"
        );
        project
            .file(&format!("{name}/go.mod"), &format!("module {name}\ngo 1.22"))
            .file(&format!("{name}/a_test.go"), &test)
    };
    let project = Project::new().file("go.work", "go 1.22\nuse ./cart");
    ["cart", "apart"].into_iter().fold(project, module).judge_after_init().has_no_error();
}

#[test]
#[ignore = "needs .ci/install-runners"]
fn python_packages_inside_one_another() {
    Project::new()
        .file("pytest.ini", "[pytest]\ntestpaths = tests api")
        .file("tests/test_top.py", "# spec: demo::passed_top\ndef test_it(): pass")
        .file("api/pyproject.toml", "")
        .file("api/tests/test_api.py", "# spec: demo::passed_api\ndef test_it(): pass")
        .judge_after_init()
        .has_no_error();
}

#[test]
#[ignore = "needs .ci/install-runners"]
fn an_npm_workspace_with_three_runners() {
    let package = |project: Project, (folder, name, script, imports): (&str, &str, &str, &str)| {
        let test = format!("{imports}\n// spec: demo::passed_{name}\nit('works', () => {{}});");
        project
            .file(&format!("{folder}/package.json"), &format!(r#"{{"scripts": {{"test": "{script}"}}}}"#))
            .file(&format!("{folder}/a.test.js"), &test)
    };
    let packages = [
        (".", "top", "vitest --globals --run", ""),
        ("my web", "jest", "jest", ""),
        ("my web/admin", "vitest", "vitest --globals", ""),
        ("cli", "node", "node --test a.test.js", "const { it } = require('node:test');"),
    ];
    packages.into_iter().fold(Project::new(), package).judge_after_init().has_no_error();
}
