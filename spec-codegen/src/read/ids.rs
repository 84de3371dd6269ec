//! Names the items: ids that come from titles, and are unique among all specs.

use foldhash::{HashMap, HashSet};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::document::are_rows_of_one_item;
use super::markdown::{inline, line};
use crate::diagnostic::Diagnostic;
use crate::source::Arena;
use crate::spec::{Entry, Kind, Spec};

/// Gives each entry the id that its titles make, which may not be unique yet.
pub(super) fn name<'a>(arena: &'a Arena, spec: &mut Spec<'a>) {
    let arena = arena.get();
    let mut id = String::new();
    for entries in spec.entries.chunk_by_mut(|a, b| a.requirement == b.requirement) {
        id.clear();
        id.push_str(spec.capability);
        if let Some(index) = entries[0].requirement {
            push_part(&mut id, spec.requirements[index as usize].title, "requirement");
        }
        let shared = id.len();
        for entry in entries {
            id.truncate(shared);
            match entry.kind {
                Kind::Requirement => {}
                Kind::Scenario => push_part(&mut id, entry.title, "scenario"),
                Kind::Property => id.extend(["::property::", entry.title]),
                Kind::Constraint => id.extend(["::constraint::", entry.title]),
            }
            entry.id = arena.alloc_str(&id);
        }
    }
}

/// Numbers the ids that repeat, with a warning, and the rows of Examples.
pub(super) fn make_unique<'a>(arena: &'a Arena, specs: &mut [Spec<'a>], diagnostics: &mut Vec<Diagnostic>) {
    let mut names = Names { arena, taken: HashSet::default(), repeated: HashMap::default() };
    names.taken.reserve(specs.iter().map(|spec| spec.entries.len()).sum());
    // All plain ids are taken first, so that a number never takes the id of a title that ends in one.
    for item in items(specs) {
        if !names.taken.insert(item[0].id) {
            names.repeated.insert(item[0].id, 0);
        }
    }
    for item in items(specs) {
        let (plain, source) = (item[0].id, item[0].source);
        let id_is_repeated = names.repeated.contains_key(plain);
        let id = if id_is_repeated { names.next(plain) } else { plain };
        if id != plain {
            let message = format!("another item has the id `{plain}`, so this one is `{id}`");
            let warning = Diagnostic::warning("repeated_id", source, item[0].title, message);
            diagnostics.push(warning.with_help("give it a title of its own, so that tests can link to it"));
        }
        for (row, entry) in (1..).zip(item) {
            let is_example = entry.extras.as_ref().is_some_and(|extras| extras.example.is_some());
            entry.id = if is_example { names.first_free(&format!("{id}::{row}"), 1).0 } else { id };
            entry.id_is_repeated = id_is_repeated;
        }
    }
}

struct Names<'a> {
    arena: &'a Arena,
    taken: HashSet<&'a str>,
    /// The last number given to each id that repeats.
    repeated: HashMap<&'a str, u32>,
}

impl<'a> Names<'a> {
    /// The id for the next item whose titles give `plain`.
    fn next(&mut self, plain: &'a str) -> &'a str {
        let (id, number) = match self.repeated[plain] {
            0 => (plain, 1),
            last => self.first_free(plain, last + 1),
        };
        self.repeated.insert(plain, number);
        id
    }

    /// Takes the first of `plain`, `plain_2`, `plain_3`… that is free, from `number` on.
    fn first_free(&mut self, plain: &str, mut number: u32) -> (&'a str, u32) {
        loop {
            let id = if number == 1 { plain.to_owned() } else { format!("{plain}_{number}") };
            if !self.taken.contains(&*id) {
                let id = self.arena.get().alloc_str(&id);
                self.taken.insert(id);
                return (id, number);
            }
            number += 1;
        }
    }
}

/// The entries of each item: one, or the rows of its Examples.
fn items<'s, 'a>(specs: &'s mut [Spec<'a>]) -> impl Iterator<Item = &'s mut [Entry<'a>]> {
    specs.iter_mut().flat_map(|spec| spec.entries.chunk_by_mut(are_rows_of_one_item))
}

/// A title as it stands in an id.
pub fn slug(title: &str) -> String {
    let mut id = String::new();
    push_part(&mut id, title, "");
    id.split_off("::".len())
}

/// Adds `::` and the letters and digits of `title` or, if it has none, `fallback`.
fn push_part(id: &mut String, title: &str, fallback: &str) {
    id.push_str("::");
    let start = id.len();
    let title = inline::plain(title);
    // Most titles have no letter that Unicode's tables would change, and those tables are slow.
    if title.chars().all(|c| c.is_ascii() || is_ideograph(c) || "—–→、，：（）".contains(c)) {
        push_words(id, title.chars().map(|c| c.to_ascii_lowercase()));
    } else {
        push_words(id, title.to_lowercase().chars().filter(|&c| !line::is_invisible(c)).nfc());
    }
    if id.len() == start {
        id.push_str(fallback);
    }
}

fn is_ideograph(c: char) -> bool {
    matches!(c, '\u{4e00}'..='\u{9fff}')
}

fn push_words(id: &mut String, title: impl Iterator<Item = char>) {
    let start = id.len();
    let mut in_word = false;
    for c in title {
        // Thai and the Indic scripts write vowels and tones as marks on a letter.
        let is_mark = || is_combining_mark(c) && c != '\u{fe0f}' && id.ends_with(char::is_alphabetic);
        let is_kept = is_ideograph(c) || c.is_alphanumeric() || in_word && !c.is_ascii() && is_mark();
        if is_kept && !in_word && id.len() > start {
            id.push('_');
        }
        if is_kept {
            id.push(c);
        }
        in_word = is_kept;
    }
}
