//! Inline Markdown: its plain text, its code spans and the marks around a name.

use std::borrow::Cow;
use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use super::line;
use crate::read::frontmatter;

/// Put before a text, this keeps Markdown from reading its start as a list, a heading or a fence.
const PARAGRAPH_OPENER: &str = "a ";

/// Inline Markdown as plain text, on one line. `<name>` stays, and comments go.
pub fn plain(raw: &str) -> Cow<'_, str> {
    if !raw.bytes().any(|byte| matches!(byte, b'*' | b'_' | b'`' | b'[' | b'<' | b'&' | b'\\' | b'\n')) {
        return Cow::Borrowed(line::trim(raw));
    }
    let mut text = String::with_capacity(raw.len() + PARAGRAPH_OPENER.len());
    Parser::new(&format!("{PARAGRAPH_OPENER}{}", unwrapped(raw)))
        .for_each(|event| push_text(&mut text, &event));
    Cow::Owned(text.get(PARAGRAPH_OPENER.len()..).unwrap_or_default().trim_end().to_owned())
}

/// A code span, or the plain text between two.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Run {
    /// Without its backticks.
    pub text: String,
    /// Whether it is a code span.
    pub is_code: bool,
}

/// The same text as [`plain`] gives, with its code spans set apart.
pub fn runs(raw: &str) -> Vec<Run> {
    let (mut runs, mut open) = (Vec::new(), Run::default());
    for event in Parser::new(&format!("{PARAGRAPH_OPENER}{}", unwrapped(raw))) {
        match event {
            Event::Code(code) => {
                runs.extend([std::mem::take(&mut open), Run { text: code.into_string(), is_code: true }])
            }
            event => push_text(&mut open.text, &event),
        }
    }
    runs.push(open);
    runs[0].text = runs[0].text.get(PARAGRAPH_OPENER.len()..).unwrap_or_default().to_owned();
    runs
}

/// The plain text of a document's headings, as CommonMark reads them. Frontmatter holds none.
pub fn headings(text: &str) -> Vec<String> {
    let text = crate::inputs::normalised(text.to_owned());
    let mut titles = Vec::new();
    let mut open = None;
    for event in Parser::new(frontmatter::split(&text).1) {
        match (&event, &mut open) {
            (Event::Start(Tag::Heading { .. }), _) => open = Some(String::new()),
            (Event::End(TagEnd::Heading(_)), _) => {
                titles.extend(open.take().map(|title| title.trim().to_owned()))
            }
            (_, Some(title)) => push_text(title, &event),
            (_, None) => {}
        }
    }
    titles
}

/// `raw` on one line: each line break, with the margin after it, is one space.
pub(crate) fn unwrapped(raw: &str) -> Cow<'_, str> {
    if !raw.contains('\n') {
        return Cow::Borrowed(raw);
    }
    let mut lines = raw.split('\n');
    let first = lines.next().map(line::trim);
    let rest = lines.map(|raw| line::Line::first(raw).0.text);
    Cow::Owned(first.into_iter().chain(rest).collect::<Vec<_>>().join(" "))
}

/// Where the marks of emphasis and the HTML comments are in one line of text, in order.
pub(crate) fn markup(text: &str) -> Vec<Range<usize>> {
    if !text.contains(['*', '_', '<']) {
        return Vec::new();
    }
    let paragraph = format!("{PARAGRAPH_OPENER}{text}");
    let found = Parser::new(&paragraph).into_offset_iter().filter_map(|(event, at)| match event {
        Event::Start(Tag::Emphasis) => Some(at.start..at.start + 1),
        Event::Start(Tag::Strong) => Some(at.start..at.start + 2),
        Event::End(TagEnd::Emphasis) => Some(at.end - 1..at.end),
        Event::End(TagEnd::Strong) => Some(at.end - 2..at.end),
        Event::InlineHtml(html) if html.starts_with("<!--") => Some(at),
        _ => None,
    });
    found.map(|at| at.start - PARAGRAPH_OPENER.len()..at.end - PARAGRAPH_OPENER.len()).collect()
}

/// The content of the code span that opens `text`, and what follows the span.
pub(crate) fn code_span(text: &str) -> Option<(&str, &str)> {
    let width = Some(backticks(text)).filter(|&width| width > 0)?;
    let end = width + closing_backticks(&text[width..], width)?;
    Some((&text[width..end], &text[end + width..]))
}

/// The offset of the first run of exactly `length` backticks.
pub(crate) fn closing_backticks(text: &str, length: usize) -> Option<usize> {
    let mut from = 0;
    loop {
        let start = from + memchr::memchr(b'`', &text.as_bytes()[from..])?;
        let run = backticks(&text[start..]);
        if run == length {
            return Some(start);
        }
        from = start + run;
    }
}

/// Each run of backticks in `text`, and each of `others`, with its offset.
pub(crate) fn marks<'t>(text: &'t str, others: &[char]) -> impl Iterator<Item = (usize, &'t str)> {
    let found = text.match_indices(|c| c == '`' || others.contains(&c));
    found.filter_map(|(at, mark)| match mark {
        "`" => (!text[..at].ends_with('`')).then(|| (at, &text[at..at + backticks(&text[at..])])),
        _ => Some((at, mark)),
    })
}

/// Whether a code span is open at the end of `text`.
pub(crate) fn ends_in_code(text: &str) -> bool {
    marks(text, &[]).fold(None, |open, (_, run)| after_backticks(open, run)).is_some()
}

/// The backticks that would close a code span after `run`, given those that would before it.
pub(crate) fn after_backticks<'t>(open: Option<&'t str>, run: &'t str) -> Option<&'t str> {
    if open == Some(run) { None } else { open.or(Some(run)) }
}

/// A name without the backticks or the emphasis around it.
pub(crate) fn bare(name: &str) -> &str {
    let name = line::trim(name.trim_matches('*'));
    let name = name.strip_prefix("__").and_then(|name| name.strip_suffix("__")).unwrap_or(name);
    match code_span(name) {
        Some((inside, "")) => line::trim(inside),
        _ => name,
    }
}

/// `text` without the comments and the hard line break at its end.
pub(crate) fn without_trailing_marks(mut text: &str) -> &str {
    while text.ends_with(['>', '\\']) {
        let before_comment =
            || text.strip_suffix("-->")?.rsplit_once("<!--").filter(|(_, inside)| !inside.contains("-->"));
        let before_break = ["\\", "<br>", "<br/>", "<br />"].iter().find_map(|mark| text.strip_suffix(mark));
        let Some(before) = before_break.or_else(|| Some(before_comment()?.0)) else { break };
        text = before.trim_end_matches(line::is_blank);
    }
    text
}

fn backticks(text: &str) -> usize {
    text.bytes().take_while(|&byte| byte == b'`').count()
}

fn push_text(text: &mut String, event: &Event) {
    match event {
        Event::InlineHtml(html) if html.starts_with("<!--") => {}
        Event::Text(part) | Event::Code(part) | Event::InlineHtml(part) => text.push_str(part),
        Event::SoftBreak | Event::HardBreak => text.push(' '),
        _ => {}
    }
}
