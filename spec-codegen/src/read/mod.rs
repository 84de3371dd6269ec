//! Reads Markdown into [`Spec`]s. Whatever looks like a scenario or a step ends up in an item or in an error.
//!
//! A file's lines become blocks (`markdown`), whose headings sort them into items (`outline`, `item`) and
//! table rows (`formal`). Changes are laid over the result (`changes`). Last, over all files, items get their
//! ids (`ids`) and references are resolved (`formal`).

mod changes;
mod definitions;
mod digest;
mod document;
mod examples;
mod files;
mod formal;
mod frontmatter;
mod ids;
mod item;
mod loose;
mod markdown;
mod outline;
mod steps;
mod title;
mod words;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use rayon::prelude::*;

pub use self::definitions::definitions;
pub use self::digest::fingerprint;
use self::document::Document;
pub use self::files::{CHANGES_FOLDER, SPEC_FOLDERS, open_changes};
use self::files::{File, Listing};
pub use self::ids::slug;
pub(crate) use self::markdown::inline::closing_backticks;
pub use self::markdown::inline::{Run, headings, plain, runs};
pub(crate) use self::markdown::line::is_invisible;
pub(crate) use self::title::is_outline;
pub(crate) use self::words::is_emphasis;
use crate::diagnostic::Diagnostic;
use crate::source::{Arena, Source};
use crate::spec::{Entry, Spec};

/// All that was read.
#[derive(Debug)]
pub struct Specs<'a> {
    /// The specs, by folder and path, and then those that only a change has.
    pub specs: Vec<Spec<'a>>,
    /// Every error and warning, by path and line.
    pub diagnostics: Vec<Diagnostic>,
    /// The path of each `steps.md` under the folders or in a selected change.
    pub steps_files: Vec<String>,
}

/// Reads the specs under `folders`, which are relative to `root`, and lays `changes` over them in order.
pub fn specs<'a>(arena: &'a Arena, root: &Path, folders: &[String], changes: &[String]) -> Specs<'a> {
    let Listing { files, mut steps_files, mut diagnostics } = Listing::of_folders(root, folders);
    let mut documents = load(arena, root, files.iter().collect(), &mut diagnostics);
    documents.iter_mut().for_each(Document::warn_of_missing_sections);
    let mut laid = HashSet::new();
    for change in changes.iter().filter(|change| laid.insert(*change)) {
        let listing = Listing::of_change(root, change);
        lay(&mut documents, load(arena, root, listing.files.iter().collect(), &mut diagnostics));
        steps_files.extend(listing.steps_files);
        diagnostics.extend(listing.diagnostics);
    }
    Specs { steps_files, ..assemble(arena, documents, diagnostics) }
}

/// Reads one spec from memory, with the same checks.
pub fn spec<'a>(arena: &'a Arena, source: &'a Source<'a>, capability: &str) -> Specs<'a> {
    let mut document = outline::read(arena, source, arena.get().alloc_str(capability));
    document.warn_of_missing_sections();
    assemble(arena, vec![document], Vec::new())
}

/// The entries that each open change, laid alone, would add, modify or rename. Its errors are ignored.
pub fn pending<'a>(arena: &'a Arena, root: &Path, folders: &[String]) -> Vec<Entry<'a>> {
    let changes = open_changes(root);
    let current = if changes.is_empty() { Listing::default() } else { Listing::of_folders(root, folders) };
    let entries_of = |change: &String| {
        let deltas =
            load(arena, root, Listing::of_change(root, change).files.iter().collect(), &mut Vec::new());
        let capabilities: HashSet<_> = deltas.iter().map(|delta| delta.capability).collect();
        let paths: HashSet<_> = deltas.iter().map(|delta| delta.source.path).collect();
        let touched = current.files.iter().filter(|file| capabilities.contains(&*file.capability));
        let mut documents = load(arena, root, touched.collect(), &mut Vec::new());
        lay(&mut documents, deltas);
        let mut entries = Vec::new();
        for spec in assemble(arena, documents, Vec::new()).specs {
            // A renamed requirement keeps its entries, and takes its title from the change.
            let is_renamed = |entry: &Entry| {
                entry
                    .requirement
                    .is_some_and(|at| spec.source.offset_of(spec.requirements[at as usize].title).is_none())
            };
            entries.extend(
                spec.entries
                    .into_iter()
                    .filter(|entry| paths.contains(entry.source.path) || is_renamed(entry)),
            );
        }
        entries
    };
    changes.par_iter().flat_map_iter(entries_of).collect()
}

/// Reads those of `files` that are specs, in parallel.
fn load<'a>(
    arena: &'a Arena,
    root: &Path,
    files: Vec<&File>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Document<'a>> {
    let read = |file: &File| {
        let source = Source::load(arena, root, &file.path).map_err(Box::new)?;
        let document = outline::read(arena, source, arena.get().alloc_str(&file.capability));
        Ok((file.is_named_spec || document.is_spec()).then_some(document))
    };
    let results: Vec<Result<_, Box<Diagnostic>>> = files.into_par_iter().map(read).collect();
    results
        .into_iter()
        .filter_map(|result| result.map_err(|error| diagnostics.push(*error)).ok().flatten())
        .collect()
}

/// Lays each delta over the first spec of its capability, or over a new one.
fn lay<'a>(documents: &mut Vec<Document<'a>>, deltas: Vec<Document<'a>>) {
    let mut positions: HashMap<_, _> =
        documents.iter().enumerate().rev().map(|(at, spec)| (spec.capability, at)).collect();
    for delta in deltas {
        let at = *positions.entry(delta.capability).or_insert_with(|| {
            documents.push(Document::empty(delta.source, delta.capability));
            documents.len() - 1
        });
        changes::apply(&mut documents[at], delta);
    }
}

/// Turns documents into specs whose ids are unique and whose references are resolved.
fn assemble<'a>(
    arena: &'a Arena,
    mut documents: Vec<Document<'a>>,
    mut diagnostics: Vec<Diagnostic>,
) -> Specs<'a> {
    for document in &mut documents {
        document.apply_backgrounds();
        diagnostics.append(&mut document.diagnostics);
    }
    let named = |document: Document<'a>| {
        let (mut spec, formal) = document.into_spec();

        ids::name(arena, &mut spec);
        (spec, formal)
    };
    let (mut specs, formals): (Vec<_>, Vec<_>) = documents.into_par_iter().map(named).unzip();
    ids::make_unique(arena, &mut specs, &mut diagnostics);
    formal::links::link(&mut specs, &formals, &mut diagnostics);
    diagnostics.sort_by(|a, b| (&a.path, a.line, a.column).cmp(&(&b.path, b.line, b.column)));
    // The rows of an Examples table share their scenario's faults.
    diagnostics.dedup();
    Specs { specs, diagnostics, steps_files: Vec::new() }
}
