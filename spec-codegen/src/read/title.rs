//! What the text of a heading announces.

use super::markdown::inline;
use super::markdown::line::{self, is_blank, trim};
use super::words::{self, Lead, Word, is_colon, is_emphasis};
use crate::spec::Entry;

/// `Scenario Outline` in the languages that put `Outline` first.
const OUTLINES: [&str; 2] = ["esquema del escenario", "структура сценария"];

const TABLES: [(&str, Tables); 3] =
    [("constraints", Tables::Constraints), ("model", Tables::Model), ("properties", Tables::Properties)];

/// The words of OpenSpec and of its Chinese edition.
const OPERATIONS: [(&str, Operation); 8] = [
    ("added", Operation::Added),
    ("modified", Operation::Modified),
    ("removed", Operation::Removed),
    ("renamed", Operation::Renamed),
    ("新增", Operation::Added),
    ("修改", Operation::Modified),
    ("移除", Operation::Removed),
    ("重命名", Operation::Renamed),
];

/// What a heading is, going by its words alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Title<'a> {
    /// A scenario, with its raw title.
    Scenario(&'a str),
    /// A requirement, with its raw title.
    Requirement(&'a str),
    /// The section of requirements. In a change, it says what happens to them.
    Requirements(Option<Operation>),
    Background,
    Examples,
    Purpose,
    Tables(Tables),
    Other,
}

/// What a change does to the requirements of a section, in the order in which it is done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Operation {
    Renamed,
    Removed,
    Modified,
    Added,
}

/// A section whose table rows are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tables {
    Constraints,
    Model,
    Properties,
    Scenarios,
}

impl<'a> Title<'a> {
    pub(super) fn of(heading: &'a str) -> Self {
        let text = undecorated(heading);
        let Some(lead) = Lead::of(text) else { return Self::without_keyword(text) };
        let title = title_after(text, lead).map(|title| unemphasised(heading, title));
        let alone =
            lead.rest.trim_start_matches(is_emphasis).is_empty() || lead.rest.starts_with(['(', '（', '/']);
        match (lead.word, title) {
            (Word::Scenario, Some(title)) => Self::Scenario(title),
            (Word::Requirement, Some(title)) => Self::Requirement(title),
            // Chinese and Japanese have no plural.
            (Word::Scenario | Word::Scenarios, _) if alone => Self::Tables(Tables::Scenarios),
            (Word::Requirement | Word::Requirements, _) if alone => Self::Requirements(None),
            (Word::Background, _) if alone || lead.colon => Self::Background,
            (Word::Examples, _) if alone || lead.colon => Self::Examples,
            (Word::Purpose, _) => Self::Purpose,
            _ => Self::without_keyword(text),
        }
    }

    /// Whether it is a scenario or a requirement.
    pub(super) fn names_an_item(self) -> bool {
        matches!(self, Self::Scenario(_) | Self::Requirement(_))
    }

    /// Reads a heading that does not open with one keyword.
    fn without_keyword(text: &'a str) -> Self {
        if let Some((label, title)) = text.split_once(is_colon)
            && OUTLINES.iter().any(|outline| label.len() == outline.len() && label.to_lowercase() == *outline)
        {
            return Self::Scenario(trim(title));
        }
        let text = text.trim_end_matches(|c| is_colon(c) || is_emphasis(c));
        if let Some(tables) = named(text, &TABLES) {
            return Self::Tables(tables);
        }
        let last = text.rsplit(is_blank).next().unwrap_or(text);
        let is_plural = Lead::of(last).is_some_and(|lead| lead.word == Word::Requirements);
        let before = if is_plural {
            text.strip_suffix(last)
        } else {
            ["需求", "要件"].iter().find_map(|word| text.strip_suffix(word))
        };
        before.map_or(Self::Other, |before| Self::Requirements(named(trim(before), &OPERATIONS)))
    }
}

/// Whether the words before an item's title call it an outline, which promises Examples.
pub(crate) fn is_outline(entry: &Entry) -> bool {
    let label = entry.source.line(entry.line).split(is_colon).next().unwrap_or_default().to_lowercase();
    let marks = ["scenario outline", "scenario template", "大纲", "大綱", "アウトライン", "テンプレート"];
    marks.iter().chain(&OUTLINES).any(|mark| label.contains(mark))
}

