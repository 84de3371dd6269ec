//! BM25 with a weight for each part of a test and of an item, and a rule for what fits at all.
//!
//! The `bm25` crate has no fields, and searches a whole document for each term of a query.

use std::collections::{BTreeMap, HashMap};

use super::terms::Term;

/// How soon the repeats of a term stop counting: BM25's `k1`.
const SATURATION: f32 = 1.2;
/// How much a long field is held against a test: BM25's `b`.
const LENGTH_PENALTY: f32 = 0.75;
/// A test with less than this share of the best score is not worth a look.
const LEAST_SHARE_OF_BEST: f32 = 0.5;
/// Below this [overlap](Index::overlap), shared words are chance.
const LEAST_OVERLAP: f32 = 0.22;

/// The sorted terms of each part of a test.
pub(super) struct Document {
    pub name: Vec<Term>,
    pub groups: Vec<Term>,
    pub path: Vec<Term>,
    pub comments: Vec<Term>,
    pub code: Vec<Term>,
}

/// The sorted terms of each part of an item.
pub(super) struct Query {
    pub title: Vec<Term>,
    pub text: Vec<Term>,
    pub requirement: Vec<Term>,
    pub statement: Vec<Term>,
    pub capability: Vec<Term>,
}

pub(super) struct Index {
    documents: Vec<Document>,
    /// For each term, the documents that hold it, in order, and what it is worth in each.
    postings: HashMap<Term, Vec<(usize, f32)>>,
}

impl Document {
    fn fields(&self) -> [(&[Term], f32); 5] {
        [(&self.name, 4.0), (&self.groups, 2.0), (&self.path, 1.0), (&self.comments, 1.0), (&self.code, 1.0)]
    }

    fn holds(&self, term: Term) -> bool {
        self.fields().iter().any(|(terms, _)| holds(terms, term))
    }
}

impl Query {
    fn fields(&self) -> [(&[Term], f32); 5] {
        [
            (&self.title, 1.0),
            (&self.text, 1.0),
            (&self.requirement, 0.5),
            (&self.statement, 0.25),
            (&self.capability, 2.0),
        ]
    }
}

impl Index {
    pub(super) fn new(documents: Vec<Document>) -> Self {
        let mut postings: HashMap<Term, Vec<(usize, f32)>> = HashMap::new();
        for field in 0..documents.first().map_or(0, |document| document.fields().len()) {
            let fields = || documents.iter().map(|document| document.fields()[field]);
            let mut holders: HashMap<Term, usize> = HashMap::new();
            for (term, _) in fields().flat_map(|(terms, _)| counted(terms)) {
                *holders.entry(term).or_default() += 1;
            }
            let filled = fields().filter(|(terms, _)| !terms.is_empty()).count();
            let mean_length = fields().map(|(terms, _)| terms.len() as f32).sum::<f32>() / filled as f32;
            for (place, (terms, weight)) in fields().enumerate() {
                let length = 1.0 - LENGTH_PENALTY + LENGTH_PENALTY * terms.len() as f32 / mean_length;
                for (term, count) in counted(terms) {
                    let frequency = count / (count + SATURATION * length);
                    let worth = weight * frequency * rarity(holders[&term], documents.len());
                    postings.entry(term).or_default().push((place, worth));
                }
            }
        }
        for list in postings.values_mut() {
            list.sort_by_key(|&(place, _)| place);
            let total = |same: &[(usize, f32)]| (same[0].0, same.iter().map(|(_, worth)| worth).sum());
            *list = list.chunk_by(|a, b| a.0 == b.0).map(total).collect();
        }
        Self { documents, postings }
    }

    /// The place and the overlap of up to `limit` documents that fit `query`, best first.
    pub(super) fn best(&self, query: &Query, limit: usize) -> Vec<(usize, f32)> {
        // In a fixed order, as a sum of floats depends on it.
        let mut weights: BTreeMap<Term, f32> = BTreeMap::new();
        for (terms, weight) in query.fields() {
            counted(terms).for_each(|(term, _)| *weights.entry(term).or_default() += weight);
        }
        let mut scores = vec![0.0; self.documents.len()];
        for (term, weight) in &weights {
            for &(place, worth) in self.postings.get(term).into_iter().flatten() {
                scores[place] += weight * worth;
            }
        }
        let least = scores.iter().copied().fold(0.0, f32::max) * LEAST_SHARE_OF_BEST;
        let mut places: Vec<usize> = (0..scores.len()).filter(|&place| scores[place] > least).collect();
        places.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        let best =
            places.into_iter().take(limit).map(|place| (place, self.overlap(query, &self.documents[place])));
        best.filter(|&(_, overlap)| overlap >= LEAST_OVERLAP).collect()
    }

    /// From 0 to 1, how much of the test's name the item has, and of the item's title and text the test.
    ///
    /// A score cannot tell this, as some test always has the highest.
    fn overlap(&self, query: &Query, document: &Document) -> f32 {
        let is_in_item = |term| query.fields().iter().any(|(terms, _)| holds(terms, term));
        let of_title = self.share(&query.title, |term| document.holds(term));
        let of_text = self.share(&query.text, |term| document.holds(term));
        // Words of the capability or the requirement alone fit each of its scenarios, and prove none.
        if of_title + of_text == 0.0 {
            0.0
        } else {
            (self.share(&document.name, is_in_item) + of_title + of_text) / 3.0
        }
    }

    /// The share of `terms` that are shared, where a rare one counts for more.
    fn share(&self, terms: &[Term], is_shared: impl Fn(Term) -> bool) -> f32 {
        let (mut shared, mut all) = (0.0, f32::MIN_POSITIVE);
        for (term, _) in counted(terms) {
            let rarity = rarity(self.postings.get(&term).map_or(1, Vec::len), self.documents.len());
            all += rarity;
            shared += if is_shared(term) { rarity } else { 0.0 };
        }
        shared / all
    }
}

/// BM25's inverse document frequency, in the form that is never negative.
fn rarity(holders: usize, documents: usize) -> f32 {
    ((documents as f32 + 1.0) / (holders as f32 + 0.5)).ln()
}

fn counted(sorted: &[Term]) -> impl Iterator<Item = (Term, f32)> {
    sorted.chunk_by(Term::eq).map(|repeats| (repeats[0], repeats.len() as f32))
}

fn holds(sorted: &[Term], term: Term) -> bool {
    sorted.binary_search(&term).is_ok()
}
