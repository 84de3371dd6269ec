//! The table of built-in phrases.

use crate::script::{Presence, Stream};
use crate::spec::Keyword::{self, Given, Then, When};

/// What a built-in phrase does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Action {
    Nothing,
    Fixture,
    Directory,
    File,
    FileBytes,
    NoFile,
    WorkingDirectory,
    Variable,
    Stdin,
    StandsFor,
    Program,
    Run,
    Script,
    Exits,
    Succeeds,
    ExitsNonZero,
    Output(Stream, Comparison),
    Content(Comparison),
    Path(Presence),
    Glob(Presence),
    Json(Query),
    Unchanged,
    RememberJson,
    RememberMatch(Stream),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Comparison {
    Exactly,
    Containing,
    Lacking,
    Matching,
    NotMatching,
    Empty,
    NotEmpty,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Query {
    Equals,
    Contains,
    Lacks,
    Present,
    Missing,
    HasNothing,
    HasItems,
    Follows,
}

/// How a phrase uses the fenced block under its step. The block follows its holes as one more value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Block {
    Never,
    Optional,
    Required,
}

/// One built-in phrase with its synonyms.
pub(crate) struct BuiltIn {
    /// Nothing for a phrase that any step may use.
    pub(crate) keyword: Option<Keyword>,
    /// `(a|b|)` is a choice, whose first branch is the usual spelling. It may end in [`BLOCK`] or [`ANY_BLOCK`].
    pub(crate) pattern: String,
    pub(crate) action: Action,
}

pub(crate) const BLOCK: &str = " [block]";
const ANY_BLOCK: &str = " [block or none]";

impl BuiltIn {
    /// The pattern's words, and what it says about a block.
    pub(crate) fn words(&self) -> (&str, Block) {
        let required = self.pattern.strip_suffix(BLOCK).map(|words| (words, Block::Required));
        let optional = self.pattern.strip_suffix(ANY_BLOCK).map(|words| (words, Block::Optional));
        required.or(optional).unwrap_or((&self.pattern, Block::Never))
    }
}

pub(crate) fn all() -> Vec<BuiltIn> {
    let mut table = Vec::new();
    let mut add =
        |keyword, pattern: &str, action| table.push(BuiltIn { keyword, pattern: pattern.to_owned(), action });
    for (pattern, action) in SET_UP {
        add(Some(Given), pattern, action);
    }
    for (pattern, action) in COMMANDS {
        add(Some(When), pattern, action);
    }
    for (pattern, action) in OUTCOMES {
        add(Some(Then), pattern, action);
    }
    for (verb, comparison) in COMPARISONS {
        for (subject, stream) in STREAMS {
            add(Some(Then), &format!("{subject} {verb}"), Action::Output(stream, comparison));
        }
        add(Some(Then), &format!("(the file|file) `<path>` {verb}"), Action::Content(comparison));
    }
    for (verb, presence) in [(EXISTS, Presence::Exists), (DOES_NOT_EXIST, Presence::Absent)] {
        add(Some(Then), &format!("(the file|a file|file) `<path>` {verb}"), Action::Path(presence));
        add(Some(Then), &format!("a file matching `<glob>` {verb}"), Action::Glob(presence));
        let presence = if presence == Presence::Exists { Presence::IsDirectory } else { presence };
        add(Some(Then), &format!("(the|a) (directory|folder) `<path>` {verb}"), Action::Path(presence));
    }
    for (verb, query) in QUERIES {
        add(Some(Then), &format!("the JSON at `<path>` {verb}"), Action::Json(query));
    }
    add(None, "the JSON at `<path>` is remembered as `<name>`", Action::RememberJson);
    for (subject, stream) in STREAMS {
        add(
            None,
            &format!("{subject} matching `<regex>` is remembered as `<name>`"),
            Action::RememberMatch(stream),
        );
    }
    table
}

const SET_UP: [(&str, Action); 16] = [
    ("(|in) an empty (workspace|directory|folder)", Action::Nothing),
    ("(|in) the fixture `<name>`", Action::Fixture),
    ("(a|an empty) (directory|folder) `<path>` (|exists)", Action::Directory),
    ("a file `<path>` (|exists) [block or none]", Action::File),
    ("an empty file `<path>`", Action::File),
    ("a file `<path>` (containing|with content|with the content) `<text>`", Action::File),
    ("a file `<path>` (containing|with content|with the content) [block]", Action::File),
    ("a file `<path>` with (bytes|the bytes) `<hex>`", Action::FileBytes),
    ("no (file|directory|folder) `<path>`", Action::NoFile),
    ("the working directory (|is) `<path>`", Action::WorkingDirectory),
    ("(the|) environment variable `<name>` (is|is set to|set to) `<value>`", Action::Variable),
    ("(standard input|stdin) (|is) `<text>`", Action::Stdin),
    ("(standard input|stdin) (|is) [block]", Action::Stdin),
    ("`<name>` stands for `<value>`", Action::StandsFor),
    ("`<name>` stands for [block]", Action::StandsFor),
    ("a program `<name>` that prints `<text>` and exits (|with code) `<n>`", Action::Program),
];

