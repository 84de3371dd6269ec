//! Carries out a scenario's ops, and stops at the first that fails.

use std::borrow::Cow;
use std::sync::Arc;

use spec_codegen::script::{Op, Step, Stream, Text, words};

use super::fill::Memory;
use super::text::{field, mismatch};
use super::{Failure, Harness, Output, Ran, Result, World, files, fixture, guarded, json, text};

/// The shell's codes for a command that could not be run, or was not found.
const NOT_RUN: [i32; 2] = [126, 127];

impl World {
    /// Fails, with the index of a step, if a command's failure went unread or some state objects to its end.
    pub(crate) fn finish(&mut self) -> Result<(), (usize, String)> {
        // A mock checks its expectations when it is dropped.
        let dropped = guarded(|| {
            self.state.clear();
            Ok(())
        });
        self.retire_last();
        self.report_unnoticed()?;
        dropped.map_err(|error| (self.step, error.to_string()))
    }

    fn report_unnoticed(&mut self) -> Result<(), (usize, String)> {
        let Some(output) = self.unnoticed.take() else { return Ok(()) };
        let headline = format!("the command exited {}, and no step asserts its exit status", output.code);
        Err((output.step, format!("{headline}\n{}", output.transcript())))
    }
}

impl Harness {
    /// Runs `steps` in a new world.
    pub(crate) fn run(self: &Arc<Self>, steps: &[Step]) -> Ran {
        let mut run = Run { world: World::new(self), memory: Memory::default() };
        let mut ops = steps.iter().flat_map(|step| step.ops);
        run.world.takes_snapshots = ops.any(|op| op.any(&|op| matches!(op, Op::Unchanged)));
        let (ran, finished) = (run.steps(steps), run.world.finish());
        let failure = ran.and(finished).err().map(|(at, message)| {
            let step = steps[at].text.lines().map(str::trim).collect::<Vec<_>>().join(" ");
            Box::new(Failure { line: steps[at].line, step, message: run.world.anonymous(&message) })
        });
        Ran { failure, kept: run.world.kept() }
    }
}

struct Run<'s> {
    world: World,
    memory: Memory<'s>,
}

