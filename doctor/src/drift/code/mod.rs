//! A view of source code that is the same in every language, and that can follow a value to where it is made.
//!
//! Routers and commands are built in one place and filled in or mounted in others. A recogniser asks an
//! [`Expr`] for its [`origins`](Expr::origins), whatever variables, calls and imports lie between.
//! A file is parsed only when something leads to it.

mod expr;
mod flow;
mod imports;
mod outline;
mod values;

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::sync::OnceLock;

use rayon::prelude::*;
use tree_sitter::Node;

pub(crate) use expr::{Call, Expr};
use outline::Outline;
pub(crate) use values::UNKNOWN;

use super::Place;
use super::project::{File, Project, Role};
use crate::source::{Language, Syntax};

/// The project's source, less its tests.
pub(crate) struct Code<'a> {
    pub(crate) project: &'a Project<'a>,
    /// Sorted by path.
    modules: Vec<Module<'a>>,
    sources: RefCell<HashMap<Expr<'a>, Vec<Expr<'a>>>>,
    texts: RefCell<HashMap<Expr<'a>, Vec<String>>>,
    searches: RefCell<HashMap<(Language, String), Vec<&'a Module<'a>>>>,
    depth: Cell<u32>,
}

struct Module<'a> {
    file: &'a File,
    language: Language,
    syntax: OnceLock<Option<Syntax<'a>>>,
    outline: OnceLock<Outline<'a>>,
}

impl<'a> Code<'a> {
    pub(crate) fn of(project: &'a Project<'a>) -> Self {
        let module = |file: &'a File| match file.role {
            Role::Source(language) if !file.is_test => {
                Some(Module { file, language, syntax: OnceLock::new(), outline: OnceLock::new() })
            }
            _ => None,
        };
        let modules = project.files.iter().filter_map(module).collect();
        Self {
            project,
            modules,
            sources: RefCell::default(),
            texts: RefCell::default(),
            searches: RefCell::default(),
            depth: Cell::new(0),
        }
    }

    /// Whether the text of some file in `language` holds `mark`.
    pub(crate) fn uses(&'a self, language: Language, mark: &str) -> bool {
        !self.holding(language, mark).is_empty()
    }

    /// The files in `language` that are `wanted`, parsed on every core.
    pub(crate) fn files(
        &'a self,
        language: Language,
        wanted: impl Fn(&File) -> bool + Sync,
    ) -> Vec<Expr<'a>> {
        let modules = self.modules.par_iter().with_max_len(1);
        let modules = modules.filter(|module| module.language == language && wanted(module.file));
        let parsed: Vec<&Module> = modules.inspect(|module| _ = module.outline()).collect();
        parsed.into_iter().filter_map(|module| self.root_of(module)).collect()
    }

    /// Every call in the files in `language` whose text `marks` matches.
    pub(crate) fn calls(&'a self, language: Language, marks: &regex::Regex) -> Vec<Call<'a>> {
        self.files(language, |file| marks.is_match(&file.text)).into_iter().flat_map(Expr::calls).collect()
    }

    /// Where `word` stands after a syntax error, in a file that was parsed. What it declares may have been missed.
    pub(crate) fn hidden_by_error(&self, word: &str) -> Option<Place> {
        let finder = memchr::memmem::Finder::new(word);
        self.modules.iter().find_map(|module| {
            let root = Some(module.syntax.get()?.as_ref()?.root()).filter(Node::has_error)?;
            let broken =
                root.children(&mut root.walk()).find(Node::has_error).or(root.is_error().then_some(root))?;
            let mention =
                module.file.mentions(&finder).into_iter().find(|it| it.offset >= broken.start_byte())?;
            Some(mention.place())
        })
    }

    fn holding(&'a self, language: Language, text: &str) -> Vec<&'a Module<'a>> {
        let search = || {
            let finder = memchr::memmem::Finder::new(text);
            let holds = |module: &&Module| {
                module.language == language && finder.find(module.file.text.as_bytes()).is_some()
            };
            self.modules.iter().filter(holds).collect()
        };
        self.searches.borrow_mut().entry((language, text.to_owned())).or_insert_with(search).clone()
    }

    fn root_of(&'a self, module: &'a Module<'a>) -> Option<Expr<'a>> {
        Some(Expr { code: self, module, node: module.syntax()?.root() })
    }
}

impl<'a> Module<'a> {
    fn syntax(&self) -> Option<&Syntax<'a>> {
        self.syntax.get_or_init(|| Syntax::parse(&self.file.path, &self.file.text)).as_ref()
    }

    fn outline(&'a self) -> &'a Outline<'a> {
        self.outline
            .get_or_init(|| self.syntax().map(|syntax| Outline::of(self.file, syntax)).unwrap_or_default())
    }
}
