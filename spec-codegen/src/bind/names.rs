//! The values that a whole scenario can use: its Examples columns, and those that it remembers.

use std::collections::{HashMap, HashSet};

use super::Unbound;
use super::template::Template;
use crate::read::is_outline;
use crate::source::Source;
use crate::spec::{Entry, Step};

/// One scenario's values, and the names that it asked for in vain.
#[derive(Default)]
pub(super) struct Names<'a> {
    values: Vec<Named<'a>>,
    /// Where each name's latest value is. A name may be remembered again.
    latest: HashMap<&'a str, usize>,
    /// Each `<name>` that nothing filled, with its step.
    pub(super) unknown: Vec<(&'a str, Step<'a>)>,
}

pub(super) struct Named<'a> {
    pub(super) name: &'a str,
    pub(super) value: Template<'a>,
    /// Where it is given.
    pub(super) place: (&'a Source<'a>, &'a str),
    pub(super) is_column: bool,
    pub(super) is_used: bool,
}

impl<'a> Names<'a> {
    pub(super) fn add(&mut self, named: Named<'a>) {
        self.latest.insert(named.name, self.values.len());
        self.values.push(named);
    }

    /// The value of `name`, which from now on counts as used.
    pub(super) fn take(&mut self, name: &str) -> Option<&Template<'a>> {
        let named = &mut self.values[*self.latest.get(name)?];
        named.is_used = true;
        Some(&named.value)
    }

    /// For a name that already has a value, a number that no other value has.
    pub(super) fn repeat_number(&self, name: &str) -> Option<usize> {
        self.latest.contains_key(name).then_some(self.values.len() + 1)
    }

    /// Each name with its latest value.
    pub(super) fn all(&self) -> impl Iterator<Item = (&'a str, &Template<'a>)> {
        let latest = self.values.iter().enumerate().filter(|(at, named)| self.latest[named.name] == *at);
        latest.map(|(_, named)| (named.name, &named.value))
    }

    /// A value that nothing uses, or a name that nothing fills, may be a check that looks at the wrong thing.
    pub(super) fn check(&self, entry: &Entry) -> Result<(), Unbound<'a>> {
        let unused =
            |is_column| self.values.iter().find(|named| !named.is_used && named.is_column == is_column);
        if let Some(Named { name, place: (source, at), .. }) = unused(true) {
            return Err(Unbound::new(source, at, format!("no step uses the column `{name}`")));
        }
        let early = self.unknown.iter().find(|(name, _)| self.latest.contains_key(name));
        let (step, reason) = match (early, self.unknown.first(), unused(false)) {
            (Some((name, step)), ..) => (step, format!("`<{name}>` is used before it is remembered")),
            (None, Some((name, step)), Some(Named { name: idle, .. })) => (
                step,
                format!("nothing fills `<{name}>`, and nothing uses `<{idle}>`; is one of them misspelt?"),
            ),
            (None, Some(_), None) => match self.missing_column(entry) {
                Some((name, step)) => (step, format!("no Examples table has a column `{name}`")),
                None => return Ok(()),
            },
            _ => return Ok(()),
        };
        Err(Unbound::at(step, step.text, reason))
    }

    /// An unfilled name in an outline with no table, or one that differs from a column only in case.
    fn missing_column(&self, entry: &Entry) -> Option<&(&'a str, Step<'a>)> {
        let columns = self.values.iter().take_while(|named| named.is_column);
        let columns: HashSet<String> = columns.map(|column| column.name.to_lowercase()).collect();
        let lacks_table = columns.is_empty() && is_outline(entry);
        self.unknown.iter().find(|(name, _)| lacks_table || columns.contains(&name.to_lowercase()))
    }
}
