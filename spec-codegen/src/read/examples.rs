//! Examples tables, which make one entry of each row.

use std::borrow::Cow;

use super::document::Copies;
use super::markdown::blocks::{Block, Shape};
use super::markdown::inline;
use super::markdown::table::{self, Columns};
use super::title::Title;
use super::words::Word;
use crate::diagnostic::Diagnostic;
use crate::spec::{Entry, Example, Extras, Passage, Stray};

const RAGGED: &str = "this row does not have one cell for each column of its table";
const REPEATED_COLUMN: &str = "two columns have this name, so no step can use the second";

/// The rows of an item's Examples tables.
#[derive(Default)]
pub(super) struct Examples<'a> {
    /// The label of a table that has no rows.
    without_rows: Option<&'a str>,
    rows: Vec<Row<'a>>,
}

struct Row<'a> {
    raw: &'a str,
    /// Each cell after the name of its column.
    cells: Vec<(&'a str, &'a str)>,
    /// The text at fault, and what is wrong with it.
    fault: Option<(&'a str, &'static str)>,
}

impl<'a> Examples<'a> {
    /// Where in `blocks` the first label `Examples:` with a table under it is.
    pub(super) fn find(blocks: &[Block]) -> Option<usize> {
        let is_label = |block: &Block| match block.shape {
            Shape::Heading { .. } => Title::of(block.text) == Title::Examples,
            _ => block
                .lead
                .is_some_and(|lead| lead.word == Word::Examples && (lead.colon || lead.rest.is_empty())),
        };
        blocks.windows(2).position(|pair| pair[1].is_row() && is_label(&pair[0]))
    }

    /// Reads the label and the table that open `blocks`, and tells how many blocks they are.
    pub(super) fn read(&mut self, blocks: &[Block<'a>]) -> usize {
        let columns = Columns::of(blocks[1].text);
        let repeated = columns.repeated().map(|name| (name, REPEATED_COLUMN));
        let first = if table::opens_with_header(&blocks[1..]) { 3 } else { 2 };
        // A row such as `| - | - |` is data, so only longer dashes make the header of another table.
        let is_header =
            |at: usize| table::opens_with_header(&blocks[at..]) && blocks[at + 1].text.contains("--");
        let end =
            (first..blocks.len()).find(|&at| !blocks[at].is_row() || is_header(at)).unwrap_or(blocks.len());
        if end == first {
            self.without_rows = Some(blocks[0].text);
        }
        self.rows.extend(blocks[first..end].iter().map(|row| {
            let cells = columns.cells(row.text);
            let fault = repeated.or((cells.len() != columns.names.len()).then_some((row.text, RAGGED)));
            let names = columns.names.iter().copied().chain(std::iter::repeat(&row.text[..0]));
            Row { raw: row.text, cells: names.zip(cells).collect(), fault }
        }));
        end
    }

    /// Reports any table as an error, since `background` is no scenario.
    pub(super) fn refuse(self, background: &mut Entry, diagnostics: &mut Vec<Diagnostic>) {
        if let Some(place) = self.without_rows.or(self.rows.first().map(|row| row.raw)) {
            background.has_error = true;
            let error = Diagnostic::error(
                "misplaced_examples",
                background.source,
                place,
                "a Background cannot have Examples",
            );
            diagnostics.push(error.with_help("move the table into a scenario"));
        }
    }

    /// Adds to `entries` a copy of `outline` for each row or, with no rows, `outline` itself.
    pub(super) fn expand(
        self,
        mut outline: Entry<'a>,
        copies: &mut Copies,
        entries: &mut Vec<Entry<'a>>,
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        if let Some(label) = self.without_rows {
            outline.has_error = true;
            let error =
                Diagnostic::error("empty_examples", outline.source, label, "this Examples table has no rows");
            diagnostics.push(error.with_help("add a row under the header, or remove the table"));
        }
        if self.rows.is_empty() || !copies.allow(self.rows.len(), &mut outline, diagnostics) {
            return entries.push(outline);
        }
        let source = outline.source;
        let none = Extras::default();
        let shared = outline.extras.as_deref().unwrap_or(&none);
        entries.extend(self.rows.into_iter().map(|row| {
            let values = row.cells.iter().map(|&(column, cell)| (column, value(cell))).collect();
            let cells = row.cells.iter().map(|&(column, text)| Passage::Cell { column, text });
            let extras = Extras {
                example: Some(Example { line: source.line_of(row.raw), values }),
                stray: shared.stray.or(row.fault.map(|(text, problem)| Stray { source, text, problem })),
                tests: shared.tests.clone(),
                properties: shared.properties.clone(),
                property: None,
            };
            Entry {
                steps: outline.steps.clone(),
                extras: Some(Box::new(extras)),
                passages: outline.passages.iter().copied().chain(cells).collect(),
                ..outline
            }
        }));
    }
}

fn value(cell: &str) -> Cow<'_, str> {
    if cell.contains("\\|") {
        inline::plain(&cell.replace("\\|", "|")).into_owned().into()
    } else {
        inline::plain(cell)
    }
}
