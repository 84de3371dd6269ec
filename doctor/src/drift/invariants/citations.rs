//! Finds the tests and guards that cite an invariant by its id.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::OnceLock;

use rayon::prelude::*;

use super::guards;
use crate::drift::project::{File, Mention, Project, Role, name_of};
use crate::drift::{Outcomes, Place};
use crate::index::{Outcome, Test, may_hold_tests, tests_in};
use crate::source::Syntax;

pub(super) struct Citation {
    pub(super) by: Citer,
    pub(super) place: Place,
}

pub(super) enum Citer {
    Test {
        name: String,
        outcome: Option<Outcome>,
    },
    /// An assertion, or a check that raises an error.
    Guard,
}

/// The citations of each of `ids`, in the order of their paths, files with tests first.
///
/// Parsing costs more than all the rest of a check. With no `outcomes` one test is as good as another,
/// so only the items that hold an id are parsed, and only until a test is found for it.
pub(super) fn find<'s>(
    project: &Project,
    ids: &HashSet<&'s str>,
    outcomes: Option<&Outcomes>,
) -> HashMap<&'s str, Vec<Citation>> {
    let has_behaviour = |file: &&File| file.role.is_source() || file.role == Role::Shell;
    let files = project.files.par_iter().filter(has_behaviour);
    let hits = files.map(|file| (file, ids_in(&file.text, ids))).filter(|(_, hits)| !hits.is_empty());
    let mut files: Vec<_> = hits
        .map(|(file, hits)| (may_hold_tests(&file.path, &file.text), file, hits, OnceLock::new()))
        .collect();
    files.sort_by_key(|&(has_tests, ..)| !has_tests);
    let mut by_id: HashMap<&str, Vec<usize>> = HashMap::new();
    for (index, (_, _, hits, _)) in files.iter().enumerate() {
        for hit in hits {
            let holders = by_id.entry(hit.id).or_default();
            holders.extend((holders.last() != Some(&index)).then_some(index));
        }
    }
    let cited = by_id.into_par_iter().filter_map(|(id, holders)| {
        let excerpts =
            holders.into_iter().map(|index| &files[index]).flat_map(|(has_tests, file, hits, excerpts)| {
                excerpts.get_or_init(|| Excerpt::all_of(file, hits, *has_tests && outcomes.is_none()))
            });
        let mut citations = Vec::new();
        for (excerpt, hit) in
            excerpts.flat_map(|it| it.hits.iter().filter(|hit| hit.id == id).map(move |hit| (it, hit)))
        {
            let citation = |by| Citation { by, place: excerpt.file.place(hit.offset) };
            citations.extend(excerpt.citers(hit, outcomes).into_iter().map(citation));
            if outcomes.is_none()
                && citations.last().is_some_and(|last| matches!(last.by, Citer::Test { .. }))
            {
                break;
            }
        }
        (!citations.is_empty()).then_some((id, citations))
    });
    cited.collect()
}

/// A part of a file that can be parsed by itself, and the ids in it.
struct Excerpt<'f, 's> {
    file: &'f File,
    bytes: Range<usize>,
    hits: Vec<Hit<'s>>,
    may_hold_tests: bool,
    tests: OnceLock<Vec<Test>>,
}