/// The part of `text` that is a bold scenario label, with its title.
pub(super) fn bold_label<'a>(text: &'a str, lead: Lead<'a>) -> Option<&'a str> {
    let marks = ["**", "__", "＊＊"]
        .into_iter()
        .find(|marks| lead.word == Word::Scenario && text.starts_with(marks))?;
    let (inside, _) = text[marks.len()..].split_once(marks)?;
    let bold = &text[..inside.len() + 2 * marks.len()];
    // Where the title is inside the bold text, what follows is the scenario's first paragraph.
    let holds_title = match Title::of(inside.trim_end_matches(is_blank)) {
        Title::Scenario(title) => !title.is_empty() && title.len() < inside.trim().len(),
        _ => resembles_scenario(inside) && inside.contains(is_colon),
    };
    if holds_title {
        return Some(bold);
    }
    [inline::without_trailing_marks(text), bold]
        .into_iter()
        .find(|label| matches!(Title::of(label), Title::Scenario(_)))
}

/// Whether a heading opens with `Scenario` but has no colon, or opens with a slip for it, such as `Senario:`.
pub(super) fn resembles_scenario(heading: &str) -> bool {
    let text = undecorated(heading);
    if let Some(lead) = Lead::of(text) {
        let may_be_plural = lead.rest.is_empty() && lead.spelling.starts_with(line::is_unspaced);
        return lead.word == Word::Scenario && !may_be_plural && !lead.rest.starts_with('-');
    }
    let label = text.split_once(is_colon).and_then(|(label, _)| label.split(is_blank).next());
    label.is_some_and(|word| word.len() <= 12 && strsim::osa_distance(&word.to_lowercase(), "scenario") <= 2)
}

/// The title in `Scenario Outline 1b (REQ-2): title`. With a label and no title, all of `text`.
fn title_after<'a>(text: &'a str, lead: Lead<'a>) -> Option<&'a str> {
    let second = if lead.colon { None } else { Lead::of(lead.rest) };
    let lead = second.filter(|second| second.word == Word::Outline).unwrap_or(lead);
    if lead.colon {
        return Some(lead.rest);
    }
    let is_filler = |c| is_blank(c) || is_emphasis(c);
    let is_separator = |c| is_colon(c) || matches!(c, '–' | '—' | '－' | '、');
    let label = lead.rest.split(|c| is_blank(c) || is_separator(c) || matches!(c, '*' | '＊')).next();
    let label = label.filter(|label| label.contains(words::is_numeral));
    let after = lead.rest[label.map_or(0, str::len)..].trim_start_matches(is_filler);
    let remark = after.strip_prefix(['(', '（']).and_then(|remark| remark.split_once([')', '）']));
    let after = remark.map_or(after, |(_, after)| after.trim_start_matches(is_filler));
    // "Scenario-based" is one word.
    let is_compound = text[..text.len() - after.len()].ends_with(lead.spelling);
    let after_dash = after.strip_prefix('-').filter(|title| !is_compound || title.starts_with(is_blank));
    let after_label = label.filter(|label| label.ends_with('.') || after.is_empty()).map(|_| after);
    let title = after
        .strip_prefix(is_separator)
        .or(after_dash.map(|title| title.trim_start_matches('-')))
        .or(after_label)?;
    let closed = title.trim_start_matches(is_emphasis);
    let title = trim(if closed.is_empty() || closed.starts_with(is_blank) { closed } else { title });
    Some(if title.is_empty() { text } else { title })
}

/// A heading without the numbering and emoji in front of its first word. A keyword keeps its emphasis.
fn undecorated(heading: &str) -> &str {
    let word = heading.trim_start_matches(|c: char| !c.is_alphabetic() && c != '`');
    let start = heading[..heading.len() - word.len()].trim_end_matches(is_emphasis).len();
    let emphasised = &heading[start..];
    if emphasised.len() > word.len() && Lead::of(word).is_some() { emphasised } else { word }
}

/// `title` without the end of the emphasis that its `heading` opened.
fn unemphasised<'a>(heading: &str, title: &'a str) -> &'a str {
    let Some(before) = heading.strip_suffix(title) else { return title };
    let (marks, label) = before.split_at(before.len() - before.trim_start_matches(is_emphasis).len());
    let is_open = !marks.is_empty() && !label.contains(marks);
    title.strip_suffix(marks).filter(|_| is_open).map_or(title, trim)
}

fn named<T: Copy>(word: &str, names: &[(&str, T)]) -> Option<T> {
    names.iter().find(|(name, _)| word.eq_ignore_ascii_case(name)).map(|&(_, value)| value)
}
