//! A project's contract: its items, and the check that each one has of its own.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use rayon::prelude::*;

pub use crate::bind::{Mutant, Phrase, Problem, Unbound};

use crate::bind::{Glossary, Scope, Vocabulary};
use crate::bindings::{self, Bindings, Module, rust_name};
use crate::diagnostic::Diagnostic;
use crate::source::{Arena, Source};
use crate::spec::{Entry, Extras, Kind, Property, Spec, Step};
use crate::{predicate, read, script};

/// Where a contract's files are. Paths are relative to the root, and exist.
#[derive(Clone, Copy, Debug)]
pub struct Layout<'l> {
    /// The project root.
    pub root: &'l Path,
    /// The folders of specs.
    pub specs: &'l [String],
    /// The files of phrases that every spec may use.
    pub steps: &'l [String],
    /// The changes to lay over the specs.
    pub changes: &'l [String],
    /// The folder of the generated suite, which holds the bindings.
    pub suite: Option<&'l str>,
}

/// The specs, with the phrases and bindings that give them meaning. Items are bound on demand.
pub struct Contract<'a> {
    /// Every spec, in a stable order.
    pub specs: Vec<Spec<'a>>,
    /// What reading the specs, the phrases and the bindings found.
    pub diagnostics: Vec<Diagnostic>,
    vocabulary: Vocabulary<'a>,
    /// For each spec, the name of its own phrases in the vocabulary.
    scopes: Vec<&'a str>,
    pub(crate) modules: BTreeMap<String, Module<'a>>,
    suite: Option<String>,
}

/// One contract item.
#[derive(Clone, Copy)]
pub struct Item<'c> {
    contract: &'c Contract<'c>,
    spec: usize,
    /// The item as it was written.
    pub entry: &'c Entry<'c>,
}

/// How an item is checked, linked tests aside.
#[derive(Debug)]
pub enum Check<'a> {
    /// By running its steps.
    Steps(&'a [script::Step<'a>]),
    /// By this Rust closure, in the generated suite.
    Property(Box<str>),
    /// Only by the verdicts of [its properties](Item::properties).
    Derived,
}

impl<'a> Contract<'a> {
    /// Reads everything that `layout` names.
    pub fn load(arena: &'a Arena, layout: Layout) -> Self {
        let Layout { root, specs, steps, changes, suite } = layout;
        let read::Specs { specs, mut diagnostics, steps_files, .. } =
            read::specs(arena, root, specs, changes);
        let modules =
            suite.map(|suite| bindings::read(arena, root, suite, &mut diagnostics)).unwrap_or_default();
        let mut load =
            |path: &String| Source::load(arena, root, path).map_err(|error| diagnostics.push(error)).ok();
        let shared = steps.iter().filter_map(&mut load).collect();
        let beside = steps_files.iter().filter(|path| !steps.contains(path)).filter_map(load).collect();
        let contract =
            Self::new(arena, read::Specs { specs, diagnostics, steps_files }, shared, beside, modules);
        Self { suite: suite.map(str::to_owned), ..contract }
    }

    /// The contract of one spec and one `steps.md`, given as text. The spec's capability is `demo`.
    pub fn of_texts(arena: &'a Arena, spec: &str, steps: &str) -> Self {
        let specs = read::spec(arena, Source::new(arena, "demo/spec.md", spec), "demo");
        Self::new(arena, specs, vec![Source::new(arena, "steps.md", steps)], Vec::new(), BTreeMap::new())
    }

    fn new(
        arena: &'a Arena,
        read::Specs { specs, mut diagnostics, .. }: read::Specs<'a>,
        shared: Vec<&'a Source<'a>>,
        beside: Vec<&'a Source<'a>>,
        modules: BTreeMap<String, Module<'a>>,
    ) -> Self {
        let functions_of =
            |name: &str| modules.get(name).map(|module| module.phrases.clone()).unwrap_or_default();
        let mut vocabulary =
            Vocabulary::new(arena, Glossary { files: shared, functions: functions_of("") }, &mut diagnostics);
        let by_folder: HashMap<_, _> = beside.iter().map(|source| (folder(source), *source)).collect();
        let (mut defined, mut used) = (HashSet::new(), HashSet::new());
        let mut scope_of = |spec: &Spec<'a>| {
            // A change's scenarios bring the phrases beside them.
            let sources = std::iter::once(spec.source).chain(spec.entries.iter().map(|entry| entry.source));
            let mut files: Vec<_> = sources
                .take_while(|_| !beside.is_empty())
                .filter_map(|source| by_folder.get(folder(source)).copied())
                .collect();
            files.sort_by_key(|source| source.path);
            files.dedup_by_key(|source| source.path);
            used.extend(files.iter().map(|source| source.path));
            let functions = if spec.capability.is_empty() {
                Vec::new()
            } else {
                functions_of(&rust_name(spec.capability))
            };
            let parts =
                files.iter().map(|source| source.path).chain(functions.first().map(|phrase| phrase.function));
            let name = &*arena.get().alloc_str(&parts.collect::<Vec<_>>().join("\n"));
            if !name.is_empty() && defined.insert(name) {
                vocabulary.add_own(name, Glossary { files, functions }, &mut diagnostics);
            }
            name
        };
        let scopes = specs.iter().map(&mut scope_of).collect();
        for source in beside.iter().filter(|source| !used.contains(source.path)) {
            // It may be meant as a spec, whose scenarios would go unread.
            diagnostics.extend(read::definitions(arena, source).1);
            let warning = Diagnostic::warning(
                "unused_steps",
                source,
                source.line(1),
                "no spec is beside this file, so no step can use its phrases",
            );
            diagnostics
                .push(warning.with_help("to share them, list the file under `steps` in conformance.toml"));
        }
        Self { specs, diagnostics, vocabulary, scopes, modules, suite: None }
    }

    /// Every item, in order.
    pub fn items(&self) -> Vec<Item<'_>> {
        let items = self.specs.iter().enumerate();
        items
            .flat_map(|(spec, Spec { entries, .. })| {
                entries.iter().map(move |entry| Item { contract: self, spec, entry })
            })
            .collect()
    }

    /// Every phrase: the built-in ones, then the project's.
    pub fn phrases(&self) -> &[Phrase<'a>] {
        &self.vocabulary.phrases
    }
}

