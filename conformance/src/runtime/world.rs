//! One scenario's workspace, environment and commands.

use std::any::{Any, TypeId};
use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::Arc;

use spec_codegen::script::words;

use super::workspace::{Snapshot, Workspace};
use super::{Harness, Result, programs, text};
use crate::process::{Captured, Ending, Group, capture};

const MAX_OUTPUT_BYTES: usize = 64 << 20;
const LOCALE: &str = if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" };

/// What one scenario, or one case of a property, can see and touch.
///
/// Its workspace is made on first use. Dropping it ends every process that it started, and removes the workspace.
pub struct World {
    pub(super) harness: Arc<Harness>,
    workspace: OnceCell<Workspace>,
    groups: Vec<Group>,
    stand_ins: Vec<String>,
    variables: Vec<(OsString, OsString)>,
    pub(super) folder: Option<PathBuf>,
    pub(super) stdin: String,
    /// Whether each command records the workspace before it starts.
    pub(super) takes_snapshots: bool,
    /// The last command of the scenario, and of each phrase body that is running aside.
    pub(super) last: Vec<Option<Output>>,
    /// The step that is running, by its index.
    pub(super) step: usize,
    /// The first command that exited non-zero, and was replaced before anything looked at its exit code.
    pub(super) unnoticed: Option<Output>,
    pub(super) state: HashMap<TypeId, Box<dyn Any>>,
}

/// A command that has exited.
pub struct Output {
    pub(super) command: String,
    pub(super) code: i32,
    pub(super) stdout: Vec<u8>,
    pub(super) stderr: Vec<u8>,
    pub(super) before: Option<Snapshot>,
    pub(super) step: usize,
    code_was_read: Cell<bool>,
    json: OnceCell<Result<serde_json::Value, String>>,
}

impl World {
    pub(crate) fn new(harness: &Arc<Harness>) -> Self {
        Self {
            harness: Arc::clone(harness),
            workspace: OnceCell::new(),
            groups: Vec::new(),
            stand_ins: Vec::new(),
            variables: Vec::new(),
            folder: None,
            stdin: String::new(),
            takes_snapshots: false,
            last: vec![None],
            step: 0,
            unnoticed: None,
            state: HashMap::new(),
        }
    }