impl<'f, 's> Excerpt<'f, 's> {
    fn all_of(file: &'f File, hits: &[Hit<'s>], is_divided: bool) -> Vec<Self> {
        let may_cite =
            |hit: &&Hit| hit.is_spelled_out || is_on_a_declaration(file.mention(hit.offset..hit.offset));
        let mut excerpts: Vec<Self> = Vec::new();
        for &hit in hits.iter().filter(may_cite) {
            match excerpts.last_mut() {
                Some(last) if last.bytes.contains(&hit.offset) => last.hits.push(hit),
                _ => {
                    let bytes = if is_divided { file.item_around(hit.offset) } else { 0..file.text.len() };
                    let may_hold_tests = may_hold_tests(&file.path, &file.text[bytes.clone()]);
                    excerpts.push(Self {
                        file,
                        bytes,
                        hits: vec![hit],
                        may_hold_tests,
                        tests: OnceLock::new(),
                    });
                }
            }
        }
        excerpts
    }

    /// Their bytes count from the start of the excerpt.
    fn tests(&self) -> &[Test] {
        let parse = || Syntax::parse(&self.file.path, &self.file.text[self.bytes.clone()]);
        self.tests.get_or_init(|| {
            self.may_hold_tests.then(parse).flatten().as_ref().map(tests_in).unwrap_or_default()
        })
    }

    fn citers(&self, hit: &Hit, outcomes: Option<&Outcomes>) -> Vec<Citer> {
        let (file, tests, offset) = (self.file, self.tests(), hit.offset - self.bytes.start);
        let mention = file.mention(hit.offset..hit.offset);
        let is_said =
            || hit.is_spelled_out && (file.is_comment_at(hit.offset) || guards::is_message(mention));
        let started = &tests[..tests.partition_point(|test| test.bytes.start <= offset)];
        if let Some(index) = started.iter().rposition(|test| test.bytes.contains(&offset)) {
            let cited = &tests[index];
            let is_in_title =
                || cited.head.contains(&offset) && !ids_in(&cited.name, &HashSet::from([hit.id])).is_empty();
            if !(is_in_title() || is_said() || (hit.is_spelled_out && names_a_case(mention))) {
                return Vec::new();
            }
            let inner = tests[index + 1..].iter().take_while(|test| cited.holds(test));
            let citer = |test: &Test| Citer::Test {
                name: test.full_name(),
                outcome: outcomes.and_then(|of| of(test)),
            };
            [cited].into_iter().chain(inner).filter(|test| !test.is_group).map(citer).collect()
        } else if file.is_test && !matches!(file.role, Role::Source(_)) {
            // Tests in other languages are not told apart, so their file stands for them.
            let whole = Citer::Test { name: name_of(&file.path).to_owned(), outcome: None };
            Vec::from_iter((is_said() || is_on_a_declaration(mention)).then_some(whole))
        } else {
            Vec::from_iter((is_said() && guards::is_on_a_guard(mention)).then_some(Citer::Guard))
        }
    }
}

#[derive(Clone, Copy)]
struct Hit<'s> {
    id: &'s str,
    offset: usize,
    /// Whether it reads `V12` or `§V.12`, and is not `v12` or a part of an identifier.
    is_spelled_out: bool,
}

/// Wherever one of `ids` is a word of `text`, or of an identifier in it.
fn ids_in<'s>(text: &str, ids: &HashSet<&'s str>) -> Vec<Hit<'s>> {
    let bytes = text.as_bytes();
    let is_digit_at = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
    let starts = memchr::memchr2_iter(b'V', b'v', bytes)
        .filter(|&at| is_digit_at(at + 1) || (is_digit_at(at + 2) && b".-".contains(&bytes[at + 1])));
    let hit_at = |offset: usize| {
        let (before, rest) = text.split_at(offset);
        let found = regex!(r"^[Vv][.-]?([0-9][0-9a-z]*)(\.[0-9a-z]+)?").captures(rest)?;
        let (number, suffix) = (found.get(1)?, found.get(2).map_or("", |suffix| suffix.as_str()));
        let after = &rest[number.end()..];
        let is_upper = rest.starts_with('V');
        let is_version = suffix.as_bytes().get(1).is_some_and(u8::is_ascii_digit);
        let id = (ids.get(format!("V{}{suffix}", number.as_str()).as_str()))
            .or_else(|| ids.get(format!("V{}", number.as_str()).as_str()).filter(|_| !is_version))?;
        let starts_a_word = match is_upper {
            true => !before.ends_with(|c: char| c.is_ascii_uppercase()),
            false => {
                !before.ends_with(|c: char| c.is_alphanumeric() || c == '/') && !after.starts_with(['/', '.'])
            }
        };
        let in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
        let is_spelled_out = is_upper && !before.ends_with(in_word) && !after.starts_with(in_word);
        starts_a_word.then_some(Hit { id, offset, is_spelled_out })
    };
    starts.filter_map(hit_at).collect()
}

/// Whether a line could declare a test, the only place where a lower-case id counts.
fn is_on_a_declaration(mention: Mention) -> bool {
    regex!(r#"(?-u:\b)(?:(?:fn|def|func|class|mod|void|fun) |(?:it|test|describe|context|suite|Run)(?:\.[a-z]+)* ?[("'])|^ *['"`]"#)
        .is_match(mention.before)
        && !mention.file.is_comment_at(mention.offset)
        && (mention.file.is_test || !mention.before.trim_start().starts_with(['"', '\'', '`']))
}

/// Whether it is in the name of a row of a table-driven test.
fn names_a_case(mention: Mention) -> bool {
    regex!(r#"(?-u:\b)(?:name|title|desc|id) *[:=] *["'][^"']*$"#).is_match(mention.before)
}
