//! A spec as it was written: what the reader yields and the binder consumes.
//!
//! A field that is said to be *raw* is a slice of its [`Source`]'s text, with its Markdown, wraps and
//! indentation, so a diagnostic can point into it.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::source::Source;

/// One spec file, with any selected changes laid over it.
#[derive(Debug)]
pub struct Spec<'a> {
    /// The file. For a capability that only a change has, the change's file.
    pub source: &'a Source<'a>,
    /// The first part of its ids.
    pub capability: &'a str,
    /// Its requirements, in order.
    pub requirements: Vec<Requirement<'a>>,
    /// How many scenarios are written. One with an Examples table counts once.
    pub scenarios: usize,
    /// How many constraints are written, advisory ones included.
    pub constraints: usize,
    /// Its contract items, in order.
    pub entries: Vec<Entry<'a>>,
    /// Its state machine, which is empty when it has none.
    pub model: Model<'a>,
}

/// A requirement's heading and prose.
#[derive(Debug)]
pub struct Requirement<'a> {
    /// Raw, without `Requirement:`.
    pub title: &'a str,
    /// Raw: the text between the heading and the first scenario.
    pub statement: &'a str,
}

/// The states and transitions under `Model`.
#[derive(Debug, Default)]
pub struct Model<'a> {
    /// The states' names. A run starts at the first.
    pub states: Vec<&'a str>,
    /// The allowed moves.
    pub transitions: Vec<Transition<'a>>,
}

/// One move between states.
#[derive(Debug)]
pub struct Transition<'a> {
    /// Its name.
    pub id: &'a str,
    /// The name of the state that it leaves.
    pub from: &'a str,
    /// The name of the state that it reaches.
    pub to: &'a str,
}

/// What sort of thing a contract item is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// A scenario, or one row of its Examples.
    Scenario,
    /// A requirement with no scenario, or with steps directly under it.
    Requirement,
    /// A row under `Properties`.
    Property,
    /// A row under `Constraints` that is not advisory.
    Constraint,
}

/// One contract item, before its steps are bound.
#[derive(Debug)]
pub struct Entry<'a> {
    /// Unique among all specs.
    pub id: &'a str,
    /// Whether another item's titles gave the same id, so that all but the first got a number.
    pub id_is_repeated: bool,
    /// What sort of item it is.
    pub kind: Kind,
    /// The file that it is written in.
    pub source: &'a Source<'a>,
    /// Raw, without `Scenario:`. For a table row, its id cell.
    pub title: &'a str,
    /// The line of its heading or row.
    pub line: u32,
    /// Its last line that is not blank.
    pub last_line: u32,
    /// Its index in [`Spec::requirements`].
    pub requirement: Option<u32>,
    /// Whether an error was reported about it, so that it cannot pass.
    pub has_error: bool,
    /// Its steps, with those of its Background first.
    pub steps: Box<[Step<'a>]>,
    /// Whatever else it holds. Most entries hold nothing else.
    pub extras: Option<Box<Extras<'a>>>,
    /// All that it says, with its Background, for its fingerprint.
    pub passages: Box<[Passage<'a>]>,
}

/// A piece of the text of an entry.
#[derive(Clone, Copy, Debug)]
pub enum Passage<'a> {
    /// Raw: whole lines of Markdown.
    Lines(&'a str),
    /// One cell of a table.
    Cell {
        /// Raw: the name of its column.
        column: &'a str,
        /// Raw: its content.
        text: &'a str,
    },
}

/// The parts of an entry besides its steps.
#[derive(Debug, Default)]
pub struct Extras<'a> {
    /// Its Examples row.
    pub example: Option<Example<'a>>,
    /// The first thing in it that is neither a step nor commentary, which leaves it unbound.
    pub stray: Option<Stray<'a>>,
    /// Raw: the name in each `TEST` bullet, without backticks.
    pub tests: Vec<&'a str>,
    /// The ids of the properties whose verdict it takes: those that it VERIFIES, or that derive from it.
    pub properties: Vec<&'a str>,
    /// Its cells, if it is a property.
    pub property: Option<Property<'a>>,
}

/// One row of an Examples table.
#[derive(Debug)]
pub struct Example<'a> {
    /// The row's line.
    pub line: u32,
    /// Each column's raw name, with this row's value as plain text.
    pub values: Vec<(&'a str, Cow<'a, str>)>,
}

/// Something in a scenario that no step accounts for.
#[derive(Clone, Copy, Debug)]
pub struct Stray<'a> {
    /// The file that it is in.
    pub source: &'a Source<'a>,
    /// Raw: the text to underline.
    pub text: &'a str,
    /// What it is and how to mend it, as a sentence.
    pub problem: &'static str,
}

/// The cells of a row under `Properties`.
#[derive(Debug)]
pub struct Property<'a> {
    /// Raw: its id, without backticks.
    pub name: &'a str,
    /// Raw: the whole cell.
    pub generator: &'a str,
    /// Raw: the whole cell.
    pub predicate: &'a str,
}

/// The part that a step plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Keyword {
    /// Sets up.
    Given,
    /// Acts.
    When,
    /// Asserts.
    Then,
}

impl std::fmt::Display for Keyword {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Self::Given => "GIVEN",
            Self::When => "WHEN",
            Self::Then => "THEN",
        })
    }
}

/// One step of a scenario, or one heading or bullet of a `steps.md`.
#[derive(Clone, Copy, Debug)]
pub struct Step<'a> {
    /// The file that it is in.
    pub source: &'a Source<'a>,
    /// Its keyword. AND and BUT have the keyword before them.
    pub keyword: Keyword,
    /// Whether it was written with AND or BUT.
    pub continues: bool,
    /// Whether it is a table cell, where `\|` stands for `|`.
    pub in_table: bool,
    /// Raw: all that follows the keyword and its colon, less the colon that opens a list.
    pub text: &'a str,
    /// Raw: one bullet of the list under a step that ends in a colon. It is read after `text`.
    pub bullet: Option<&'a str>,
    /// The content of its fenced block, without the fence's indentation. Each line ends in `\n`.
    pub block: Option<&'a str>,
}

/// One entry of a `steps.md`.
#[derive(Debug)]
pub struct Definition<'a> {
    /// The phrases that share the body.
    pub headings: Vec<Step<'a>>,
    /// The bullets. One with no keyword has that of the first heading.
    pub body: Vec<Step<'a>>,
}
