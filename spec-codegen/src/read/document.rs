//! One file as it was read, before changes are laid over it and its items are named.

use super::formal::Formal;
use super::title::Operation;
use crate::diagnostic::Diagnostic;
use crate::source::Source;
use crate::spec::{Entry, Kind, Requirement, Spec};

const MAX_COPIES: usize = 2_000_000;
/// Each copy is filled in anew, so a longer step counts as several.
const BYTES_IN_A_STEP: usize = 256;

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
    pub copies: Copies,
    pub diagnostics: Vec<Diagnostic>,
}

/// How many steps a spec's Examples and Backgrounds have copied. A small file could ask for gigabytes.
#[derive(Default)]
pub(super) struct Copies(usize);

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
            copies: Copies::default(),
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

    /// Puts each Background before the items of its requirement, or of the whole spec.
    pub(super) fn apply_backgrounds(&mut self) {
        for group in &mut self.groups {
            let mut backgrounds = self.backgrounds.iter_mut().chain(&mut group.backgrounds);
            let allowed = backgrounds
                .all(|background| self.copies.allow(group.entries.len(), background, &mut self.diagnostics));
            for entry in &mut group.entries {
                if allowed {
                    prepend(self.backgrounds.iter().chain(&group.backgrounds), entry);
                } else {
                    entry.has_error = true;
                }
            }
        }
    }

    /// Its spec, whose entries have no ids yet, and the formal part that the first of them come from.
    pub(super) fn into_spec(self) -> (Spec<'a>, Formal<'a>) {
        let Self { source, capability, groups, formal, .. } = self;
        let scenarios = groups.iter().flat_map(Group::scenarios).count();
        let mut requirements = Vec::new();
        let mut entries: Vec<_> = formal.entries().collect();
        entries.reserve_exact(groups.iter().map(|group| group.entries.len()).sum());
        for group in groups {
            let requirement = group.requirement.is_some().then_some(requirements.len() as u32);
            requirements.extend(group.requirement);
            entries.extend(group.entries.into_iter().map(|entry| Entry { requirement, ..entry }));
        }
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

impl Copies {
    /// Counts `times` copies of `entry`. Past the limit, that is an error about it.
    pub(super) fn allow(
        &mut self,
        times: usize,
        entry: &mut Entry,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> bool {
        let links = entry.extras.as_ref().map_or(0, |extras| extras.tests.len() + extras.properties.len());
        let texts = entry.steps.iter().flat_map(|step| [Some(step.text), step.bullet, step.block]).flatten();
        let steps = entry.steps.len() + texts.map(|text| text.len() / BYTES_IN_A_STEP).sum::<usize>();
        self.0 = self.0.saturating_add(times * (steps + entry.passages.len() + links));
        if self.0 > MAX_COPIES {
            entry.has_error = true;
            let message =
                "Examples and Backgrounds repeat more than the limit of 2,000,000 steps in this spec";
            diagnostics.push(
                Diagnostic::error("too_many_steps", entry.source, entry.title, message)
                    .with_help("split the spec"),
            );
        }
        self.0 <= MAX_COPIES
    }
}

/// Whether two entries come from the Examples of the same scenario.
pub(super) fn are_rows_of_one_item(a: &Entry, b: &Entry) -> bool {
    std::ptr::eq(a.title, b.title) && a.kind == b.kind
}

fn prepend<'b, 'a: 'b>(backgrounds: impl Iterator<Item = &'b Entry<'a>> + Clone, entry: &mut Entry<'a>) {
    if backgrounds.clone().next().is_none() {
        return;
    }
    entry.passages =
        backgrounds.clone().flat_map(|shared| &shared.passages).chain(&entry.passages).copied().collect();
    // With only these steps, an item that says nothing would pass.
    if !entry.steps.is_empty() {
        entry.steps =
            backgrounds.clone().flat_map(|shared| &shared.steps).chain(&entry.steps).copied().collect();
    }
    for background in backgrounds {
        entry.has_error |= background.has_error;
        if let Some(shared) = &background.extras {
            let own = entry.extras.get_or_insert_default();
            own.stray = own.stray.or(shared.stray);
            own.tests.extend(&shared.tests);
            own.properties.extend(&shared.properties);
        }
    }
}
