//! Fills `<name>` in literals, keeping apart what was written and what is only a value.

use super::tokens::is_identifier;
use crate::script::{Part, Text};
use crate::source::Arena;

/// A literal with its names filled in.
#[derive(Clone, Debug, Default)]
pub(crate) struct Template<'a> {
    pub(crate) parts: Vec<Part<'a>>,
    /// The first `<name>` in its own text that nothing fills.
    pub(crate) unknown: Option<&'a str>,
    /// The literals that its text comes from, by their number in the scenario. Mutants alter these.
    pub(crate) origins: Vec<usize>,
    /// Where it is written, for a diagnostic.
    pub(crate) raw: &'a str,
}

impl<'a> Template<'a> {
    /// A text in which nothing is filled.
    pub(crate) fn of(text: &'a str) -> Self {
        Self { parts: vec![Part::Written(text)], raw: text, ..Self::default() }
    }

    /// Fills each `<name>` in `text` for which `lookup` has a value. A text that is only a name is that value itself.
    pub(crate) fn fill(text: &'a str, mut lookup: impl FnMut(&'a str) -> Option<Self>) -> Self {
        let mut filled = Self::default();
        let mut written = 0;
        for (start, name) in names(text) {
            let Some(value) = lookup(name) else {
                filled.unknown = filled.unknown.or(is_identifier(name).then_some(name));
                continue;
            };
            if name.len() + "<>".len() == text.len() {
                return value;
            }
            filled.parts.extend((written < start).then(|| Part::Written(&text[written..start])));
            filled.parts.extend(value.parts.into_iter().map(|part| match part {
                Part::Written(text) => Part::Value(text),
                part => part,
            }));
            filled.origins.extend(value.origins);
            written = start + name.len() + "<>".len();
        }
        filled.parts.extend((written < text.len() || written == 0).then(|| Part::Written(&text[written..])));
        filled
    }

    /// About how much memory it takes.
    pub(crate) fn weight(&self) -> usize {
        let length = |&(Part::Written(text) | Part::Value(text) | Part::Remembered(text)): &Part| text.len();
        self.parts.iter().map(|part| length(part) + size_of::<Part>()).sum()
    }

    /// The parts that are syntax.
    pub(crate) fn written(&self) -> impl Iterator<Item = &'a str> {
        self.parts.iter().filter_map(|part| if let Part::Written(text) = part { Some(*text) } else { None })
    }

    /// The whole text, if no part of it waits for a command's output.
    pub(crate) fn known(&self, arena: &'a Arena) -> Option<&'a str> {
        known(arena, &self.parts)
    }

    /// For a place where no character is special.
    pub(crate) fn plain(&self, arena: &'a Arena) -> Text<'a> {
        plain(arena, &self.parts)
    }

    /// For a regex, glob or JSONPath, in which the runtime escapes the values.
    pub(crate) fn syntax(&self, arena: &'a Arena) -> Text<'a> {
        match self.parts[..] {
            [Part::Written(text)] => Text::Fixed(text),
            _ => Text::Joined(arena.get().alloc_slice_copy(&self.parts)),
        }
    }
}

pub(crate) fn plain<'a>(arena: &'a Arena, parts: &[Part<'a>]) -> Text<'a> {
    known(arena, parts).map_or_else(|| Text::Joined(arena.get().alloc_slice_copy(parts)), Text::Fixed)
}

fn known<'a>(arena: &'a Arena, parts: &[Part<'a>]) -> Option<&'a str> {
    match parts {
        _ if parts.iter().any(|part| matches!(part, Part::Remembered(_))) => None,
        [Part::Written(text) | Part::Value(text)] => Some(text),
        _ => Some(arena.get().alloc_str(&Text::Joined(parts).to_string())),
    }
}

/// Each `<…>` with no other bracket inside: its offset, and what is between the brackets. A regex's
/// `(?<name>` is none.
fn names(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.match_indices('<').filter_map(|(start, _)| {
        let rest = &text[start + 1..];
        let end = rest.find(['<', '>'])?;
        let names_a_group = ["(?", "(?P"].iter().any(|opener| text[..start].ends_with(opener));
        (rest[end..].starts_with('>') && !names_a_group).then(|| (start, &rest[..end]))
    })
}

/// Each name that a shell script reads as `$name` or `${name…}`.
pub(crate) fn script_variables(script: &str) -> impl Iterator<Item = &str> {
    let code = script.lines().filter(|line| !line.trim_start().starts_with('#'));
    code.flat_map(|line| line.split('$').skip(1)).filter_map(|after| {
        let after = after.strip_prefix("{#").or(after.strip_prefix('{')).unwrap_or(after);
        let name = after.split(|c| !is_in_shell_name(c)).next();
        name.filter(|name| name.starts_with(|c: char| !c.is_ascii_digit()))
    })
}

pub(crate) fn is_in_shell_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}
