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

/// A pattern's SHALL stands for each of these.
pub(crate) const MODALS: [&str; 4] = ["shall", "must", "should", "will"];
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
    for (subject, verb, action) in OUTCOMES {
        add(Some(Then), &format!("{subject} {verb}"), action);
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
    add(Some(Then), "no (file|directory|folder) `<path>` exists", Action::Path(Presence::Absent));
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
    ("a file `<path>` (containing|that contains|with content|with the content) `<text>`", Action::File),
    ("a file `<path>` (containing|that contains|with content|with the content) [block]", Action::File),
    ("a file `<path>` with (bytes|the bytes) `<hex>`", Action::FileBytes),
    ("no (file|directory|folder) `<path>` (|exists)", Action::NoFile),
    ("(|in) the working directory (|is) `<path>`", Action::WorkingDirectory),
    ("(the|an|) environment variable `<name>` (is|is set to|set to) `<value>`", Action::Variable),
    ("(standard input|stdin) (|is) `<text>`", Action::Stdin),
    ("(standard input|stdin) (|is) [block]", Action::Stdin),
    ("`<name>` stands for `<value>`", Action::StandsFor),
    ("`<name>` stands for [block]", Action::StandsFor),
    ("a program `<name>` that prints `<text>` and exits (|with code|with) `<n>`", Action::Program),
];

const COMMANDS: [(&str, Action); 4] = [
    ("(|the command) `<command>` (runs|is run|is executed|is invoked|has run|has been run)", Action::Run),
    ("(the user|a user|user) (runs|executes|invokes|has run) (|the command) `<command>`", Action::Run),
    ("(running|executing|I run|we run) `<command>`", Action::Run),
    ("(this|the following) script (runs|is run|is executed) [block]", Action::Script),
];

const EXITS: &str = "(it|the command|the program|the process|the CLI|) (exits|exit|SHALL exit)";
const EXIT_CODE_IS: &str = "(the|its|) exit (code|status) (is|SHALL be)";

const OUTCOMES: [(&str, &str, Action); 8] = [
    (EXITS, "(|with|with code|with status|with exit code|with exit status) `<n>`", Action::Exits),
    (EXIT_CODE_IS, "`<n>`", Action::Exits),
    ("(it|the command)", "(succeeds|SHALL succeed|exits successfully)", Action::Succeeds),
    (EXITS, "(|with|with a) (non-zero|nonzero) (|code|status|exit code|exit status)", Action::ExitsNonZero),
    (EXIT_CODE_IS, "(non-zero|nonzero)", Action::ExitsNonZero),
    ("(it|the command)", "(fails|SHALL fail)", Action::ExitsNonZero),
    ("no file matching `<glob>`", "exists", Action::Glob(Presence::Absent)),
    ("the workspace", "(is|remains|SHALL be|SHALL remain) unchanged", Action::Unchanged),
];

const STREAMS: [(&str, Stream); 3] = [
    ("(stdout|standard output|the stdout|the standard output)", Stream::Stdout),
    ("(stderr|standard error|the stderr|the standard error)", Stream::Stderr),
    ("(the output|output)", Stream::Both),
];

const CONTAINS: &str = "(contains|includes|SHALL contain|SHALL include) `<text>`";
const LACKS: &str = "(does not|doesn't|SHALL NOT) (contain|include) `<text>`";
const IS: &str = "(is|equals|SHALL be|SHALL equal) (|exactly) `<text>`";
const IS_BLOCK: &str = "(is|equals|SHALL be|SHALL equal) (|exactly) [block]";
const IS_EMPTY: &str = "(is|SHALL be) empty";
const EXISTS: &str = "(exists|SHALL exist)";
const DOES_NOT_EXIST: &str = "(does not|doesn't|SHALL NOT) exist";

const COMPARISONS: [(&str, Comparison); 9] = [
    (CONTAINS, Comparison::Containing),
    ("(contains|includes|SHALL contain|SHALL include) [block]", Comparison::Containing),
    (LACKS, Comparison::Lacking),
    ("(matches|SHALL match) `<regex>`", Comparison::Matching),
    ("(does not|doesn't|SHALL NOT) match `<regex>`", Comparison::NotMatching),
    (IS, Comparison::Exactly),
    (IS_BLOCK, Comparison::Exactly),
    (IS_EMPTY, Comparison::Empty),
    ("(is not|isn't|SHALL NOT be) empty", Comparison::NotEmpty),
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

    /// Whether it is set-up in words that could be taken for a claim about a file.
    pub(crate) fn alters_a_file(self) -> bool {
        matches!(self, Self::Directory | Self::File | Self::FileBytes | Self::NoFile)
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
