//! Turns a project's definitions into phrases, and reports those that could let a check do nothing.

use std::sync::Arc;

use super::builtin::{Action, Block};
use super::layer::{Layer, MAX_PHRASE_TOKENS, Owner, PhraseId};
use super::phrase::{BLOCK_NAME, Effect, Meaning, Phrase};
use super::reading::{Scope, Use};
use super::template::{is_in_shell_name, script_variables};
use super::tokens::{self, Token};
use super::vocabulary::{Glossary, Vocabulary};
use super::{MAX_DEPTH, Problem};
use crate::diagnostic::Diagnostic;
use crate::read;
use crate::spec::{Keyword, Step};

/// A phrase that a Rust function carries out.
#[derive(Clone, Debug)]
pub(crate) struct RustPhrase<'a> {
    /// The line of its documentation that spells it.
    pub(crate) heading: Step<'a>,
    /// The function's path under the suite's bindings.
    pub(crate) function: &'a str,
    /// The function's parameters for holes, in order.
    pub(crate) parameters: Vec<&'a str>,
}

/// One layer, while it is being defined.
pub(super) struct Definitions<'d, 'a> {
    vocabulary: &'d mut Vocabulary<'a>,
    diagnostics: &'d mut Vec<Diagnostic>,
    layer: Layer<'a>,
    /// The id of the layer's first phrase. The others follow it.
    first: usize,
    /// The phrases that were defined again. Neither meaning may be used.
    repeated: Vec<usize>,
    /// How many more bodies that do not bind get near misses, which take time in proportion to the vocabulary.
    near_misses_left: usize,
}

