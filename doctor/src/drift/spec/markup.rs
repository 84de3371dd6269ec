//! The little Markdown that a line of `SPEC.md` holds: code spans, table cells and brackets.

use std::ops::Range;

/// The width of the blanks that a line starts with.
pub(crate) fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// Each code span of `text`: where it stands, with its backticks, and what it holds.
pub(crate) fn code_spans(text: &str) -> Vec<(Range<usize>, &str)> {
    let mut spans = Vec::new();
    let mut open: Option<Range<usize>> = None;
    for ticks in regex!("`+").find_iter(text).map(|ticks| ticks.range()) {
        match &open {
            None => open = Some(ticks),
            Some(opening) if opening.len() == ticks.len() => {
                spans.push((opening.start..ticks.end, text[opening.end..ticks.start].trim()));
                open = None;
            }
            Some(_) => {}
        }
    }
    spans
}

/// Whether a line is a table row: it starts with a pipe, or has one right after its first word.
pub(crate) fn is_row(line: &str) -> bool {
    regex!(r"^[ \t]*(?:[*`]*[A-Z][0-9A-Za-z.]*[*`]* *)?\|").is_match(line)
}

/// The cells of a row that hold something. A pipe in a code span or after a backslash divides none.
pub(crate) fn cells(row: &str) -> Vec<&str> {
    let mut spans = code_spans(row).into_iter().map(|(span, _)| span).peekable();
    let mut cells = Vec::new();
    let mut start = 0;
    for (at, _) in row.match_indices('|') {
        while spans.next_if(|span| span.end <= at).is_some() {}
        if !row[..at].ends_with('\\') && spans.peek().is_none_or(|span| at < span.start) {
            cells.push(row[start..at].trim());
            start = at + 1;
        }
    }
    cells.push(row[start..].trim());
    cells.retain(|cell| !cell.is_empty());
    cells
}
