//! Reads the body of a scenario, a Background or a requirement into entries.

use super::examples::Examples;
use super::markdown::blocks::{Block, Shape};
use super::markdown::{inline, line};
use super::steps::Steps;
use super::words::{self, Lead, Word};
use super::{formal, loose};
use crate::source::{Arena, Source};
use crate::spec::{Entry, Extras, Keyword, Kind, Passage, Stray};

const PLAIN_BULLET: &str = "this bullet is not a step: start it with GIVEN, WHEN, THEN, AND or BUT, or with NOTE if it is commentary";
const NESTED_LIST: &str =
    "no step reads this list: end the step above it with a colon, and keep the list one level deep";
const UNKNOWN_KEYWORD: &str =
    "this is not a keyword: a step starts with GIVEN, WHEN, THEN, AND or BUT, and commentary with NOTE";
const DRESSED_KEYWORD: &str =
    "this looks like a step: take away the marks around its keyword, or start it with NOTE";
const TABLE: &str =
    "no step reads this table: put a line `Examples:` above it to run the scenario once for each row";
const BLOCK: &str = "no step takes this block: a step carries one fenced block, directly under it";
const UNFENCED: &str = "no step reads this: write it as a step, or as a fenced block directly under one";
const NOTHING_TO_CONTINUE: &str =
    "there is no step before this one to continue: start with GIVEN, WHEN or THEN";
const EMPTY_STEP: &str = "this step says nothing after its keyword";
const TEST_NAME: &str = "a link to a test is **TEST**, then each name in backticks";
const STEP_HEADING: &str = "a heading is not a step: write it as a bullet";

/// An item while its blocks are being read.
pub(super) struct Item<'a> {
    /// Whether an error was reported in it.
    pub has_error: bool,
    source: &'a Source<'a>,
    kind: Kind,
    title: &'a str,
    heading: &'a str,
    last: &'a str,
    steps: Steps<'a>,
    /// The keyword that AND would continue.
    keyword: Option<Keyword>,
    /// Whether a TEST bullet could not be read. The others alone must not prove the item.
    lost_test: bool,
    extras: Extras<'a>,
    passages: Vec<Passage<'a>>,
    examples: Examples<'a>,
}

impl<'a> Item<'a> {
    pub(super) fn new(
        arena: &'a Arena,
        source: &'a Source<'a>,
        kind: Kind,
        heading: &Block<'a>,
        title: &'a str,
    ) -> Self {
        Self {
            has_error: false,
            source,
            kind,
            title,
            heading: heading.raw,
            last: heading.raw,
            steps: Steps::new(arena, source),
            keyword: None,
            lost_test: false,
            extras: Extras::default(),
            passages: Vec::with_capacity(1),
            examples: Examples::default(),
        }
    }

    /// Lets a first AND continue the last step of a Background.
    pub(super) fn after(self, keyword: Option<Keyword>) -> Self {
        Self { keyword, ..self }
    }

