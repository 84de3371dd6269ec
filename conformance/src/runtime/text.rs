//! Assertions about a text, and the way failures show expected against actual.

use std::borrow::Cow;

use regex::{Captures, Regex, RegexBuilder};
use spec_codegen::script::Is;

use super::fill::Memory;
use super::{Error, Result};

/// A message shows this much from each end of a long text.
const SHOWN_BYTES: usize = 1500;
const LABEL_WIDTH: usize = "expected: ".len();

/// Judges `texts`, which are one stream or file, or both streams.
pub(super) fn check<'s>(
    subject: &dyn Fn() -> String,
    texts: &[Cow<str>],
    is: Is<'s>,
    memory: &Memory<'s>,
) -> Result {
    let whole = || if let [only] = texts { Cow::Borrowed(&**only) } else { texts.concat().into() };
    // A block's last line may be the output's last line, which need not end in a newline.
    let contains = |part: &str| texts.iter().any(|text| text.contains(part) || text.ends_with(shorn(part)));
    let matches =
        |pattern: &str| regex(pattern).map(|regex| texts.iter().any(|text| find(&regex, text).is_some()));
    let (holds, fault, expected) = match is {
        Is::Exactly(text) => {
            let (expected, actual) = (memory.plain(text), whole());
            match first_difference(without_final_newline(&expected), without_final_newline(&actual)) {
                None => return Ok(()),
                Some(place) => {
                    return Err(mismatch(
                        &format!("{} is not as expected{place}", subject()),
                        &expected,
                        &actual,
                    ));
                }
            }
        }
        Is::Containing(text) => {
            let expected = not_empty(memory.plain(text))?;
            (contains(&expected), "does not contain the expected text", expected)
        }
        Is::Lacking(text) => {
            let unwanted = not_empty(memory.plain(text))?;
            (
                !contains(shorn(&unwanted)),
                "contains a text that it should not",
                format!("no `{unwanted}`").into(),
            )
        }
        Is::Matching(text) => {
            let pattern = memory.regex(text);
            (matches(&pattern)?, "does not match the regex", pattern)
        }
        Is::NotMatching(text) => {
            let pattern = memory.regex(text);
            (
                !matches(&pattern)?,
                "matches a regex that it should not",
                format!("no match of `{pattern}`").into(),
            )
        }
        Is::Empty => (whole().is_empty(), "is not empty", "".into()),
        Is::NotEmpty => (!whole().is_empty(), "is empty", "any text".into()),
    };
    if holds { Ok(()) } else { Err(mismatch(&format!("{} {fault}", subject()), &expected, &whole())) }
}

/// The first group of the first match, or the whole match of a regex with no group.
pub(super) fn extract(subject: &str, texts: &[Cow<str>], pattern: &str) -> Result<String> {
    let regex = regex(pattern)?;
    let found = texts.iter().find_map(|text| find(&regex, text)?.get(usize::from(regex.captures_len() > 1)));
    found
        .map(|found| found.as_str().to_owned())
        .ok_or_else(|| mismatch(&format!("{subject} does not match the regex"), pattern, &texts.concat()))
}

/// Everything contains the empty text, so looking for it checks nothing.
pub(super) fn not_empty(expected: Cow<str>) -> Result<Cow<str>> {
    if expected.is_empty() {
        Err("the text to look for is empty, so this could never fail".into())
    } else {
        Ok(expected)
    }
}

/// `^` and `$` match at each line, as in grep.
fn regex(pattern: &str) -> Result<Regex> {
    not_empty(pattern.into())?;
    RegexBuilder::new(pattern)
        .multi_line(true)
        .crlf(true)
        .build()
        .map_err(|error| format!("this is not a regex\n{error}").into())
}

/// The end of the last line starts no further, empty line: `^$` would match every output.
fn find<'t>(regex: &Regex, text: &'t str) -> Option<Captures<'t>> {
    regex.captures(text).filter(|found| !text.ends_with('\n') || found.get_match().start() < text.len())
}

