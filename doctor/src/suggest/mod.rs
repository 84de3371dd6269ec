//! Ranks a project's tests by how likely each is to prove an item, from the words that they share.

mod rank;
mod terms;

#[cfg(test)]
mod tests;

use std::ops::Range;
use std::path::Path;

use rayon::prelude::*;
use spec_codegen::contract::Item;
use spec_codegen::spec::Passage;

use crate::index::{Test, may_hold_tests, tests_in};
use crate::runners::runnable_sources;
use crate::source::{Syntax, descend, is_comment, read};
use rank::{Document, Index, Query};
use terms::Splitter;

/// The tests of a project that a link could name, ready to be ranked.
pub struct Candidates {
    tests: Vec<Test>,
    index: Index,
}

/// A test that may prove an item.
#[derive(Clone, Copy)]
pub struct Fit<'c> {
    /// The test.
    pub test: &'c Test,
    /// From 0 to 1, how much of their wording the two share. It can be compared between items.
    pub overlap: f32,
}

impl Fit<'_> {
    /// Whether the two share no more words than a test and a scenario of one subject often do.
    pub fn is_weak(&self) -> bool {
        self.overlap < 0.4
    }
}

impl Candidates {
    /// Reads the tests under `root`, less those that would never run and so could prove nothing.
    pub fn read(root: &Path) -> Self {
        let of_file = |splitter: &mut Splitter, path: &String| {
            let text = read(root, path).filter(|text| may_hold_tests(path, text))?;
            let syntax = Syntax::parse(path, &text)?;
            let comments = comments_in(&syntax);
            let tests = tests_in(&syntax).into_iter().filter(|test| !test.is_group && !test.is_ignored);
            let described = tests.map(|test| (document(splitter, &test, &text, &comments), test));
            // `t.Run(case.name, …)` says nothing; the test around it holds the table.
            Some(described.filter(|(it, test)| !(test.is_template && it.name.is_empty())).collect::<Vec<_>>())
        };
        let files: Vec<_> = runnable_sources(root).par_iter().map_init(Splitter::new, of_file).collect();
        let (documents, tests) = files.into_iter().flatten().flatten().unzip();
        Self { tests, index: Index::new(documents) }
    }

    /// How many tests there are to choose from.
    pub fn count(&self) -> usize {
        self.tests.len()
    }

    /// For each item, up to `limit` tests that fit it, best first. Equals keep the order of the source.
    pub fn best(&self, items: &[Item], limit: usize) -> Vec<Vec<Fit<'_>>> {
        let best = |splitter: &mut Splitter, item| {
            let places = self.index.best(&query(splitter, item), limit);
            places.into_iter().map(|(place, overlap)| Fit { test: &self.tests[place], overlap }).collect()
        };
        items.par_iter().map_init(Splitter::new, best).collect()
    }
}

/// Where the comments of a file are, in order.
fn comments_in(syntax: &Syntax) -> Vec<Range<usize>> {
    let mut comments = Vec::new();
    descend(syntax.root(), |node, _| {
        comments.extend(is_comment(node).then(|| node.byte_range()));
        !is_comment(node)
    });
    comments
}

fn document(splitter: &mut Splitter, test: &Test, text: &str, comments: &[Range<usize>]) -> Document {
    let before = |byte: usize| comments.partition_point(|comment| comment.start < byte);
    let comments = &comments[before(test.bytes.start)..before(test.bytes.end)];
    let starts = [test.bytes.start].into_iter().chain(comments.iter().map(|comment| comment.end));
    let ends = comments.iter().map(|comment| comment.start).chain([test.bytes.end]);
    Document {
        name: splitter.terms([test.name.as_str()]),
        groups: splitter.terms(test.groups.iter().map(String::as_str)),
        path: splitter.terms(test.path.rsplit_once('.').map(|(stem, _)| stem)),
        comments: splitter.terms(comments.iter().filter_map(|comment| text.get(comment.clone()))),
        code: splitter.terms(starts.zip(ends).filter_map(|(start, end)| text.get(start..end))),
    }
}

fn query(splitter: &mut Splitter, item: &Item) -> Query {
    let (spec, entry) = (item.spec(), item.entry);
    let requirement = entry.requirement.map(|index| &spec.requirements[index as usize]);
    let passages = entry.passages.iter().map(|(Passage::Lines(text) | Passage::Cell { text, .. })| *text);
    Query {
        title: splitter.terms([entry.title]),
        text: splitter.terms(passages),
        requirement: splitter.terms(requirement.map(|it| it.title)),
        statement: splitter.terms(requirement.map(|it| it.statement)),
        capability: splitter.terms([spec.capability]),
    }
}
