//! `--watch` runs again on an edit, and not on what a run itself writes.

use std::fs::File;
use std::process::Child;
use std::time::Duration;

use crate::project::{Project, SPEC, spec, wait_until};

struct Watching(Child);

impl Drop for Watching {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

#[test]
fn each_edit_gives_one_more_verdict() {
    let (project, logs) = (Project::new(), Project::new());
    let scenario =
        |word| spec(&format!("#### Scenario: It\n\n- WHEN `echo hi` runs\n- THEN stdout is `{word}`\n"));
    project.write(SPEC, scenario("hi"));
    project.write("conformance.toml", "build = 'date +%N >> builds.log'");
    let log = File::create(logs.path("log")).unwrap();
    let mut command = project.command("spk", &["conformance", "--watch"]);
    let _watching = Watching(command.stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap());
    let after_run = |count| {
        wait_until(|| logs.read("log").matches("waiting for a change").count() >= count);
        std::thread::sleep(Duration::from_millis(300));
        let log = logs.read("log");
        let verdicts: Vec<_> = log.lines().filter(|line| line.starts_with("conformance:")).collect();
        assert_eq!(verdicts.len(), count, "{log}");
        verdicts[count - 1].to_owned()
    };
    assert_eq!(after_run(1), "conformance: ok. 1 passed");
    // Each edit lands in one step, as a pause in the middle of one would rightly give two runs.
    let land = |path: &str| std::fs::rename(logs.path("draft"), project.path(path)).unwrap();
    logs.write("draft", scenario("bye"));
    land(SPEC);
    assert_eq!(after_run(2), "conformance: FAILED. 0 passed, 1 failed");
    logs.write("draft/folder/spec.md", scenario("hi"));
    land("openspec/specs/new");
    assert_eq!(after_run(3), "conformance: FAILED. 1 passed, 1 failed");
}
