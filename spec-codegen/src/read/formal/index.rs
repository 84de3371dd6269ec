//! Finds what a `[[reference]]` names, in any spec.

use std::collections::HashMap;

use super::{Formal, Row};
use crate::diagnostic::Diagnostic;
use crate::read::frontmatter;
use crate::read::words::did_you_mean;
use crate::source::Source;
use crate::spec::Spec;

/// A file's intent, or one of its rows.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Node {
    pub file: usize,
    pub row: Option<usize>,
}

/// The ids of all files and rows.
pub(super) struct Index<'i, 'a> {
    pub formals: &'i [Formal<'a>],
    files: HashMap<String, usize>,
    rows: HashMap<(usize, &'a str), Vec<usize>>,
}

impl<'i, 'a> Index<'i, 'a> {
    /// Indexes the formal part of each of `specs`.
    pub(super) fn new(specs: &[Spec], formals: &'i [Formal<'a>]) -> Self {
        let mut index = Self { formals, files: HashMap::new(), rows: HashMap::new() };
        for (file, formal) in formals.iter().enumerate().filter(|(_, formal)| formal.is_contract()) {
            let id = match &formal.intent {
                Some(intent) => intent.id.clone(),
                None => frontmatter::id_from_path(specs[file].source.path),
            };
            index.files.entry(id).or_insert(file);
            for (at, row) in formal.rows.iter().enumerate() {
                index.rows.entry((file, row.id)).or_default().push(at);
            }
        }
        index
    }

    /// The rows of all files, in order.
    pub(super) fn rows(&self) -> impl Iterator<Item = (Node, &'i Row<'a>)> + use<'i, 'a> {
        self.formals.iter().enumerate().flat_map(|(file, formal)| {
            formal.rows.iter().enumerate().map(move |(at, row)| (Node { file, row: Some(at) }, row))
        })
    }

    /// The first file with this id.
    pub(super) fn file(&self, id: &str) -> Option<usize> {
        self.files.get(id).copied()
    }

    /// The rows of `file` that have this id.
    pub(super) fn namesakes(&self, file: usize, id: &'a str) -> &[usize] {
        self.rows.get(&(file, id)).map_or(&[], Vec::as_slice)
    }

    pub(super) fn row(&self, node: Node) -> Option<&'i Row<'a>> {
        Some(&self.formals[node.file].rows[node.row?])
    }

    /// What `name`, a slice of `source`, means in `file`: something that `fits`, which is `expected`.
    pub(super) fn resolve(
        &self,
        file: usize,
        source: &Source,
        name: &'a str,
        expected: &str,
        fits: impl Fn(Node) -> bool,
    ) -> Result<Node, Box<Diagnostic>> {
        let rows = |file, id| self.namesakes(file, id).iter().map(move |&row| Node { file, row: Some(row) });
        let qualified = name
            .rmatch_indices('.')
            .take(8)
            .filter_map(|(dot, _)| Some((self.file(&name[..dot])?, &name[dot + 1..])));
        let intent = self.file(name).map(|file| Node { file, row: None });
        let mut meanings = intent
            .into_iter()
            .chain(qualified.clone().flat_map(|(file, id)| rows(file, id)))
            .chain(rows(file, name));
        if let Some(node) = meanings.clone().find(|&node| fits(node)) {
            return Ok(node);
        }
        let error = match meanings.next() {
            Some(node) => {
                let message = format!("`{name}` is {}, but {expected} is needed here", self.describe(node));
                Diagnostic::error("ref_kind_compatible", source, name, message)
            }
            None => {
                let mut error = Diagnostic::error(
                    "total_refs",
                    source,
                    name,
                    format!("`{name}` names nothing; {expected} is needed here"),
                );
                let (file, id) = qualified.clone().next().unwrap_or((file, name));
                let ids = self.formals[file].rows.iter().map(|row| row.id);
                error.help.extend(did_you_mean(id, ids));
                error
            }
        };
        Err(Box::new(error))
    }

    fn describe(&self, node: Node) -> String {
        match self.row(node) {
            Some(row) if row.cell("kind").is_empty() => format!("a {}", row.sort.name()),
            Some(row) => format!("a {} of kind {}", row.sort.name(), row.cell("kind")),
            None => "a file's intent".to_owned(),
        }
    }
}
