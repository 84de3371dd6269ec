//! Says whether a reported result can be that of a test in the source, and how closely it fits.

mod go;
mod python;
mod rust;
mod script;

use doctor::index::Test;
use doctor::source::{Language, folders_above, joined, split};

use super::TestRun;
use super::packages::Packages;
use super::report::Case;
use super::words::{Word, fills, fixed_words, parts_of, words};

/// The [`Fit::place`] of a result that names the very file.
pub(super) const EXACT: usize = usize::MAX;
/// Stands among the words of a result that names no file.
const NO_FILE: &str = " no file";
/// Stands among the words of a result that names neither a file nor a class.
const NO_PLACE: &str = " no place";
/// Stands among the words of a result whose file is absolute or climbs, and so is no ending of a test's path.
const FAR_FILE: &str = " far file";

/// How a result fits a test.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fit {
    /// How much of the test's path the result confirms. Zero if it names no place.
    pub place: usize,
    /// Whether the result is of something inside the test, such as a subtest.
    pub is_inside: bool,
}

/// Compares tests with the results of one run.
#[derive(Clone, Copy)]
pub(super) struct Matcher<'r> {
    pub run: &'r TestRun,
    pub packages: &'r Packages,
}

impl<'r> Matcher<'r> {
    /// The results that fit `test`.
    pub(super) fn results(self, test: &Test) -> Vec<(&'r Case, Fit)> {
        let titles = sure_words(test);
        let with_titles = |more: Vec<Word>| self.run.index.holding(titles.iter().copied().chain(more));
        let mut candidates: Vec<usize> = self.ways_to_place(test).into_iter().flat_map(with_titles).collect();
        candidates.sort_unstable();
        candidates.dedup();
        let cases = candidates.into_iter().map(|at| &self.run.cases[at]);
        cases.filter_map(|case| Some((case, self.fit(test, case)?))).collect()
    }

    pub(super) fn fit(self, test: &Test, case: &Case) -> Option<Fit> {
        let package = self.package_of(case);
        if !folders_above(&test.path).any(|folder| folder == package) {
            return None;
        }
        let fit = match test.language {
            Language::Rust => rust::fit(self, test, case),
            Language::Python => python::fit(self, test, case),
            Language::Script => script::fit(self, test, case),
            Language::Go => go::fit(self, test, case),
        };
        // Being in the package of the report is worth something, too.
        fit.map(|fit| Fit { place: fit.place.saturating_add(package.len()), ..fit })
    }

    /// The results that stand for the whole file or package of `test`, as when it could not be loaded.
    pub(super) fn results_of_file(self, test: &Test) -> impl Iterator<Item = &'r Case> {
        let cases = self.run.index.holding(self.place_words(test)).into_iter().map(|at| &self.run.cases[at]);
        cases.filter(move |case| {
            let place = match test.language {
                _ if !case.real_class().is_empty() => None,
                Language::Rust => None,
                Language::Python => python::module_fit(self, &test.path, &case.name, case),
                Language::Script => self.path_fit(&test.path, &case.name, case),
                Language::Go => go::package_fit(self, &test.path, case.suites.last().unwrap_or(&case.name)),
            };
            place.is_some()
        })
    }

    /// Sets of words, of which each result of `test` holds one whole.
    fn ways_to_place(self, test: &Test) -> Vec<Vec<Word>> {
        let mut words = self.place_words(test);
        if test.language != Language::Script {
            return vec![words, vec![Word::of(NO_PLACE)]];
        }
        // Hundreds of files may be called `index.test.js`, so they are found by their whole path.
        words.push(Word::of(FAR_FILE));
        let path = format!("/{}", joined(&self.run.root.to_string_lossy(), &test.path));
        let endings = path.match_indices('/').map(|(at, _)| vec![Word::of(&path[at + 1..])]);
        endings.chain([words, vec![Word::of(NO_FILE)]]).collect()
    }

    /// The words that every result of `test` holds, if it names a place at all.
    fn place_words(self, test: &Test) -> Vec<Word> {
        match test.language {
            Language::Rust => words(rust::place_name(self.packages, &test.path)).collect(),
            Language::Go => {
                let package = self.packages.import_path(&test.path);
                words(split(package.as_deref().unwrap_or(split(&test.path).0)).1).collect()
            }
            Language::Python | Language::Script => words(home_of(&test.path)).collect(),
        }
    }

    fn package_of(self, case: &Case) -> &'r str {
        &self.run.reports[case.report].package
    }

    /// How much of `path` a path in a report confirms. Runners count from any folder, on any machine.
    fn path_fit(self, path: &str, reported: &str, case: &Case) -> Option<usize> {
        let is_absolute = is_absolute(reported);
        let from_package = joined(self.package_of(case), reported);
        let reported = joined("", reported);
        if reported == path || from_package == path {
            Some(EXACT)
        } else if is_absolute {
            ends_with(&reported, path).then_some(path.len())
        } else {
            ends_with(&joined(&self.run.root.to_string_lossy(), path), &reported).then_some(reported.len())
        }
    }
}

