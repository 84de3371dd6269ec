//! Compares paths segment by segment, so that `:id`, `{id}` and `[id]` are the same.

use crate::drift::code::UNKNOWN;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Segment<'a> {
    Literal(&'a str),
    Parameter,
    /// Any number of segments: a `*` in §I, or a part of the code's path that is computed.
    Any,
}

impl<'a> Segment<'a> {
    pub(super) fn literal(&self) -> Option<&'a str> {
        if let Self::Literal(text) = self { Some(text) } else { None }
    }
}

pub(super) fn segments(path: &str) -> Vec<Segment<'_>> {
    let is_parameter = |text: &str| text.starts_with([':', '*', '$']) || text.contains(['{', '[', '<']);
    let segment = |text| match text {
        "*" | "**" | "..." | "…" => Segment::Any,
        _ if str::contains(text, UNKNOWN) => Segment::Any,
        _ if is_parameter(text) => Segment::Parameter,
        _ => Segment::Literal(text),
    };
    let mut segments = Vec::new();
    for text in path.split('/').filter(|text| !text.is_empty()) {
        // `/orders*` is `/orders` and all under it.
        match text
            .strip_suffix('*')
            .filter(|stem| stem.ends_with(char::is_alphanumeric) && !is_parameter(stem))
        {
            Some(stem) => segments.extend([segment(stem), Segment::Any]),
            None => segments.push(segment(text)),
        }
    }
    segments
}

/// A text that is the same for two paths exactly when they match. One that stands for many has none.
pub(super) fn shape_of(path: &str) -> Option<String> {
    let known = |segment: &Segment<'_>| {
        (*segment != Segment::Any).then(|| format!("/{}", segment.literal().unwrap_or("{}")))
    };
    segments(path).iter().map(known).collect()
}

pub(super) fn covers(pattern: &[Segment], path: &[Segment]) -> bool {
    // For each length, whether the pattern so far covers that much of the path.
    let mut covered: Vec<bool> = (0..=path.len()).map(|length| length == 0).collect();
    for segment in pattern {
        let shortest = covered.iter().position(|&is_covered| is_covered);
        let step = |length: usize| match segment {
            Segment::Any => shortest.is_some_and(|shortest| shortest <= length),
            _ => length > 0 && covered[length - 1] && path[length - 1] == *segment,
        };
        covered = (0..=path.len()).map(step).collect();
    }
    covered[path.len()]
}
