//! Turns prose and code alike into terms, so that "expired tokens" meets `tokenExpires`.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use rust_stemmers::{Algorithm, Stemmer};

/// Words that say nothing about a subject: those of English, of specs, and of any test. Negations stay.
const FILLER: &str = "a an and are as at be been but by can do does for from had has have if in into is it its of \
                      on or so than that the these this those to was were will with \
                      given must requirement scenario shall should spec specs then verifies when \
                      assert async await const def eq expect fn func let lib mod mut self src test tests unwrap";

/// The hash of a word's stem.
pub(super) type Term = u64;

/// Splits text into terms, and stems each distinct word once.
pub(super) struct Splitter {
    stemmer: Stemmer,
    /// Each word as it is written. Filler has no term.
    known: HashMap<String, Option<Term>>,
}

impl Splitter {
    pub(super) fn new() -> Self {
        Self { stemmer: Stemmer::create(Algorithm::English), known: HashMap::new() }
    }

    /// The terms of `texts`, sorted, with their repeats.
    pub(super) fn terms<'t>(&mut self, texts: impl IntoIterator<Item = &'t str>) -> Vec<Term> {
        let words = texts.into_iter().flat_map(words);
        let mut terms: Vec<Term> = words.filter_map(|word| self.term(word)).collect();
        terms.sort_unstable();
        terms
    }

    fn term(&mut self, word: &str) -> Option<Term> {
        if let Some(&term) = self.known.get(word) {
            return term;
        }
        let lower = word.to_lowercase();
        let is_letter = lower.len() == 1 && lower.starts_with(char::is_alphabetic);
        let is_filler = is_letter || FILLER.split(' ').any(|filler| filler == lower);
        let hasher = BuildHasherDefault::<DefaultHasher>::new();
        let term = (!is_filler).then(|| hasher.hash_one(self.stemmer.stem(&lower)));
        self.known.insert(word.to_owned(), term);
        term
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Upper,
    Lower,
    Digit,
    /// Of a script that puts no space between words.
    Unspaced,
    Other,
}

impl Class {
    fn of(character: char) -> Self {
        match character {
            '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' => Self::Unspaced,
            _ if character.is_uppercase() => Self::Upper,
            _ if character.is_alphabetic() => Self::Lower,
            _ if character.is_numeric() => Self::Digit,
            _ => Self::Other,
        }
    }
}

/// The words of prose and of identifiers. In Chinese and Japanese, each pair of neighbours is one.
fn words(text: &str) -> Vec<&str> {
    let classed = text.char_indices().map(|(at, character)| (at, Class::of(character)));
    let characters: Vec<_> = classed.chain([(text.len(), Class::Other); 2]).collect();
    let mut words = Vec::new();
    let mut start = 0;
    for &[(at, class), (next_at, next), (after_at, after)] in characters.array_windows() {
        match (class, next) {
            (Class::Unspaced, Class::Unspaced) => words.push(&text[at..after_at]),
            (Class::Other | Class::Unspaced, _) => {}
            // `HTTPServer` parts before its last capital.
            (Class::Upper, Class::Upper) if after == Class::Lower => words.push(&text[start..next_at]),
            (Class::Upper, Class::Lower) => continue,
            _ if class == next => continue,
            _ => words.push(&text[start..next_at]),
        }
        start = next_at;
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prose_and_identifiers_part_into_words() {
        for (text, expected) in [
            ("", ""),
            ("**WHEN** it's `a_b-c`", "WHEN it s a b c"),
            ("parseHTTPServer404Error", "parse HTTP Server 404 Error"),
            ("ÉtéChaud вход", "Été Chaud вход"),
            ("用户登录ok的", "用户 户登 登录 ok"),
        ] {
            assert_eq!(words(text).join(" "), expected);
        }
    }

    #[test]
    fn forms_of_a_word_are_one_term_and_filler_is_none() {
        let mut splitter = Splitter::new();
        assert_eq!(splitter.terms(["THEN the tokens have expired"]), splitter.terms(["testTokenExpires"]));
        assert_ne!(splitter.terms(["expired"]), splitter.terms(["not expired"]));
    }
}