    /// This world's one value of type `T`, which starts as its default. Phrases share their state through it.
    pub fn state<T: Default + 'static>(&mut self) -> &mut T {
        let value = self.state.entry(TypeId::of::<T>()).or_insert_with(|| Box::<T>::default());
        value.downcast_mut().expect("a value is stored under its own type")
    }

    /// The absolute form of a path in the workspace or, with `~/`, in the home. One that leads elsewhere is an error.
    pub fn path(&self, path: &str) -> Result<PathBuf> {
        Ok(self.workspace()?.resolve(path)?)
    }

    /// Writes a file, and makes the folders above it.
    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> Result {
        let file = self.path(path)?;
        let write = || match content.as_ref() {
            program @ ([b'#', b'!', ..] | [0x7f, b'E', b'L', b'F', ..]) => {
                programs::write_executable(&file, program, 0o666)
            }
            data => fs::write(&file, data),
        };
        let written =
            write().or_else(|_| fs::create_dir_all(file.parent().unwrap_or(&file)).and_then(|()| write()));
        written.map_err(|error| format!("cannot write `{path}`: {error}").into())
    }

    /// Makes a folder, and those above it.
    pub fn create_dir(&self, path: &str) -> Result {
        fs::create_dir_all(self.path(path)?).map_err(|error| format!("cannot make `{path}`: {error}").into())
    }

    /// Sets an environment variable for later commands.
    pub fn set_env(&mut self, name: impl Into<OsString>, value: impl Into<OsString>) {
        self.variables.push((name.into(), value.into()));
    }

    /// Runs a program with its arguments, as a WHEN step does. It becomes the last command: in a GIVEN or THEN
    /// phrase, only until the function returns.
    ///
    /// It is an error when the program is not found, dies of a signal or passes the timeout. A
    /// non-zero exit fails the item too, unless a step asserts the exit status or Rust reads [`Output::code`].
    pub fn run(&mut self, command: &[impl AsRef<str>]) -> Result<&Output> {
        let command: Vec<&str> = command.iter().map(AsRef::as_ref).collect();
        self.execute(&command, words::join(&command), &[])
    }

    /// The last command.
    pub fn last(&self) -> Result<&Output> {
        self.last.iter().rev().flatten().next().ok_or_else(|| "no command has run before this step".into())
    }

    pub(super) fn workspace(&self) -> Result<&Workspace> {
        if let Some(workspace) = self.workspace.get() {
            return Ok(workspace);
        }
        let opened =
            self.harness.workspaces.open().map_err(|error| format!("cannot make a workspace: {error}"))?;
        Ok(self.workspace.get_or_init(|| opened))
    }

    /// The workspace's folder, if it was made and will stay.
    pub(super) fn kept(&self) -> Option<String> {
        self.workspace
            .get()
            .filter(|_| self.harness.settings.keep)
            .map(|workspace| workspace.work.display().to_string())
    }

    /// `message` with this world's own paths under names that are the same in every run.
    pub(crate) fn anonymous(&self, message: &str) -> String {
        let Some(Workspace { work, home, tmp, .. }) = self.workspace.get() else { return message.to_owned() };
        let names = [(work, "$WORK"), (home, "$HOME"), (tmp, "$TMPDIR")];
        names
            .iter()
            .fold(message.to_owned(), |message, (path, name)| message.replace(&*path.to_string_lossy(), name))
    }

    pub(super) fn stand_in(&mut self, name: &str, prints: &str, code: u8) -> Result {
        let print = if prints.is_empty() { String::new() } else { words::join(["printf", "%s\\n", prints]) };
        programs::write_script(&self.workspace()?.outer.join("bin"), name, &format!("{print}\nexit {code}"))?;
        self.stand_ins.push(name.to_owned());
        Ok(())
    }

    pub(super) fn run_script(&mut self, body: &str, values: &[(Cow<str>, Cow<str>)]) -> Result<&Output> {
        let file = self.workspace()?.outer.join("script");
        // A shell that an earlier script left running may still be reading the old file.
        let _ = fs::remove_file(&file);
        fs::write(&file, body)?;
        let shown = format!("sh -eu, with this script:\n{}", body.trim_end());
        let name = file.to_string_lossy();
        let output = self.execute(&["/bin/sh", "-eu", &name], shown, values)?;
        // The shell's own complaint would satisfy a step that expects the program to refuse.
        let complains = |printed: &Cow<str>| {
            printed.lines().last().is_some_and(|line| line.starts_with(&format!("{name}: ")))
        };
        if matches!(output.code, 1 | 2) && [output.stderr(), output.stdout()].iter().any(complains) {
            return Err(format!("the shell stopped at a fault in the script\n{}", output.transcript()).into());
        }
        Ok(output)
    }

    fn execute(
        &mut self,
        command: &[&str],
        shown: String,
        values: &[(Cow<str>, Cow<str>)],
    ) -> Result<&Output> {
        let fault = |what: String| format!("{what}\n{}", text::field("command", &shown));
        let before = if self.takes_snapshots { Some(self.workspace()?.snapshot()?) } else { None };
        let mut command = self.command(command).map_err(|error| fault(error.to_string()))?;
        command.envs(values.iter().map(|(name, value)| (&**name, &**value)));
        let timeout = self.harness.settings.timeout;
        let mut group = Group::spawn(&mut command, Some(timeout))
            .map_err(|error| fault(format!("the command cannot start: {error}")))?;
        let pipes = group.output_pipes().ok_or("the command has no pipes")?;
        let captured = capture(&mut group, &self.stdin, pipes, MAX_OUTPUT_BYTES);
        let Captured { ending, streams: [stdout, stderr] } =
            captured.map_err(|error| fault(format!("the command was stopped: {error}")))?;
        self.groups.push(group);
        let mut output = Output {
            command: shown,
            code: 0,
            stdout,
            stderr,
            before,
            step: self.step,
            code_was_read: Cell::new(false),
            json: OnceCell::new(),
        };
        output.code = match ending {
            Ending::Exited(code) => code,
            Ending::Signalled(signal) => {
                return Err(format!("the command died of signal {signal}\n{}", output.transcript()).into());
            }
            Ending::TimedOut => {
                return Err(format!(
                    "the command passed the timeout of {timeout:?}\n{}",
                    output.transcript()
                )
                .into());
            }
        };
        self.retire_last();
        let innermost = self.last.len() - 1;
        Ok(self.last[innermost].insert(output))
    }

    /// Forgets the innermost last command, and notes a failure of it that nothing looked at.
    pub(super) fn retire_last(&mut self) {
        let retired = self.last.last_mut().and_then(Option::take);
        self.unnoticed = self
            .unnoticed
            .take()
            .or(retired.filter(|output| output.code != 0 && !output.code_was_read.get()));
    }

    fn command(&self, command: &[&str]) -> Result<Command> {
        let (&name, arguments) = command.split_first().ok_or("this command is empty")?;
        let (workspace, programs) = (self.workspace()?, &self.harness.programs);
        let folder = self.folder.as_ref().unwrap_or(&workspace.work);
        let own_path = self.variables.iter().rfind(|(name, _)| name == "PATH").map(|(_, value)| value);
        let path = own_path.unwrap_or(&programs.path);
        let path = if self.stand_ins.is_empty() {
            path.clone()
        } else {
            programs::ahead_of(&workspace.outer.join("bin"), path)
        };
        let mut command = match programs
            .command(name)
            .filter(|_| !self.stand_ins.iter().any(|stand_in| stand_in == name))
        {
            Some(configured) => {
                let mut command = Command::new(&configured[0]);
                command.args(&configured[1..]);
                command
            }
            None => {
                // Given a bare name and a PATH of its own, std forks, which is far slower than it spawns.
                let mut command = Command::new(programs::find_on_path(name, &path, folder)?);
                command.arg0(name);
                command
            }
        };
        command.args(arguments).current_dir(folder).env_clear();
        command
            .env("HOME", &workspace.home)
            .env("TMPDIR", &workspace.tmp)
            .env("TZ", "UTC")
            .env("LANG", LOCALE);
        command
            .envs(self.harness.passed_env.iter().chain(&self.variables).map(|(name, value)| (name, value)))
            .env("PATH", path);
        command.stdin(if self.stdin.is_empty() { Stdio::null() } else { Stdio::piped() });
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        Ok(command)
    }
}

