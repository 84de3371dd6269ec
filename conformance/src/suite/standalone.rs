//! A generated suite as a libtest-mimic target, with the ways closed in which that would pass on nothing.

use std::collections::HashMap;
use std::env;
use std::path::Path;
use std::process::ExitCode;
use std::sync::{Arc, OnceLock};

use libtest_mimic::{Arguments, Failed, Trial};
use spec_codegen::script::words;

use super::Sampling;
use super::data::{Check, Item, Suite};
use super::request::Options;
use crate::lock::Lock;
use crate::process::STARTED_BY_SPK;
use crate::runtime::{Harness, Ran, Result, usual_threads};
use crate::workflow;

/// The name of the test that fails while a spec has an error.
const VALIDITY_TEST: &str = "the_specs_have_no_error";
/// libtest-mimic's options that take a value, which is then no filter.
const VALUED: [&str; 6] = ["--test-threads", "--logfile", "--skip", "--color", "--format", "-Z"];

pub(super) fn run(suite: &'static Suite, root: &Path) -> Result<ExitCode> {
    let (mut arguments, filters) = arguments();
    if env::var_os(STARTED_BY_SPK).is_some_and(|started| Path::new(&started) == root) {
        return Ok(libtest_mimic::run(&arguments, Vec::new()).exit_code());
    }
    // nextest lists the tests once, and then starts this program again for each.
    let alone =
        env::var("NEXTEST_TEST_NAME").ok().filter(|name| arguments.exact && filters == [name.as_str()]);
    if alone.is_none() {
        suite.ensure_fresh(root)?;
    }
    if suite.items().next().is_none() && suite.errors.is_empty() {
        return Err("the specs hold no contract item".into());
    }
    arguments.test_threads = arguments
        .test_threads
        .or_else(|| env::var("RUST_TEST_THREADS").ok()?.parse().ok())
        .or(Some(usual_threads()));
    if arguments.test_threads == Some(0) {
        return Err("the number of test threads has to be at least 1".into());
    }
    let fits =
        |id: &str, filter: &String| if arguments.exact { id == filter } else { id.contains(filter.as_str()) };
    let chosen: Vec<_> = suite
        .items()
        .filter(|(_, item)| filters.is_empty() || filters.iter().any(|filter| fits(item.id, filter)))
        .collect();
    let idle = filters
        .iter()
        .find(|filter| *filter != VALIDITY_TEST && !chosen.iter().any(|(_, item)| fits(item.id, filter)));
    if let Some(filter) = idle.filter(|_| was_asked_for_by_name()) {
        return Err(format!("the filter `{filter}` matches no contract item").into());
    }

    let options =
        Options { programs: Vec::new(), keep: false, threads: None, sampling: Sampling::from_env()? };
    let run = Arc::new(Run::new(suite, suite.harness(root, &options)?, options.sampling));
    let lock = OnceLock::new();
    let covers = |item: &Item| {
        let lock = lock.get_or_init(|| Lock::read(root));
        lock.as_ref().is_ok_and(|lock| lock.of(item.id).any(|entry| entry.text == item.fingerprint))
    };
    let mut trials: Vec<_> = chosen
        .into_iter()
        .map(|(path, item)| {
            let is_ignored = run.is_left_to_others(item, &covers);
            let run = Arc::clone(&run);
            Trial::test(item.id, move || run.judge(path, item)).with_ignored_flag(is_ignored)
        })
        .collect();
    if let Some(Err(fault)) = lock.get() {
        return Err(format!("{}:{}: {}", fault.path, fault.line, fault.reason).into());
    }
    if !suite.errors.is_empty() && alone.is_none_or(|name| name == VALIDITY_TEST) {
        trials.push(Trial::test(VALIDITY_TEST, || Err(suite.errors.join("\n").into())));
    }
    Ok(libtest_mimic::run(&arguments, trials).exit_code())
}

/// libtest-mimic takes one filter where libtest takes any number, so they are applied here.
fn arguments() -> (Arguments, Vec<String>) {
    let (mut options, mut filters) = (Vec::<String>::new(), Vec::new());
    for word in env::args_os().map(|word| word.to_string_lossy().into_owned()) {
        let is_filter =
            options.last().is_some_and(|last| !VALUED.contains(&last.as_str())) && !word.starts_with('-');
        if is_filter { filters.push(word) } else { options.push(word.replace("--no-capture", "--nocapture")) }
    }
    (Arguments::from_iter(options), filters)
}

/// `cargo test NAME` hands its filter to every target, and most have no such test. That is a mistake
/// only when Cargo was told to run this target.
fn was_asked_for_by_name() -> bool {
    let parent = std::os::unix::process::parent_id().to_string();
    let command_line = if cfg!(target_os = "linux") {
        std::fs::read(format!("/proc/{parent}/cmdline"))
    } else {
        std::process::Command::new("ps").args(["-o", "args=", "-p", &parent]).output().map(|ps| ps.stdout)
    };
    let command_line = command_line.unwrap_or_default();
    let words = command_line.split(|&byte| byte == 0 || byte == b' ');
    words.filter(|word| *word == b"--test" || word.starts_with(b"--test=") || *word == b"--lib").count() == 1
}

/// One run's shared state.
struct Run {
    suite: &'static Suite,
    harness: Arc<Harness>,
    sampling: Sampling,
    /// A property runs once, however many items take its verdict.
    properties: HashMap<&'static str, (&'static str, &'static Item, OnceLock<Ran>)>,
}

impl Run {
    fn new(suite: &'static Suite, harness: Arc<Harness>, sampling: Sampling) -> Self {
        let is_property = |item: &Item| !matches!(item.check, Check::Steps(_) | Check::Derived);
        let properties = suite
            .items()
            .filter(|(_, item)| is_property(item))
            .map(|(path, item)| (item.id, (path, item, OnceLock::new())));
        Self { suite, harness, sampling, properties: properties.collect() }
    }

    /// Whether the suite cannot run all of the item, and the lock vouches for what it cannot.
    fn is_left_to_others(&self, item: &'static Item, covers: &impl Fn(&Item) -> bool) -> bool {
        let properties =
            item.properties.iter().filter_map(|id| self.properties.get(id)).map(|&(_, property, _)| property);
        let gaps: Vec<_> =
            properties.chain([item]).filter(|part| matches!(part.check, Check::Unbound(..))).collect();
        !gaps.is_empty() && (covers(item) || gaps.into_iter().all(covers))
    }

    fn judge(&self, path: &'static str, item: &'static Item) -> Result<(), Failed> {
        let own = (!matches!(item.check, Check::Derived)).then_some(item.id);
        for id in own.iter().chain(item.properties) {
            let (path, ran) = match self.properties.get(id) {
                Some((path, property, ran)) => {
                    (*path, ran.get_or_init(|| property.run(&self.harness, self.sampling)).clone())
                }
                None if *id == item.id => (path, item.run(&self.harness, self.sampling)),
                None => return Err(format!("the suite has no property `{id}`").into()),
            };
            if let Some(failure) = ran.failure {
                let (line, step, message) = (failure.line, failure.step, failure.message);
                let rerun = format!("{} {}", self.suite.regenerate, words::join([item.id]));
                let text = format!("{path}:{line}: {step}\n{message}\nrerun:    {rerun}");
                return Err(if workflow::is_running() { workflow::inert(&text).into() } else { text.into() });
            }
        }
        Ok(())
    }
}
