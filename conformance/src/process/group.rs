//! A child in a process group of its own, which ends as a whole.

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use rustix::io::retry_on_intr;
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};

use super::supervisor::{self, Watched};

/// The leader is reaped only on drop: until then its id, and so its group's, cannot go to another process.
const PEEK: WaitIdOptions = WaitIdOptions::EXITED.union(WaitIdOptions::NOWAIT);

/// How a command's first process ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Exited(i32),
    Signalled(i32),
    TimedOut,
}

/// A running command. Dropping it kills every process that is left in its group.
pub(crate) struct Group {
    pub(super) child: Child,
    leader: Pid,
}

impl Group {
    /// Starts `command`. Past the timeout its group gets TERM, and then KILL.
    pub(crate) fn spawn(command: &mut Command, timeout: Option<Duration>) -> io::Result<Self> {
        let deadline = timeout.and_then(|timeout| Instant::now().checked_add(timeout));
        supervisor::adopt(
            || command.process_group(0).spawn().map(|child| Self { leader: Pid::from_child(&child), child }),
            |charges, group| {
                charges.groups.push(Watched { leader: group.leader, deadline, timed_out: false })
            },
        )
    }

    /// The reading ends of its stdout and stderr, where both are piped.
    pub(crate) fn output_pipes(&mut self) -> Option<[OwnedFd; 2]> {
        Some([self.child.stdout.take()?.into(), self.child.stderr.take()?.into()])
    }

    pub(super) fn has_exited(&self) -> bool {
        has_exited(self.leader)
    }

    /// Waits for the first process. Its children live on, with no deadline, until this is dropped.
    pub(crate) fn wait(&self) -> io::Result<Ending> {
        let status = retry_on_intr(|| waitid(WaitId::Pid(self.leader), PEEK))?;
        let mut charges = supervisor::charges();
        if let Some(watched) = charges.groups.iter_mut().rfind(|watched| watched.leader == self.leader) {
            watched.deadline = None;
            if watched.timed_out {
                return Ok(Ending::TimedOut);
            }
        }
        let exited = status.and_then(|status| status.exit_status()).map(Ending::Exited);
        let signalled = status.and_then(|status| status.terminating_signal()).map(Ending::Signalled);
        exited.or(signalled).ok_or_else(|| io::Error::other("the process has no exit status"))
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        let _ = kill_process_group(self.leader, Signal::KILL);
        supervisor::charges().groups.retain(|watched| watched.leader != self.leader);
        // The leader may have left the group.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub(super) fn has_exited(leader: Pid) -> bool {
    !matches!(waitid(WaitId::Pid(leader), PEEK | WaitIdOptions::NOHANG), Ok(None))
}