impl<'s> Run<'s> {
    /// A failure comes with the index of its step.
    fn steps(&mut self, steps: &[Step<'s>]) -> Result<(), (usize, String)> {
        for (at, step) in steps.iter().enumerate() {
            self.world.step = at;
            let done = self.ops(step.ops);
            // A command that failed unnoticed is the cause of whatever went wrong after it.
            self.world.report_unnoticed()?;
            done.map_err(|error| (at, error.to_string()))?;
        }
        Ok(())
    }

    fn ops(&mut self, ops: &[Op<'s>]) -> Result {
        for op in ops {
            if self.world.unnoticed.is_none() {
                self.op(op)?;
            }
        }
        Ok(())
    }

    fn op(&mut self, op: &Op<'s>) -> Result {
        let Self { world, memory } = self;
        let plain = |text: &Text<'s>| memory.plain(*text);
        match op {
            Op::Fixture(name) => fixture::copy(&world.harness.settings, &plain(name), world.workspace()?)?,
            Op::Directory(path) => world.create_dir(&plain(path))?,
            Op::File(path, content) => world.write(&plain(path), &*plain(content))?,
            Op::FileBytes(path, hex) => world.write(&plain(path), files::bytes(&plain(hex))?)?,
            Op::NoFile(path) => files::remove(world, &plain(path))?,
            Op::WorkingDirectory(path) => {
                world.create_dir(&plain(path))?;
                world.folder = Some(world.path(&plain(path))?);
            }
            Op::Variable(name, _) if plain(name).is_empty() || plain(name).contains('=') => {
                return Err(format!("`{name}` cannot be the name of an environment variable").into());
            }
            Op::Variable(name, value) => world.set_env(&*plain(name), &*plain(value)),
            Op::Stdin(text) => world.stdin = plain(text).into_owned(),
            Op::Program(name, prints, code) => {
                world.stand_in(&plain(name), &plain(prints), exit_code(&plain(code))?)?
            }

            Op::Run(command) => _ = world.run(&command.iter().map(plain).collect::<Vec<_>>())?,
            Op::RunLine(line) => {
                _ = world.run(&words::split_line(&plain(line)).map_err(|fault| fault.to_string())?)?
            }
            Op::Script(body, values) => {
                let values: Vec<_> = values.iter().map(|(name, value)| (plain(name), plain(value))).collect();
                world.run_script(&plain(body), &values)?;
            }
            Op::Aside(ops) => {
                world.last.push(None);
                self.ops(ops)?;
                self.world.retire_last();
                self.world.last.pop();
            }
            Op::Call(name, values) => {
                let functions = world.harness.settings.functions;
                let found = functions.binary_search_by_key(name, |(name, _)| name);
                let (_, function) = functions[found
                    .map_err(|_| format!("the suite has no function `{name}`; run `spk conformance`"))?];
                let values: Vec<String> = values.iter().map(|value| plain(value).into_owned()).collect();
                guarded(|| function(world, &values))?;
            }

            Op::Exits(code) => exits(world.last()?, Some(exit_code(&plain(code))?))?,
            Op::ExitsNonZero => exits(world.last()?, None)?,
            Op::Output(stream, is) => about(world.last()?, *stream, |output| {
                text::check(&|| stream.to_string(), &streams(output, *stream), *is, memory)
            })?,
            Op::Content(path, is) => {
                let path = plain(path);
                text::check(
                    &|| format!("the file `{path}`"),
                    &[String::from_utf8_lossy(&files::read(world, &path)?)],
                    *is,
                    memory,
                )?;
            }
            Op::Path(path, presence) => files::is_present(world, &plain(path), *presence)?,
            Op::Glob(glob, presence) => files::matches_a_file(world, &memory.glob(*glob), *presence)?,
            Op::Json(path, check) => about(world.last()?, Stream::Stdout, |output| {
                json::check((output.json()?, &output.stdout()), &memory.json_path(*path), *check, memory)
            })?,
            Op::Unchanged => about(world.last()?, Stream::Stdout, |output| {
                let changes = world
                    .workspace()?
                    .changes_since(output.before.as_ref().ok_or("the workspace was not recorded")?)?;
                if changes.is_empty() {
                    Ok(())
                } else {
                    Err(mismatch("the command changed the workspace", "no change", &changes.join("\n")))
                }
            })?,

            Op::RememberJson(path, name) => {
                let value = about(world.last()?, Stream::Stdout, |output| {
                    json::extract(output.json()?, &memory.json_path(*path))
                })?;
                memory.0.insert(name, value);
            }
            Op::RememberMatch(stream, regex, name) => {
                let extract = |output: &Output| {
                    text::extract(&stream.to_string(), &streams(output, *stream), &memory.regex(*regex))
                };
                let value = about(world.last()?, *stream, extract)?;
                memory.0.insert(name, value);
            }
        }
        Ok(())
    }
}

/// Adds the command to a failure that is about its output, and whatever else suggests a cause.
fn about<T>(output: &Output, shown: Stream, check: impl FnOnce(&Output) -> Result<T>) -> Result<T> {
    check(output).map_err(|error| {
        let mut lines = vec![error.to_string(), field("command", &output.command)];
        lines.extend((output.code != 0).then(|| field("exited", &output.code.to_string())));
        lines.extend(
            (shown == Stream::Stdout && !output.stderr.is_empty()).then(|| field("stderr", &output.stderr())),
        );
        lines.join("\n").into()
    })
}

fn streams(output: &Output, stream: Stream) -> Vec<Cow<'_, str>> {
    match stream {
        Stream::Stdout => vec![output.stdout()],
        Stream::Stderr => vec![output.stderr()],
        Stream::Both => vec![output.stdout(), output.stderr()],
    }
}

/// With no code given, any that shows that the command ran and failed.
fn exits(output: &Output, expected: Option<u8>) -> Result {
    let code = output.code();
    let headline = match expected {
        Some(expected) if code == i32::from(expected) => return Ok(()),
        None if NOT_RUN.contains(&code) => {
            "the exit code says that a program was not found, or could not be run"
        }
        None if code != 0 => return Ok(()),
        _ => "the exit code is not as expected",
    };
    let expected = expected.map_or("non-zero".to_owned(), |code| code.to_string());
    Err(format!("{}\n{}", mismatch(headline, &expected, &code.to_string()), output.transcript()).into())
}

fn exit_code(text: &str) -> Result<u8> {
    text.parse().map_err(|_| format!("`{text}` is not an exit code, which is a number from 0 to 255").into())
}
