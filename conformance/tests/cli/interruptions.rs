//! A run that is cut short gives no pass, and leaves the lock whole.

use std::process::Stdio;

use crate::project::{Project, assert_holds, wait_until};

const GREETING: &str = "openspec/specs/greeting/spec.md";

fn accepted() -> (Project, String) {
    let project = Project::copy_of("fixtures/configured");
    project.run("spk", &["accept"], 0);
    let lock = project.read("conformance.lock");
    (project, lock)
}

#[test]
fn a_gate_or_an_accept_that_is_killed_prints_no_verdict() {
    for (verb, signal) in [("gate", "-TERM"), ("gate", "-KILL"), ("accept", "-KILL")] {
        let (project, lock) = accepted();
        project.edit(GREETING, "a hand waves", "two hands wave");
        project.edit(
            "conformance.toml",
            "cp passing.xml {report}",
            "cp passing.xml {report}; touch started; sleep 5",
        );
        let child = project.command("spk", &[verb, "--json"]).stdout(Stdio::piped()).spawn().unwrap();
        wait_until(|| project.path("started").exists());
        project.run("sh", &["-c", &format!("kill {signal} {}", child.id())], 0);
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stdout), (None, Vec::new()));
        assert_eq!(project.read("conformance.lock"), lock);
    }
}

#[test]
fn a_cut_off_shard_is_refused() {
    let (project, _) = accepted();
    let whole = project.run("spk", &["conformance", "--json"], 0);
    for length in [0, whole.len() / 2, whole.len() - 2] {
        project.write("shard.json", &whole[..length]);
        assert_holds(&project.run("spk", &["gate", "--results", "shard.json"], 2), &["shard.json"]);
    }
}

/// A limit on file size makes writes fail as a full disk does.
#[test]
fn a_lock_that_cannot_be_written_stays_as_it_was() {
    let (project, lock) = accepted();
    project.edit(GREETING, "a hand waves", "two hands wave");
    project.edit(GREETING, "`greet Ada`", "`echo hello Ada`");
    project.write("conformance.toml", "");
    let full = |line| format!("trap '' XFSZ; ulimit -f 0; spk {line} --test-report passing.xml");
    assert_holds(&project.run("sh", &["-c", &full("accept")], 2), &["cannot write conformance.lock"]);
    project.run("sh", &["-c", &full("gate")], 1);
    assert_eq!(project.read("conformance.lock"), lock);
    assert_eq!(
        project.run("ls", &["-A"], 0),
        "built\nconformance.lock\nconformance.toml\nopenspec\npassing.xml\n"
    );
}

#[test]
fn a_verdict_that_cannot_be_stored_is_no_pass() {
    let (project, _) = accepted();
    project.write("conformance.toml", "");
    project.edit(GREETING, "`greet Ada`", "`echo hello Ada`");
    let line = "trap '' XFSZ; ulimit -f 0; spk gate --test-report passing.xml --json > verdict.json";
    assert_holds(&project.run("sh", &["-c", line], 2), &["cannot print"]);
}

#[test]
fn a_closed_pipe_keeps_the_exit_code_and_is_no_panic() {
    let (project, _) = accepted();
    project.edit(GREETING, "hello Ada", "bye Ada");
    for (arguments, code) in [(&["steps"][..], 0), (&["conformance"], 1), (&["completions", "zsh"], 0)] {
        let (_, closed) = std::io::pipe().unwrap();
        let output = project.command("spk", arguments).stdout(closed).output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(code), Vec::new()));
    }
}
