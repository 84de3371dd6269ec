//! Finds the `spec:` comments of a file, and the test that each belongs to.

use std::sync::LazyLock;

use regex::Regex;

use super::Test;
use crate::source::{Language, Syntax};

/// One item id in a `spec:` comment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Link<'a> {
    /// The id as it is written: a slice of the file's text.
    pub target: &'a str,
    /// The index of the test or group that the comment belongs to, if it belongs to one.
    pub test: Option<usize>,
}

/// Whether a file could hold a link, going by its text alone. This is far cheaper than parsing it.
pub fn may_hold_link(text: &str) -> bool {
    marks(text).next().is_some()
}

/// The links of a file, in order. `tests` are what [`tests_in`](super::tests_in) gives for it.
pub fn links_in<'a>(syntax: &Syntax<'a>, tests: &[Test]) -> Vec<Link<'a>> {
    let mut links = Vec::new();
    for (at, lead, ids) in marks(syntax.text) {
        let test = owner(syntax.text, tests, at);
        let is_link = match syntax.comment_at(at) {
            Some(comment) => {
                let (code, words) = lead.split_at(lead.len().saturating_sub(at - comment.start));
                // A line of code has only one place for its comments, so they stand side by side.
                let follows_another = !code.trim().is_empty() && words.trim_end().ends_with(['#', '/']);
                follows_another || is_marker(words)
            }
            None => {
                let in_head = test.is_some_and(|test| tests[test].head.contains(&at));
                let words = lead.trim().trim_start_matches(['r', 'R']).trim_matches([' ', '"', '\'']);
                in_head && words.is_empty() && is_in_docstring(syntax, at)
            }
        };
        if is_link {
            links.extend(targets(ids).map(|target| Link { target, test }));
        }
    }
    links
}

/// Whatever looks like a link in a file whose language is not understood. None belongs to a test.
pub fn apparent_links(text: &str) -> Vec<Link<'_>> {
    marks(text).flat_map(|(_, _, ids)| targets(ids)).map(|target| Link { target, test: None }).collect()
}

fn targets(ids: &str) -> impl Iterator<Item = &str> {
    let words = ids.split([' ', '\t', '\n', ',', ';', '&']).map(|word| word.trim_matches(is_wrapping));
    words.filter(|word| word.contains("::"))
}

/// Each `spec:` that ids follow: where it starts, its line up to there, and the ids.
fn marks(text: &str) -> impl Iterator<Item = (usize, &str, &str)> {
    static MARK: LazyLock<Regex> = LazyLock::new(|| {
        let beside = r"(?:[ \t,;&]|and |\([^():\n]*\))*[^ \t\n,;:]+::[^ \t\n,;]*";
        // The next line goes on with the list only after a comma or a dash, and if it holds nothing else.
        let below = r"(?:,[ \t]*\n[ \t/#*]*|[ \t]*\n[ \t/#*]*- )(?:[^ \t\n,;:(\[]+::[^ \t\n,;(]+[ \t,]*)+$";
        Regex::new(&format!("(?m)(?:[sS]pec|SPEC) ?:(?:{beside}|{below})+")).expect("a valid regex")
    });
    /// What stands further than this before a mark cannot be a comment's marker.
    const MAX_LEAD: usize = 400;
    MARK.find_iter(text).filter_map(|mark| {
        let before = &text[text.floor_char_boundary(mark.start().saturating_sub(MAX_LEAD))..mark.start()];
        let lead = before.rsplit('\n').next()?;
        let (_, ids) = mark.as_str().split_once(':')?;
        (!lead.ends_with(|last: char| last.is_alphanumeric() || last == '_')).then_some((
            mark.start(),
            lead,
            ids,
        ))
    })
}

/// Whether `lead` only opens or continues a comment. A second marker means that it is commented out.
fn is_marker(lead: &str) -> bool {
    lead.trim_end_matches('@').trim().chars().all(|character| "/*#!".contains(character))
}

fn is_in_docstring(syntax: &Syntax, at: usize) -> bool {
    let string = syntax.root().descendant_for_byte_range(at, at + 1).and_then(|content| content.parent());
    let holder = string.filter(|string| string.kind() == "string").and_then(|string| string.parent());
    syntax.language == Language::Python && holder.is_some_and(|it| it.kind() == "expression_statement")
}

fn is_wrapping(character: char) -> bool {
    "`'\".*/#()[]".contains(character)
}

/// The test that a comment at byte `at` stands above, at the top of, or on the same line as.
fn owner(text: &str, tests: &[Test], at: usize) -> Option<usize> {
    let next = tests.partition_point(|test| test.head.start <= at);
    let is_around = |test: &Test| test.head.contains(&at) || !text[test.head.start..at].contains('\n');
    let around = next.checked_sub(1).filter(|&last| is_around(&tests[last]));
    let below = tests.get(next).filter(|test| test.bytes.start <= at);
    let Some(below) = below.filter(|test| is_meant_for(text, at, test)) else { return around };
    // At the top of a group's body, a blank line keeps a comment from the group's first test.
    let mut between = text[at..below.head.start].split_inclusive('\n');
    around.filter(|_| between.any(|line| line.trim_start_matches([' ', '\t']) == "\n")).or(Some(next))
}

/// Whether the comment at `at` is about `below`, not about a commented-out test or the body before it.
fn is_meant_for(text: &str, at: usize, below: &Test) -> bool {
    static OLD_TEST: LazyLock<Regex> = LazyLock::new(|| {
        let test = r#"#\[[\w:]*test\]|(?:async )?def test\w*\(|func Test\w*\(|(?:it|test|describe|t\.Run)[.\w]*\(['"`]"#;
        Regex::new(&format!(r"(?m)^[ \t]*(?://|#|/\*)?[ \t]*(?:{test})")).expect("a valid regex")
    });
    let indent = |byte: usize| {
        let line = text[..byte].rsplit('\n').next().unwrap_or_default();
        line.len() - line.trim_start().len()
    };
    let is_in_earlier_body = below.language == Language::Python && indent(at) > indent(below.head.start);
    !is_in_earlier_body && !OLD_TEST.is_match(&text[at..below.head.start])
}
