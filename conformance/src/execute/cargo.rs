//! Hands jobs to the generated suite through Cargo, and reads back one result each.

use std::io::Read;
use std::path::Path;
use std::process::Command;
use std::time::Duration;
use std::{env, fs, io, thread};

use spec_codegen::script::words;

use super::checks::Job;
use super::generated::Target;
use super::progress::Progress;
use crate::answer::Refusal;
use crate::process::{Scratch, project};
use crate::project::Project;
use crate::project::config::Rust;
use crate::runtime::Ran;
use crate::suite::request::{self, Options, Reply, Request};

const SHOWN_LINES: usize = 80;
/// What Cargo or nextest told the program that started spk about its package is wrong for the suite's.
const OUTER_PACKAGE: [&str; 4] = ["CARGO_PKG_", "CARGO_MANIFEST_", "CARGO_BIN_", "NEXTEST_BIN_"];

/// The command that runs the suite, in the folder of its package.
pub(crate) fn command_line(rust: &Rust) -> String {
    format!("cargo {}", words::join(arguments(rust)))
}

/// A job with no result has failed.
pub(super) fn run(
    project: &Project,
    rust: &Rust,
    jobs: &[Job],
    options: Options,
    progress: &Progress,
) -> Result<Vec<Ran>, Refusal> {
    let package = Target::find(project, rust)?.package;
    let exchange = exchange(&package, rust, jobs, options, progress);
    let (finished, replies) = exchange
        .map_err(|error| Refusal::new("suite", format!("cannot run `{}`: {error}", command_line(rust))))?;
    let mut results: Vec<Option<Ran>> = vec![None; jobs.len()];
    for (index, ran) in replies.lines().filter_map(|line| serde_json::from_str::<Reply>(line).ok()) {
        results.get_mut(index).into_iter().for_each(|result| *result = Some(ran.clone()));
    }
    let (status, answered) = (finished.status, results.iter().flatten().count());
    if answered == 0 || answered == jobs.len() && !status.success() {
        let output = String::from_utf8_lossy(&finished.output);
        let from_error = output.lines().position(|line| line.starts_with("error")).unwrap_or(0);
        let shown: Vec<_> = output.lines().skip(from_error).take(SHOWN_LINES).collect();
        return Err(Refusal::failure(
            "suite",
            format!("the generated suite did not run to its end ({status})"),
        )
        .with_help(shown.join("\n"))
        .with_hint(command_line(rust), "runs it alone"));
    }
    let lost = || {
        Ran::failed(0, format!("the suite ended with {status} before this had a result\n{}", finished.tail()))
    };
    Ok(results.into_iter().map(|ran| ran.unwrap_or_else(lost)).collect())
}

fn arguments(rust: &Rust) -> Vec<&str> {
    ["test", "--test", Target::name(rust)]
        .into_iter()
        .chain(rust.cargo_args.iter().map(String::as_str))
        .collect()
}

fn exchange(
    package: &Path,
    rust: &Rust,
    jobs: &[Job],
    options: Options,
    progress: &Progress,
) -> io::Result<(project::Finished, String)> {
    let scratch = Scratch::new(false)?;
    let (request, replies) = (scratch.path().join("request.json"), scratch.path().join("replies"));
    let job = |job: &Job| job.committed.map(|id| request::Job::Item(id.to_owned()));
    let jobs = jobs.iter().map(|each| job(each).unwrap_or_else(|| request::Job::Steps(each.steps.to_vec())));
    fs::write(
        &request,
        serde_json::to_vec(&Request { jobs: jobs.collect(), options, replies: replies.clone() })?,
    )?;
    fs::write(&replies, "")?;

    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo
        .args(arguments(rust))
        .current_dir(package)
        .env(request::VARIABLE, &request)
        .env("CARGO_TERM_COLOR", "never");
    for (name, _) in env::vars_os() {
        if OUTER_PACKAGE.iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
            cargo.env_remove(name);
        }
    }
    let (mut file, mut bytes) = (fs::File::open(&replies)?, Vec::new());
    let finished = thread::scope(|scope| {
        let running = scope.spawn(|| project::run(cargo));
        while progress.is_shown() && !running.is_finished() {
            thread::sleep(Duration::from_millis(20));
            let before = bytes.len();
            file.read_to_end(&mut bytes)?;
            progress.advance(bytes[before..].iter().filter(|&&byte| byte == b'\n').count());
        }
        running.join().expect("running a command does not panic")
    })?;
    file.read_to_end(&mut bytes)?;
    Ok((finished, String::from_utf8_lossy(&bytes).into_owned()))
}