/// The words by which a result is found.
pub(super) fn words_of(case: &Case) -> impl Iterator<Item = Word> {
    let marks = [(NO_FILE, case.file.is_none()), (NO_PLACE, case.file.is_none() && case.class.is_empty())];
    let marks = marks.into_iter().filter(|(_, holds)| *holds).map(|(mark, _)| Word::of(mark));
    let file = case.file.as_deref().map(|file| match is_absolute(file) || file.contains("..") {
        true => Word::of(FAR_FILE),
        false => Word::of(&joined("", file)),
    });
    case.qualifiers().chain([case.class.as_str(), &case.name]).flat_map(words).chain(marks).chain(file)
}

/// The words of a test's titles that each of its results holds.
pub(super) fn sure_words(test: &Test) -> Vec<Word> {
    match test.language {
        // A method runs under the name of each class that inherits it.
        Language::Python if !test.heirs.is_empty() && test.is_group => Vec::new(),
        Language::Python if !test.heirs.is_empty() => words(&test.name).collect(),
        _ => title_words(test),
    }
}

/// The words of a test's titles that are the same in every case of it.
pub(super) fn title_words(test: &Test) -> Vec<Word> {
    test.titles().flat_map(|title| fixed_words(&parts_of(test, title))).collect()
}

/// The last part of the place that a report gives for a file's tests. Files that a report could
/// mistake for one another have the same home.
pub(super) fn home_of(path: &str) -> &str {
    let (folder, name) = split(path);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    match name {
        "mod.rs" => split(folder).1,
        "main.rs" => "lib",
        _ if name.ends_with(".go") => split(folder).1,
        _ => stem,
    }
}

fn is_absolute(path: &str) -> bool {
    path.starts_with('/') || path.get(1..3) == Some(":/")
}

/// Whether the last parts of `path` are those of `end`.
fn ends_with(path: &str, end: &str) -> bool {
    path.strip_suffix(end).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
}

/// The parts of a test's titles around their holes, with `separator` between the titles.
fn pattern(test: &Test, separator: &str, spelled: impl Fn(&str) -> String) -> Vec<String> {
    let mut pattern = vec![String::new()];
    for (index, title) in test.titles().enumerate() {
        let mut parts = parts_of(test, title).into_iter().map(&spelled);
        if let Some(last) = pattern.last_mut() {
            last.extend((index > 0).then_some(separator));
            last.extend(parts.next());
        }
        pattern.extend(parts);
    }
    pattern
}

/// Whether `name` is that of something inside what `pattern` names.
fn is_inside(pattern: &[String], separator: &str, name: &str) -> bool {
    name.match_indices(separator).any(|(at, _)| fills(pattern, &name[..at]))
}
