//! Reads a `steps.md`: the phrases that a project defines, each with its body.

use super::markdown::blocks::{Block, Blocks, Shape};
use super::markdown::line;
use super::steps::{self, Steps};
use super::title::Title;
use super::words::{self, Lead, Word};
use super::{frontmatter, loose};
use crate::diagnostic::Diagnostic;
use crate::source::{Arena, Source};
use crate::spec::{Definition, Step};

/// Reads the definitions in a `steps.md`. Whatever looks like a part of one but is in none is an error.
pub fn definitions<'a>(arena: &'a Arena, source: &'a Source<'a>) -> (Vec<Definition<'a>>, Vec<Diagnostic>) {
    let blocks: Vec<_> = Blocks::new(frontmatter::split(source.text).1).collect();
    let mut reader = Reader {
        source,
        definitions: Vec::new(),
        diagnostics: loose::malformed(source, &blocks).collect(),
        headings: Vec::new(),
        body: Steps::new(arena, source),
        last_heading: None,
        orphan_reported: false,
    };
    blocks.iter().for_each(|block| reader.block(block));
    reader.close();
    (reader.definitions, reader.diagnostics)
}

struct Reader<'a> {
    source: &'a Source<'a>,
    definitions: Vec<Definition<'a>>,
    diagnostics: Vec<Diagnostic>,
    headings: Vec<Step<'a>>,
    body: Steps<'a>,
    /// The last block, if it was a phrase, whose body the next one would share.
    last_heading: Option<&'a str>,
    /// Whether a bullet under the current heading was reported as belonging to no phrase.
    orphan_reported: bool,
}

impl<'a> Reader<'a> {
    fn block(&mut self, block: &Block<'a>) {
        let last_heading = self.last_heading.take();
        let in_note = self.body.is_in_note(block);
        match block.shape {
            Shape::Heading { .. } => self.heading(block, last_heading),
            _ if block.is_note() => self.body.note(block),
            _ if in_note || self.body.attach(block) => {}
            Shape::Paragraph { tight } => self.paragraph(block, tight),
            Shape::Bullet => self.bullet(block),
            Shape::Fence(_) | Shape::Row if !self.headings.is_empty() => self.unread(block),
            _ => self.body.close(),
        }
    }

    fn heading(&mut self, block: &Block<'a>, last_heading: Option<&'a str>) {
        let text = block.text;
        // A comment between two phrases may be the first one's body, switched off.
        let after_heading = last_heading.is_some_and(|last| {
            !line::span(self.source.text, last, block.raw)[last.len()..].trim_start().starts_with("<!--")
        });
        let phrase = match Lead::of(text) {
            Some(Lead { word: Word::Step(keyword), rest, .. }) => {
                Some(steps::step(self.source, keyword, rest))
            }
            _ => None,
        };
        if phrase.is_none() || !after_heading {
            self.close();
        }
        self.orphan_reported = false;
        self.last_heading = phrase.is_some().then_some(block.raw);
        self.headings.extend(phrase);
        if matches!(Title::of(text), Title::Scenario(_)) {
            self.orphan_reported = true;
            self.error(
                text,
                "a steps.md defines phrases, and its scenarios are not read",
                "move it into a spec",
            );
        }
        let continues = Lead::of(text).filter(|lead| lead.word == Word::And && lead.stands_out());
        if let Some(word) = words::misspelt_keyword(text).or(continues.map(|lead| lead.spelling)) {
            self.orphan_reported = true;
            self.error(
                word,
                &format!("`{word}` does not start a phrase"),
                "start the heading with GIVEN, WHEN or THEN",
            );
        }
    }

    fn bullet(&mut self, block: &Block<'a>) {
        match self.headings.first() {
            Some(_) if self.body.is_under_step(block) => {
                self.error(
                    block.text,
                    "no bullet reads this list",
                    "end the bullet above it with a colon, and keep the list one level deep",
                );
            }
            Some(heading) => {
                // A plain "when" or "given" may be the first word of a phrase.
                match block.step().filter(Lead::stands_out) {
                    Some(lead) => self.keyworded(block, lead),
                    None => self.body.push(block, heading.keyword, false, block.text),
                }
            }
            None if std::mem::replace(&mut self.orphan_reported, true) => {}
            None => {
                let help =
                    "put a heading that starts with GIVEN, WHEN or THEN above it, or start it with NOTE";
                self.error(block.text, "this bullet belongs to no phrase", help);
            }
        }
    }

    /// Adds a bullet that has a keyword of its own, or continues the one before it.
    fn keyworded(&mut self, block: &Block<'a>, lead: Lead<'a>) {
        let keyword = match lead.word {
            Word::Step(keyword) => keyword,
            _ => self.body.as_slice().last().unwrap_or(&self.headings[0]).keyword,
        };
        self.body.push(block, keyword, false, lead.rest);
    }

    fn paragraph(&mut self, block: &Block<'a>, tight: bool) {
        let unspaced = line::hashes(block.text).and_then(|heading| Lead::of(heading.title));
        if unspaced.is_some_and(|lead| lead.word.is_step()) {
            self.diagnostics.push(loose::malformed_heading(self.source, block.text));
            self.close();
            self.orphan_reported = true;
            return;
        }
        match (block.step(), self.body.last_keyword().filter(|_| tight)) {
            // A bullet may wrap before AND.
            (Some(lead), Some(_)) => return self.keyworded(block, lead),
            (Some(lead), None) if lead.stands_out() && !tight => {
                self.error(
                    block.text,
                    "this is neither a phrase nor a part of one",
                    "write a phrase as a heading, and its body as bullets",
                );
            }
            (None, Some(_)) => self.unread(block),
            _ if !self.headings.is_empty() && self.body.is_unfenced(block) => self.unread(block),
            _ => {}
        }
        self.body.close();
    }

    fn unread(&mut self, block: &Block) {
        let help = "a bullet carries one fenced block, directly under it; put a blank line before commentary";
        self.error(block.text, "no bullet takes this", help);
    }

    fn close(&mut self) {
        if !self.headings.is_empty() {
            self.definitions
                .push(Definition { headings: std::mem::take(&mut self.headings), body: self.body.take() });
        }
    }

    fn error(&mut self, at: &str, message: &str, help: &str) {
        self.diagnostics.push(Diagnostic::error("outside_phrase", self.source, at, message).with_help(help));
    }
}
