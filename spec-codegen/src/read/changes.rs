//! Lays a change's delta over a spec, as OpenSpec's archive would.

use std::collections::{HashMap, HashSet};

use super::digest;
use super::document::{Document, Group, Mention};
use super::markdown::blocks::Block;
use super::markdown::{inline, line};
use super::title::{Operation, Title};
use super::words::{Word, did_you_mean};
use crate::diagnostic::Diagnostic;
use crate::fingerprint::Fingerprint;
use crate::source::Source;
use crate::spec::{Entry, Passage};

const LOST: &str = "so the change cannot be archived as it is";

/// The requirement that a line under RENAMED or REMOVED names.
pub(super) fn mention<'a>(operation: Operation, block: &Block<'a>) -> Option<Mention<'a>> {
    let name = |text: &'a str| {
        let text = line::trim(text.strip_prefix('`').and_then(|text| text.strip_suffix('`')).unwrap_or(text));
        match Title::of(line::hashes(text).map_or(text, |heading| heading.title)) {
            Title::Requirement(name) => Ok(name),
            _ => Err(text),
        }
    };
    match (operation, block.lead.map(|lead| (lead.word, name(lead.rest).unwrap_or_else(inline::bare)))) {
        (Operation::Renamed, Some((Word::From, name))) if block.lead?.colon => Some(Mention::From(name)),
        (Operation::Renamed, Some((Word::To, name))) if block.lead?.colon => Some(Mention::To(name)),
        (Operation::Removed, _) if block.is_bullet() => name(block.text).ok().map(Mention::Removed),
        _ => None,
    }
}

/// Applies `delta` to `spec`: RENAMED, REMOVED, MODIFIED, then ADDED. Every error is at the delta.
pub(super) fn apply<'a>(spec: &mut Document<'a>, delta: Document<'a>) {
    let Document { source, groups, backgrounds, formal, mentions, diagnostics, .. } = delta;
    spec.diagnostics.extend(diagnostics);
    if groups.is_empty() && mentions.is_empty() && !formal.is_contract() {
        let message = "this file changes nothing: it has no ADDED, MODIFIED, REMOVED or RENAMED requirement";
        spec.diagnostics.push(Diagnostic::at_line("empty_change", source.path, 1, message).into_warning());
    }
    spec.formal.update(formal);

    let named = spec.groups.iter().enumerate().rev().filter_map(|(at, group)| Some((group.name()?, at)));
    let mut overlay = Overlay { positions: named.collect(), modified: HashSet::new(), spec, source };
    for Entry { title, .. } in backgrounds {
        overlay.error("outside_delta", title, format!("this Background is in no requirement, {LOST}"));
    }
    overlay.renames(&mentions);
    for mention in mentions {
        if let Mention::Removed(name) = mention {
            overlay.remove(name);
        }
    }
    in_order(groups).into_iter().for_each(|group| overlay.apply(group));
    spec.groups.retain(|group| !group.entries.is_empty());
}

/// A delta's requirements in the order in which they apply, less the copy that specodelic keeps under `Requirements`.
fn in_order(groups: Vec<Group>) -> Vec<Group> {
    let (mut inside, mut outside): (Vec<_>, Vec<_>) =
        groups.into_iter().partition(|group| group.operation.is_some());
    if !outside.is_empty() {
        let originals: HashSet<_> = inside.iter().map(Group::content).collect();
        outside.retain(|group| !originals.contains(&group.content()));
    }
    inside.sort_by_key(|group| group.operation);
    inside.append(&mut outside);
    inside
}

struct Overlay<'s, 'a> {
    spec: &'s mut Document<'a>,
    /// The delta.
    source: &'a Source<'a>,
    /// Where each requirement is among the spec's groups.
    positions: HashMap<&'a str, usize>,
    modified: HashSet<&'a str>,
}

