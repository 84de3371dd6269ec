//! Binds steps to phrases, and expands them into a [script](crate::script).
//!
//! A step is cut into `tokens`, given one `reading` as phrases of the `vocabulary`, and then `expand`ed.

mod builtin;
mod define;
mod expand;
mod layer;
mod mutation;
mod names;
mod near_miss;
mod ops;
mod phrase;
mod reading;
mod scenario;
mod template;
mod tokens;
mod vocabulary;

use std::borrow::Cow;

pub(crate) use define::RustPhrase;
pub use phrase::Phrase;
pub(crate) use reading::Scope;
pub use scenario::Mutant;
pub(crate) use vocabulary::{Glossary, Vocabulary};

use crate::diagnostic::Diagnostic;
use crate::source::Source;
use crate::spec::Step;

const MAX_DEPTH: u32 = 32;
const MAX_PHRASES: u32 = 10_000;

/// Why an item has no check of its own.
#[derive(Debug)]
pub enum Problem<'a> {
    /// It is not understood, or would check nothing. Linked tests may still prove it.
    Unbound(Box<Unbound<'a>>),
    /// It is wrong, which fails the run.
    Invalid(Diagnostic),
}

/// The first thing in an item that keeps it from binding.
#[derive(Debug)]
pub struct Unbound<'a> {
    /// The file that it is in.
    pub source: &'a Source<'a>,
    /// A slice of that file.
    pub at: &'a str,
    cause: Cause<'a>,
}

#[derive(Debug)]
enum Cause<'a> {
    Word(Step<'a>),
    CutShort(Step<'a>),
    Other { reason: Cow<'static, str>, help: Option<String> },
}

impl<'a> Unbound<'a> {
    pub(crate) fn new(source: &'a Source<'a>, at: &'a str, reason: impl Into<Cow<'static, str>>) -> Self {
        Self { source, at, cause: Cause::Other { reason: reason.into(), help: None } }
    }

    /// Points at `at` where that is in the step's file, and else at the step: a phrase's body is elsewhere.
    fn at(step: &Step<'a>, at: &'a str, reason: impl Into<Cow<'static, str>>) -> Self {
        Self::new(step.source, if step.source.offset_of(at).is_some() { at } else { step.text }, reason)
    }

    fn word(step: &Step<'a>, word: &'a str) -> Self {
        Self { source: step.source, at: word, cause: Cause::Word(*step) }
    }

    fn cut_short(step: &Step<'a>, last: &'a str) -> Self {
        Self { source: step.source, at: last, cause: Cause::CutShort(*step) }
    }

    pub(crate) fn with_help(mut self, text: String) -> Self {
        if let Cause::Other { help, .. } = &mut self.cause {
            *help = Some(text);
        }
        self
    }

    /// What is wrong, as a sentence.
    pub fn reason(&self) -> Cow<'_, str> {
        let word = || self.at[..self.at.floor_char_boundary(80)].trim_matches('`');
        match &self.cause {
            Cause::Word(_) => format!("`{}` is not understood in this step", word()).into(),
            Cause::CutShort(_) => format!("this step ends at `{}`, in the middle of a phrase", word()).into(),
            Cause::Other { reason, .. } => Cow::Borrowed(reason),
        }
    }

    fn diagnostic(&self, rule: &str) -> Diagnostic {
        let error = Diagnostic::error(rule, self.source, self.at, self.reason());
        match &self.cause {
            Cause::Other { help: Some(help), .. } => error.with_help(help),
            _ => error,
        }
    }

    /// The step, if the trouble is that no phrases fit its words.
    pub fn unread_step(&self) -> Option<&Step<'a>> {
        match &self.cause {
            Cause::Word(step) | Cause::CutShort(step) => Some(step),
            Cause::Other { .. } => None,
        }
    }
}

impl<'a> From<Unbound<'a>> for Problem<'a> {
    fn from(unbound: Unbound<'a>) -> Self {
        Self::Unbound(Box::new(unbound))
    }
}

impl From<Diagnostic> for Problem<'_> {
    fn from(error: Diagnostic) -> Self {
        Self::Invalid(error)
    }
}