impl Drop for World {
    fn drop(&mut self) {
        self.state.clear();
        self.groups.clear();
        if let Some(workspace) = self.workspace.take() {
            self.harness.workspaces.close(workspace);
        }
    }
}

impl Output {
    /// Its exit code.
    pub fn code(&self) -> i32 {
        self.code_was_read.set(true);
        self.code
    }

    /// Its standard output.
    pub fn stdout(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.stdout)
    }

    /// Its standard error.
    pub fn stderr(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.stderr)
    }

    /// Its standard output, as JSON.
    pub fn json(&self) -> Result<&serde_json::Value> {
        let parse = || {
            serde_json::from_slice(&self.stdout).map_err(|error| {
                format!("stdout is not JSON: {error}\n{}", text::field("stdout", &self.stdout()))
            })
        };
        self.json.get_or_init(parse).as_ref().map_err(|error| error.as_str().into())
    }

    /// The command and what it printed, for a message.
    pub(super) fn transcript(&self) -> String {
        let streams = [("stdout", self.stdout()), ("stderr", self.stderr())];
        let printed = streams
            .iter()
            .filter(|(_, printed)| !printed.is_empty())
            .map(|(name, printed)| text::field(name, printed));
        std::iter::once(text::field("command", &self.command)).chain(printed).collect::<Vec<_>>().join("\n")
    }
}
