//! Splits a text into blocks, line by line.
//!
//! This is more forgiving than CommonMark, which would fold a step or a table row into the paragraph above it.

use super::fence::{self, Fence};
use super::inline;
use super::line::{self, Line};
use super::table;
use crate::read::title::{self, Title};
use crate::read::words::{self, Lead, Word};

/// The level of a bold label, which is below that of every real heading.
pub(crate) const LABEL_LEVEL: u8 = 7;

/// A heading, a bullet or paragraph with its wrapped lines, a table row, or a fenced block.
#[derive(Clone, Copy)]
pub(crate) struct Block<'a> {
    pub shape: Shape<'a>,
    /// Its lines.
    pub raw: &'a str,
    /// Its content, without marks and trailing comments. For a fence, the opening line.
    pub text: &'a str,
    /// The column of its first mark.
    pub indent: usize,
    /// The keyword that opens a bullet or a paragraph.
    pub lead: Option<Lead<'a>>,
}

/// What sort of block it is.
#[derive(Clone, Copy)]
pub(crate) enum Shape<'a> {
    /// A heading or a bold scenario label. One that Markdown would not show as such is not well formed.
    Heading {
        level: u8,
        well_formed: bool,
    },
    Bullet,
    /// A paragraph, or the part of one that starts at a keyword in its midst.
    Paragraph {
        midst: bool,
    },
    Row,
    Rule,
    Fence(Fence<'a>),
    UnclosedComment,
}

impl<'a> Block<'a> {
    /// Its keyword, if it is written as a step.
    pub(crate) fn step(&self) -> Option<Lead<'a>> {
        self.lead.filter(|lead| lead.word.is_step())
    }

    /// Whether it opens with `word`.
    pub(crate) fn is_led_by(&self, word: Word) -> bool {
        self.lead.is_some_and(|lead| lead.word == word)
    }

    /// Whether it is commentary that opens with NOTE.
    pub(crate) fn is_note(&self) -> bool {
        self.lead.is_some_and(|lead| lead.word == Word::Note && (lead.stands_out() || lead.colon))
    }

    pub(crate) fn is_bullet(&self) -> bool {
        matches!(self.shape, Shape::Bullet)
    }

    pub(crate) fn is_row(&self) -> bool {
        matches!(self.shape, Shape::Row)
    }
}

/// The blocks of a text, in order. HTML comments are left out.
pub(crate) struct Blocks<'a> {
    whole: &'a str,
    rest: &'a str,
    /// The indentation of the outermost bullet of the list that is open.
    list: Option<usize>,
    /// Whether a table is open whose rows do not start with `|`.
    in_bare_table: bool,
    /// Whether a keyword cut the last paragraph short.
    midst: bool,
}

impl<'a> Blocks<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self { whole: text, rest: text, list: None, in_bare_table: false, midst: false }
    }

    /// Reads the block that starts at `line`. A comment or an empty bullet gives none.
    fn block(&mut self, line: Line<'a>) -> Option<Block<'a>> {
        let block = |shape, text| Block { shape, raw: line.raw, text, indent: line.indent, lead: None };
        let midst = std::mem::take(&mut self.midst);
        if line::is_rule(line.text) {
            return Some(block(Shape::Rule, line.text));
        }
        let bullet = bullet(line.text);
        self.list = match self.list {
            Some(indent) if line.indent > indent => Some(indent),
            _ => bullet.map(|_| line.indent),
        };
        let text = bullet.unwrap_or(line.text);
        if text.starts_with("<!--") {
            return self.skip_comment(text).then(|| block(Shape::UnclosedComment, text));
        }
        let inner = Line { text, indent: line.indent + line.text.len() - text.len(), ..line };
        if let Some((fence, rest)) = Fence::read(inner, self.rest, self.list.is_some()) {
            let raw = self.up_to(line.raw, rest);
            self.rest = rest;
            return (fence.closed || !fence.is_empty())
                .then(|| Block { raw, ..block(Shape::Fence(fence), text) });
        }
        if let Some((shape, title)) = heading(inner) {
            return Some(block(shape, inline::without_trailing_marks(title)));
        }
        if bullet.is_none() && (text.starts_with('|') || self.is_bare_row(text)) {
            return Some(block(Shape::Row, inline::without_trailing_marks(text)));
        }
        let lead = Lead::of(text);
        if let Some(label) = lead.and_then(|lead| title::bold_label(text, lead)) {
            let raw = line::span(self.whole, line.raw, label);
            self.resume_after(label);
            return Some(Block {
                raw,
                ..block(Shape::Heading { level: LABEL_LEVEL, well_formed: true }, label)
            });
        }
        if let Some(level) = bullet.is_none().then(|| self.underline(text, lead)).flatten() {
            let (underline, rest) = line::first_line(self.rest);
            self.rest = rest;
            let raw = line::span(self.whole, line.raw, underline);
            return Some(Block { raw, ..block(Shape::Heading { level, well_formed: true }, text) });
        }
        let shape = if bullet.is_some() { Shape::Bullet } else { Shape::Paragraph { midst } };
        Some(self.wrapped(Block { lead, ..block(shape, text) }, line)).filter(|block| !block.text.is_empty())
    }

    /// Adds to a bullet or a paragraph the lines that continue it.
    fn wrapped(&mut self, block: Block<'a>, first: Line<'a>) -> Block<'a> {
        let mut last = Line { text: block.text, ..first };
        let mut in_code = false;
        loop {
            let (next, after) = Line::first(self.rest);
            if next.text.is_empty() || interrupts(&block, first, next) {
                break;
            }
            in_code ^= last.text.bytes().filter(|&byte| byte == b'`').count() % 2 == 1;
            let in_literal = in_code && (block.step().is_some() || !next.text.starts_with(['|', '*']));
            if !in_literal && (next.text.starts_with('|') || table::opens_bare_table(next.text, after)) {
                break;
            }
            if !in_literal && starts_afresh(&block, next.text) {
                self.midst = block.step().is_none();
                break;
            }
            (last, self.rest) = (next, after);
        }
        let text = inline::without_trailing_marks(line::span(self.whole, block.text, last.text));
        let unchanged = text.len() == block.text.len();
        let lead = if unchanged { block.lead } else { Lead::of(text) };
        Block { raw: line::span(self.whole, first.raw, last.raw), text, lead, ..block }
    }

    /// Moves past the comment that `start` opens. Tells whether it hides the rest of the text.
    fn skip_comment(&mut self, start: &'a str) -> bool {
        let inside = line::span(self.whole, &start["<!".len()..], self.rest);
        match inside.find("-->") {
            Some(end) => {
                self.resume_after(&inside[..end + "-->".len()]);
                false
            }
            None => {
                self.resume_after(inside);
                !line::trim(&inside["--".len()..]).is_empty()
            }
        }
    }

    fn is_bare_row(&mut self, text: &str) -> bool {
        self.in_bare_table =
            self.in_bare_table && text.contains('|') || table::opens_bare_table(text, self.rest);
        self.in_bare_table
    }

    /// The level of the heading that the next line makes of `text`. Under mere prose, `---` is a rule.
    fn underline(&self, text: &str, lead: Option<Lead>) -> Option<u8> {
        let mark = self.rest.bytes().next().filter(|mark| matches!(mark, b'=' | b'-'))?;
        let underline = line::trim(line::first_line(self.rest).0);
        if underline.len() < 2 || underline.bytes().any(|byte| byte != mark) {
            return None;
        }
        match mark {
            _ if lead.is_some_and(|lead| lead.word.is_step()) => None,
            b'=' => Some(1),
            _ => (!matches!(Title::of(text), Title::Other)).then_some(2),
        }
    }

    fn resume_after(&mut self, part: &str) {
        self.rest = &line::span(self.whole, part, self.rest)[part.len()..];
    }

    fn up_to(&self, start: &str, rest: &str) -> &'a str {
        line::span(self.whole, start, &rest[..0]).trim_end()
    }
}