impl<'a> Overlay<'_, 'a> {
    fn apply(&mut self, group: Group<'a>) {
        let name = group.place();
        let (rule, problem) = match group.operation {
            Some(Operation::Removed) => return self.remove(name),
            Some(Operation::Added) => return self.add(name, group),
            Some(Operation::Modified) if self.modified.insert(name) => return self.modify(name, group),
            Some(Operation::Modified) => ("conflicting_change", "is MODIFIED twice"),
            Some(Operation::Renamed) => {
                ("outside_delta", "is under RENAMED, which takes only FROM and TO lines")
            }
            None if group.requirement.is_none() => ("outside_delta", "is in no requirement"),
            None => ("outside_delta", "is under none of ADDED, MODIFIED, REMOVED and RENAMED Requirements"),
        };
        self.refuse(group, rule, format!("`{name}` {problem}, {LOST}"));
    }

    fn renames(&mut self, mut mentions: &[Mention<'a>]) {
        while let [first, rest @ ..] = mentions {
            mentions = rest;
            match (*first, rest) {
                (Mention::From(from), [Mention::To(to), rest @ ..]) => {
                    self.rename(from, to);
                    mentions = rest;
                }
                (Mention::From(name) | Mention::To(name), _) => {
                    self.error(
                        "unpaired_rename",
                        name,
                        format!("a rename is a FROM line and then a TO line, but `{name}` stands alone"),
                    );
                }
                (Mention::Removed(_), _) => {}
            }
        }
    }

    fn rename(&mut self, from: &'a str, to: &'a str) {
        if from != to && self.positions.contains_key(from) && self.positions.contains_key(to) {
            return self.error(
                "conflicting_change",
                to,
                format!("`{from}` cannot be RENAMED to `{to}`, which exists"),
            );
        }
        let Some(at) = self.positions.remove(from) else {
            let error = self.missing("RENAMED", from);
            return self.spec.diagnostics.push(error);
        };
        self.positions.insert(to, at);
        let group = &mut self.spec.groups[at];
        group.requirement.iter_mut().for_each(|requirement| requirement.title = to);
    }

    fn remove(&mut self, name: &str) {
        match self.positions.remove(name) {
            Some(at) => self.spec.groups[at] = Group::default(),
            None => {
                let warning = self.missing("REMOVED", name).into_warning();
                self.spec.diagnostics.push(warning);
            }
        }
    }

    fn modify(&mut self, name: &'a str, mut group: Group<'a>) {
        let Some(&at) = self.positions.get(name) else {
            let error = self.missing("MODIFIED", name);
            self.spec.diagnostics.push(error);
            return self.spec.groups.push(group.with_error());
        };
        let mut kept: HashMap<&str, usize> = HashMap::new();
        group.scenarios().for_each(|scenario| *kept.entry(scenario.title).or_default() += 1);
        let mut is_kept =
            |title| kept.get_mut(title).filter(|count| **count > 0).map(|count| *count -= 1).is_some();
        let titles = self.spec.groups[at].scenarios().map(|scenario| scenario.title);
        let lost: Vec<_> =
            titles.filter(|title| !is_kept(*title)).map(|title| format!("`{title}`")).collect();
        if !lost.is_empty() {
            let message = format!(
                "MODIFIED `{name}` replaces the whole requirement, and would lose {}",
                lost.join(", ")
            );
            let error = Diagnostic::error("lost_scenario", self.source, name, message);
            self.spec
                .diagnostics
                .push(error.with_help("copy each of its scenarios here, under the same title"));
            group = group.with_error();
        }
        self.spec.groups[at] = group;
    }

    fn add(&mut self, name: &'a str, group: Group<'a>) {
        match self.positions.get(name) {
            None => {
                self.positions.insert(name, self.spec.groups.len());
                self.spec.groups.push(group);
            }
            Some(&at) if self.spec.groups[at].content() == group.content() => self.spec.groups[at] = group,
            Some(_) => {
                let message = format!(
                    "`{name}` cannot be ADDED: a different requirement has that name; put it under MODIFIED"
                );
                self.refuse(group, "conflicting_change", message);
            }
        }
    }

    /// Reports an error about `group`, whose items are kept but cannot pass.
    fn refuse(&mut self, group: Group<'a>, rule: &str, message: String) {
        self.error(rule, group.place(), message);
        self.spec.groups.push(group.with_error());
    }

    fn missing(&self, operation: &str, name: &str) -> Diagnostic {
        let message =
            format!("`{name}` cannot be {operation}: `{}` has no such requirement", self.spec.capability);
        let mut error = Diagnostic::error("missing_requirement", self.source, name, message);
        let names = self.spec.groups.iter().filter_map(Group::name);
        error.help.extend(did_you_mean(name, names));
        error
    }

    fn error(&mut self, rule: &str, at: &str, message: String) {
        self.spec.diagnostics.push(Diagnostic::error(rule, self.source, at, message));
    }
}

impl<'a> Group<'a> {
    /// Its name or, outside a requirement, the title of its first scenario.
    fn place(&self) -> &'a str {
        self.name().unwrap_or(self.entries[0].title)
    }

    fn with_error(mut self) -> Self {
        self.entries.iter_mut().for_each(|entry| entry.has_error = true);
        self
    }

    /// A digest of its titles and of all that it says.
    fn content(&self) -> Fingerprint {
        let statement = self.requirement.as_ref().map_or("", |requirement| requirement.statement);
        let start = digest::of_passages(&[Passage::Lines(statement)]).and(self.name().unwrap_or_default());
        let entries = self.backgrounds.iter().chain(&self.entries);
        entries.fold(start, |all, entry| all.and(entry.title).and(digest::fingerprint(entry).0.to_le_bytes()))
    }
}
