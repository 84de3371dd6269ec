//! Finds a scenario's expected values, and alters one of them while it is bound again.
//!
//! A value is altered where it is written, so everything that it fills changes with it. That shows up a
//! phrase which compares a value only with itself.

use std::collections::BTreeMap;

use super::template::Template;
use crate::script::Part;
use crate::source::{Arena, Source};
use crate::spec::{Keyword, Step};

const SUFFIX: &str = "-mutant";

/// How a value has to change, for its assertion to stop holding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Alteration {
    /// A number or a boolean stays one, and any other text grows.
    Value,
    /// It grows: another number might be contained as well.
    Text,
    /// It needs more to match.
    Regex,
}

/// Where a literal is written, and the step that brought it in.
#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    pub(super) step: Step<'a>,
    pub(super) source: &'a Source<'a>,
    pub(super) raw: &'a str,
    pub(super) text: &'a str,
}

/// What to record or alter in one binding. The default does neither.
#[derive(Default)]
pub(super) struct Mutation<'a> {
    /// Whether literals are numbered.
    pub(super) is_on: bool,
    /// Whether the commands of WHEN steps do nothing.
    pub(super) idles: bool,
    /// The number of the literal to alter.
    pub(super) target: Option<(usize, Alteration)>,
    /// The literals of THEN steps, by number.
    pub(super) sites: Vec<Site<'a>>,
    /// Those that an assertion expects.
    pub(super) expected: BTreeMap<usize, Alteration>,
}

impl<'a> Mutation<'a> {
    pub(super) fn visit(&mut self, arena: &'a Arena, value: &mut Template<'a>, site: Site<'a>) {
        // A literal that only hands on another has no text of its own to alter.
        let hands_on = !value.origins.is_empty() && site.text.starts_with('<') && site.text.ends_with('>');
        if !self.is_on || site.step.keyword != Keyword::Then || hands_on {
            return;
        }
        let number = self.sites.len();
        self.sites.push(site);
        value.origins.push(number);
        match self.target.filter(|(target, _)| *target == number).map(|(_, alteration)| alteration) {
            None => {}
            Some(Alteration::Regex) => {
                value.parts.insert(0, Part::Written("(?:"));
                value.parts.extend([Part::Written(")"), Part::Written(SUFFIX)]);
            }
            Some(alteration) => {
                match value.known(arena).filter(|_| alteration == Alteration::Value).and_then(other_value) {
                    Some(other) => value.parts = vec![Part::Written(arena.get().alloc_str(&other))],
                    None => value.parts.push(Part::Written(SUFFIX)),
                }
            }
        }
    }

    pub(super) fn expect(&mut self, value: &Template, alteration: Alteration) {
        for &number in &value.origins {
            // Inside a larger regex, a value is only text.
            let is_embedded = value.origins.last() != Some(&number);
            self.expected.entry(number).or_insert(if is_embedded { Alteration::Text } else { alteration });
        }
    }
}

fn other_value(value: &str) -> Option<String> {
    let number = value.parse::<i64>().map(|number| (number ^ 1).to_string()).ok();
    let decimal = || {
        value
            .parse::<f64>()
            .ok()
            .filter(|number| *number + 1.0 > *number)
            .map(|number| (number + 1.0).to_string())
    };
    number.or_else(decimal).or_else(|| value.parse::<bool>().ok().map(|truth| (!truth).to_string()))
}

impl Site<'_> {
    /// What a mutant of this literal changes, for a person.
    pub(super) fn describe(&self) -> String {
        let text = self.text.lines().next().unwrap_or_default();
        match self.source.offset_of(self.raw) {
            Some(_) if !std::ptr::eq(self.source, self.step.source) => {
                format!("`{text}` ({}:{}) is altered", self.source.path, self.source.line_of(self.raw))
            }
            _ => format!("`{text}` is altered"),
        }
    }
}