impl<'a> Iterator for Blocks<'a> {
    type Item = Block<'a>;

    fn next(&mut self) -> Option<Block<'a>> {
        while !self.rest.is_empty() {
            let line;
            (line, self.rest) = Line::first(self.rest);
            if line.text.is_empty() {
                self.in_bare_table = false;
            } else if let Some(block) = self.block(line) {
                return Some(block);
            }
        }
        None
    }
}

/// The content of a bullet, also of one typed as `-WHEN`.
fn bullet(text: &str) -> Option<&str> {
    let is_step = |rest: &&str| Lead::of(rest).is_some_and(|lead| lead.word.is_step() && lead.stands_out());
    line::after_bullet(text).or_else(|| text.strip_prefix('-').filter(is_step))
}

fn heading(line: Line<'_>) -> Option<(Shape<'_>, &str)> {
    let line::Hashes { level, title, well_formed } = line::hashes(line.text)?;
    // One deeply indented `#` is a comment in a piece of code.
    let is_plain_heading = well_formed && (line.indent < 4 || level > 1);
    (is_plain_heading || Title::of(title).names_an_item())
        .then_some((Shape::Heading { level, well_formed }, title))
}

/// Whether the marks of `next` end the open block, whose first line is `first`.
fn interrupts(open: &Block, first: Line, next: Line) -> bool {
    let hangs = next.indent > first.indent && (open.is_bullet() || open.step().is_some());
    if let Some(content) = bullet(next.text) {
        // A sentence may wrap before a number and its full stop, or before a dash.
        let is_wrap = hangs && !next.text.starts_with(['-', '*', '+', '•', '・', '1']);
        return !is_wrap || Lead::of(content).is_some_and(|lead| lead.stands_out());
    }
    let margin = line::skip_margin(next.raw, false, usize::MAX).0;
    next.quoted && !first.quoted && margin <= first.indent
        || next.text.starts_with("<!--")
        || line::is_rule(next.text)
        || fence::marks(next.text).is_some()
        || heading(next).is_some()
}

/// Whether a line with no marks opens with a keyword, and is no mere wrap of the open block.
fn starts_afresh(open: &Block, text: &str) -> bool {
    let Some(lead) = Lead::of(text) else {
        return open.step().is_none() && words::misspelt_keyword(text).is_some();
    };
    match lead.word {
        Word::Scenario => !lead.is_lower_case() && matches!(Title::of(text), Title::Scenario(_)),
        Word::Examples => lead.colon && lead.rest.is_empty(),
        Word::Note | Word::Test | Word::Verifies => lead.marked || lead.stands_out() && lead.colon,
        Word::From | Word::To => lead.stands_out() && lead.colon,
        word if !word.is_step() => false,
        _ if lead.stands_out() => true,
        word => match open.step() {
            Some(_) if open.is_bullet() => !lead.is_lower_case() && !word.continues(),
            Some(above) => !lead.is_lower_case() || above.is_lower_case() || !word.continues(),
            None => !lead.is_lower_case(),
        },
    }
}
