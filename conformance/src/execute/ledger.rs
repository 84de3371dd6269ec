//! How the lock differs from what a run's verdicts call for. `accept` writes that, and the gate objects to it.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde::Serialize;
use spec_codegen::diagnostic::Diagnostic;
use spec_codegen::read::fingerprint;
use spec_codegen::source::Arena;
use spec_codegen::spec;

use super::Run;
use crate::answer::{Exit, Refusal};
use crate::judgement::{Judged, Verdict};
use crate::lock::{self, Entry, Kind, Lock};

/// One line that the lock gains or loses.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Change {
    pub(crate) change: Move,
    #[serde(flatten)]
    pub(crate) entry: Entry,
    /// The entry that it replaces.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) from: Option<Entry>,
    /// The item that it is about, unless that is gone.
    #[serde(skip)]
    pub(super) at: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Move {
    Added,
    /// The item has a new text, or its waiver a new reason.
    Updated,
    /// The text now stands under another id.
    Moved,
    Dropped,
}

/// The id and text of each item in some view of the specs.
#[derive(Default)]
struct View(HashMap<String, Vec<String>>);

impl View {
    fn of(entries: &[spec::Entry]) -> Self {
        Self::of_texts(entries.iter().map(|entry| (entry.id, fingerprint(entry).to_string())))
    }

    fn of_texts<'e>(texts: impl Iterator<Item = (&'e str, String)>) -> Self {
        let mut view = Self::default();
        texts.for_each(|(id, text)| view.0.entry(id.to_owned()).or_default().push(text));
        view
    }

    fn holds(&self, entry: &Entry) -> bool {
        self.0.get(&entry.id).is_some_and(|texts| texts.contains(&entry.text))
    }
}

