//! The formal part of a spec: its constraints, model and properties, and the references between them.

mod index;
pub(super) mod links;
mod rules;
pub(super) mod tables;

use std::collections::HashMap;

use super::frontmatter::Intent;
use super::item;
use super::markdown::{inline, line, table};
use crate::source::Source;
use crate::spec::{Entry, Extras, Kind, Model, Passage, Property, Transition};

/// The frontmatter and the rows of one spec.
#[derive(Default)]
pub(super) struct Formal<'a> {
    /// Only a spec that has one is held to the specodelic format.
    intent: Option<Intent<'a>>,
    rows: Vec<Row<'a>>,
}

/// A constraint, a state, a transition or a property.
struct Row<'a> {
    source: &'a Source<'a>,
    sort: Sort,
    /// Raw, without backticks.
    id: &'a str,
    /// Each of its other cells after the name of its column. A state has at most `emits`.
    cells: Vec<(&'a str, &'a str)>,
    has_error: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Sort {
    Constraint,
    State,
    Transition,
    Property,
}

impl<'a> Formal<'a> {
    /// Whether it has specodelic frontmatter, or rows that are contract items.
    pub(super) fn is_contract(&self) -> bool {
        self.intent.is_some() || self.rows.iter().any(|row| row.kind().is_some())
    }

    pub(super) fn constraints(&self) -> usize {
        self.rows_of(Sort::Constraint).count()
    }

    pub(super) fn model(&self) -> Model<'a> {
        let transition =
            |row: &Row<'a>| Transition { id: row.id, from: row.state("from"), to: row.state("to") };
        Model {
            states: self.rows_of(Sort::State).map(|row| row.id).collect(),
            transitions: self.rows_of(Sort::Transition).map(transition).collect(),
        }
    }

    /// Takes the rows of a change, each in place of any row with its id.
    pub(super) fn update(&mut self, change: Self) {
        let mut positions: HashMap<_, _> =
            self.rows.iter().enumerate().map(|(at, row)| ((row.sort, row.id), at)).collect();
        for row in change.rows {
            match positions.remove(&(row.sort, row.id)) {
                Some(at) => self.rows[at] = row,
                None => self.rows.push(row),
            }
        }
        self.intent = self.intent.take().or(change.intent);
    }

    /// The entries of its constraints and properties, in the order of their rows.
    pub(super) fn entries(&self) -> impl Iterator<Item = Entry<'a>> {
        self.rows.iter().filter_map(Row::entry)
    }

    fn rows_of(&self, sort: Sort) -> impl Iterator<Item = &Row<'a>> {
        self.rows.iter().filter(move |row| row.sort == sort)
    }
}

impl<'a> Row<'a> {
    /// The cell in the column `name`. A missing one is empty, and at the row's id.
    fn cell(&self, name: &str) -> &'a str {
        self.cells
            .iter()
            .find(|(column, _)| table::is_named(column, name))
            .map_or(&self.id[..0], |(_, cell)| cell)
    }

    /// Whether its `kind` cell says `kind`.
    fn is(&self, kind: &str) -> bool {
        inline::bare(self.cell("kind")) == kind
    }

    /// The state that a transition's cell names, plainly or by a reference.
    fn state(&self, column: &str) -> &'a str {
        let cell = self.cell(column);
        references(cell).next().and_then(|name| name.rsplit('.').next()).unwrap_or(inline::bare(cell))
    }

    /// The kind of contract item that it is, if it is one.
    fn kind(&self) -> Option<Kind> {
        match self.sort {
            Sort::Constraint if !self.is("advisory") => Some(Kind::Constraint),
            Sort::Property => Some(Kind::Property),
            _ => None,
        }
    }

    fn entry(&self) -> Option<Entry<'a>> {
        let mut entry = item::entry(self.source, self.kind()?, self.id, self.id);
        entry.has_error = self.has_error;
        entry.passages = self.cells.iter().map(|&(column, text)| Passage::Cell { column, text }).collect();
        if self.sort == Sort::Property {
            let property = Property {
                name: self.id,
                generator: self.cell("generator"),
                predicate: self.cell("predicate"),
            };
            entry.extras = Some(Box::new(Extras { property: Some(property), ..Extras::default() }));
        }
        Some(entry)
    }
}

impl Sort {
    fn name(self) -> &'static str {
        match self {
            Self::Constraint => "constraint",
            Self::State => "state",
            Self::Transition => "transition",
            Self::Property => "property",
        }
    }
}

/// The target of each `[[…]]` in `text` or, with none, the whole text as a name.
pub(super) fn references_or_name(text: &str) -> impl Iterator<Item = &str> {
    let name = references(text).next().is_none().then(|| inline::bare(text));
    references(text).chain(name)
}

/// The target of each `[[…]]` in `text`.
fn references(text: &str) -> impl Iterator<Item = &str> {
    text.split("[[").skip(1).filter_map(|after| Some(line::trim(after.split_once("]]")?.0)))
}
