//! JavaScript's results, where each runner has its own way to join a test's title to its groups.

use doctor::index::Test;

use super::{Fit, Matcher, is_inside, pattern};
use crate::evidence::report::{Case, Layout};
use crate::evidence::words::fills;

const ARROW: &str = " > ";

pub(super) fn fit(matcher: Matcher, test: &Test, case: &Case) -> Option<Fit> {
    let place = case.file.as_ref().map_or(Some(0), |file| matcher.path_fit(&test.path, file, case))?;
    let nested = || (case.suites.iter().chain([&case.name]).cloned().collect::<Vec<_>>().join(ARROW), ARROW);
    let readings = match case.layout {
        Layout::Nested => vec![nested()],
        Layout::Arrows => vec![(case.name.clone(), ARROW)],
        Layout::Spaces => vec![(case.name.clone(), " "), (case.name.clone(), ARROW)],
        // With no file, the class must be the groups, or this is a result of another language.
        Layout::Unknown if case.file.is_none() && test.groups.is_empty() && !case.class.is_empty() => {
            Vec::new()
        }
        Layout::Unknown
            if case.file.is_none() && !case.class.is_empty() && !case.name.ends_with(&case.class) =>
        {
            vec![(format!("{} {}", case.class, case.name), " ")]
        }
        Layout::Unknown => {
            let with_class = format!("{} {}", case.class, case.name);
            vec![(case.name.clone(), ARROW), (case.name.clone(), " "), (with_class, " "), nested()]
        }
    };
    // Node lists a test that has subtests only through them.
    let holds_more = test.is_group || case.layout == Layout::Nested;
    let fits = readings.into_iter().filter_map(|(name, separator)| {
        let (name, mut pattern) = (spelled(name.trim()), pattern(test, separator, str::to_owned));
        pattern.iter_mut().for_each(|part| *part = spelled(part));
        trim_ends(&mut pattern);
        let is_own = fills(&pattern, &name);
        (is_own || holds_more && is_inside(&pattern, separator, &name))
            .then_some(Fit { place, is_inside: !is_own })
    });
    fits.min_by_key(|fit| fit.is_inside)
}

/// `text` with one space for each run of them, which XML does not keep, and one kind of arrow.
fn spelled(text: &str) -> String {
    let mut spelled = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '›' => spelled.push('>'),
            _ if !character.is_whitespace() => spelled.push(character),
            _ if !spelled.ends_with(' ') => spelled.push(' '),
            _ => {}
        }
    }
    spelled
}

/// Takes off the space at both ends, which a report drops.
fn trim_ends(pattern: &mut [String]) {
    if let Some(first) = pattern.first_mut() {
        *first = first.trim_start().to_owned();
    }
    if let Some(last) = pattern.last_mut() {
        last.truncate(last.trim_end().len());
    }
}
