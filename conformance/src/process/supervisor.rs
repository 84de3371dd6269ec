//! The thread that enforces deadlines, and cleans up when spk is told to stop.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError, RwLock};
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process_group};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use super::{group, remove_tree};

const TICK: Duration = Duration::from_millis(20);
/// How long a process has between TERM and KILL.
const GRACE: Duration = Duration::from_secs(1);

/// What has to be ended or removed if spk stops now.
pub(super) struct Charges {
    pub(super) groups: Vec<Watched>,
    pub(super) folders: Vec<PathBuf>,
}

/// A process group that has not been ended yet.
pub(super) struct Watched {
    pub(super) leader: Pid,
    pub(super) deadline: Option<Instant>,
    pub(super) timed_out: bool,
}

static CHARGES: Mutex<Charges> = Mutex::new(Charges { groups: Vec::new(), folders: Vec::new() });
/// Taken for writing, and never given back, once spk is stopping.
static RUNNING: RwLock<()> = RwLock::new(());

/// Creates something and puts it in the supervisor's charge, with no gap in which a signal would miss it.
pub(super) fn adopt<T>(
    create: impl FnOnce() -> io::Result<T>,
    record: impl FnOnce(&mut Charges, &T),
) -> io::Result<T> {
    static STARTED: Once = Once::new();
    STARTED.call_once(start);
    let _running = RUNNING.read();
    let created = create()?;
    record(&mut charges(), &created);
    Ok(created)
}

/// The supervisor's charges. Once spk is stopping this never returns, so no ended command is judged.
pub(super) fn charges() -> MutexGuard<'static, Charges> {
    CHARGES.lock().unwrap_or_else(PoisonError::into_inner)
}

fn start() {
    let received = Arc::new(AtomicUsize::new(0));
    // Off a terminal a hang-up may be ignored on purpose, as `nohup` does.
    let hang_up = io::stderr().is_terminal().then_some(SIGHUP);
    for signal in [SIGINT, SIGTERM].into_iter().chain(hang_up) {
        signal_hook::flag::register_usize(signal, Arc::clone(&received), signal as usize)
            .expect("these signals can be caught");
    }
    thread::spawn(move || {
        loop {
            thread::sleep(TICK);
            match received.load(Ordering::Relaxed) {
                0 => enforce_deadlines(),
                signal => stop(signal as i32),
            }
        }
    });
}

fn enforce_deadlines() {
    let now = Instant::now();
    for group in &mut charges().groups {
        if let Some(overdue) = group.deadline.and_then(|deadline| now.checked_duration_since(deadline)) {
            if !group.timed_out {
                let _ = kill_process_group(group.leader, Signal::TERM);
            } else if overdue > GRACE {
                let _ = kill_process_group(group.leader, Signal::KILL);
            }
            group.timed_out = true;
        }
    }
}

fn stop(signal: i32) -> ! {
    let _stopping = RUNNING.write();
    let charges = charges();
    let signal_all =
        |signal| charges.groups.iter().for_each(|group| _ = kill_process_group(group.leader, signal));
    signal_all(Signal::TERM);
    let deadline = Instant::now() + GRACE;
    while Instant::now() < deadline && !charges.groups.iter().all(|watched| group::has_exited(watched.leader))
    {
        thread::sleep(TICK);
    }
    if cfg!(feature = "cli") && !charges.groups.is_empty() {
        // A suite under Cargo is not its group's leader, and needs a tick of its own to end its scenarios.
        thread::sleep(TICK * 10);
    }
    signal_all(Signal::KILL);
    charges.folders.iter().for_each(|folder| remove_tree(folder));
    let _ = signal_hook::low_level::emulate_default_handler(signal);
    std::process::exit(128 + signal)
}
