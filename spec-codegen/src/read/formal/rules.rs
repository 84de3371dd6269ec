//! The rules of the specodelic format. Each error's rule is the id that the format gives it.

use std::collections::{HashMap, HashSet};

use super::index::{Index, Node};
use super::{Row, Sort, references, references_or_name};
use crate::diagnostic::Diagnostic;
use crate::read::markdown::inline;

/// The columns that hold references, each with the rows that may have it.
const REFERENCE_COLUMNS: [(&str, &[Sort]); 8] = [
    ("traces_to", &[Sort::Constraint]),
    ("derives_from", &[Sort::Property]),
    ("guard", &[Sort::Transition]),
    ("supersedes", &[Sort::Constraint, Sort::Property]),
    ("emits", &[Sort::State]),
    ("satisfies", &[Sort::Constraint]),
    ("observes", &[Sort::Constraint]),
    ("uses", &[Sort::Constraint]),
];

/// What checking the rows found.
pub(super) struct Findings {
    /// The rows that an error was reported about.
    pub faulty: HashSet<Node>,
    /// The properties that derive from each row.
    pub derived: HashMap<Node, Vec<Node>>,
}

/// Checks every row against the format.
pub(super) fn check(index: &Index, diagnostics: &mut Vec<Diagnostic>) -> Findings {
    let mut checker = Checker { index, diagnostics, faulty: HashSet::new(), edges: HashMap::new() };
    let mut derived: HashMap<_, Vec<_>> = HashMap::new();
    for (node, row) in index.rows() {
        checker.references(node, row);
        for &target in checker.targets("derives_from", node) {
            derived.entry(target).or_default().push(node);
        }
    }
    (0..index.formals.len()).for_each(|file| checker.file(file, &derived));
    checker.cycles("derives_from", "acyclic_traces");
    checker.cycles("supersedes", "supersedes_acyclic");
    Findings { faulty: checker.faulty, derived }
}

struct Checker<'i, 'a> {
    index: &'i Index<'i, 'a>,
    diagnostics: &'i mut Vec<Diagnostic>,
    faulty: HashSet<Node>,
    /// What each cell's references resolved to, by its column and its row.
    edges: HashMap<(&'static str, Node), Vec<Node>>,
}

impl<'a> Checker<'_, 'a> {
    /// Resolves the references in a row. A file with no frontmatter has only `derives_from`.
    fn references(&mut self, node: Node, row: &Row<'a>) {
        let is_specodelic = self.index.formals[node.file].intent.is_some();
        for (column, sorts) in
            REFERENCE_COLUMNS.into_iter().filter(|(column, _)| is_specodelic || *column == "derives_from")
        {
            let cell = row.cell(column);
            if cell.is_empty() {
                continue;
            }
            if !sorts.contains(&row.sort) {
                self.error(
                    node,
                    "ref_kind_compatible",
                    cell,
                    format!("a {} cannot have `{column}`", row.sort.name()),
                );
                continue;
            }
            // A guard may be prose.
            let names: Vec<_> = if column == "guard" {
                references(cell).collect()
            } else {
                references_or_name(cell).collect()
            };
            for name in names {
                let fits = |target| self.fits(column, row, target);
                match self.index.resolve(node.file, row.source, name, expected(column), fits) {
                    Ok(target) => self.edges.entry((column, node)).or_default().push(target),
                    Err(error) => self.report(node, *error),
                }
            }
        }
    }

    fn fits(&self, column: &str, from: &Row, target: Node) -> bool {
        let Some(to) = self.index.row(target) else {
            let is_profile =
                self.index.formals[target.file].intent.as_ref().is_some_and(|intent| intent.is_profile);
            return column == "traces_to" || column == "uses" && is_profile;
        };
        match (column, to.sort) {
            ("derives_from", Sort::Constraint) | ("guard", Sort::State) => true,
            ("derives_from", Sort::Property) => from.is("law"),
            ("guard", Sort::Constraint) => to.is("invariant"),
            ("emits" | "observes", Sort::Constraint) => to.is("effect"),
            ("satisfies", Sort::Constraint) => to.is("extension_point"),
            ("supersedes", sort) => sort == from.sort,
            _ => false,
        }
    }

