//! Says why a step does not bind, and offers the phrases nearest to it.

use super::Unbound;
use super::reading::Scope;
use super::tokens::{self, Shape, Token, Tokens};
use crate::diagnostic::Diagnostic;
use crate::spec::{Keyword, Step};

const MOST_OFFERED: usize = 3;
const LEAST_SIMILARITY: f64 = 0.55;
/// Only this many tokens on each side of the fault are compared.
const REACH: usize = 24;

impl<'a> Scope<'_, 'a> {
    /// The reason as an error, with near misses. This takes time in proportion to the vocabulary.
    pub(crate) fn diagnose(&self, rule: &str, unbound: &Unbound<'a>) -> Diagnostic {
        let mut diagnostic = unbound.diagnostic(rule);
        if let Some(step) = unbound.unread_step() {
            diagnostic.help.extend(
                self.nearest(step, unbound.at).into_iter().map(|cited| format!("did you mean {cited}?")),
            );
        }
        diagnostic
    }

    /// The heading of a `steps.md` entry that would bind the whole step.
    pub(crate) fn stub(&self, step: &Step<'a>) -> String {
        let mut heading = format!("## {}", step.keyword);
        let (mut holes, mut last_end) = (0, None);
        for token in tokens::of_step(self.arena, step) {
            let start = step.source.offset_of(token.raw);
            heading.extend((start.is_none() || start != last_end).then_some(' '));
            last_end = start.map(|start| start + token.raw.len());
            if token.shape == Shape::Word {
                heading.push_str(token.raw);
            } else {
                holes += 1;
                heading.push_str(&if holes == 1 {
                    "`<value>`".to_owned()
                } else {
                    format!("`<value{holes}>`")
                });
            }
        }
        heading
    }

    fn nearest(&self, step: &Step<'a>, at: &str) -> Vec<String> {
        let tokens = tokens::of_step(self.arena, step);
        let fault = tokens.iter().position(|token| std::ptr::eq(token.raw, at)).unwrap_or(0);
        // The fault may be in one clause of several, or in a phrase that has a joiner in it.
        let start = tokens[..fault].iter().rposition(Token::is_joiner).map_or(0, |joiner| joiner + 1);
        let end = tokens
            .iter()
            .skip(fault + 1)
            .position(Token::is_joiner)
            .map_or(tokens.len(), |joiner| fault + 1 + joiner);
        let near = |from: usize, to: usize| {
            skeleton(tokens[from.max(fault.saturating_sub(REACH))..to.min(fault + REACH)].iter().copied())
        };
        let candidates = [near(start, end), near(0, tokens.len())];
        let phrases =
            self.layers.iter().flat_map(|layer| &layer.phrases).map(|&id| &self.phrases[id as usize]);
        let usable = phrases.filter(|phrase| {
            step.keyword != Keyword::Then || phrase.keyword.is_none_or(|kind| kind == Keyword::Then)
        });
        let mut scored: Vec<_> = usable
            .map(|phrase| {
                let words = skeleton(Tokens::new(self.arena, phrase.text));
                let scores = candidates.iter().map(|candidate| similarity(candidate, &words));
                (scores.fold(0.0, f64::max), phrase)
            })
            .filter(|(score, _)| *score >= LEAST_SIMILARITY)
            .collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        let best = scored.first().map_or(0.0, |(score, _)| *score);
        scored
            .iter()
            .take_while(|(score, _)| *score > best - 0.1)
            .take(MOST_OFFERED)
            .map(|(_, phrase)| phrase.cited())
            .collect()
    }
}

/// From 0 to 1. Swapping two letters is one edit.
fn similarity(one: &str, other: &str) -> f64 {
    let lengths = [one, other].map(|text| text.chars().count() as f64);
    let (shorter, longer) = (lengths[0].min(lengths[1]), lengths[0].max(lengths[1]));
    if shorter <= longer * LEAST_SIMILARITY {
        0.0
    } else {
        1.0 - strsim::osa_distance(one, other) as f64 / longer
    }
}

/// The words, with every literal made alike.
fn skeleton<'t>(tokens: impl Iterator<Item = Token<'t>>) -> String {
    let words = tokens.map(|token| {
        if token.shape == Shape::Word { &token.text[..token.text.floor_char_boundary(40)] } else { "_" }
    });
    words.collect::<Vec<_>>().join(" ")
}
