//! Finds the few results or files that hold some words, so that no link is compared with all of them.

use std::collections::HashMap;

use doctor::index::{Test, literal_parts};

/// A run of letters and digits, hashed. A collision only lets one more candidate through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Word(u64);

/// For each word, the numbers of the documents that hold it, in order.
#[derive(Default)]
pub(super) struct WordIndex {
    holders: HashMap<Word, Vec<u32>>,
    documents: u32,
}

impl Word {
    /// FNV-1a, which is quick on short texts.
    pub(super) fn of(text: &str) -> Self {
        Self(
            text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
                (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
            }),
        )
    }
}

impl WordIndex {
    /// Adds the next document.
    pub(super) fn push(&mut self, words: impl IntoIterator<Item = Word>) {
        for word in words {
            let holders = self.holders.entry(word).or_default();
            if holders.last() != Some(&self.documents) {
                holders.push(self.documents);
            }
        }
        self.documents += 1;
    }

    /// The documents that hold every one of `words`.
    pub(super) fn holding(&self, words: impl IntoIterator<Item = Word>) -> Vec<usize> {
        let holders_of = |word| self.holders.get(&word).map_or(&[][..], Vec::as_slice);
        let mut lists: Vec<&[u32]> = words.into_iter().map(holders_of).collect();
        lists.sort_unstable_by_key(|list| list.len());
        let Some((rarest, others)) = lists.split_first() else {
            return (0..self.documents as usize).collect();
        };
        let is_in_all = |document: &&u32| others.iter().all(|list| list.binary_search(document).is_ok());
        rarest.iter().filter(is_in_all).map(|&document| document as usize).collect()
    }
}

/// The words of a text.
pub(super) fn words(text: &str) -> impl Iterator<Item = Word> {
    text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty()).map(Word::of)
}

/// The words that a title keeps whatever fills its holes: those that touch none.
pub(super) fn fixed_words(parts: &[&str]) -> Vec<Word> {
    let whole = parts.iter().enumerate().map(|(index, &part)| {
        let part = if index > 0 { part.trim_start_matches(char::is_alphanumeric) } else { part };
        if index + 1 < parts.len() { part.trim_end_matches(char::is_alphanumeric) } else { part }
    });
    whole.flat_map(words).collect()
}

/// The text of one of a test's titles before, between and after its holes.
pub(super) fn parts_of<'t>(test: &Test, title: &'t str) -> Vec<&'t str> {
    if test.is_template { literal_parts(title) } else { vec![title] }
}

/// Whether `text` is `parts` in order, with anything between them.
pub(super) fn fills(parts: &[impl AsRef<str>], text: &str) -> bool {
    let [first, middle @ .., last] = parts else {
        return parts.first().is_some_and(|only| only.as_ref() == text);
    };
    let inside = text.strip_prefix(first.as_ref()).and_then(|rest| rest.strip_suffix(last.as_ref()));
    let after = |rest: &'_ str, part: &str| rest.find(part).map(|at| at + part.len());
    inside.is_some_and(|inside| {
        middle.iter().try_fold(inside, |rest, part| Some(&rest[after(rest, part.as_ref())?..])).is_some()
    })
}
