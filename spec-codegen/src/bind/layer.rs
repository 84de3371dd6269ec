//! A set of phrases, as a trie over tokens: matching costs the same however many phrases there are.

use foldhash::HashMap;

use super::builtin::MODALS;
use super::tokens::{Shape, Token};

/// An index into the vocabulary's phrases.
pub(crate) type PhraseId = u32;
type Node = u32;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Edge<'a> {
    Word(&'a str),
    /// A literal that matches only itself.
    Literal(&'a str),
    Hole,
}

/// Whose phrases a layer holds. Between equal readings, the later kind wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Owner {
    BuiltIn,
    Project,
    Spec,
}

pub(crate) struct Layer<'a> {
    pub(crate) owner: Owner,
    edges: HashMap<(Node, Edge<'a>), Node>,
    /// The phrases that end at each node. They differ in their keyword.
    endings: Vec<Vec<PhraseId>>,
    /// Every phrase, in the order of definition.
    pub(crate) phrases: Vec<PhraseId>,
}

/// A phrase that matches at some place in a step.
pub(crate) struct Match {
    pub(crate) phrase: PhraseId,
    pub(crate) length: usize,
    /// A bit for each of its tokens, set where a hole took it.
    pub(crate) holes: u128,
}

/// The most tokens that one phrase may have.
pub(crate) const MAX_PHRASE_TOKENS: usize = u128::BITS as usize;

impl<'a> Layer<'a> {
    pub(crate) fn new(owner: Owner) -> Self {
        Self { owner, edges: HashMap::default(), endings: vec![Vec::new()], phrases: Vec::new() }
    }

    /// Adds every spelling that takes one branch from each choice, unless a phrase that is spelt so `is_twin`.
    pub(crate) fn insert(
        &mut self,
        phrase: PhraseId,
        choices: &[Vec<Vec<Token<'a>>>],
        is_twin: impl Fn(PhraseId) -> bool,
    ) -> Option<PhraseId> {
        let mut ends = vec![0];
        for branches in choices {
            let paths = ends.iter().flat_map(|&node| branches.iter().map(move |branch| (node, branch)));
            ends = paths
                .map(|(node, branch)| branch.iter().fold(node, |node, token| self.grow(node, token)))
                .collect();
        }
        let twin = ends.iter().flat_map(|&end| &self.endings[end as usize]).copied().find(|&id| is_twin(id));
        if twin.is_none() {
            self.phrases.push(phrase);
            ends.iter().for_each(|&end| self.endings[end as usize].push(phrase));
        }
        twin
    }

    fn grow(&mut self, node: Node, token: &Token<'a>) -> Node {
        let edge = if token.hole().is_some() { Edge::Hole } else { self.exact(token) };
        *self.edges.entry((node, edge)).or_insert_with(|| {
            self.endings.push(Vec::new());
            self.endings.len() as Node - 1
        })
    }

    /// Whether some phrase starts with this token.
    pub(crate) fn can_start(&self, token: &Token<'a>) -> bool {
        token.shape != Shape::Word || self.edges.contains_key(&(0, self.exact(token)))
    }

    /// Reports each phrase that `tokens` starts with, and returns how many tokens the longest attempt fitted.
    pub(crate) fn matches(&self, tokens: &[Token<'a>], found: &mut impl FnMut(Match)) -> usize {
        self.walk(0, tokens, 0, 0, found)
    }

    fn walk(
        &self,
        node: Node,
        tokens: &[Token<'a>],
        length: usize,
        holes: u128,
        found: &mut impl FnMut(Match),
    ) -> usize {
        self.endings[node as usize].iter().for_each(|&phrase| found(Match { phrase, length, holes }));
        let Some(token) = tokens.get(length) else { return length };
        let mut reached = length;
        // `stdout contains: "a"`
        let introduces_a_value = token.shape == Shape::Word
            && token.text == ":"
            && tokens.get(length + 1).is_some_and(|next| next.shape != Shape::Word);
        if introduces_a_value
            && self.owner == Owner::BuiltIn
            && length > 0
            && let Some(&next) = self.edges.get(&(node, Edge::Hole))
        {
            return self.walk(next, tokens, length + 2, holes | 1 << (length + 1), found);
        }
        if let Some(&next) = self.edges.get(&(node, self.exact(token))) {
            reached = self.walk(next, tokens, length + 1, holes, found);
        }
        if token.shape != Shape::Word
            && let Some(&next) = self.edges.get(&(node, Edge::Hole))
        {
            reached = reached.max(self.walk(next, tokens, length + 1, holes | 1 << length, found));
        }
        reached
    }

    fn exact(&self, token: &Token<'a>) -> Edge<'a> {
        match token.shape {
            Shape::Word if self.owner == Owner::BuiltIn && MODALS.contains(&token.text) => {
                Edge::Word(MODALS[0])
            }
            Shape::Word => Edge::Word(token.text),
            _ => Edge::Literal(token.text),
        }
    }
}
