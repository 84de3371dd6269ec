//! Python's results: a class such as `tests.test_cart.TestCart`, and a name such as `test_add[1]`.

use doctor::index::Test;

use super::{Fit, Matcher};
use crate::evidence::report::Case;

pub(super) fn fit(matcher: Matcher, test: &Test, case: &Case) -> Option<Fit> {
    let name = case.name.split(['[', '(', ' ', '@']).next()?;
    let mut classes: Vec<&str> = test.titles().collect();
    if !test.is_group {
        classes.pop();
        if !is_same_name(test, name) {
            return None;
        }
    }
    // Some reports keep the file's ending, which is also a name for a folder.
    let ending = if test.path.split('/').any(|folder| folder == "py") { "" } else { "py" };
    let reported: Vec<&str> =
        case.class.split(['.', '/', ':']).filter(|part| !["", ending].contains(part)).collect();
    let heirs = test.heirs.iter().map(|heir| vec![heir.as_str()]);
    let place = [classes].into_iter().chain(heirs).find_map(|classes| {
        // A group also holds the tests of the classes inside it.
        let shortest = if test.is_group { classes.len() } else { reported.len() };
        (shortest..=reported.len()).find_map(|end| match reported.get(..end)?.strip_suffix(&classes[..])? {
            [] => case.file.as_ref().map_or(Some(0), |file| matcher.path_fit(&test.path, file, case)),
            module => module_fit(matcher, &test.path, &module.join("."), case),
        })
    })?;
    Some(Fit { place, is_inside: test.is_group })
}

/// How much of `path` a dotted module name confirms.
pub(super) fn module_fit(matcher: Matcher, path: &str, module: &str, case: &Case) -> Option<usize> {
    let undotted = |dotted: &str| dotted.trim_start_matches('.').replace('.', "/");
    matcher.path_fit(&undotted(path.strip_suffix(".py")?), &undotted(module), case)
}

/// parameterized and ddt number their cases: `test_add_0_empty`.
fn is_same_name(test: &Test, name: &str) -> bool {
    name.strip_prefix(&test.name).is_some_and(|rest| {
        let is_numbered =
            rest.strip_prefix('_').is_some_and(|it| it.starts_with(|first: char| first.is_ascii_digit()));
        rest.is_empty() || test.is_parametrized && is_numbered
    })
}
