//! Tests of what is recognised, through small project trees.

use super::tree::Tree;
use super::{StartingConfig, config_of};

type Files<'a> = &'a [(&'a str, &'a str)];

const RUST: &str = "#[test]\nfn a() {}";
const PYTHON: &str = "def test_a(): pass";
const GLOBALS: &str = "it('a', () => {})";
const NODE: &str = "import test from 'node:test'";
const VITEST: &str = "--run --reporter=junit --outputFile.junit={report}";
const JEST: &str = "--ci --watchAll=false --json --outputFile={report}";
const REPORTER: &str = "--test-reporter=junit --test-reporter-destination={report}";

pub(crate) fn project(files: Files) -> tempfile::TempDir {
    let root = tempfile::tempdir().unwrap();
    for (path, text) in files {
        let path = root.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    root
}

/// Of the optional tools, only uv and pnpm are installed.
fn config(files: Files) -> StartingConfig {
    config_of(&Tree::new(project(files).path(), &|tool| matches!(tool, "uv" | "pnpm")))
}

#[track_caller]
fn check(files: Files, expected: &[&str]) {
    let config: serde_json::Value = toml::from_str(&config(files).text).unwrap();
    let tables = config["tests"].as_array().into_iter().flatten();
    assert_eq!(tables.map(|table| table["run"].as_str().unwrap()).collect::<Vec<_>>(), expected);
}

#[test]
fn a_project_with_no_tests_gets_a_valid_config_and_a_note() {
    let files = [("package.json", "{ not json"), ("pyproject.toml", "["), ("go.mod", "module m")];
    check(&files, &[]);
    assert!(config(&files).notes[0].contains("found no tests"));
}

#[test]
fn cargo_runs_each_workspace_once() {
    check(&[("Cargo.toml", "[package]")], &["cargo test --no-fail-fast"]);
    check(
        &[
            ("Cargo.toml", "[workspace]\nexclude = ['./apart']"),
            ("member/Cargo.toml", "[package]"),
            ("member/src/lib.rs", RUST),
            ("apart/it's/Cargo.toml", "[package]"),
            ("apart/it's/src/lib.rs", RUST),
            ("fuzz/Cargo.toml", "[package]\n[workspace]"),
        ],
        &["cargo test --workspace --no-fail-fast", "cd \"apart/it's\" && cargo test --no-fail-fast"],
    );
}

#[test]
fn go_runs_each_module_with_tests() {
    let modules = ["a", "b", "c"].map(|name| [format!("{name}/go.mod"), format!("{name}/x_test.go")]);
    let mut files: Vec<_> = modules.iter().flatten().take(5).map(|path| (path.as_str(), "")).collect();
    files.push(("go.work", "go 1.22\nuse (\n\t./a // first\n\t// ./b\n)\n"));
    check(
        &files,
        &["cd a && go test -json -count=1 ./...", "cd b && GOWORK=off go test -json -count=1 ./..."],
    );
}

#[test]
fn samples_and_other_projects_are_left_out() {
    for folder in ["tests/fixtures/p", "examples/p", "vendor/p", ".cache/p", "node_modules/p"] {
        check(&[(&format!("{folder}/go.mod"), ""), (&format!("{folder}/x_test.go"), "")], &[]);
    }
    check(&[("p/conformance.toml", ""), ("p/test_a.py", PYTHON)], &[]);
    check(&[("tests/templates/test_a.py", PYTHON)], &["python3 -m pytest --junitxml={report}"]);
}

#[test]
fn pytest_runs_in_the_projects_environment() {
    let check_python = |files: Files, python: &str| {
        let files = [files, &[("tests/test_a.py", PYTHON)]].concat();
        check(&files, &[&format!("{python} -m pytest --junitxml={{report}}")]);
    };
    check_python(&[("tests/requirements.txt", "")], "python3");
    check_python(&[(".venv/bin/python", ""), ("poetry.lock", "")], ".venv/bin/python");
    check_python(&[("uv.lock", "")], "uv run --with pytest python");
    let uv = |project, python| check_python(&[("uv.lock", ""), ("pyproject.toml", project)], python);
    uv("dependency-groups.dev = ['pytest>=8']", "uv run python");
    uv("dependency-groups.test = ['pytest']", "uv run --group test python");
    uv("project.optional-dependencies.dev = ['pytest']", "uv run --extra dev python");
}

#[test]
fn no_python_test_runs_twice() {
    check(
        &[
            ("venv/bin/python", ""),
            ("test_a.py", PYTHON),
            ("x/api/setup.py", ""),
            ("x/api/b_test.py", PYTHON),
        ],
        &[
            "venv/bin/python -m pytest --ignore-glob='x/api/*' --junitxml={report}",
            "cd x/api && ../../venv/bin/python -m pytest --junitxml={report}",
        ],
    );
}

#[test]
fn a_packages_own_script_starts_its_runner() {
    let check_scripts = |scripts: &str, expected: String| {
        let manifest = format!(r#"{{"scripts": {{{scripts}}}, "devDependencies": {{"jest": "1"}}}}"#);
        check(&[("package.json", &manifest), ("a.test.js", GLOBALS)], &[&expected]);
    };
    check_scripts(r#""test": "tsc && X=1 vitest run""#, format!("npm run test -- {VITEST}"));
    check_scripts(r#""test": "vitest --run""#, format!("npm run test -- {}", VITEST.replace("--run ", "")));
    check_scripts(r#""test": "jest --outputFile=a""#, format!("npx --no -- jest {JEST}"));
    check_scripts(r#""test": "jest -- src""#, format!("npx --no -- jest {JEST}"));
    check_scripts(r#""test": "react-scripts test""#, format!("npm run test -- {JEST}"));
    check_scripts(r#""test": "npm run unit && eslint", "unit": "jest""#, format!("npm run unit -- {JEST}"));
    check_scripts(r#""test": "jest --watchAll", "test:ci": "jest""#, format!("npm run test:ci -- {JEST}"));
    check_scripts(r#""test": "jest && eslint ""#, format!("npx --no -- jest {JEST}"));
}

#[test]
fn each_run_of_a_test_script_gets_a_table() {
    let check_scripts = |scripts: &str, test, expected: [String; 2]| {
        let manifest = format!(r#"{{"scripts": {{{scripts}}}}}"#);
        check(&[("package.json", &manifest), ("a.test.js", test)], &[&expected[0], &expected[1]]);
    };
    for test in ["npm run test:unit && npm run test:int", "run-s test:*"] {
        let scripts = format!(r#""test": "{test}", "test:int": "vitest b", "test:unit": "vitest a""#);
        check_scripts(
            &scripts,
            GLOBALS,
            ["int", "unit"].map(|name| format!("npm run test:{name} -- {VITEST}")),
        );
    }
    let scripts = r#""test": "node --test a/ && node --test b/ && echo done""#;
    check_scripts(scripts, NODE, ["a", "b"].map(|folder| format!("node --test {REPORTER} {folder}/")));
}

#[test]
fn tests_are_found_under_the_projects_own_names() {
    check(&[("go.mod", ""), ("internal/target/a_test.go", "")], &["go test -json -count=1 ./..."]);
    let files = [("pytest.ini", "python_files = tests.py"), ("app/tests.py", PYTHON)];
    check(&files, &["python3 -m pytest --junitxml={report}"]);
}

#[test]
fn node_gets_its_reporter_before_its_files() {
    check(&[("test/a.mjs", NODE)], &[&format!("node --test {REPORTER}")]);
    check(
        &[("package.json", r#"{"devDependencies": {"tsx": "1"}}"#), ("src/a.test.ts", NODE)],
        &[&format!("node --import tsx --test {REPORTER} src/*.test.ts")],
    );
    let script = r#"{"scripts": {"pretest": "tsc", "test": "tsx --test --test-reporter spec t/*.ts"}}"#;
    check(
        &[("package.json", script), ("t/a.test.ts", NODE)],
        &[&format!("npm run pretest && npm exec -c 'tsx --test {REPORTER} t/*.ts'")],
    );
}

#[test]
fn node_gets_its_reporter_through_a_projects_own_launcher() {
    let files = [
        ("package.json", r#"{"scripts": {"test": "node ./scripts/test.mjs"}}"#),
        ("scripts/test.mjs", "process.exit(spawnSync('node', ['--test']).status)"),
        ("a.test.mjs", NODE),
    ];
    check(&files, &[&format!("NODE_OPTIONS=\"$NODE_OPTIONS {REPORTER}\" npm test")]);
    assert!(config(&files).notes.is_empty());
}

#[test]
fn no_test_of_a_javascript_workspace_runs_twice() {
    let workspace = [
        ("package.json", r#"{"devDependencies": {"vitest": "1"}}"#),
        ("pnpm-lock.yaml", ""),
        ("pnpm-workspace.yaml", ""),
        ("a.test.ts", GLOBALS),
        ("web/package.json", r#"{"scripts": {"test": "vitest"}}"#),
        ("web/b.test.ts", GLOBALS),
    ];
    check(
        &workspace,
        &[
            &format!("pnpm exec vitest {VITEST} --exclude 'web/**'"),
            &format!("cd web && pnpm run test {VITEST}"),
        ],
    );
    let gathered = [&workspace[..], &[("vitest.config.ts", "test: { projects: ['web'] }")]].concat();
    check(&gathered, &[&format!("pnpm exec vitest {VITEST}")]);
}

#[test]
fn a_mix_of_languages_names_each_runner_and_what_is_left_to_do() {
    let config = config(&[
        ("Cargo.toml", "[package]"),
        ("api/requirements.txt", ""),
        ("api/test_a.py", PYTHON),
        ("web/package.json", r#"{"jest": {}}"#),
        ("web/yarn.lock", ""),
        ("web/a.test.js", GLOBALS),
        ("web/b.spec.js", "import { test } from '@playwright/test'"),
    ]);
    assert_eq!(config.runners, ["cargo", "pytest", "jest"]);
    assert!(config.text.contains("format = \"jest-json\""));
    assert_eq!(
        config.notes,
        [
            "some tests in web/ use another runner; to link them, add a `[[tests]]` table",
            "the tests need their packages: run `yarn install` in web/",
        ]
    );
}
