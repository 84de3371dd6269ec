//! What the text of a heading announces.

use super::markdown::inline;
use super::markdown::line::{self, is_blank, trim};
use super::words::{self, Lead, Word, is_colon, is_emphasis};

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
        let alone =
            lead.rest.trim_start_matches(is_emphasis).is_empty() || lead.rest.starts_with(['(', '（', '/']);
        let titled = || Some(unemphasised(heading, title_after(text, lead)?));
        match lead.word {
            Word::Scenario | Word::Requirement if !(alone && !lead.colon && titled().is_none()) => {
                let kind = if lead.word == Word::Scenario { Self::Scenario } else { Self::Requirement };
                titled().map_or_else(|| Self::without_keyword(text), kind)
            }
            // Chinese and Japanese have no plural.
            Word::Scenario | Word::Scenarios if alone => Self::Tables(Tables::Scenarios),
            Word::Requirement | Word::Requirements if alone => Self::Requirements(None),
            Word::Background if alone || lead.colon => Self::Background,
            Word::Examples if alone || lead.colon => Self::Examples,
            Word::Purpose => Self::Purpose,
            _ => Self::without_keyword(text),
        }
    }

    /// Whether it is a scenario or a requirement.
    pub(super) fn names_an_item(self) -> bool {
        matches!(self, Self::Scenario(_) | Self::Requirement(_))
    }

    fn without_keyword(text: &'a str) -> Self {
        use Operation::{Added, Modified, Removed, Renamed};
        use Tables::{Constraints, Model, Properties};
        const OUTLINES: [&str; 2] = ["esquema del escenario", "структура сценария"];
        if let Some((label, title)) = text.split_once(is_colon)
            && label.len() <= OUTLINES[1].len()
            && OUTLINES.contains(&&*label.to_lowercase())
        {
            return Self::Scenario(trim(title));
        }
        let text = text.trim_end_matches(|c| is_colon(c) || is_emphasis(c));
        if let Some(tables) =
            named(text, [("constraints", Constraints), ("model", Model), ("properties", Properties)])
        {
            return Self::Tables(tables);
        }
        let (first, second) = text.split_once(is_blank).unwrap_or((text, ""));
        let operations =
            [("added", Added), ("modified", Modified), ("removed", Removed), ("renamed", Renamed)];
        let operation = named(first, operations);
        let last =
            if operation.is_some() { trim(second) } else { text.rsplit(is_blank).next().unwrap_or(text) };
        let is_plural = Lead::of(last).is_some_and(|lead| lead.word == Word::Requirements);
        if is_plural || text.ends_with("需求") || text.ends_with("要件") {
            Self::Requirements(operation)
        } else {
            Self::Other
        }
    }
}

/// The part of `text` that is a bold scenario label, with its title.
pub(super) fn bold_label<'a>(text: &'a str, lead: Lead<'a>) -> Option<&'a str> {
    let marks = ["**", "__", "＊＊"]
        .into_iter()
        .find(|marks| lead.word == Word::Scenario && text.starts_with(marks))?;
    let title = title_after(text, lead)?;
    let bold = &text[..marks.len() + text[marks.len()..].find(marks)? + marks.len()];
    // Where the title is inside the bold text, what follows is the scenario's first paragraph.
    let title_is_bold = text.len() - title.len() < bold.len() - marks.len() && title.len() < text.len();
    let label = if title_is_bold { bold } else { inline::without_trailing_marks(text) };
    matches!(Title::of(label), Title::Scenario(_)).then_some(label)
}

/// Whether a heading opens with `Scenario` but has no colon, or opens with a slip for it, such as `Senario:`.
pub(super) fn resembles_scenario(heading: &str) -> bool {
    let text = undecorated(heading);
    if let Some(lead) = Lead::of(text) {
        return lead.word == Word::Scenario && !lead.rest.is_empty() && !lead.rest.starts_with('-');
    }
    let label = text.split_once(is_colon).and_then(|(label, _)| label.split(is_blank).next());
    label.is_some_and(|word| word.len() <= 12 && strsim::osa_distance(&word.to_lowercase(), "scenario") <= 2)
}

/// What follows the keyword of `Scenario Outline 1b: title`. With a label and no title, all of `text`.
fn title_after<'a>(text: &'a str, lead: Lead<'a>) -> Option<&'a str> {
    let lead = Lead::of(lead.rest).filter(|next| next.word == Word::Outline && !lead.colon).unwrap_or(lead);
    if lead.colon {
        return Some(lead.rest);
    }
    let ends_label = |c: char| is_blank(c) || is_colon(c) || matches!(c, '*' | '＊' | '–' | '—' | '、');
    let label = lead.rest.split(ends_label).next().filter(|label| label.contains(words::is_numeral));
    let skipped = |c| is_blank(c) || is_emphasis(c);
    let after = lead.rest[label.map_or(0, str::len)..].trim_start_matches(skipped);
    let joined = line::span(text, lead.spelling, after).len() == lead.spelling.len() + after.len();
    let separated =
        after.strip_prefix(|c| is_colon(c) || matches!(c, '–' | '—' | '－' | '、')).or_else(|| {
            // "Scenario-based" is one word.
            after.strip_prefix('-').filter(|title| !joined || title.starts_with(is_blank))
        });
    let title =
        separated.or(label.filter(|label| label.ends_with('.') || after.is_empty()).map(|_| after))?;
    let title = title.trim_start_matches('-');
    let closed = title.trim_start_matches(is_emphasis);
    let title = trim(if closed.is_empty() || closed.starts_with(is_blank) { closed } else { title });
    Some(if title.is_empty() { text } else { title })
}

/// A heading without the numbering, emoji and emphasis in front of its first word.
fn undecorated(heading: &str) -> &str {
    let word = heading.trim_start_matches(|c: char| !c.is_alphabetic() && c != '`');
    let before = &heading[..heading.len() - word.len()];
    let start = before.trim_end_matches(is_emphasis).len();
    if Lead::of(word).is_some() { &heading[start..] } else { word }
}

/// `title` without the end of the emphasis that its `heading` opened.
fn unemphasised<'a>(heading: &str, title: &'a str) -> &'a str {
    let before = &heading[..heading.len() - title.len()];
    let marks = &before[..before.len() - before.trim_start_matches(is_emphasis).len()];
    let is_open = !marks.is_empty() && !before[marks.len()..].contains(marks);
    title.strip_suffix(marks).filter(|_| is_open).map_or(title, trim)
}

fn named<T, const N: usize>(word: &str, names: [(&str, T); N]) -> Option<T> {
    names.into_iter().find(|(name, _)| word.eq_ignore_ascii_case(name)).map(|(_, value)| value)
}