const COMMANDS: [(&str, Action); 4] = [
    ("(|the command) `<command>` (runs|is run|is executed|is invoked|has run|has been run)", Action::Run),
    ("(the user|a user|user) (runs|executes|invokes|has run) `<command>`", Action::Run),
    ("(running|executing|I run|we run) `<command>`", Action::Run),
    ("(this|the following) script (runs|is run) [block]", Action::Script),
];

const OUTCOMES: [(&str, Action); 8] = [
    (
        "(it|the command|) (exits|SHALL exit|MUST exit|should exit) (|with code|with status|with) `<n>`",
        Action::Exits,
    ),
    ("(the|) exit (code|status) (is|SHALL be|MUST be|should be) `<n>`", Action::Exits),
    ("(it|the command) (succeeds|SHALL succeed|exits successfully)", Action::Succeeds),
    (
        "(it|the command|) (exits|SHALL exit|MUST exit|should exit) (non-zero|with a non-zero code|with a non-zero status)",
        Action::ExitsNonZero,
    ),
    ("(the|) exit (code|status) (is|SHALL be|MUST be|should be) non-zero", Action::ExitsNonZero),
    ("(it|the command) (fails|SHALL fail)", Action::ExitsNonZero),
    ("no file matching `<glob>` exists", Action::Glob(Presence::Absent)),
    ("the workspace (is|SHALL be|remains|SHALL remain) unchanged", Action::Unchanged),
];

const STREAMS: [(&str, Stream); 3] = [
    ("(stdout|standard output)", Stream::Stdout),
    ("(stderr|standard error)", Stream::Stderr),
    ("(the output|output)", Stream::Both),
];

const CONTAINS: &str = "(contains|includes|SHALL contain|SHALL include|MUST contain|should contain) `<text>`";
const LACKS: &str = "(does not|SHALL NOT|MUST NOT|should not) (contain|include) `<text>`";
const IS: &str = "(is|equals|is exactly|SHALL be|MUST be|should be) `<text>`";
const IS_BLOCK: &str = "(is|equals|is exactly|SHALL be|MUST be|should be) [block]";
const IS_EMPTY: &str = "(is|SHALL be|MUST be|should be) empty";
const EXISTS: &str = "(exists|SHALL exist|MUST exist|should exist)";
const DOES_NOT_EXIST: &str = "(does not|SHALL NOT|MUST NOT|should not) exist";

const COMPARISONS: [(&str, Comparison); 9] = [
    (CONTAINS, Comparison::Containing),
    ("(contains|SHALL contain) [block]", Comparison::Containing),
    (LACKS, Comparison::Lacking),
    ("(matches|SHALL match|MUST match|should match) `<regex>`", Comparison::Matching),
    ("(does not|SHALL NOT|MUST NOT|should not) match `<regex>`", Comparison::NotMatching),
    (IS, Comparison::Exactly),
    (IS_BLOCK, Comparison::Exactly),
    (IS_EMPTY, Comparison::Empty),
    ("(is not|SHALL NOT be) empty", Comparison::NotEmpty),
];

const QUERIES: [(&str, Query); 9] = [
    (IS, Query::Equals),
    (IS_BLOCK, Query::Equals),
    (CONTAINS, Query::Contains),
    (LACKS, Query::Lacks),
    (EXISTS, Query::Present),
    (DOES_NOT_EXIST, Query::Missing),
    (IS_EMPTY, Query::HasNothing),
    ("(has|SHALL have) `<n>` (items|item)", Query::HasItems),
    ("(follows|SHALL follow) the model", Query::Follows),
];

impl Action {
    pub(crate) fn runs(self) -> bool {
        matches!(self, Self::Run | Self::Script)
    }

    pub(crate) fn needs_a_command(self) -> bool {
        use Action::*;
        matches!(
            self,
            Exits
                | Succeeds
                | ExitsNonZero
                | Output(..)
                | Json(_)
                | Unchanged
                | RememberJson
                | RememberMatch(_)
        )
    }
}