impl Run<'_> {
    pub(super) fn write_lock(&mut self) -> Result<(), Refusal> {
        if self.found.diagnostics.iter().any(Diagnostic::is_error) {
            let refusal =
                Refusal::new("not_accepted", format!("{} is unchanged, because of these errors", lock::FILE));
            return Err(Refusal { exit: Exit::Fails, ..refusal.because_of(&self.found.diagnostics) }
                .with_hint("spk accept", "again, once they are mended"));
        }
        // The tests may have taken minutes, in which a pull or another `accept` changed the lock.
        let _reserved = Lock::reserve(self.project.root());
        self.found.lock = Lock::read(self.project.root()).map_err(Diagnostic::from)?;
        self.found.lock_changes = self.lock_changes();
        let entries = &mut self.found.lock.entries;
        for Change { change, entry, from, .. } in &self.found.lock_changes {
            from.iter().for_each(|from| _ = entries.remove(from));
            _ = if *change == Move::Dropped { entries.remove(entry) } else { entries.insert(entry.clone()) };
        }
        self.found.lock.write(self.project.root()).map_err(|error| Refusal::cannot_write(lock::FILE, &error))
    }

    /// Only the chosen items' entries change, and those of a lost id whose text has moved to one of them.
    pub(super) fn lock_changes(&self) -> Vec<Change> {
        let (survey, lock) = (&self.found.survey, &self.found.lock);
        let locked: HashSet<&str> = lock.entries.iter().map(|entry| entry.id.as_str()).collect();
        let ids =
            survey.items.iter().map(|item| item.entry.id).zip(0..).filter(|(id, _)| locked.contains(id));
        let current = View::of_texts(ids.map(|(id, at)| (id, survey.text(at))));
        let is_other_views = self.other_views(&current);
        let judged = || self.found.results.iter().filter(|result| result.verdict != Verdict::Failed);
        let judged_ids: HashSet<&str> = judged().map(|result| &*result.id).collect();
        // An item that failed or was not chosen keeps its entries: without its old pin, it would not be stale.
        let is_free = |entry: &Entry| judged_ids.contains(&*entry.id) || !current.0.contains_key(&entry.id);
        // Entries whose text no longer stands under their id, by that text.
        let mut adrift: HashMap<(Kind, String), Vec<&Entry>> = HashMap::new();
        for entry in lock.entries.iter().rev().filter(|entry| !current.holds(entry) && is_free(entry)) {
            adrift.entry((entry.kind, entry.text.clone())).or_default().push(entry);
        }

        let (mut changes, mut unneeded) = (Vec::new(), BTreeSet::<Entry>::new());
        for result in judged() {
            let is_linked = !survey.links(result.at).is_empty();
            let kind = match result.verdict {
                Verdict::Passed | Verdict::Stale => is_linked.then_some(Kind::Pin),
                _ => Some(Kind::Waiver),
            };
            let wanted = kind.map(|kind| {
                let text = survey.text(result.at);
                Entry { id: result.id.to_string(), kind, text, reason: None }
            });
            // A pin outlasts a skip, so that an edit made meanwhile is still noticed.
            let is_needed = |entry: &Entry| match &wanted {
                Some(wanted) if wanted.kind == entry.kind => wanted.text == entry.text,
                _ => entry.kind == Kind::Pin && is_linked,
            };
            unneeded.extend(
                lock.of(&result.id).filter(|entry| !is_needed(entry) && !is_other_views(entry)).cloned(),
            );
            changes.extend(wanted.and_then(|wanted| self.supply(result, wanted, &mut adrift)));
        }
        if self.order.selection.filters.is_empty() {
            let is_gone = |entry: &&Entry| !current.0.contains_key(&entry.id) && !is_other_views(entry);
            unneeded.extend(lock.entries.iter().filter(is_gone).cloned());
        }

        for change in changes.iter_mut().filter(|change| change.change == Move::Moved) {
            // While another view needs the old entry, the new one stands beside it.
            if change.from.take_if(|from| is_other_views(from)).is_some() {
                change.change = Move::Added;
            }
            change.from.iter().for_each(|from| _ = unneeded.remove(from));
        }
        for change in changes.iter_mut().filter(|change| change.change == Move::Added) {
            let mut same_kind = lock.of(&change.entry.id).filter(|old| old.kind == change.entry.kind);
            if let Some(old) = same_kind.find(|old| unneeded.remove(*old)).cloned() {
                (change.change, change.from) = (Move::Updated, Some(old));
            }
        }
        let places: HashMap<&str, usize> =
            self.found.results.iter().map(|result| (&*result.id, result.at)).collect();
        changes.extend(unneeded.into_iter().map(|entry| Change {
            change: Move::Dropped,
            at: places.get(entry.id.as_str()).copied(),
            entry,
            from: None,
        }));
        changes
    }

    /// The change that gives an item the entry it needs, if it lacks that and may have it.
    fn supply<'l>(
        &'l self,
        result: &Judged,
        wanted: Entry,
        adrift: &mut HashMap<(Kind, String), Vec<&'l Entry>>,
    ) -> Option<Change> {
        let waiving = &self.order.waiving;
        let reason = waiving.reason.clone().filter(|_| wanted.kind == Kind::Waiver);
        let held = self
            .found
            .lock
            .of(&result.id)
            .find(|held| (held.kind, &held.text) == (wanted.kind, &wanted.text));
        let (change, from) = match held {
            Some(held) if reason.is_some() && reason != held.reason => (Move::Updated, Some(held)),
            Some(_) => return None,
            None => match adrift.get_mut(&(wanted.kind, wanted.text.clone())).and_then(Vec::pop) {
                Some(old) => (Move::Moved, Some(old)),
                None if wanted.kind == Kind::Pin || waiving.waive => (Move::Added, None),
                None => return None,
            },
        };
        let reason = reason.or_else(|| from?.reason.clone());
        Some(Change { change, entry: Entry { reason, ..wanted }, from: from.cloned(), at: Some(result.at) })
    }

    /// Tells whether an entry serves an open change or, under `--change`, the specs without it.
    fn other_views<'v>(&self, current: &'v View) -> impl Fn(&Entry) -> bool + use<'v> {
        let (arena, project) = (Arena::new(), self.project);
        let (pending, unchanged) = if self.found.lock.entries.is_empty() {
            Default::default()
        } else {
            (
                View::of(&project.pending_entries(&arena)),
                View::of(&project.unchanged_entries(&arena, self.order.changes())),
            )
        };
        move |entry| {
            let is_only_pending = pending.0.contains_key(&entry.id) && !current.0.contains_key(&entry.id);
            unchanged.holds(entry) || is_only_pending || pending.holds(entry) && !current.holds(entry)
        }
    }
}
