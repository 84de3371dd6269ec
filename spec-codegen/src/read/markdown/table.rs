//! The cells of table rows.

use super::blocks::Block;
use super::inline;
use super::line::{self, Line};

/// The names in a table's header row.
pub(crate) struct Columns<'a> {
    /// Raw, without backticks and emphasis.
    pub names: Vec<&'a str>,
}

impl<'a> Columns<'a> {
    pub(crate) fn of(header: &'a str) -> Self {
        Self { names: split(header, false).into_iter().map(inline::bare).collect() }
    }

    /// The cells of `row`. A `|` in a code span divides cells only if the row is no wider for it than the header.
    pub(crate) fn cells(&self, row: &'a str) -> Vec<&'a str> {
        let cells = split(row, false);
        if cells.len() > self.names.len() { split(row, true) } else { cells }
    }

    /// Where the column called `name` is, whatever its case and whether it is typed with `_`, `-` or a space.
    pub(crate) fn position(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|column| is_named(column, name))
    }

    /// A name that two columns share.
    pub(crate) fn repeated(&self) -> Option<&'a str> {
        let mut seen = std::collections::HashSet::new();
        self.names.iter().copied().find(|name| !name.is_empty() && !seen.insert(*name))
    }
}

/// Whether `column` is a spelling of `name`, which is in `snake_case`.
pub(crate) fn is_named(column: &str, name: &str) -> bool {
    let fold = |c: char| if c == '-' || c.is_whitespace() { '_' } else { c.to_ascii_lowercase() };
    column.chars().filter(|&c| c != '\\').map(fold).eq(name.chars())
}

/// Whether a row is the line of dashes under a header.
pub(crate) fn is_delimiter(row: &str) -> bool {
    row.chars().all(|c| matches!(c, '|' | '-' | ':' | '+' | '–' | '—') || line::is_blank(c))
        && row.contains(['-', '–', '—'])
        && row.contains('|')
}

/// Whether `blocks` open with a header row and its line of dashes.
pub(crate) fn opens_with_header(blocks: &[Block]) -> bool {
    matches!(blocks, [header, dashes, ..] if header.is_row() && dashes.is_row() && is_delimiter(dashes.text))
}

/// Whether `text` is the header of a table whose rows have no `|` in front.
pub(crate) fn opens_bare_table(text: &str, after: &str) -> bool {
    memchr::memchr(b'|', text.as_bytes()).is_some() && is_delimiter(Line::first(after).0.text)
}

/// Whether a cell is empty, or holds only the dash that people put for nothing.
pub(crate) fn is_vacant(cell: &str) -> bool {
    matches!(cell, "" | "-" | "–" | "—")
}

/// The trimmed cells of a row. If `keep_code`, a `|` in a code span divides none.
pub(crate) fn split(row: &str, keep_code: bool) -> Vec<&str> {
    let row = row.strip_prefix('|').unwrap_or(row);
    let mut cells = Vec::new();
    let (mut start, mut code) = (0, None);
    for (at, mark) in inline::marks(row, &['|']) {
        if mark != "|" {
            code = inline::after_backticks(code, mark).filter(|_| keep_code);
        } else if code.is_none() && !row[..at].ends_with('\\') {
            cells.push(line::trim(&row[start..at]));
            start = at + 1;
        }
    }
    cells.extend(Some(line::trim(&row[start..])).filter(|last| !last.is_empty()));
    cells
}
