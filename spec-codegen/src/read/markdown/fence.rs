//! Fenced blocks: where one ends, and what it holds.

use super::line::{self, Line};
use crate::read::title::Title;
use crate::read::words::Lead;

/// A fenced block.
#[derive(Clone, Copy)]
pub(crate) struct Fence<'a> {
    /// The first word after the opening marks.
    pub language: &'a str,
    /// Whether its closing line was found.
    pub closed: bool,
    lines: &'a str,
    indent: usize,
    quoted: bool,
}

impl<'a> Fence<'a> {
    /// Reads the fence that `opener` opens, from the lines `after` it. Also gives the lines that are left.
    pub(crate) fn read(opener: Line<'a>, after: &'a str, in_list: bool) -> Option<(Self, &'a str)> {
        let (marks, info) = marks(opener.text)?;
        let language = info.split([' ', ',', '{']).next().unwrap_or(info);
        let shows_markdown = ["md", "markdown", "mdx"].iter().any(|name| language.eq_ignore_ascii_case(name));
        let fence = |end: &str, closed| {
            let lines = &after[..after.len() - end.len()];
            Self { language, closed, lines, indent: opener.indent, quoted: opener.quoted }
        };
        let mut first_scenario = None;
        let mut rest = after;
        while !rest.is_empty() {
            let (raw, next) = line::first_line(rest);
            let (indent, text) = line::skip_margin(raw, opener.quoted, usize::MAX);
            let is_scenario = opens_scenario(text);
            match self::marks(text).filter(|(run, _)| run.starts_with(marks) && indent < opener.indent + 4) {
                Some((_, "")) => return Some((fence(rest, true), next)),
                // The end of this second fence would pass for the end of the first, and hide the scenario.
                Some(_) if !shows_markdown => {
                    if let Some(scenario) = first_scenario {
                        return Some((fence(scenario, false), scenario));
                    }
                }
                _ => {}
            }
            let left_quote = opener.quoted && !raw[..raw.len() - text.len()].contains('>');
            if left_quote || in_list && indent < opener.indent && (is_scenario || opens_step(text)) {
                return Some((fence(rest, false), rest));
            }
            first_scenario = first_scenario.or(is_scenario.then_some(rest));
            rest = next;
        }
        Some((fence(rest, false), rest))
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

fn opens_scenario(text: &str) -> bool {
    line::hashes(text).is_some_and(|heading| heading.level > 1 && Title::of(heading.title).names_an_item())
}

fn opens_step(text: &str) -> bool {
    line::after_bullet(text).and_then(Lead::of).is_some_and(|lead| lead.word.is_step() && lead.stands_out())
}
