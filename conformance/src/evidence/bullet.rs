//! Finds the test that a `TEST` bullet names: its name, with any of its place in front.

use std::collections::HashSet;

use doctor::index::{Test, literal_parts};

use super::judge::{Finding, Judge};
use super::report::{Case, Layout};
use super::sources::{EXTENSIONS, stem_of_source};
use super::words::{Word, fills, fixed_words, parts_of, words};

/// What may stand between a test's place and its name. A space does so only in a title without holes.
const SEPARATORS: [&str; 7] = ["::", " > ", " › ", ".", "/", "#", " "];

/// One way to read a bullet: the parts of a place, then the test's own name around its holes.
struct Reading<'b> {
    place: Vec<&'b str>,
    name: Vec<&'b str>,
}

/// What the run says about the test that `bullet` names.
pub(super) fn find<'r>(judge: Judge<'r>, bullet: &str) -> Finding<'r> {
    let mut finding = in_results(judge, &readings(bullet, false));
    // `$5` is a price, unless the source has a table with that title.
    let has_price = bullet.split('$').skip(1).any(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    if matches!(finding, Finding::Absent) && literal_parts(bullet).len() > 1 && !has_price {
        finding = in_results(judge, &readings(bullet, true));
    }
    // The source knows what a report leaves out: a file, the end of a group's title, a `todo`.
    let needs_source = match &finding {
        Finding::Ran(cases) => {
            cases.iter().any(|case| matches!(case.layout, Layout::Spaces | Layout::Nested))
        }
        other => matches!(other, Finding::Absent) && !judge.run.cases.is_empty(),
    };
    if !needs_source {
        // Vitest calls an expected failure passed.
        let is_vitest = matches!(&finding, Finding::Ran(cases) if cases[0].layout == Layout::Arrows);
        let must_fail =
            is_vitest && matches!(in_source(judge, bullet, "fails")[..], [test] if test.is_ignored);
        return if must_fail { Finding::LeftOut } else { finding };
    }
    match in_source(judge, bullet, "")[..] {
        [] => finding,
        [test] => judge.declared(test),
        [_, other, ..] => Finding::TwoTests(other),
    }
}

fn in_results<'r>(judge: Judge<'r>, readings: &[Reading]) -> Finding<'r> {
    let cases = judge.run.index.holding(words_of(readings)).into_iter().map(|at| &judge.run.cases[at]);
    let fits = cases.filter_map(|case| {
        names_of(case).into_iter().find_map(|(front, name)| {
            let place: Vec<&str> = case.qualifiers().chain([front]).flat_map(parts).collect();
            let (reading, is_direct) = best_reading(readings, &place, |wanted| fills(wanted, name))?;
            let name = if reading.name.len() == 1 { name } else { "" };
            Some(((case, (&case.file, &case.suites, case.real_class(), front, name)), is_direct))
        })
    });
    let fits = closest(fits.collect());
    let Some(&(first, identity)) = fits.first() else { return Finding::Absent };
    let mut names = HashSet::new();
    match fits.iter().find(|(case, other)| *other != identity || !names.insert(&case.name)) {
        Some((second, _)) => Finding::TwoResults(first, second),
        None => Finding::Ran(fits.into_iter().map(|(case, _)| case).collect()),
    }
}

/// Only files that hold `mark` are parsed.
fn in_source<'r>(judge: Judge<'r>, bullet: &str, mark: &str) -> Vec<&'r Test> {
    let with_holes = (literal_parts(bullet).len() > 1).then(|| readings(bullet, true));
    let readings: Vec<_> = with_holes.into_iter().flatten().chain(readings(bullet, false)).collect();
    let tests = judge
        .sources
        .holding(words_of(&readings).into_iter().chain(words(mark)))
        .flat_map(|file| file.tests());
    let fits = tests.filter(|test| !test.is_group).filter_map(|test| {
        let is_named = |wanted: &[&str]| *wanted == parts_of(test, &test.name);
        readings.iter().any(|reading| is_named(&reading.name)).then_some(())?;
        let place: Vec<&str> =
            [&test.path].into_iter().chain(&test.groups).flat_map(|it| parts(it)).collect();
        Some((test, best_reading(&readings, &place, is_named)?.1))
    });
    closest(fits.collect())
}