    /// Reads blocks that are steps, or else commentary, examples, links or strays.
    pub(super) fn read(&mut self, mut blocks: &[Block<'a>]) {
        while let Some(label) = Examples::find(blocks) {
            self.read_steps(&blocks[..label]);
            self.steps.close();
            let length = self.examples.read(&blocks[label..]);
            self.last = blocks[label + length - 1].raw;
            blocks = &blocks[label + length..];
        }
        self.read_steps(blocks);
    }

    /// Reads blocks that state a requirement. Only their links count.
    pub(super) fn read_statement(&mut self, blocks: &[Block<'a>]) {
        self.keep_text(blocks);
        blocks.iter().filter_map(loose::marked_link).for_each(|lead| self.link(lead));
    }

    pub(super) fn has_steps(&self) -> bool {
        !self.steps.as_slice().is_empty() || self.extras.stray.is_some()
    }

    /// Its first TEST or VERIFIES link.
    pub(super) fn first_link(&self) -> Option<&'a str> {
        self.extras.tests.first().or(self.extras.properties.first()).copied()
    }

    /// Its entry, and the Examples that may make several of it.
    pub(super) fn finish(mut self) -> (Entry<'a>, Examples<'a>) {
        let steps = self.steps.take();
        if let Some(empty) = steps.iter().find(|step| step.text.is_empty() && step.bullet.is_none()) {
            self.stray(line::trim(self.source.line(self.source.line_of(empty.text))), EMPTY_STEP);
        }
        if self.lost_test {
            self.extras.tests.clear();
        }
        let has_extras = self.extras.stray.is_some() || self.first_link().is_some();
        let entry = Entry {
            last_line: self.source.line_of(&self.last[self.last.len()..]),
            has_error: self.has_error,
            steps: steps.into(),
            extras: has_extras.then(|| Box::new(self.extras)),
            passages: self.passages.into(),
            ..entry(self.source, self.kind, self.title, self.heading)
        };
        (entry, self.examples)
    }

    fn read_steps(&mut self, blocks: &[Block<'a>]) {
        self.keep_text(blocks);
        blocks.iter().for_each(|block| self.block(block));
    }

    fn keep_text(&mut self, blocks: &[Block<'a>]) {
        if let (Some(first), Some(last)) = (blocks.first(), blocks.last()) {
            self.passages.push(Passage::Lines(line::span(self.source.text, first.raw, last.raw)));
            self.last = last.raw;
        }
    }

    fn block(&mut self, block: &Block<'a>) {
        let in_note = self.steps.is_in_note(block);
        let nested = block.is_bullet() && self.steps.is_under_step(block);
        // In a list under a step or a note, a plain "and" or "When" may just open a sentence.
        let is_sentence =
            |lead: Lead| in_note || nested && (self.steps.expects_list() || lead.reads_as_prose());
        match block.lead {
            Some(lead) if lead.word.is_step() && (lead.marked || lead.stands_out() || !is_sentence(lead)) => {
                self.step(block, lead)
            }
            Some(lead) if loose::is_link(block) => {
                self.steps.close();
                self.link(lead);
            }
            _ if block.is_note() => self.steps.note(block),
            _ if in_note && words::misspelt_keyword(block.text).is_none() => {}
            _ if self.steps.attach(block) => {}
            _ => self.other(block, nested),
        }
    }

    fn step(&mut self, block: &Block<'a>, lead: Lead<'a>) {
        if let Word::Step(keyword) = lead.word {
            self.keyword = Some(keyword);
        }
        match self.keyword {
            Some(keyword) => self.steps.push(block, keyword, lead.word == Word::And, lead.rest),
            None => self.stray(lead.spelling, NOTHING_TO_CONTINUE),
        }
    }

    fn link(&mut self, lead: Lead<'a>) {
        if lead.word == Word::Verifies {
            self.extras.properties.extend(formal::references_or_name(lead.rest));
            return;
        }
        match test_names(lead) {
            Some(names) => self.extras.tests.extend(names),
            None => {
                self.lost_test = true;
                self.stray(lead.spelling, TEST_NAME);
            }
        }
    }

    /// Takes a block that is no part of a step as commentary, or else as a stray.
    fn other(&mut self, block: &Block<'a>, nested: bool) {
        let keyword = words::misspelt_keyword(block.text).or_else(|| words::bold_capitals(block.text));
        let is_markup = ["<table", "<ul", "<ol", "<li", "<pre", "<b>", "<strong>", "##"]
            .iter()
            .any(|mark| block.text.starts_with(mark));
        match (block.shape, keyword) {
            (Shape::Bullet | Shape::Paragraph { .. }, Some(keyword)) if !nested => {
                self.stray(keyword, UNKNOWN_KEYWORD)
            }
            (Shape::Paragraph { .. }, _) if words::dressed_keyword(block.text).is_some() => {
                self.stray(block.text, DRESSED_KEYWORD)
            }
            (Shape::Bullet, _) if block.is_led_by(Word::Test) => self.stray(block.text, TEST_NAME),
            (Shape::Bullet, _) => self.stray(block.text, if nested { NESTED_LIST } else { PLAIN_BULLET }),
            (Shape::Row, _) => self.stray(block.text, TABLE),
            (Shape::Fence(_), _) => self.stray(block.text, BLOCK),
            (Shape::Paragraph { .. }, _) if is_markup || self.steps.is_unfenced(block) => {
                self.stray(block.text, UNFENCED)
            }
            (Shape::Heading { .. }, _) if Lead::of(block.text).is_some_and(|lead| lead.word.is_step()) => {
                self.stray(block.text, STEP_HEADING);
            }
            _ => {}
        }
        self.steps.close();
    }

    fn stray(&mut self, text: &'a str, problem: &'static str) {
        self.extras.stray.get_or_insert(Stray { source: self.source, text, problem });
    }
}

/// An entry that holds nothing yet, on the line of `place`. It is given its id once all specs are read.
pub(super) fn entry<'a>(source: &'a Source<'a>, kind: Kind, title: &'a str, place: &str) -> Entry<'a> {
    let line = source.line_of(place);
    Entry {
        id: "",
        id_is_repeated: false,
        kind,
        source,
        title,
        line,
        last_line: line,
        requirement: None,
        has_error: false,
        steps: Box::default(),
        extras: None,
        passages: Box::default(),
    }
}

/// The names after TEST: code spans, which a remark may follow, or else one bare word.
pub(super) fn test_names(lead: Lead<'_>) -> Option<Vec<&str>> {
    let is_joiner = |c: char| line::is_blank(c) || matches!(c, ',' | ';' | '.' | '、' | '，');
    let mut names = Vec::new();
    let mut rest = lead.rest;
    while let Some((name, after)) = inline::code_span(rest) {
        names.push(Some(line::trim(name)).filter(|name| !name.is_empty())?);
        rest = after.trim_start_matches(is_joiner);
        rest = rest.strip_prefix("and").map_or(rest, |rest| rest.trim_start_matches(is_joiner));
    }
    if names.is_empty() {
        let is_name =
            lead.is_in_capitals() && !rest.is_empty() && !rest.contains(|c| line::is_blank(c) || c == '`');
        return is_name.then(|| vec![rest]);
    }
    (rest.is_empty() || lead.is_in_capitals() && !rest.contains('`')).then_some(names)
}
