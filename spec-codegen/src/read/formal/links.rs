//! Gives constraints and scenarios the ids of the properties whose verdict they take.

use std::collections::HashMap;

use super::index::{Index, Node};
use super::{Formal, Sort, rules};
use crate::diagnostic::Diagnostic;
use crate::spec::{Entry, Kind, Spec};

/// Checks the formal part of each spec and resolves its links. A spec's entries open with those of its rows.
pub(crate) fn link<'a>(specs: &mut [Spec<'a>], formals: &[Formal<'a>], diagnostics: &mut Vec<Diagnostic>) {
    let index = Index::new(specs, formals);
    let findings = rules::check(&index, diagnostics);
    let nodes = || index.rows().filter(|(_, row)| row.kind().is_some()).map(|(node, _)| node);
    let ids: HashMap<_, _> = nodes().zip(row_entries(specs)).map(|(node, entry)| (node, entry.id)).collect();
    for (file, spec) in specs.iter_mut().enumerate() {
        spec.entries.iter_mut().for_each(|entry| resolve_verifies(&index, &ids, file, entry, diagnostics));
    }
    for (node, entry) in nodes().zip(row_entries(specs)) {
        entry.has_error |= findings.faulty.contains(&node);
        if let Some(properties) = findings.derived.get(&node).filter(|_| entry.kind == Kind::Constraint) {
            entry.extras.get_or_insert_default().properties =
                properties.iter().map(|property| ids[property]).collect();
        }
    }
}

fn row_entries<'s, 'a>(specs: &'s mut [Spec<'a>]) -> impl Iterator<Item = &'s mut Entry<'a>> {
    let is_row = |entry: &&mut Entry| matches!(entry.kind, Kind::Constraint | Kind::Property);
    specs.iter_mut().flat_map(move |spec| spec.entries.iter_mut().take_while(is_row))
}

/// Turns the names that an entry VERIFIES into the ids of properties.
fn resolve_verifies<'a>(
    index: &Index<'_, 'a>,
    ids: &HashMap<Node, &'a str>,
    file: usize,
    entry: &mut Entry<'a>,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let Some(extras) = &mut entry.extras else { return };
    let is_property = |node| index.row(node).is_some_and(|row| row.sort == Sort::Property);
    for name in std::mem::take(&mut extras.properties) {
        match index.resolve(file, entry.source, name, "a property", is_property) {
            Ok(node) => extras.properties.push(ids[&node]),
            Err(error) => {
                entry.has_error = true;
                diagnostics.push(*error);
            }
        }
    }
}
