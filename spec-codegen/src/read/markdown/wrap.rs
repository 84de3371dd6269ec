//! Decides whether a line continues the bullet or paragraph above it, or starts something new.

use super::blocks::{self, Block};
use super::line::{self, Line};
use super::{fence, inline, table};
use crate::read::title::{self, Title};
use crate::read::words::{self, Lead, Word};

/// A bullet or a paragraph that more lines may continue.
pub(super) struct Wrap<'b, 'a> {
    /// The text of its last line.
    pub last: &'a str,
    block: &'b Block<'a>,
    first: Line<'a>,
    /// The mark that would close the code span or the quotation that is open before `last`.
    literal: Option<&'a str>,
}

impl<'b, 'a> Wrap<'b, 'a> {
    pub(super) fn new(block: &'b Block<'a>, first: Line<'a>) -> Self {
        Self { last: block.text, block, first, literal: None }
    }

    /// Takes `next` if it continues the block. The text `after` it tells whether it heads a table.
    pub(super) fn takes(&mut self, next: Line<'a>, after: &str) -> bool {
        if next.text.is_empty() || self.is_interrupted_by(next) {
            return false;
        }
        let marks = inline::marks(self.last, &['"', '„', '“', '”']);
        self.literal = marks.fold(self.literal, |open, (_, mark)| match (open, mark) {
            (None, "„") => Some("“"),
            (None, "“") => Some("”"),
            (None, "”") => None,
            (None, _) => Some(mark),
            _ => open.filter(|&closer| closer != mark),
        });
        // A step with a stray mark is unbound whatever it takes in, but commentary would hide what it took.
        let in_literal =
            self.literal.is_some() && self.block.step().is_some() && !next.text.starts_with("**");
        let is_table = next.text.starts_with('|') || table::opens_bare_table(next.text, after);
        let continues = in_literal || !is_table && !self.starts_afresh(next.text);
        if continues {
            self.last = next.text;
        }
        continues
    }

    /// Whether the marks of `next` start another block.
    fn is_interrupted_by(&self, next: Line) -> bool {
        if let Some(content) = blocks::bullet(next.text) {
            // A sentence may wrap before a number and its full stop, or before a dash.
            let hangs =
                next.indent > self.first.indent && (self.block.is_bullet() || self.block.step().is_some());
            let is_wrap = hangs && !next.text.starts_with(['-', '*', '+', '•', '・', '1']);
            return !is_wrap || Lead::of(content).is_some_and(|lead| lead.stands_out());
        }
        let opens_quote = next.quoted && !self.first.quoted;
        opens_quote && line::skip_margin(next.raw, false, usize::MAX).0 <= self.first.indent
            || next.text.starts_with("<!--")
            || line::is_rule(next.text)
            || fence::marks(next.text).is_some()
            || blocks::heading(next).is_some()
    }

    /// Whether a line with no marks opens with a keyword, and not with a word of a sentence.
    fn starts_afresh(&self, text: &str) -> bool {
        let Some(lead) = Lead::of(text) else {
            return self.block.step().is_none() && words::misspelt_keyword(text).is_some();
        };
        match lead.word {
            Word::Step(_) | Word::And => lead.stands_out() || self.starts_plain_step(lead),
            Word::Scenario => {
                title::bold_label(text, lead).is_some()
                    || !lead.reads_as_prose() && matches!(Title::of(text), Title::Scenario(_))
            }
            Word::Examples => lead.colon && lead.rest.is_empty(),
            Word::Note | Word::Test | Word::Verifies => {
                lead.marked && lead.is_in_capitals() || lead.colon && !lead.reads_as_prose()
            }
            Word::From | Word::To => {
                lead.colon && (self.block.is_led_by(Word::From) || self.block.is_led_by(Word::To))
            }
            _ => false,
        }
    }

    fn starts_plain_step(&self, lead: Lead) -> bool {
        let joins = lead.word == Word::And;
        match self.block.step() {
            Some(_) if self.block.is_bullet() => !lead.reads_as_prose() && !joins,
            Some(above) => !lead.reads_as_prose() || above.reads_as_prose() || !joins,
            None => !lead.reads_as_prose() || !joins && self.last.ends_with(['.', ':', '。', '：']),
        }
    }
}