/// Every way to cut a bullet into a place and a name.
fn readings(bullet: &str, has_holes: bool) -> Vec<Reading<'_>> {
    let separators = SEPARATORS.iter().filter(|separator| !has_holes || **separator != " ");
    let cuts =
        separators.flat_map(|separator| bullet.match_indices(separator).map(|(at, it)| (at, at + it.len())));
    // A title may hold any of the short separators, as `../etc/passwd` does.
    let title = bullet.rfind(" > ").unwrap_or(bullet.len());
    let cuts = cuts.filter(|&(end, start)| {
        start - end > 1 || end < title && !bullet[..end].ends_with(['.', '/', ' ', '>', '›', ':', '#'])
    });
    let reading = |(end, start): (usize, usize)| Reading {
        place: parts(&bullet[..end]).collect(),
        name: if has_holes { literal_parts(&bullet[start..]) } else { vec![&bullet[start..]] },
    };
    let all = [(0, 0)].into_iter().chain(cuts).map(reading);
    // A name that is nothing but a hole would be any test's.
    all.filter(|reading| !reading.place.is_empty() || reading.name.iter().any(|part| !part.is_empty()))
        .collect()
}

/// The words that a fitting test holds, however the bullet is read.
fn words_of(readings: &[Reading]) -> Vec<Word> {
    let extensions: Vec<Word> = EXTENSIONS.iter().map(|extension| Word::of(extension)).collect();
    let Some(whole) = readings.first() else { return vec![Word::of(" ")] };
    let all = whole.place.iter().flat_map(|part| words(part)).chain(fixed_words(&whole.name));
    all.filter(|word| !extensions.contains(word)).collect()
}

/// The reading that fits a test at `place`, and whether it names the place right up to the test.
fn best_reading<'r, 'b>(
    readings: &'r [Reading<'b>],
    place: &[&str],
    is_named: impl Fn(&[&str]) -> bool,
) -> Option<(&'r Reading<'b>, bool)> {
    let is_within = |wanted: &[&str]| {
        let mut rest = place.iter();
        wanted.iter().all(|part| rest.any(|other| other == part))
    };
    let fitting = readings.iter().filter(|reading| is_named(&reading.name) && is_within(&reading.place));
    fitting.map(|reading| (reading, place.ends_with(&reading.place))).max_by_key(|(_, is_direct)| *is_direct)
}

/// Those that the bullet names directly or, with none such, all. Otherwise a function could never be
/// told from a method of the same name in its file.
fn closest<T>(fits: Vec<(T, bool)>) -> Vec<T> {
    let has_direct = fits.iter().any(|(_, is_direct)| *is_direct);
    fits.into_iter().filter(|(_, is_direct)| *is_direct == has_direct).map(|(fit, _)| fit).collect()
}

/// The parts of a file's path, a class's name or a group's title.
fn parts(place: &str) -> impl Iterator<Item = &str> {
    // Reports name classes and modules where people name files.
    let files = place.split([':', '>', '›', '#', ' ']).map(|piece| stem_of_source(piece).unwrap_or(piece));
    files.flat_map(|piece| piece.split(['.', '/', '\\', '$', '+'])).filter(|part| !part.is_empty())
}

/// The names that a result answers to, each after the part of its name that only says where it is.
/// The first is its own; the others are those of the test that it is a case of.
fn names_of(case: &Case) -> Vec<(&str, &str)> {
    let name = case.name.as_str();
    let after = |name: &'_ str, separator: &str| name.rfind(separator).map_or(0, |at| at + separator.len());
    let stem =
        name.split(" with data set ").next().and_then(|it| it.split(['[', '(']).next()).unwrap_or(name);
    let mut cuts = Vec::new();
    match case.layout {
        Layout::Nested => cuts.push(0..name.len()),
        Layout::Spaces => {
            // Of its groups, Jest names only the outermost.
            let title = case.suites.last().and_then(|suite| name.strip_prefix(suite)?.strip_prefix(' '));
            cuts.extend([name].into_iter().chain(title).map(|title| name.len() - title.len()..name.len()));
        }
        Layout::Unknown if !stem.is_empty() && !stem.contains(' ') => {
            let is_go = ["Test", "Fuzz", "Example"].iter().any(|prefix| stem.starts_with(prefix))
                && stem.contains('/');
            if is_go {
                let ends = name.match_indices('/').map(|(at, _)| at).chain([name.len()]);
                cuts.extend(ends.map(|end| after(&name[..end], "/")..end));
            } else {
                let start = after(stem, "::").max(after(stem, "."));
                cuts.extend([start..name.len(), start..stem.len()]);
            }
        }
        // Kotlin's names may hold spaces, and still end in the brackets of a method.
        Layout::Unknown if case.file.is_none() && name.ends_with("()") => {
            cuts.push(0..name.len() - "()".len())
        }
        _ => cuts.push(after(name, " > ").max(after(name, " › "))..name.len()),
    }
    cuts.push(0..name.len());
    cuts.into_iter().map(|cut| (&name[..cut.start], &name[cut])).collect()
}
