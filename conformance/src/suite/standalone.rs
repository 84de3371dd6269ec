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
use crate::lock::{Kind, Lock};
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
    let listed_as = |item: &Item| {
        let lock = lock.get_or_init(|| Lock::read(root)).as_ref().ok()?;
        lock.of(item.id).filter(|entry| entry.text == item.fingerprint).map(|entry| entry.kind).min()
    };
    let mut is_all_waived = filters.is_empty() && suite.errors.is_empty();
    let mut trials: Vec<_> = chosen
        .into_iter()
        .map(|(path, item)| {
            let (gaps, mut parts): (Vec<_>, Vec<_>) =
                run.parts(path, item).partition(|(_, part)| matches!(part.check, Check::Unbound(..)));
            let listed = if gaps.is_empty() { None } else { listed_as(item) };
            is_all_waived &= listed == Some(Kind::Waiver);
            // A pin says that the project's tests prove that part. A property's waiver excuses nothing else.
            let open = gaps.iter().filter(|(_, gap)| listed_as(gap) != Some(Kind::Pin));
            parts.extend(open);
            let is_ignored = listed.is_some() || parts.is_empty();
            let (run, parts) = (Arc::clone(&run), if is_ignored { [parts, gaps].concat() } else { parts });
            Trial::test(item.id, move || run.judge(item, &parts)).with_ignored_flag(is_ignored)
        })
        .collect();
    if let Some(Err(fault)) = lock.get() {
        return Err(format!("{}:{}: {}", fault.path, fault.line, fault.reason).into());
    }
    if is_all_waived {
        return Err("every item is waived, so nothing was proven".into());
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

/// A check that an item rests on, with the path of its spec.
type Part = (&'static str, &'static Item);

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

    /// The item, unless it has no check of its own, and then its properties.
    fn parts(&self, path: &'static str, item: &'static Item) -> impl Iterator<Item = Part> {
        let own = (!matches!(item.check, Check::Derived)).then_some((path, item));
        let properties = item.properties.iter().map(|id| &self.properties[id]);
        own.into_iter().chain(properties.map(|&(path, property, _)| (path, property)))
    }

    fn judge(&self, item: &Item, parts: &[Part]) -> Result<(), Failed> {
        for (path, part) in parts {
            let run = || part.run(&self.harness, self.sampling);
            let ran =
                self.properties.get(part.id).map_or_else(run, |(_, _, ran)| ran.get_or_init(run).clone());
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
