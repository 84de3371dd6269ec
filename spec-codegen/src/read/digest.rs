//! The fingerprint of what an item says. `conformance.lock` stores it, so it must not change between versions.

use unicode_normalization::UnicodeNormalization;

use super::markdown::blocks::{Block, Blocks, Shape};
use super::markdown::inline;
use super::markdown::line::{is_blank, is_invisible, is_unspaced};
use super::markdown::table;
use super::words::{Lead, Word};
use super::{item, loose};
use crate::fingerprint::Fingerprint;
use crate::spec::{Entry, Passage};

/// Digests all that an item says, less its title, its TEST bullets and its comments.
///
/// Wrapping, emphasis, list markers, table padding, the order of columns and line ends are no change.
pub fn fingerprint(entry: &Entry) -> Fingerprint {
    of_passages(&entry.passages)
}

pub(super) fn of_passages(passages: &[Passage]) -> Fingerprint {
    let mut prose = Wording::default();
    let mut cells = Vec::new();
    for passage in passages {
        match *passage {
            Passage::Lines(lines) => Blocks::new(lines).for_each(|block| prose.block(&block)),
            Passage::Cell { column, text } => {
                cells.push((Wording::of(column).to_lowercase(), Wording::of(text)))
            }
        }
    }
    cells.sort();
    cells
        .iter()
        .fold(Fingerprint::default().and(prose.0), |digest, (column, text)| digest.and(column).and(text))
}

/// Text in one spelling: words with one space between them, and literals as they are.
#[derive(Default)]
struct Wording(String);

impl Wording {
    fn of(text: &str) -> String {
        let mut wording = Self::default();
        wording.inline(text);
        wording.0
    }

    fn block(&mut self, block: &Block) {
        let names_tests = |lead: Lead| lead.word == Word::Test && item::test_names(lead).is_some();
        match (block.shape, block.lead) {
            (Shape::Rule | Shape::UnclosedComment, _) => {}
            // No spec holds a NUL, so no words can pass for a block.
            (Shape::Fence(fence), _) => self.0.extend(["\0", &fence.content(), "\0"]),
            (Shape::Row, _) if table::is_delimiter(block.text) => {}
            (Shape::Row, _) => self.row(block.text),
            (_, Some(lead)) if loose::is_link(block) && names_tests(lead) => {}
            (_, Some(lead)) if lead.word.is_step() => self.step(block.text, lead),
            _ => self.inline(block.text),
        }
    }

    fn row(&mut self, text: &str) {
        for cell in table::split(text, true) {
            self.0.push('|');
            self.inline(cell);
        }
    }

    /// Adds a step without the colon after its keyword.
    fn step(&mut self, text: &str, lead: Lead) {
        self.inline(lead.spelling);
        // Emphasis that opens before the keyword may close anywhere after it.
        let opening = text.split(lead.spelling).next().filter(|_| !lead.marked).unwrap_or_default();
        self.inline(&format!("{opening}{}", lead.rest));
    }

    fn inline(&mut self, raw: &str) {
        let text = inline::unwrapped(raw);
        let mut markup = inline::markup(&text).into_iter().peekable();
        let mut literals = Literals::default();
        let mut spaced = true;
        let mut at = 0;
        while at < text.len() {
            let rest = &text[at..];
            while markup.next_if(|mark| mark.start < at).is_some() {}
            if let Some(mark) = markup.next_if(|mark| mark.start == at) {
                at = mark.end;
            } else if let Some((content, length)) = literals.at_start_of(rest) {
                let mark = if rest.starts_with('`') { "`" } else { "\"" };
                self.push(std::mem::take(&mut spaced), mark);
                self.0.extend([content, mark]);
                at += length;
            } else {
                let first = rest.chars().next().map_or(1, char::len_utf8);
                let end = rest[first..]
                    .find(|c| is_blank(c) || "*_<`\"“".contains(c))
                    .map_or(rest.len(), |end| first + end);
                let end = if rest.starts_with(is_blank) { first } else { end };
                if rest.starts_with(char::is_whitespace) {
                    spaced = true;
                } else if !rest.starts_with(is_invisible) {
                    // Formatters escape a `*` or `_` that could be taken for emphasis.
                    let word = rest[..end].strip_suffix('\\').filter(|_| rest[end..].starts_with(['*', '_']));
                    self.push(std::mem::take(&mut spaced), word.unwrap_or(&rest[..end]));
                }
                at += end;
            }
        }
    }

    fn push(&mut self, spaced: bool, word: &str) {
        // Chinese and Japanese wrap between any two characters.
        let is_wide = |c| is_unspaced(c) || matches!(c, '\u{3000}'..='\u{303f}' | '\u{ff00}'..='\u{ffef}');
        if spaced && !self.0.is_empty() && !self.0.ends_with(is_wide) && !word.starts_with(is_wide) {
            self.0.push(' ');
        }
        if word.is_ascii() { self.0.push_str(word) } else { self.0.extend(word.nfc()) }
    }
}

/// Finds code spans and quoted text. After a mark that never closes, it seeks no more of that kind.
#[derive(Default)]
struct Literals {
    open_code: bool,
    open_quote: bool,
}

impl Literals {
    /// The content of the literal that opens `text`, and its length with its marks.
    fn at_start_of<'t>(&mut self, text: &'t str) -> Option<(&'t str, usize)> {
        let found;
        if text.starts_with('`') && !self.open_code {
            found = inline::code_span(text);
            self.open_code = found.is_none();
        } else {
            found = text.strip_prefix(['"', '“']).filter(|_| !self.open_quote)?.split_once(['"', '”']);
            self.open_quote = found.is_none();
        }
        found.map(|(content, after)| (content, text.len() - after.len()))
    }
}
