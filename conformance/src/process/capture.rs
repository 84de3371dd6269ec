//! Collects what a command prints until its first process exits.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::OwnedFd;
use std::thread;

use rustix::buffer::spare_capacity;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{ioctl_fionread, retry_on_intr};

use super::{Ending, Group};

/// How often to look whether the first process has left its pipes to its children.
const LOOK_EVERY: Timespec = Timespec { tv_sec: 0, tv_nsec: 10_000_000 };
const READ_SIZE: usize = 4096;

/// What a finished command printed.
pub(crate) struct Captured<const N: usize> {
    pub(crate) ending: Ending,
    pub(crate) streams: [Vec<u8>; N],
}

/// Feeds `input` to the command and reads `pipes`. A stream longer than `limit` is an error.
pub(crate) fn capture<const N: usize>(
    group: &mut Group,
    input: &str,
    pipes: [OwnedFd; N],
    limit: usize,
) -> io::Result<Captured<N>> {
    if let Some(mut stdin) = group.child.stdin.take() {
        let input = input.to_owned();
        thread::spawn(move || stdin.write_all(input.as_bytes()));
    }
    let mut streams = [const { Vec::new() }; N];
    let mut open: Vec<(usize, OwnedFd)> = pipes.into_iter().enumerate().collect();
    let mut exited = false;
    while !open.is_empty() {
        let mut polled: Vec<_> = open.iter().map(|(_, pipe)| PollFd::new(pipe, PollFlags::IN)).collect();
        retry_on_intr(|| poll(&mut polled, Some(&LOOK_EVERY)))?;
        let readable: Vec<usize> = (0..polled.len()).filter(|&at| !polled[at].revents().is_empty()).collect();
        for &at in readable.iter().rev() {
            let (index, pipe) = &open[at];
            let stream = &mut streams[*index];
            // After the exit there is one last read, which has to take all that is in the pipe.
            stream.reserve(if exited { ioctl_fionread(pipe)? as usize + 1 } else { READ_SIZE });
            if retry_on_intr(|| rustix::io::read(pipe, spare_capacity(stream)))? == 0 {
                open.remove(at);
            } else if stream.len() > limit {
                return Err(io::Error::other(format!(
                    "it printed more than the limit of {} MiB",
                    limit >> 20
                )));
            }
        }
        if exited {
            break;
        }
        exited = !open.is_empty() && group.has_exited();
    }
    // A server that the command left running must not block on its log, or die of SIGPIPE.
    for (_, pipe) in open {
        thread::spawn(move || io::copy(&mut File::from(pipe), &mut io::sink()));
    }
    Ok(Captured { ending: group.wait()?, streams })
}
