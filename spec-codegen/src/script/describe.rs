//! Says in plain words what an op does.

use std::fmt::{Display, Formatter, Result};

use super::{Is, Json, Op, Part, Presence, Stream, Text};

impl Display for Op<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Op::Fixture(name) => write!(f, "copy the fixture `{name}`"),
            Op::Directory(path) => write!(f, "make the directory `{path}`"),
            Op::File(path, Text::Fixed("")) => write!(f, "write the empty file `{path}`"),
            Op::File(path, content) => write!(f, "write the file `{path}` with `{content}`"),
            Op::FileBytes(path, hex) => write!(f, "write the file `{path}` with the bytes `{hex}`"),
            Op::NoFile(path) => write!(f, "make sure that nothing is at `{path}`"),
            Op::WorkingDirectory(path) => write!(f, "run later commands in `{path}`"),
            Op::Variable(name, value) => write!(f, "set the environment variable `{name}` to `{value}`"),
            Op::Stdin(text) => write!(f, "give later commands the input `{text}`"),
            Op::Program(name, prints, code) => {
                write!(f, "stand in for `{name}` with a program that prints `{prints}` and exits {code}")
            }
            Op::Run(words) => write!(f, "run `{}`", super::words::join(words.iter().map(Text::to_string))),
            Op::RunLine(line) => write!(f, "run `{line}`"),
            Op::Script(body, _) => write!(f, "run this script:\n{}", body.to_string().trim_end()),
            Op::Aside(ops) => ops.iter().enumerate().try_for_each(|(at, op)| match at {
                0 => op.fmt(f),
                _ => write!(f, "\n{op}"),
            }),
            Op::Call(function, values) => {
                write!(f, "call the Rust function `{function}`")?;
                values.iter().try_for_each(|value| write!(f, " `{value}`"))
            }
            Op::Exits(code) => write!(f, "check that it exits {code}"),
            Op::ExitsNonZero => write!(f, "check that it exits non-zero"),
            Op::Output(stream, is) => write!(f, "check that {stream} {is}"),
            Op::Content(path, is) => write!(f, "check that the file `{path}` {is}"),
            Op::Path(path, presence) => write!(f, "check that `{path}` {presence}"),
            Op::Glob(glob, presence) => write!(f, "check that a file matching `{glob}` {presence}"),
            Op::Json(path, json) => write!(f, "check that the JSON at `{path}` {json}"),
            Op::Unchanged => write!(f, "check that the command left the workspace unchanged"),
            Op::RememberJson(path, name) => write!(f, "remember the JSON at `{path}` as `{name}`"),
            Op::RememberMatch(stream, regex, name) => {
                write!(f, "remember {stream} matching `{regex}` as `{name}`")
            }
        }
    }
}

impl Display for Stream {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        f.write_str(match self {
            Stream::Stdout => "stdout",
            Stream::Stderr => "stderr",
            Stream::Both => "the output",
        })
    }
}

impl Display for Presence {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        f.write_str(match self {
            Presence::Exists => "exists",
            Presence::IsDirectory => "is a directory",
            Presence::Absent => "does not exist",
        })
    }
}

impl Display for Is<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Is::Exactly(text) => write!(f, "is `{text}`"),
            Is::Containing(text) => write!(f, "contains `{text}`"),
            Is::Lacking(text) => write!(f, "does not contain `{text}`"),
            Is::Matching(regex) => write!(f, "matches `{regex}`"),
            Is::NotMatching(regex) => write!(f, "does not match `{regex}`"),
            Is::Empty => write!(f, "is empty"),
            Is::NotEmpty => write!(f, "is not empty"),
        }
    }
}

impl Display for Json<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Json::Equals(value) => write!(f, "is `{value}`"),
            Json::Contains(text) => write!(f, "contains `{text}`"),
            Json::Lacks(text) => write!(f, "does not contain `{text}`"),
            Json::Present => write!(f, "exists"),
            Json::Missing => write!(f, "does not exist"),
            Json::HasNothing => write!(f, "is empty"),
            Json::HasItems(count) => write!(f, "has {count} items"),
            Json::Follows(first, _) => write!(f, "follows the model, from `{first}`"),
        }
    }
}

impl Display for Text<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Text::Fixed(text) => f.write_str(text),
            Text::Joined(parts) => parts.iter().try_for_each(|part| match part {
                Part::Written(text) | Part::Value(text) => f.write_str(text),
                Part::Remembered(name) => write!(f, "<{name}>"),
            }),
        }
    }
}
