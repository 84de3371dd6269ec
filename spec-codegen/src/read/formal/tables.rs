//! Reads the rows under Constraints, Model, Properties and Scenarios, by the names of their columns.

use super::{Formal, Row, Sort};
use crate::diagnostic::Diagnostic;
use crate::read::files::has_stem;
use crate::read::frontmatter::Intent;
use crate::read::markdown::blocks::{Block, Shape};
use crate::read::markdown::table::{self, Columns};
use crate::read::markdown::{inline, line};
use crate::read::title::Tables;
use crate::read::words::{Lead, Word};
use crate::read::{item, steps};
use crate::source::Source;
use crate::spec::{Entry, Extras, Keyword, Kind, Passage, Step, Stray};

const UNUSED_CELL: &str =
    "no step reads this cell: a Scenarios table has the columns id, given, when and then";

/// The rows of one file, while it is being read.
pub(crate) struct TableReader<'a> {
    source: &'a Source<'a>,
    rows: Vec<Row<'a>>,
    /// The last header of the section, and whether the rows under it are ours to read.
    header: Option<(Columns<'a>, bool)>,
    /// Errors about tables that only the specodelic format would have read.
    unread: Vec<Diagnostic>,
}

impl<'a> TableReader<'a> {
    pub(crate) fn new(source: &'a Source<'a>) -> Self {
        Self { source, rows: Vec::new(), header: None, unread: Vec::new() }
    }