/// The check of each item, found on every core.
pub fn checks<'c>(items: &[Item<'c>]) -> Vec<Result<Check<'c>, Problem<'c>>> {
    items.par_iter().with_min_len(64).map(Item::check).collect()
}

impl<'c> Item<'c> {
    /// The spec that it belongs to.
    pub fn spec(&self) -> &'c Spec<'c> {
        &self.contract.specs[self.spec]
    }

    /// The ids of the properties that must pass for it to pass.
    pub fn properties(&self) -> &'c [&'c str] {
        self.entry.extras.as_ref().map_or(&[], |extras| &extras.properties)
    }

    /// Binds its steps, or compiles its predicate.
    pub fn check(&self) -> Result<Check<'c>, Problem<'c>> {
        let entry = self.entry;
        let unbound = |reason| Err(Unbound::new(entry.source, entry.title, reason).into());
        let check = match entry.extras.as_deref() {
            _ if entry.has_error => return unbound("this item has an error"),
            Some(Extras { property: Some(property), .. }) => return self.compile(property),
            _ if entry.kind == Kind::Constraint => unbound("no property derives from this constraint"),
            _ => self.scope().bind(entry, &self.spec().model).map(Check::Steps),
        };
        match check {
            Err(Problem::Unbound(_)) if !self.properties().is_empty() => Ok(Check::Derived),
            check => check,
        }
    }

    /// Its steps with one thing changed at a time. An item whose steps do not bind has no mutants.
    pub fn mutants(&self) -> Vec<Mutant<'c>> {
        self.scope().mutants(self.entry, &self.spec().model).unwrap_or_default()
    }

    /// Why it is unbound, with the phrases that come nearest. This takes time in proportion to the vocabulary.
    pub fn diagnose(&self, unbound: &Unbound<'c>) -> Diagnostic {
        self.scope().diagnose("unbound", unbound)
    }

    /// For each step that no phrases fit: why, and the heading of a `steps.md` entry that would.
    pub fn unread_steps(&self) -> Vec<(Diagnostic, String)> {
        let scope = self.scope();
        let unread = |step: &Step<'c>| match scope.read(step, false) {
            Err(Problem::Unbound(unbound)) if unbound.unread_step().is_some() => {
                Some((self.diagnose(&unbound), scope.stub(step)))
            }
            _ => None,
        };
        self.entry.steps.iter().filter_map(unread).collect()
    }

    fn scope(&self) -> Scope<'c, 'c> {
        self.contract.vocabulary.scope(self.contract.scopes[self.spec])
    }

    fn compile(&self, property: &Property<'c>) -> Result<Check<'c>, Problem<'c>> {
        let (module, function) = (rust_name(self.spec().capability), rust_name(property.name));
        let bindings = Bindings(
            [module.as_str(), ""].iter().filter_map(|name| self.contract.modules.get(*name)).collect(),
        );
        let invalid = |fault: predicate::Fault| {
            let rule = if fault.is_limit { "limit" } else { "predicate" };
            Diagnostic::error(rule, self.entry.source, fault.at, fault.message)
        };
        let Some(observer) = bindings.function(&function) else {
            if let Some(fault) =
                predicate::check_syntax(property.predicate).err().filter(|fault| fault.is_limit)
            {
                return Err(invalid(fault).into());
            }
            let help = match &self.contract.suite {
                Some(suite) => format!(
                    "write `pub fn {function}` in {suite}/bindings/{module}.rs, and declare that module in bindings/mod.rs"
                ),
                None => {
                    "add `[rust]` to conformance.toml and write its function, or link a test to it".to_owned()
                }
            };
            return Err(Unbound::new(
                self.entry.source,
                property.name,
                "no Rust function observes this property",
            )
            .with_help(help)
            .into());
        };
        let code = predicate::compile(property, observer, &bindings);
        Ok(Check::Property(code.map_err(invalid)?.into()))
    }
}

fn folder<'a>(source: &Source<'a>) -> &'a str {
    source.path.rsplit_once('/').map_or("", |(folder, _)| folder)
}