impl<'d, 'a> Definitions<'d, 'a> {
    pub(super) fn define(
        vocabulary: &'d mut Vocabulary<'a>,
        owner: Owner,
        glossary: Glossary<'a>,
        diagnostics: &'d mut Vec<Diagnostic>,
    ) -> Layer<'a> {
        let first = vocabulary.phrases.len();
        let mut this = Self {
            vocabulary,
            diagnostics,
            layer: Layer::new(owner),
            first,
            repeated: Vec::new(),
            near_misses_left: 20,
        };
        glossary.functions.iter().for_each(|function| this.declare_function(function));
        // Every heading is declared before any body is read, so their order in a file does not matter.
        let mut bodies = Vec::new();
        for source in glossary.files {
            let (definitions, faults) = read::definitions(this.vocabulary.arena, source);
            this.diagnostics.extend(faults);
            for definition in definitions {
                let takes_block = definition.body.iter().any(|step| this.mentions_block(step));
                let ids: Vec<_> = definition
                    .headings
                    .iter()
                    .filter_map(|heading| this.declare(heading, takes_block))
                    .collect();
                bodies.push((ids, definition.body));
            }
        }
        bodies.iter().for_each(|(ids, body)| this.bind_body(ids, body));
        this.repeated.iter().for_each(|&id| this.vocabulary.phrases[id].meaning = Meaning::Broken);
        this.settle_effects();
        this.layer
    }

    fn mentions_block(&self, step: &Step<'a>) -> bool {
        let name = format!("<{BLOCK_NAME}>");
        let literals = tokens::of_step(self.vocabulary.arena, step).into_iter().map(|token| token.text);
        literals.chain(step.block).any(|literal| literal.contains(&name))
    }

    fn declare(&mut self, heading: &Step<'a>, takes_block: bool) -> Option<usize> {
        // A heading may keep the colon that stands before a step's block or list.
        let tokens = tokens::of_step(self.vocabulary.arena, &Step { block: Some(""), ..*heading });
        let mut holes: Vec<&str> = tokens.iter().filter_map(Token::hole).collect();
        let fault = if tokens.iter().all(|token| token.hole().is_some() || token.is_joiner()) {
            Some("a phrase needs words of its own".to_owned())
        } else if tokens.len() > MAX_PHRASE_TOKENS {
            Some(format!("this phrase is longer than the limit of {MAX_PHRASE_TOKENS} words"))
        } else {
            let repeated = holes.iter().enumerate().find(|(at, hole)| holes[..*at].contains(hole));
            repeated.map(|(_, hole)| format!("this phrase has the hole `<{hole}>` twice"))
        };
        if let Some(fault) = fault {
            self.diagnostics.push(Diagnostic::error("bad_phrase", heading.source, heading.text, fault));
            return None;
        }
        let block = if takes_block && !holes.contains(&BLOCK_NAME) { Block::Required } else { Block::Never };
        holes.extend((block == Block::Required).then_some(BLOCK_NAME));
        let id = self.vocabulary.phrases.len();
        let phrases = &self.vocabulary.phrases;
        let is_twin = |other: PhraseId| phrases[other as usize].keyword == Some(heading.keyword);
        let twin = self.layer.insert(id as PhraseId, &[vec![tokens]], is_twin).map(|twin| twin as usize);
        self.vocabulary.phrases.push(Phrase {
            keyword: Some(heading.keyword),
            text: heading.text,
            origin: Some((heading.source, heading.text)),
            holes,
            block,
            meaning: Meaning::Broken,
            effect: Effect::default(),
        });
        if let Some(twin) = twin {
            let message =
                format!("this phrase is already defined: {}", self.vocabulary.phrases[twin].cited());
            self.refuse(id, "duplicate_phrase", message);
            self.repeated.push(twin);
            return None;
        }
        Some(id)
    }

    fn declare_function(&mut self, function: &RustPhrase<'a>) {
        let takes_block = function.parameters.last() == Some(&BLOCK_NAME);
        let Some(id) = self.declare(&function.heading, takes_block) else { return };
        let phrase = &mut self.vocabulary.phrases[id];
        let mut sorted = [phrase.holes.clone(), function.parameters.clone()];
        sorted.iter_mut().for_each(|names| names.sort_unstable());
        if sorted[0] != sorted[1] {
            let (holes, parameters) = (phrase.holes.join(", "), function.parameters.join(", "));
            let message =
                format!("the phrase's holes are ({holes}), but the function's parameters are ({parameters})");
            return self.refuse(id, "unused_hole", message);
        }
        let order =
            function.parameters.iter().filter_map(|name| phrase.holes.iter().position(|hole| hole == name));
        phrase.meaning = Meaning::Rust(function.function, order.collect());
        let keyword = function.heading.keyword;
        phrase.effect = Effect {
            runs: keyword == Keyword::When,
            asserts: keyword == Keyword::Then,
            size: 1,
            ..Effect::default()
        };
    }

    fn bind_body(&mut self, ids: &[usize], steps: &[Step<'a>]) {
        let layers = self.vocabulary.shared.iter().chain([&self.layer]).collect();
        let scope = Scope { arena: self.vocabulary.arena, phrases: &self.vocabulary.phrases, layers };
        let body = match steps.iter().map(|step| scope.read_bullet(step)).collect::<Result<Vec<_>, _>>() {
            Ok(body) => Arc::<[Use]>::from(body.concat()),
            Err(Problem::Invalid(error)) => return self.diagnostics.push(error),
            Err(Problem::Unbound(unbound)) if self.near_misses_left == 0 => {
                return self.diagnostics.push(unbound.diagnostic("unbound_body"));
            }
            Err(Problem::Unbound(unbound)) => {
                self.near_misses_left -= 1;
                return self.diagnostics.push(scope.diagnose("unbound_body", &unbound));
            }
        };
        for &id in ids {
            let unused = self.vocabulary.phrases[id]
                .holes
                .iter()
                .find(|hole| !body.iter().any(|used| self.fills(used, hole)));
            if body.is_empty() {
                self.refuse(
                    id,
                    "empty_phrase",
                    "this phrase has no body; list what it does in bullets under it".into(),
                );
            } else if let Some(hole) = unused {
                let mut message = format!("the body ignores the hole `<{hole}>`, so any value would pass");
                if !hole.chars().all(is_in_shell_name) {
                    message += "; a script can only read a name of ASCII letters, digits and `_`";
                }
                self.refuse(id, "unused_hole", message);
            } else {
                self.vocabulary.phrases[id].meaning = Meaning::Body(Arc::clone(&body));
            }
        }
    }

    fn fills(&self, used: &Use, hole: &str) -> bool {
        if matches!(
            self.vocabulary.phrases[used.phrase as usize].meaning,
            Meaning::BuiltIn(Action::Script, _)
        ) {
            return used.block.is_some_and(|script| script_variables(script).any(|name| name == hole));
        }
        let name = format!("<{hole}>");
        used.values.iter().map(|value| value.text).chain(used.block).any(|literal| literal.contains(&name))
    }

    /// Works out each body's effect after those of the phrases that it uses. What is left is in or behind a cycle.
    fn settle_effects(&mut self) {
        let ids = self.first..self.vocabulary.phrases.len();
        let mut waiting_for: Vec<usize> = ids.clone().map(|id| self.inner(id).count()).collect();
        let mut users = vec![Vec::new(); ids.len()];
        for id in ids.clone() {
            self.inner(id).for_each(|inner| users[inner - self.first].push(id));
        }
        let mut ready: Vec<usize> = ids.clone().filter(|id| waiting_for[id - self.first] == 0).collect();
        while let Some(id) = ready.pop() {
            self.settle(id);
            for &user in &users[id - self.first] {
                waiting_for[user - self.first] -= 1;
                ready.extend((waiting_for[user - self.first] == 0).then_some(user));
            }
        }
        let first = self.first;
        let is_stuck = |id: &usize| waiting_for[id - first] > 0;
        let mut visited_from = vec![None; ids.len()];
        for start in ids.clone().filter(is_stuck) {
            let mut id = start;
            while visited_from[id - first].is_none() {
                visited_from[id - first] = Some(start);
                id = self.inner(id).find(is_stuck).unwrap_or(id);
            }
            if visited_from[id - first] == Some(start) {
                self.refuse(id, "recursive_phrase", "this phrase is defined through itself".into());
            }
        }
        ids.filter(is_stuck).for_each(|id| self.vocabulary.phrases[id].meaning = Meaning::Broken);
    }

    /// The phrases of this layer that a body uses.
    fn inner(&self, id: usize) -> impl Iterator<Item = usize> {
        let body = match &self.vocabulary.phrases[id].meaning {
            Meaning::Body(body) => &body[..],
            _ => &[],
        };
        body.iter().map(|used| used.phrase as usize).filter(|&inner| inner >= self.first)
    }

    fn settle(&mut self, id: usize) {
        let phrases = &mut self.vocabulary.phrases;
        let Meaning::Body(body) = &phrases[id].meaning else { return };
        let inner = || body.iter().map(|used| &phrases[used.phrase as usize]);
        let effect = inner().fold(Effect::default(), |sum, phrase| sum.and(phrase.effect));
        let late =
            inner().rfind(|phrase| effect.alters_late && phrase.effect.alters_late).map(|phrase| phrase.text);
        if inner().any(Phrase::is_broken) {
            phrases[id].meaning = Meaning::Broken;
        } else if effect.depth >= MAX_DEPTH {
            self.refuse(
                id,
                "limit",
                format!("this phrase nests deeper than the limit of {MAX_DEPTH} levels of phrases"),
            );
        } else if phrases[id].keyword == Some(Keyword::Then) && !effect.asserts {
            self.refuse(
                id,
                "no_assertion",
                "this THEN phrase asserts nothing, so it could never fail".into(),
            );
        } else if let Some(late) = late.filter(|_| phrases[id].keyword == Some(Keyword::Then)) {
            let message = format!(
                "\"{late}\" sets up, so this THEN phrase would make it true; to check it, start with \"the file\""
            );
            self.refuse(id, "late_set_up", message);
        } else {
            phrases[id].effect = Effect { depth: effect.depth + 1, ..effect };
        }
    }

    fn refuse(&mut self, id: usize, rule: &str, message: String) {
        let phrase = &mut self.vocabulary.phrases[id];
        phrase.meaning = Meaning::Broken;
        self.diagnostics
            .extend(phrase.origin.map(|(source, at)| Diagnostic::error(rule, source, at, message)));
    }
}