fn without_final_newline(text: &str) -> &str {
    text.strip_suffix('\n').unwrap_or(text)
}

/// `text` without its final newline, unless that is all of it.
fn shorn(text: &str) -> &str {
    Some(without_final_newline(text)).filter(|rest| !rest.is_empty()).unwrap_or(text)
}

/// Nothing for equal texts. For texts of several lines, which line differs first.
fn first_difference(expected: &str, actual: &str) -> Option<String> {
    let line = || {
        expected
            .split('\n')
            .zip(actual.split('\n'))
            .take_while(|(expected, actual)| expected == actual)
            .count()
            + 1
    };
    (expected != actual)
        .then(|| if expected.contains('\n') { format!(", from its line {}", line()) } else { String::new() })
}

pub(super) fn mismatch(headline: &str, expected: &str, actual: &str) -> Error {
    format!("{headline}\n{}\n{}", field("expected", expected), field("actual", actual)).into()
}

/// A labelled line of a message. The value is shortened, indented, and made safe for a terminal.
pub(crate) fn field(label: &str, value: &str) -> String {
    let value = shorn(value);
    let (head, tail) = (
        value.floor_char_boundary(SHOWN_BYTES),
        value.ceil_char_boundary(value.len().saturating_sub(SHOWN_BYTES)),
    );
    let value: Cow<str> = match tail.checked_sub(head).filter(|&left_out| left_out > 0) {
        Some(left_out) => {
            format!("{}\n… {left_out} bytes left out …\n{}", &value[..head], &value[tail..]).into()
        }
        None if value.is_empty() => "(nothing)".into(),
        None if value.starts_with(' ') || value.ends_with([' ', '\t', '\n']) => format!("\"{value}\"").into(),
        None => value.into(),
    };
    let mut line = format!("{:LABEL_WIDTH$}", format!("{label}: "));
    for c in value.chars() {
        match c {
            '\n' => line.extend(std::iter::once('\n').chain(std::iter::repeat_n(' ', LABEL_WIDTH))),
            _ if c.is_control() && c != '\t' => line.extend(c.escape_default()),
            _ => line.push(c),
        }
    }
    line
}

#[cfg(test)]
mod tests {
    use spec_codegen::script::Text::Fixed;

    use super::*;

    fn holds(text: &str, is: Is) -> bool {
        check(&|| "stdout".to_owned(), &[text.into()], is, &Memory::default()).is_ok()
    }

    #[test]
    fn one_final_newline_is_set_aside() {
        assert!(holds("hi\n", Is::Exactly(Fixed("hi"))) && holds("hi", Is::Exactly(Fixed("hi\n"))));
        assert!(!holds("hi\n\n", Is::Exactly(Fixed("hi"))) && !holds("\n", Is::Empty));
        assert!(
            holds("a\nb", Is::Containing(Fixed("a\nb\n")))
                && !holds("a\nbc", Is::Containing(Fixed("a\nb\n")))
        );
    }

    #[test]
    fn anchors_match_at_real_lines_only() {
        assert!(holds("a\nb\r\n", Is::Matching(Fixed("^b$"))));
        assert!(!holds("a\n", Is::Matching(Fixed("^$"))));
        assert!(!holds("a\nerror\n", Is::NotMatching(Fixed("^error"))));
    }

    #[test]
    fn an_empty_or_broken_expectation_never_holds() {
        for is in [Is::Containing, Is::Lacking, Is::Matching, Is::NotMatching] {
            assert!(!holds("hi", is(Fixed(""))));
        }
        assert!(!holds("hi", Is::NotMatching(Fixed("("))));
    }

    #[test]
    fn a_field_is_short_and_shows_what_is_invisible() {
        assert_eq!(field("actual", "a\u{1b}[1m\r\nb \n"), "actual:   \"a\\u{1b}[1m\\r\n          b \"");
        assert!(field("actual", &"é".repeat(1 << 20)).len() < 4000);
    }
}
