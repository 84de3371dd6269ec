//! pytest, with its own tests and with unittest's.

use crate::project::Project;

const PYTEST: &str = "run = 'pytest --continue-on-collection-errors --junitxml={report}'";

#[test]
#[ignore = "needs .ci/install-runners"]
fn pytest_gives_each_kind_of_test_its_verdict() {
    let cart = r#"
        import pytest

        # spec: demo::passed_plain
        def test_plain(): ...
        # spec: demo::failed_plain
        def test_total(): assert 1 + 1 == 3, "wrong total"
        # spec: demo::skipped_plain
        @pytest.mark.skip(reason="no card reader")
        def test_card(): ...
        # spec: demo::skipped_xfail
        @pytest.mark.xfail
        def test_known(): assert False
        # spec: demo::passed_cases
        @pytest.mark.parametrize("text", ["a::b/c.d [e]", ""])
        def test_cases(text): ...
        # spec: demo::failed_case
        @pytest.mark.parametrize("n", [1, 2])
        def test_case(n): assert n == 1
        # spec: demo::skipped_no_cases
        @pytest.mark.parametrize("n", [])
        def test_no_cases(n): ...

        attempts = []
        # spec: demo::passed_retried
        @pytest.mark.flaky(reruns=1)
        def test_retried():
            attempts.append(1)
            assert len(attempts) == 2
        # spec: demo::failed_retried
        @pytest.mark.flaky(reruns=1)
        def test_hopeless(): assert False

        @pytest.fixture
        def leaky():
            yield
            raise OSError("still open")
        # spec: demo::failed_teardown
        def test_teardown(leaky): ...

        # spec: demo::failed_shadowed
        def test_twice(): assert False
        def test_twice(): ...
    "#;
    let unloadable = "import nothing_so_named\n# spec: demo::failed_import\ndef test_any(): ...";
    let optional =
        "import pytest\npytest.importorskip('absent')\n# spec: demo::skipped_file\ndef test_any(): ...";
    Project::new()
        .file("tests/test_cart.py", cart)
        .file("tests/test_till.py", "# spec: demo::failed_namesake\ndef test_plain(): assert False")
        .file("tests/test_unloadable.py", unloadable)
        .file("tests/test_optional.py", optional)
        .bullet("passed_bullet", "tests/test_cart.py::test_plain")
        .bullet("passed_one_case", "test_case[1]")
        .bullet("failed_bullet", "test_plain")
        .judge(PYTEST)
        .has_no_error()
        .says("failed_plain", "wrong total")
        .says("skipped_plain", "no card reader")
        .says("failed_case", "test_case[2]")
        .says("failed_shadowed", "ambiguous")
        .says("failed_import", "nothing_so_named");
}

#[test]
#[ignore = "needs .ci/install-runners"]
fn pytest_follows_classes_and_inheritance() {
    let stores = r#"
        import unittest

        class Contract:
            # spec: demo::passed_in_each_heir
            def test_saves(self): ...
            # spec: demo::failed_in_one_heir
            def test_lasts(self): assert self.lasts

        # spec: demo::passed_class
        class TestDisk(Contract):
            lasts = True
        # spec: demo::failed_class
        class TestMemory(Contract):
            lasts = False

        class Legacy(unittest.TestCase):
            def test_saves(self):
                """spec: demo::passed_unittest"""
            # spec: demo::failed_subtest
            def test_sizes(self):
                for size in (1, 2):
                    with self.subTest(size): self.assertEqual(size, 1)
    "#;
    Project::new()
        .file("test_stores.py", stores)
        .bullet("passed_bullet", "TestDisk::test_lasts")
        .judge(PYTEST)
        .has_no_error();
}

#[test]
#[ignore = "needs .ci/install-runners"]
fn each_package_of_a_monorepo_has_its_own_results() {
    let package = |project: Project, name: &str, title: &str, body: &str| {
        let test = format!("# spec: demo::{title}\ndef test_starts(): {body}");
        project.file(&format!("{name}/pyproject.toml"), "").file(&format!("{name}/tests/test_app.py"), &test)
    };
    let project = package(Project::new(), "api", "passed_api", "...");
    let project = package(project, "worker", "failed_worker", "assert False");
    package(project, "forgotten", "failed_never_run", "...")
        .judge("run = 'cd api && pytest --junitxml={report}'\n[[tests]]\nrun = 'pytest worker --junitxml=worker/out/r.xml'\nreport = '*/out/*.xml'")
        .has_no_error()
        .says("failed_never_run", "absent");
}

#[test]
#[ignore = "needs .ci/install-runners"]
fn a_crash_of_python_is_an_error() {
    let test = "import os\n# spec: demo::failed_crash\ndef test_fine(): ...\ndef test_dies(): os._exit(0)";
    Project::new()
        .file("test_a.py", test)
        .judge(PYTEST)
        .has_error("wrote no report")
        .has_error("collected 2 items");
}