    /// Reads a heading and its blocks: the section's own if `is_top`, or else one under it.
    pub(crate) fn read(
        &mut self,
        section: Tables,
        is_top: bool,
        blocks: &[Block<'a>],
        scenarios: &mut Vec<Entry<'a>>,
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        let is_titled =
            |name: &str| section == Tables::Model && inline::bare(blocks[0].text).eq_ignore_ascii_case(name);
        if is_top {
            self.header = None;
        }
        if is_titled("states") {
            return self.states(&blocks[1..]);
        }
        let is_expected = is_top && section != Tables::Model || is_titled("transitions");
        for (at, block) in blocks.iter().enumerate().filter(|(_, block)| block.is_row()) {
            if table::is_delimiter(block.text) || block.text.chars().all(|c| c == '|' || line::is_blank(c)) {
                continue;
            }
            match &self.header {
                Some((columns, ours)) if !table::opens_with_header(&blocks[at..]) => match section {
                    _ if !ours => {}
                    Tables::Scenarios => scenarios.push(scenario(self.source, columns, block.text)),
                    Tables::Constraints => {
                        self.rows.push(row(self.source, Sort::Constraint, columns, block.text, diagnostics))
                    }
                    Tables::Properties => {
                        self.rows.push(row(self.source, Sort::Property, columns, block.text, diagnostics))
                    }
                    Tables::Model => {
                        self.rows.push(row(self.source, Sort::Transition, columns, block.text, diagnostics))
                    }
                },
                _ => self.begin_table(section, is_expected, block.text, diagnostics),
            }
        }
    }

    /// The formal part of the file, whose frontmatter is `yaml`.
    pub(crate) fn finish(self, yaml: Option<&'a str>, diagnostics: &mut Vec<Diagnostic>) -> Formal<'a> {
        let has_rows = self.rows.iter().any(|row| row.kind().is_some());
        let intent = yaml.and_then(|yaml| Intent::read(self.source, yaml, has_rows, diagnostics));
        if intent.is_some() {
            diagnostics.extend(self.unread);
        }
        Formal { intent, rows: self.rows }
    }

    fn begin_table(
        &mut self,
        section: Tables,
        is_expected: bool,
        header: &'a str,
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        let columns = Columns::of(header);
        let has = |name: &&str| column(&columns, name).is_some();
        // Ordinary specs have sections of these names too. The telling columns set ours apart from theirs.
        let (required, telling): (&[&str], &[&str]) = match section {
            Tables::Constraints => (&["id", "kind", "expr"], &["expr", "traces_to"]),
            Tables::Properties => {
                (&["id", "generator", "predicate"], &["derives_from", "generator", "predicate"])
            }
            Tables::Model => (&["from", "to"], &[]),
            Tables::Scenarios => (&["id", "when", "then"], &["given", "when", "then"]),
        };
        let missing = required.iter().find(|name| !has(name));
        if let Some(name) = missing {
            let message = format!("this table has no `{name}` column, so its rows are not read");
            let error = Diagnostic::error("missing_column", self.source, header, message)
                .with_help(format!("the first row names the columns, among them: {}", required.join(", ")));
            if telling.iter().any(has) {
                diagnostics.push(error);
            } else if is_expected && section == Tables::Scenarios {
                // An error would make a spec of any note that lists scenarios.
                let is_meant = has(&"id") || header.contains('`') || has_stem(self.source.path, "spec");
                diagnostics.push(if is_meant { error } else { error.into_warning() });
            } else if is_expected {
                self.unread.push(error);
            }
        } else if let Some(name) = columns.repeated().filter(|_| section != Tables::Scenarios) {
            diagnostics.push(Diagnostic::error(
                "repeated_column",
                self.source,
                name,
                format!("two columns are called `{name}`"),
            ));
        }
        self.header = Some((columns, missing.is_none()));
    }

    /// Reads the states from a list, or from the first column of a table.
    fn states(&mut self, blocks: &[Block<'a>]) {
        let margin = blocks.iter().find(|block| block.is_bullet()).map_or(0, |first| first.indent);
        for (at, block) in blocks.iter().enumerate() {
            let text = match block.shape {
                Shape::Bullet if block.indent <= margin + 1 => block.text,
                Shape::Row
                    if !table::is_delimiter(block.text) && !table::opens_with_header(&blocks[at..]) =>
                {
                    line::trim(block.text.trim_start_matches('|'))
                }
                _ => continue,
            };
            let text = text.trim_start_matches('*');
            let word = || {
                text.split_at(text.find(|c| line::is_blank(c) || "*:(|".contains(c)).unwrap_or(text.len()))
            };
            let (id, rest) = inline::code_span(text).unwrap_or_else(word);
            let emits = rest.split_once("emits").map(|(_, targets)| ("emits", targets));
            self.rows.push(Row {
                source: self.source,
                sort: Sort::State,
                id,
                cells: emits.into_iter().collect(),
                has_error: false,
            });
        }
    }
}

/// Where the column `name` is. A step's column may be named in any language.
fn column(columns: &Columns, name: &str) -> Option<usize> {
    let keyword = step_keyword(name);
    columns.position(name).or_else(|| {
        columns.names.iter().position(|column| keyword.is_some() && step_keyword(column) == keyword)
    })
}

fn step_keyword(column: &str) -> Option<Keyword> {
    match Lead::of(column)? {
        Lead { word: Word::Step(keyword), rest: "", .. } => Some(keyword),
        _ => None,
    }
}

/// The id of a row, and each of its other cells that holds something, after the name of its column.
fn named_cells<'a>(columns: &Columns<'a>, text: &'a str) -> (&'a str, Vec<(&'a str, &'a str)>) {
    let cells = columns.cells(text);
    let position = columns.position("id");
    let id = position.and_then(|at| cells.get(at)).map_or(&text[..0], |cell| inline::bare(cell));
    let others =
        cells.iter().enumerate().filter(|&(at, cell)| Some(at) != position && !table::is_vacant(cell));
    (id, others.map(|(at, &cell)| (columns.names.get(at).copied().unwrap_or_default(), cell)).collect())
}

fn row<'a>(
    source: &'a Source<'a>,
    sort: Sort,
    columns: &Columns<'a>,
    text: &'a str,
    diagnostics: &mut Vec<Diagnostic>,
) -> Row<'a> {
    let (id, cells) = named_cells(columns, text);
    let error = match cells.iter().find(|(column, _)| column.is_empty()) {
        _ if sort == Sort::Transition => None,
        Some((_, cell)) => Some(
            Diagnostic::error("ragged_row", source, cell, "this cell is under no column")
                .with_help("write a `|` inside a cell as `\\|`"),
        ),
        None => id.is_empty().then(|| Diagnostic::error("missing_id", source, text, "this row has no id")),
    };
    let has_error = error.is_some();
    diagnostics.extend(error);
    Row { source, sort, id, cells, has_error }
}

fn scenario<'a>(source: &'a Source<'a>, columns: &Columns<'a>, text: &'a str) -> Entry<'a> {
    let (id, cells) = named_cells(columns, text);
    let step = |&(column, cell): &(&str, &'a str)| {
        Some(Step { in_table: true, ..steps::step(source, step_keyword(column)?, cell) })
    };
    let mut entry = item::entry(source, Kind::Scenario, id, text);
    entry.steps = cells.iter().filter_map(step).collect();
    entry.steps.sort_by_key(|step| step.keyword);
    entry.passages = cells.iter().map(|&(column, text)| Passage::Cell { column, text }).collect();
    entry.extras = cells.iter().find(|(column, _)| step_keyword(column).is_none()).map(|&(_, text)| {
        Box::new(Extras { stray: Some(Stray { source, text, problem: UNUSED_CELL }), ..Extras::default() })
    });
    entry
}