    /// Checks the ids, kinds, model and coverage of a file that has specodelic frontmatter.
    fn file(&mut self, file: usize, derived: &HashMap<Node, Vec<Node>>) {
        let formal = &self.index.formals[file];
        let Some(intent) = &formal.intent else { return };
        if self.index.file(&intent.id) != Some(file) {
            let message = format!("another spec has the id `{}`", intent.id);
            self.diagnostics.push(Diagnostic::error("unique_id", intent.source, intent.place, message));
        }
        let states: HashSet<_> = formal.rows_of(Sort::State).map(|row| row.id).collect();
        let used: HashSet<_> =
            formal.rows_of(Sort::Transition).flat_map(|row| [row.state("from"), row.state("to")]).collect();
        for (at, row) in formal.rows.iter().enumerate() {
            let (node, id) = (Node { file, row: Some(at) }, row.id);
            if !id.is_empty() && self.index.namesakes(file, id).first() != Some(&at) {
                self.error(node, "unique_id", id, format!("another row of this spec has the id `{id}`"));
            }
            match row.sort {
                Sort::Constraint => {
                    self.kind(
                        node,
                        row,
                        "constraint_kind_closed",
                        &["invariant", "advisory", "effect", "extension_point"],
                    );
                    self.filled(node, row, "traces_to", "single_root_reachable");
                    if !derived.contains_key(&node) && !row.is("advisory") {
                        self.error(
                            node,
                            "coverage",
                            id,
                            format!("no property derives from the constraint `{id}`"),
                        );
                    }
                }
                Sort::Property => {
                    self.kind(node, row, "property_kind_closed", &["unit", "law"]);
                    self.filled(node, row, "derives_from", "single_root_reachable");
                }
                Sort::State if !used.contains(id) => {
                    self.error(
                        node,
                        "every_state_used",
                        id,
                        format!("no transition leaves or reaches the state `{id}`"),
                    );
                }
                Sort::State => {}
                Sort::Transition => {
                    self.filled(node, row, "guard", "guard_required");
                    for state in [row.state("from"), row.state("to")]
                        .into_iter()
                        .filter(|state| !states.contains(state))
                    {
                        self.error(
                            node,
                            "every_transition_valid",
                            state,
                            format!("`{state}` is not listed under States"),
                        );
                    }
                }
            }
        }
    }

    fn kind(&mut self, node: Node, row: &Row, rule: &str, kinds: &[&str]) {
        let kind = inline::bare(row.cell("kind"));
        if !kinds.contains(&kind) {
            self.error(
                node,
                rule,
                kind,
                format!("`{kind}` is no kind of {}; the kinds are {}", row.sort.name(), kinds.join(", ")),
            );
        }
    }

    fn filled(&mut self, node: Node, row: &Row, column: &str, rule: &str) {
        if inline::bare(row.cell(column)).is_empty() {
            self.error(node, rule, row.id, format!("the {} `{}` has no `{column}`", row.sort.name(), row.id));
        }
    }

    /// Reports each row whose references in `column` close a cycle. Chains may be too long for recursion.
    fn cycles(&mut self, column: &'static str, rule: &str) {
        let mut on_path = HashMap::new();
        for (start, _) in self.index.rows() {
            let mut path = vec![(start, 0)];
            while let Some((node, next)) = path.pop() {
                if next == 0 && on_path.contains_key(&node) {
                    continue;
                }
                let target = self.targets(column, node).get(next).copied();
                on_path.insert(node, target.is_some());
                let Some(target) = target else { continue };
                path.extend([(node, next + 1), (target, 0)]);
                if let Some(row) = self.index.row(node).filter(|_| on_path.get(&target) == Some(&true)) {
                    self.error(
                        node,
                        rule,
                        row.id,
                        format!("`{column}` leads from `{}` back to itself, in a cycle", row.id),
                    );
                }
            }
        }
    }

    fn targets(&self, column: &'static str, node: Node) -> &[Node] {
        self.edges.get(&(column, node)).map_or(&[], Vec::as_slice)
    }

    fn error(&mut self, node: Node, rule: &str, at: &str, message: String) {
        if let Some(row) = self.index.row(node) {
            self.report(node, Diagnostic::error(rule, row.source, at, message));
        }
    }

    fn report(&mut self, node: Node, error: Diagnostic) {
        self.faulty.insert(node);
        self.diagnostics.push(error);
    }
}

/// What a reference in `column` must name, for a person.
fn expected(column: &str) -> &'static str {
    match column {
        "traces_to" => "a file's intent",
        "derives_from" => "a constraint (or, for a law, a property)",
        "guard" => "an invariant or a state",
        "supersedes" => "a row of the same table",
        "satisfies" => "a constraint of kind extension_point",
        "uses" => "the intent of a file of kind profile",
        _ => "a constraint of kind effect",
    }
}
