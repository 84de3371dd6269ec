//! One file as it was read, before changes are laid over it and its items are named.

use super::formal::Formal;
use super::title::Operation;
use crate::diagnostic::Diagnostic;
use crate::source::Source;
use crate::spec::{Entry, Extras, Kind, Requirement, Spec};

/// What one Markdown file holds.
pub(super) struct Document<'a> {
    pub source: &'a Source<'a>,
    pub capability: &'a str,
    pub groups: Vec<Group<'a>>,
    /// The Backgrounds outside any requirement.
    pub backgrounds: Vec<Entry<'a>>,
    pub formal: Formal<'a>,
    /// The lines under RENAMED and REMOVED that name requirements.
    pub mentions: Vec<Mention<'a>>,
    pub has_purpose: bool,
    pub has_requirements: bool,
    pub diagnostics: Vec<Diagnostic>,
}

/// A requirement with its items, or a run of scenarios outside any requirement.
#[derive(Default)]
pub(super) struct Group<'a> {
    pub requirement: Option<Requirement<'a>>,
    /// What the section that it is in does to it.
    pub operation: Option<Operation>,
    pub backgrounds: Vec<Entry<'a>>,
    pub entries: Vec<Entry<'a>>,
}

/// A requirement's name in a line of a change.
#[derive(Clone, Copy)]
pub(super) enum Mention<'a> {
    From(&'a str),
    To(&'a str),
    Removed(&'a str),
}

impl<'a> Document<'a> {
    pub(super) fn empty(source: &'a Source<'a>, capability: &'a str) -> Self {
        Self {
            source,
            capability,
            groups: Vec::new(),
            backgrounds: Vec::new(),
            formal: Formal::default(),
            mentions: Vec::new(),
            has_purpose: false,
            has_requirements: false,
            diagnostics: Vec::new(),
        }
    }

    /// Whether a file that is not called `spec.md` is a spec all the same.
    pub(super) fn is_spec(&self) -> bool {
        let mut entries = self.groups.iter().flat_map(|group| &group.entries);
        entries.any(|entry| entry.kind == Kind::Scenario || !entry.steps.is_empty() || entry.extras.is_some())
            || self.diagnostics.iter().any(Diagnostic::is_error)
            || self.formal.is_contract()
    }

    /// Warns of each usual section that it lacks.
    pub(super) fn warn_of_missing_sections(&mut self) {
        for (name, present) in [("Purpose", self.has_purpose), ("Requirements", self.has_requirements)] {
            if !present {
                let message = format!("this spec has no `## {name}` section");
                self.diagnostics.push(
                    Diagnostic::at_line("missing_section", self.source.path, 1, message).into_warning(),
                );
            }
        }
    }

    /// The spec of its requirements and scenarios, and the rows that are still to be added to it.
    pub(super) fn into_spec(self) -> (Spec<'a>, Formal<'a>) {
        let mut requirements = Vec::new();
        let mut entries: Vec<Entry> = Vec::new();
        let mut scenarios = 0;
        for mut group in self.groups {
            scenarios += group.scenarios().count();
            let requirement = group.requirement.is_some().then_some(requirements.len() as u32);
            requirements.extend(group.requirement);
            for entry in &mut group.entries {
                entry.requirement = requirement;
                self.backgrounds
                    .iter()
                    .chain(&group.backgrounds)
                    .rev()
                    .for_each(|background| prepend(background, entry));
            }
            if entries.is_empty() {
                entries = group.entries;
            } else {
                entries.append(&mut group.entries);
            }
        }
        entries.shrink_to_fit();
        let Self { source, capability, formal, .. } = self;
        let (constraints, model) = (formal.constraints(), formal.model());
        (Spec { source, capability, requirements, scenarios, constraints, entries, model }, formal)
    }
}

impl<'a> Group<'a> {
    /// The title of its requirement.
    pub(super) fn name(&self) -> Option<&'a str> {
        self.requirement.as_ref().map(|requirement| requirement.title)
    }

    /// The first entry of each of its scenarios.
    pub(super) fn scenarios(&self) -> impl Iterator<Item = &Entry<'a>> {
        self.entries
            .chunk_by(are_rows_of_one_item)
            .map(|rows| &rows[0])
            .filter(|entry| entry.kind == Kind::Scenario)
    }
}

/// Whether two entries come from the Examples of the same scenario.
pub(super) fn are_rows_of_one_item(a: &Entry, b: &Entry) -> bool {
    std::ptr::eq(a.title, b.title) && a.kind == b.kind
}

fn prepend<'a>(background: &Entry<'a>, entry: &mut Entry<'a>) {
    entry.passages = [&*background.passages, &entry.passages].concat().into();
    entry.has_error |= background.has_error;
    // With only these steps, an item that says nothing would pass.
    if !entry.steps.is_empty() {
        entry.steps = [&*background.steps, &entry.steps].concat().into();
    }
    if let Some(shared) = &background.extras {
        let own = entry.extras.get_or_insert_with(Box::<Extras>::default);
        own.stray = shared.stray.or(own.stray);
        own.tests.extend(&shared.tests);
        own.properties.extend(&shared.properties);
    }
}
