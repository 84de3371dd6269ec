//! Spreads jobs that wait on processes over threads.

use std::num::NonZeroUsize;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// Two for each core: while one waits for its process to start or end, the other has the core.
pub(crate) fn usual_threads() -> usize {
    2 * thread::available_parallelism().map_or(1, NonZeroUsize::get)
}

/// The result of `run` for each job, in the jobs' order.
pub(crate) fn in_parallel<J: Sync, R: Send + Sync>(
    jobs: &[J],
    threads: Option<NonZeroUsize>,
    run: impl Fn(&J) -> R + Sync,
) -> Vec<R> {
    let threads = threads.map_or_else(usual_threads, NonZeroUsize::get);
    let results: Vec<OnceLock<R>> = jobs.iter().map(|_| OnceLock::new()).collect();
    let next = AtomicUsize::new(0);
    let work = || {
        while let Some(at) = Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&at| at < jobs.len()) {
            results[at].get_or_init(|| run(&jobs[at]));
        }
    };
    thread::scope(|scope| {
        (1..threads.min(jobs.len())).for_each(|_| _ = scope.spawn(work));
        work();
    });
    results.into_iter().filter_map(OnceLock::into_inner).collect()
}
