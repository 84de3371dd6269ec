//! Fenced blocks: where one ends, and what it holds.

use super::line::{self, Line};
use crate::read::title::Title;
use crate::read::words;

/// A fenced block.
#[derive(Clone, Copy)]
pub(crate) struct Fence<'a> {
    /// The first word after the opening marks.
    pub language: &'a str,
    /// Whether its closing line was found.
    pub closed: bool,
    /// Whether it holds the heading of a scenario or a requirement.
    pub holds_item: bool,
    lines: &'a str,
    indent: usize,
    quoted: bool,
}

impl<'a> Fence<'a> {
    /// Reads the fence that `opener` opens, from the lines `after` it. Also gives the lines that are left.
    pub(crate) fn read(opener: Line<'a>, after: &'a str, in_list: bool) -> Option<(Self, &'a str)> {
        let (opening, info) = marks(opener.text)?;
        let language = info.split([' ', ',', '{']).next().unwrap_or(info);
        let shows_markdown = ["md", "markdown", "mdx"].iter().any(|name| language.eq_ignore_ascii_case(name));
        let mut first_item = None;
        let mut rest = after;
        let (end, resume) = loop {
            let (raw, next) = line::first_line(rest);
            let (indent, text) = line::skip_margin(raw, opener.quoted, usize::MAX);
            let inner = marks(text).filter(|(run, _)| run.starts_with(opening) && indent < opener.indent + 4);
            match (inner, first_item) {
                (Some((_, "")), _) => break (rest, Some(next)),
                // The end of this second fence would pass for the end of the first, and hide the item.
                (Some(_), Some(item)) if !shows_markdown => break (item, None),
                _ => {}
            }
            let is_item = opens_item(text);
            let left_quote = opener.quoted && !raw[..raw.len() - text.len()].contains('>');
            let left_list = in_list && indent < opener.indent && (is_item || opens_step(text));
            if rest.is_empty() || left_quote || left_list {
                break (rest, None);
            }
            first_item = first_item.or(is_item.then_some(rest));
            rest = next;
        };
        let fence = Self {
            language,
            closed: resume.is_some(),
            holds_item: first_item.is_some(),
            lines: &after[..after.len() - end.len()],
            indent: opener.indent,
            quoted: opener.quoted,
        };
        Some((fence, resume.unwrap_or(end)))
    }

    /// Whether it holds nothing but blanks.
    pub(crate) fn is_empty(&self) -> bool {
        line::trim(self.lines).is_empty()
    }

    /// Its lines, without the fence's own indentation.
    pub(crate) fn content(&self) -> String {
        let lines = self.lines.split_terminator('\n');
        lines.flat_map(|raw| [line::skip_margin(raw, self.quoted, self.indent).1, "\n"]).collect()
    }
}

/// The run of backticks or tildes that makes `text` a fence line, and what follows it.
pub(crate) fn marks(text: &str) -> Option<(&str, &str)> {
    let mark = text.bytes().next().filter(|mark| matches!(mark, b'`' | b'~'))?;
    let (run, info) = text.split_at(text.bytes().take_while(|&byte| byte == mark).count());
    (run.len() >= 3 && !(mark == b'`' && info.contains('`'))).then(|| (run, line::trim(info)))
}

/// Whether `text` is the heading of a scenario or a requirement.
pub(super) fn opens_item(text: &str) -> bool {
    line::hashes(text).is_some_and(|heading| heading.level > 1 && Title::of(heading.title).names_an_item())
}

fn opens_step(text: &str) -> bool {
    line::after_bullet(text).is_some_and(words::is_marked_step)
}
