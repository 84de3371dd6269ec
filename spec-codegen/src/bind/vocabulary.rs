//! Every phrase that a project's steps may use, in layers: built in, the project's, and each spec's own.

use std::collections::BTreeMap;

use super::builtin::{self, Block, BuiltIn};
use super::define::{Definitions, RustPhrase};
use super::layer::{Layer, Owner, PhraseId};
use super::phrase::{Effect, Meaning, Phrase};
use super::reading::Scope;
use super::tokens::{Token, Tokens};
use crate::diagnostic::Diagnostic;
use crate::source::{Arena, Source};
use crate::spec::Keyword;

/// The `steps.md` files and Rust phrases that make one layer.
#[derive(Default)]
pub(crate) struct Glossary<'a> {
    pub(crate) files: Vec<&'a Source<'a>>,
    pub(crate) functions: Vec<RustPhrase<'a>>,
}

pub(crate) struct Vocabulary<'a> {
    pub(super) arena: &'a Arena,
    pub(crate) phrases: Vec<Phrase<'a>>,
    /// The built-in layer, and then the project's.
    pub(super) shared: Vec<Layer<'a>>,
    /// By the name of whatever they belong to.
    own: BTreeMap<&'a str, Layer<'a>>,
}

impl<'a> Vocabulary<'a> {
    pub(crate) fn new(arena: &'a Arena, project: Glossary<'a>, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let mut vocabulary = Self { arena, phrases: Vec::new(), shared: Vec::new(), own: BTreeMap::new() };
        let mut layer = Layer::new(Owner::BuiltIn);
        builtin::all().iter().for_each(|built_in| vocabulary.add_built_in(&mut layer, built_in));
        vocabulary.shared.push(layer);
        let layer = Definitions::define(&mut vocabulary, Owner::Project, project, diagnostics);
        vocabulary.shared.push(layer);
        vocabulary
    }

    /// Adds phrases that only the scopes which ask for `name` have.
    pub(crate) fn add_own(
        &mut self,
        name: &'a str,
        glossary: Glossary<'a>,
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        let layer = Definitions::define(self, Owner::Spec, glossary, diagnostics);
        self.own.insert(name, layer);
    }

    pub(crate) fn scope(&self, name: &str) -> Scope<'_, 'a> {
        let layers = self.shared.iter().chain(self.own.get(name)).filter(|layer| !layer.phrases.is_empty());
        Scope { arena: self.arena, phrases: &self.phrases, layers: layers.collect() }
    }

    fn add_built_in(&mut self, layer: &mut Layer<'a>, built_in: &BuiltIn) {
        let (words, block) = built_in.words();
        let pattern: &str = self.arena.get().alloc_str(&built_in.pattern);
        // Text outside brackets is a choice of one branch.
        let choices: Vec<Vec<&str>> =
            pattern[..words.len()].split(['(', ')']).map(|part| part.split('|').collect()).collect();
        let usual: Vec<&str> = choices.iter().flat_map(|branches| branches[0].split_whitespace()).collect();
        let usual = usual.join(" ") + if block == Block::Required { builtin::BLOCK } else { "" };
        let tokens = |branch: &&'a str| Tokens::new(self.arena, branch).collect::<Vec<Token>>();
        let choices: Vec<Vec<_>> =
            choices.iter().map(|branches| branches.iter().map(tokens).collect()).collect();
        layer.insert(self.phrases.len() as PhraseId, &choices, |_| false);
        let asserts = built_in.keyword == Some(Keyword::Then);
        self.phrases.push(Phrase {
            keyword: built_in.keyword,
            text: self.arena.get().alloc_str(&usual),
            origin: None,
            holes: choices.iter().flat_map(|branches| &branches[0]).filter_map(Token::hole).collect(),
            block,
            meaning: Meaning::BuiltIn(built_in.action, pattern),
            effect: Effect {
                runs: built_in.action.runs(),
                asserts,
                alters_late: built_in.action.alters_a_file(),
                size: 1,
                depth: 0,
            },
        });
    }
}
