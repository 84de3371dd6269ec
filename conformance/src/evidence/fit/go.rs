//! Go's results: an import path, and a name such as `TestAdd/two_items#01`.

use doctor::index::Test;
use doctor::source::split;

use super::{EXACT, Fit, Matcher, ends_with, is_inside, pattern};
use crate::evidence::report::Case;
use crate::evidence::words::fills;

pub(super) fn fit(matcher: Matcher, test: &Test, case: &Case) -> Option<Fit> {
    let pattern = pattern(test, "/", |part| part.replace(char::is_whitespace, "_"));
    // Go numbers subtests that repeat a name.
    let unnumbered = |part: &'_ str| match part.rsplit_once('#') {
        Some((name, number)) if number.len() > 1 && number.bytes().all(|it| it.is_ascii_digit()) => {
            name.to_owned()
        }
        _ => part.to_owned(),
    };
    let names = [case.name.clone(), case.name.split('/').map(unnumbered).collect::<Vec<_>>().join("/")];
    let is_own = names.iter().any(|name| fills(&pattern, name));
    if !is_own && !names.iter().any(|name| is_inside(&pattern, "/", name)) {
        return None;
    }
    // Some converters shorten the class, and keep the import path as the suite.
    let whole = case.suites.last().filter(|suite| ends_with(suite, &case.class)).unwrap_or(&case.class);
    let place = if whole.is_empty() { 0 } else { package_fit(matcher, &test.path, whole)? };
    Some(Fit { place, is_inside: !is_own })
}

/// How much of the place of the file at `path` a reported package confirms.
pub(super) fn package_fit(matcher: Matcher, path: &str, package: &str) -> Option<usize> {
    let folder = split(path).0;
    match matcher.packages.import_path(path) {
        Some(import_path) if import_path == package => Some(EXACT),
        Some(import_path) => ends_with(&import_path, package).then_some(package.len()),
        None => (folder.is_empty() || ends_with(package, folder)).then_some(folder.len()),
    }
}
