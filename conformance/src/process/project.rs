//! Runs a project's own commands: its build and its tests.

use std::io;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};

use super::{Captured, Ending, Group, STARTED_BY_SPK, capture};

/// A test runner's whole log is its report, so it may be longer than a scenario's output.
const MAX_OUTPUT_BYTES: usize = 1 << 30;
const TAIL_LINES: usize = 30;
const TAIL_LINE_CHARS: usize = 300;

/// A project's command that has ended.
pub(crate) struct Finished {
    /// How it ended.
    pub status: ExitStatus,
    /// Its stdout and stderr, in the order in which they were written.
    pub output: Vec<u8>,
}

impl Finished {
    /// The last lines that it printed, for a message.
    pub(crate) fn tail(&self) -> String {
        let lines = self.output.trim_ascii_end().rsplit(|&byte| byte == b'\n').take(TAIL_LINES);
        let mut lines: Vec<String> =
            lines.map(|line| String::from_utf8_lossy(line).chars().take(TAIL_LINE_CHARS).collect()).collect();
        lines.reverse();
        lines.join("\n")
    }
}

/// `script` as `sh -c` runs it in the project root, with the caller's environment.
pub(crate) fn shell(root: &Path, script: &str) -> Command {
    let mut command = Command::new("sh");
    command.arg("-c").arg(script).current_dir(root).env(STARTED_BY_SPK, root);
    command
}

/// Runs `command` until its first process exits, and then ends its process group.
pub(crate) fn run(mut command: Command) -> io::Result<Finished> {
    let (reader, writer) = io::pipe()?;
    command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
    let mut group = Group::spawn(&mut command, None)?;
    // It holds this side's copies of the pipe's writing end.
    drop(command);
    let Captured { ending, streams: [output] } = capture(&mut group, "", [reader.into()], MAX_OUTPUT_BYTES)?;
    let status = match ending {
        Ending::Exited(code) => ExitStatus::from_raw(code << 8),
        Ending::Signalled(signal) => ExitStatus::from_raw(signal),
        Ending::TimedOut => unreachable!("a project's command has no deadline"),
    };
    Ok(Finished { status, output })
}
