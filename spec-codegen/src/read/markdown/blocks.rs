//! Splits a text into blocks, line by line.
//!
//! This is more forgiving than CommonMark, which would fold a step or a table row into the paragraph above it.

use super::fence::{self, Fence};
use super::line::{self, Line};
use super::wrap::Wrap;
use super::{inline, table};
use crate::read::title::{self, Title};
use crate::read::words::{self, Lead, Word};

/// The level of a bold label, which is below that of every real heading.
const LABEL_LEVEL: u8 = 7;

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
    /// A paragraph. It is tight when no blank line parts it from the text above.
    Paragraph {
        tight: bool,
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
    /// The shape of the last block, unless a blank line has come since.
    above: Option<Shape<'a>>,
    /// Whether any fence so far held an item, which a fence that lost its end may have hidden.
    fenced_item: bool,
}

impl<'a> Blocks<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self { whole: text, rest: text, list: None, above: None, fenced_item: false }
    }

    /// Reads the block that starts at `line`. A comment or an empty bullet gives none.
    fn block(&mut self, line: Line<'a>) -> Option<Block<'a>> {
        let block = |shape, text| Block { shape, raw: line.raw, text, indent: line.indent, lead: None };
        if line::is_rule(line.text) {
            return Some(block(Shape::Rule, line.text));
        }
        let bullet = bullet(line.text);
        self.list = self.list.filter(|&indent| line.indent > indent).or(bullet.map(|_| line.indent));
        let text = bullet.unwrap_or(line.text);
        let inner = Line { text, indent: line.indent + line.text.len() - text.len(), ..line };
        if text.starts_with("<!--") {
            return self.skip_comment(text).then(|| block(Shape::UnclosedComment, text));
        }
        if let Some((fence, rest)) = Fence::read(inner, self.rest, self.list.is_some()) {
            self.rest = rest;
            self.fenced_item |= fence.holds_item;
            let is_harmless_leftover =
                !fence.closed && fence.is_empty() && rest.is_empty() && !self.fenced_item;
            return (!is_harmless_leftover).then(|| self.so_far(block(Shape::Fence(fence), text)));
        }
        if let Some((shape, title)) = heading(inner) {
            return Some(block(shape, inline::without_trailing_marks(title)));
        }
        if bullet.is_none() && self.is_row(text) {
            return Some(block(Shape::Row, inline::without_trailing_marks(text)));
        }
        let lead = Lead::of(text);
        if let Some(label) =
            lead.and_then(|lead| title::bold_label(text, lead)).filter(|_| self.is_whole(line))
        {
            self.resume_after(label);
            return Some(self.so_far(block(Shape::Heading { level: LABEL_LEVEL, well_formed: true }, label)));
        }
        if bullet.is_some() {
            return self.wrapped(Block { lead, ..block(Shape::Bullet, text) }, line);
        }
        if let Some(level) = self.underline(text, lead) {
            self.rest = line::first_line(self.rest).1;
            return Some(self.so_far(block(Shape::Heading { level, well_formed: true }, text)));
        }
        let tight = self.above.is_some_and(|above| !matches!(above, Shape::Heading { .. } | Shape::Rule));
        self.wrapped(Block { lead, ..block(Shape::Paragraph { tight }, text) }, line)
    }

    /// Adds to a bullet or a paragraph the lines that continue it.
    fn wrapped(&mut self, block: Block<'a>, first: Line<'a>) -> Option<Block<'a>> {
        let mut wrap = Wrap::new(&block, first);
        loop {
            let (next, after) = Line::first(self.rest);
            if !wrap.takes(next, after) {
                break;
            }
            self.rest = after;
        }
        let text = inline::without_trailing_marks(line::span(self.whole, block.text, wrap.last));
        let lead = if text.len() == block.text.len() { block.lead } else { Lead::of(text) };
        (!text.is_empty()).then(|| self.so_far(Block { text, lead, ..block }))
    }

    /// Moves past the comment that `start` opens. Tells whether it has no end of its own, and so hides text.
    fn skip_comment(&mut self, start: &'a str) -> bool {
        let all = line::span(self.whole, start, self.rest);
        let Some((inside, _)) = all["<!".len()..].split_once("-->") else {
            self.resume_after(all);
            return !line::trim(&all["<!--".len()..]).is_empty();
        };
        self.resume_after(&all[.."<!".len() + inside.len() + "-->".len()]);
        // The end of a later comment would pass for the end of this one.
        let before_next = inside.rsplit_once("<!--").map_or("", |(before, _)| before);
        before_next.lines().any(|line| fence::opens_item(line::trim(line)))
    }

    /// Whether `line` is a whole one, and not what a comment or a label left of one.
    fn is_whole(&self, line: Line) -> bool {
        let before = line::span(self.whole, &self.whole[..0], &line.raw[..0]);
        before.is_empty() || before.ends_with('\n')
    }

    fn is_row(&self, text: &str) -> bool {
        text.starts_with('|')
            || matches!(self.above, Some(Shape::Row)) && text.contains('|')
            || table::opens_bare_table(text, self.rest)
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

    /// `block`, with all the lines that were read since its first.
    fn so_far(&self, block: Block<'a>) -> Block<'a> {
        Block { raw: line::span(self.whole, block.raw, &self.rest[..0]).trim_end(), ..block }
    }
}

impl<'a> Iterator for Blocks<'a> {
    type Item = Block<'a>;

    fn next(&mut self) -> Option<Block<'a>> {
        while !self.rest.is_empty() {
            let line;
            (line, self.rest) = Line::first(self.rest);
            if line.text.is_empty() {
                self.above = self.above.filter(|_| !self.is_whole(line));
            } else if let Some(block) = self.block(line) {
                self.above = Some(block.shape);
                return Some(block);
            }
        }
        None
    }
}

/// The content of a bullet, also of one typed as `-WHEN`.
pub(super) fn bullet(text: &str) -> Option<&str> {
    line::after_bullet(text).or_else(|| text.strip_prefix('-').filter(|rest| words::is_marked_step(rest)))
}

/// The shape and the title of the heading that `line` is, or was meant to be.
pub(super) fn heading(line: Line<'_>) -> Option<(Shape<'_>, &str)> {
    let line::Hashes { level, title, well_formed } = line::hashes(line.text)?;
    // One deeply indented `#` is a comment in a piece of code.
    let is_plain_heading = well_formed && (line.indent < 4 || level > 1);
    (is_plain_heading || Title::of(title).names_an_item())
        .then_some((Shape::Heading { level, well_formed }, title))
}
