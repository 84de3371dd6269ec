//! A bound scenario, as plain data: what the binder yields, the emitter writes and the runtime runs.
//!
//! Everything here is `Copy` and borrows, so a generated suite holds it in a `static`. Deserializing
//! leaks, which suits the one process that does it: a suite that serves one request.

mod describe;
pub mod words;

use serde::{Deserialize, Deserializer, Serialize};

/// One step of a scenario.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step<'a> {
    /// Its line in the spec.
    pub line: u32,
    /// The step as the spec has it.
    #[serde(deserialize_with = "leak")]
    pub text: &'a str,
    /// What it does, in order.
    #[serde(borrow, deserialize_with = "leak")]
    pub ops: &'a [Op<'a>],
}

/// One thing to set up, run or assert.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
pub enum Op<'a> {
    /// Copies the fixture of this name into the workspace.
    Fixture(Text<'a>),
    /// Makes a folder.
    Directory(Text<'a>),
    /// Writes a file: its path and its content.
    File(Text<'a>, Text<'a>),
    /// Writes a file: its path and its bytes in hex.
    FileBytes(Text<'a>, Text<'a>),
    /// Removes whatever is at this path.
    NoFile(Text<'a>),
    /// Sets the folder that later commands run in.
    WorkingDirectory(Text<'a>),
    /// Sets an environment variable: its name and its value.
    Variable(Text<'a>, Text<'a>),
    /// Sets what later commands read.
    Stdin(Text<'a>),
    /// Puts a stand-in on the `PATH`: its name, what it prints and its exit code.
    Program(Text<'a>, Text<'a>, Text<'a>),

    /// Runs a command, given as its words.
    Run(#[serde(deserialize_with = "leak")] &'a [Text<'a>]),
    /// Runs a command that is only known at run time, and still has to be split into words.
    RunLine(Text<'a>),
    /// Runs a shell script, with values as environment variables.
    Script(Text<'a>, #[serde(deserialize_with = "leak")] &'a [(Text<'a>, Text<'a>)]),
    /// Runs these with a last command of their own, which is forgotten afterwards.
    Aside(#[serde(deserialize_with = "leak")] &'a [Op<'a>]),
    /// Calls the function of a Rust phrase, with the values of its holes.
    Call(#[serde(deserialize_with = "leak")] &'a str, #[serde(deserialize_with = "leak")] &'a [Text<'a>]),

    /// The last command exited with this code.
    Exits(Text<'a>),
    /// The last command exited with a code other than 0, 126 and 127.
    ExitsNonZero,
    /// What the last command printed.
    Output(Stream, Is<'a>),
    /// What the file at this path holds.
    Content(Text<'a>, Is<'a>),
    /// Whether something is at this path.
    Path(Text<'a>, Presence),
    /// Whether a file matches this glob.
    Glob(Text<'a>, Presence),
    /// What this JSONPath selects in the last command's stdout.
    Json(Text<'a>, Json<'a>),
    /// The workspace is as it was just before the last command.
    Unchanged,

    /// Remembers what a JSONPath selects, under a name.
    RememberJson(Text<'a>, #[serde(deserialize_with = "leak")] &'a str),
    /// Remembers the first group of a regex, under a name.
    RememberMatch(Stream, Text<'a>, #[serde(deserialize_with = "leak")] &'a str),
}

/// A part of a command's output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stream {
    /// Standard output.
    Stdout,
    /// Standard error.
    Stderr,
    /// Both.
    Both,
}

/// What is expected at a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Presence {
    /// A file or a folder.
    Exists,
    /// A folder.
    IsDirectory,
    /// Nothing.
    Absent,
}

/// An assertion about a text.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
pub enum Is<'a> {
    /// It is this text, one final newline aside.
    Exactly(Text<'a>),
    /// It contains this text.
    Containing(Text<'a>),
    /// It does not contain this text.
    Lacking(Text<'a>),
    /// This regex matches in it.
    Matching(Text<'a>),
    /// This regex does not match in it.
    NotMatching(Text<'a>),
    /// It has no bytes.
    Empty,
    /// It has some.
    NotEmpty,
}

/// An assertion about the nodes that a JSONPath selects.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
pub enum Json<'a> {
    /// There is one, and it is this value.
    Equals(Text<'a>),
    /// A scalar in or under them contains this text.
    Contains(Text<'a>),
    /// No scalar or key in or under them does.
    Lacks(Text<'a>),
    /// There is at least one.
    Present,
    /// There is none.
    Missing,
    /// Each is an empty string, array or object.
    HasNothing,
    /// They hold this many items.
    HasItems(Text<'a>),
    /// They are a run of the model: its first state, and the `(from, to)` of its transitions.
    Follows(Text<'a>, #[serde(deserialize_with = "leak")] &'a [(Text<'a>, Text<'a>)]),
}

/// A literal of a step.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
pub enum Text<'a> {
    /// Known in full.
    Fixed(#[serde(deserialize_with = "leak")] &'a str),
    /// Put together at run time.
    Joined(#[serde(deserialize_with = "leak")] &'a [Part<'a>]),
}

/// A piece of a literal.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Part<'a> {
    /// Written in the literal itself, so it is syntax in a command, regex, glob or JSONPath.
    Written(#[serde(deserialize_with = "leak")] &'a str),
    /// Filled in from a hole or a column, so it is never syntax.
    Value(#[serde(deserialize_with = "leak")] &'a str),
    /// The name of a value that an earlier step takes from a command's output.
    Remembered(#[serde(deserialize_with = "leak")] &'a str),
}

impl Op<'_> {
    /// Whether this op, or one inside it, fits `test`.
    pub fn any(&self, test: &impl Fn(&Op) -> bool) -> bool {
        match self {
            Op::Aside(ops) => ops.iter().any(|op| op.any(test)),
            op => test(op),
        }
    }
}

fn leak<'de, 'a, D: Deserializer<'de>, T: ?Sized>(deserializer: D) -> Result<&'a T, D::Error>
where
    Box<T>: Deserialize<'de>,
{
    Box::deserialize(deserializer).map(|boxed| &*Box::leak(boxed))
}
