//! One phrase of a vocabulary, and what using it amounts to.

use std::sync::Arc;

use super::builtin::{Action, Block};
use super::reading::Use;
use crate::source::Source;
use crate::spec::Keyword;

/// The name by which a phrase's body takes the fenced block under the step that uses it.
pub(crate) const BLOCK_NAME: &str = "block";

/// A built-in phrase, a project's own, or a Rust function.
#[derive(Debug)]
pub struct Phrase<'a> {
    /// The kind of step that it is for. Nothing means any.
    pub keyword: Option<Keyword>,
    /// Its usual spelling.
    pub text: &'a str,
    /// Where it is defined: the file, and a slice of it. Nothing for a built-in phrase.
    pub(crate) origin: Option<(&'a Source<'a>, &'a str)>,
    pub(crate) holes: Vec<&'a str>,
    pub(crate) block: Block,
    pub(crate) meaning: Meaning<'a>,
    pub(crate) effect: Effect,
}

#[derive(Debug)]
pub(crate) enum Meaning<'a> {
    /// With the pattern of all its spellings.
    BuiltIn(Action, &'a str),
    Body(Arc<[Use<'a>]>),
    /// The path of a function under the suite's bindings, and which hole each of its parameters takes.
    Rust(&'a str, Vec<usize>),
    /// Its definition has an error.
    Broken,
}

/// What a phrase does once it is expanded.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Effect {
    pub(crate) runs: bool,
    pub(crate) asserts: bool,
    /// Whether it writes or removes a file after its last command.
    pub(crate) alters_late: bool,
    /// How many built-in and Rust phrases it expands to.
    pub(crate) size: u32,
    /// How many bodies lie inside one another in it.
    pub(crate) depth: u32,
}

impl Effect {
    pub(crate) fn and(self, other: Self) -> Self {
        Self {
            runs: self.runs || other.runs,
            asserts: self.asserts || other.asserts,
            alters_late: other.alters_late || self.alters_late && !other.runs,
            size: self.size.saturating_add(other.size),
            depth: self.depth.max(other.depth),
        }
    }
}

impl<'a> Phrase<'a> {
    /// The file and line that define it. Nothing for a built-in phrase.
    pub fn place(&self) -> Option<(&'a str, u32)> {
        self.origin.map(|(source, at)| (source.path, source.line_of(at)))
    }

    /// Every spelling of a built-in phrase, as a pattern in which `(a|b|)` is a choice.
    pub fn synonyms(&self) -> Option<&'a str> {
        match self.meaning {
            Meaning::BuiltIn(_, pattern) => Some(pattern),
            _ => None,
        }
    }

    pub(crate) fn is_broken(&self) -> bool {
        matches!(self.meaning, Meaning::Broken)
    }

    /// Whether it is the action under test, and not its set-up or its check.
    pub(crate) fn acts(&self) -> bool {
        self.keyword == Some(Keyword::When) && self.effect.runs
    }

    pub(crate) fn only_sets_up(&self) -> bool {
        match self.keyword {
            Some(Keyword::Given) => true,
            Some(Keyword::When) => !self.effect.runs && !self.effect.asserts,
            Some(Keyword::Then) | None => false,
        }
    }

    /// The phrase and its place, for a message.
    pub(crate) fn cited(&self) -> String {
        let text = self.text.split_whitespace().collect::<Vec<_>>().join(" ");
        let keyword = self.keyword.map(|keyword| format!("{keyword} ")).unwrap_or_default();
        match self.place() {
            Some((path, line)) => format!("\"{keyword}{text}\" ({path}:{line})"),
            None => format!("\"{keyword}{text}\" (built in)"),
        }
    }
}
