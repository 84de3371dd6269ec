//! Follows the headings of a file, and hands the blocks under each to the item or table that they belong to.

use super::document::{Document, Group};
use super::formal::tables::TableReader;
use super::item::Item;
use super::markdown::blocks::{Block, Blocks, Shape};
use super::markdown::line;
use super::title::{self, Operation, Tables, Title};
use super::words;
use super::{changes, frontmatter, loose};
use crate::source::{Arena, Source};
use crate::spec::{Kind, Requirement};

/// Reads one file.
pub(super) fn read<'a>(arena: &'a Arena, source: &'a Source<'a>, capability: &'a str) -> Document<'a> {
    let (yaml, text) = frontmatter::split(source.text);
    let mut outline = Outline {
        arena,
        source,
        document: Document::empty(source, capability),
        enclosing: Vec::new(),
        group: Group::default(),
        requirement: None,
        open: None,
        tables: TableReader::new(source),
    };
    let mut section = Vec::new();
    let mut heading = None;
    for block in Blocks::new(text) {
        if let Shape::Heading { level, .. } = block.shape {
            let next = Heading { level, title: Title::of(block.text) };
            outline.section(heading, &section, Some(next));
            heading = Some(next);
            section.clear();
        }
        section.push(block);
    }
    outline.section(heading, &section, None);
    outline.close_group();
    let mut document = outline.document;
    document.formal = outline.tables.finish(yaml, &mut document.diagnostics);
    document
}

#[derive(Clone, Copy)]
struct Heading<'a> {
    level: u8,
    title: Title<'a>,
}

struct Outline<'a> {
    arena: &'a Arena,
    source: &'a Source<'a>,
    document: Document<'a>,
    /// The headings that the current one is under, outermost first. Scenarios are not among them.
    enclosing: Vec<Heading<'a>>,
    group: Group<'a>,
    /// The text of the group's requirement, which may become an item of its own.
    requirement: Option<Item<'a>>,
    /// The scenario or Background that deeper headings still belong to.
    open: Option<(Heading<'a>, Item<'a>)>,
    tables: TableReader<'a>,
}

impl<'a> Outline<'a> {
    /// Reads `blocks`, which are a heading and all up to the `next`, or the text above the first heading.
    fn section(&mut self, heading: Option<Heading<'a>>, blocks: &[Block<'a>], next: Option<Heading>) {
        let errors = self.document.diagnostics.len();
        self.document.diagnostics.extend(loose::malformed(self.source, blocks));
        let has_error = self.document.diagnostics.len() > errors;
        match heading {
            Some(heading) if self.continues_item(heading, blocks) => {
                self.open.iter_mut().for_each(|(_, item)| item.read(blocks));
            }
            Some(heading) => self.begin(heading, blocks, next),
            None => self.prose(blocks),
        }
        if let Some(item) = self.open.as_mut().map(|(_, item)| item).or(self.requirement.as_mut()) {
            item.has_error |= has_error;
        }
    }

    /// Whether a heading is only a part of the open scenario, as `##### Examples` is.
    fn continues_item(&self, heading: Heading, blocks: &[Block]) -> bool {
        let Some((open, _)) = &self.open else { return false };
        let (text, body) = (blocks[0].text, &blocks[1..]);
        match heading.title {
            Title::Scenario(_) | Title::Requirement(_) | Title::Tables(Tables::Scenarios) => false,
            Title::Examples if body.iter().any(Block::is_row) => {
                self.enclosing.last().is_none_or(|outer| heading.level > outer.level)
            }
            Title::Background if loose::holds_background(body) => false,
            _ => heading.level > open.level && !self.is_keywordless_scenario(text, body),
        }
    }

    fn begin(&mut self, heading: Heading<'a>, blocks: &[Block<'a>], next: Option<Heading>) {
        let is_beside_item = self.open.as_ref().is_some_and(|(open, _)| open.level == heading.level);
        self.close_item();
        self.leave(heading);
        let (block, body) = (&blocks[0], &blocks[1..]);
        let heading = Heading { title: self.role(heading, blocks, next), ..heading };
        match heading.title {
            Title::Scenario(title) => self.begin_item(heading, block, title, body),
            Title::Background => self.begin_item(heading, block, block.text, body),
            Title::Requirement(title) => {
                self.close_group();
                self.enclosing.push(heading);
                self.begin_requirement(block, title, body);
            }
            title => {
                if title::resembles_scenario(block.text) && block.text.contains(words::is_colon) {
                    self.document.diagnostics.push(loose::almost_scenario(self.source, block.text));
                }
                if is_beside_item
                    && words::is_marked_step(block.text)
                    && block.text.contains(char::is_lowercase)
                {
                    self.document.diagnostics.push(loose::orphan_step(self.source, block.text));
                }
                self.document.has_purpose |= title == Title::Purpose;
                self.document.has_requirements |= matches!(title, Title::Requirements(_));
                self.enclosing.push(heading);
                self.prose(blocks);
            }
        }
    }

    /// Leaves the sections that `heading` is not under.
    fn leave(&mut self, heading: Heading) {
        let ends = |outer: &Heading| match (outer.title, heading.title) {
            (Title::Requirement(_), Title::Requirement(_)) => true,
            // Authors often give a part the level of the whole.
            (Title::Requirement(_), Title::Scenario(_) | Title::Tables(Tables::Scenarios))
            | (Title::Requirements(_), Title::Requirement(_)) => heading.level < outer.level,
            (Title::Requirement(_), Title::Background) if self.group.entries.is_empty() => {
                heading.level < outer.level
            }
            _ => heading.level <= outer.level,
        };
        let kept = self.enclosing.iter().position(ends).unwrap_or(self.enclosing.len());
        if self.enclosing.drain(kept..).any(|left| matches!(left.title, Title::Requirement(_))) {
            self.close_group();
        }
    }

    /// What a heading is, given its place and what it holds.
    fn role(&self, heading: Heading<'a>, blocks: &[Block<'a>], next: Option<Heading>) -> Title<'a> {
        let (text, body) = (blocks[0].text, &blocks[1..]);
        let child = next.filter(|next| next.level > heading.level).map(|next| next.title);
        let heads_scenarios = matches!(child, Some(Title::Scenario(_) | Title::Tables(Tables::Scenarios)));
        let heads_requirements = matches!(child, Some(Title::Requirement(_)));
        let may_be_requirement =
            self.requirement.is_none() && self.is_under(|outer| matches!(outer, Title::Requirements(_)));
        let has_shall = |text: &str| text.split(|c: char| !c.is_alphabetic()).any(|word| word == "shall");
        let states_a_rule =
            || body.iter().any(|block| words::is_normative(block.text) || has_shall(block.text));
        match heading.title {
            Title::Scenario(_) | Title::Requirement(_) | Title::Requirements(Some(_)) => heading.title,
            Title::Background if loose::holds_background(body) => Title::Background,
            Title::Background => Title::Other,
            Title::Other if may_be_requirement && heads_scenarios => Title::Requirement(text),
            _ if self.is_keywordless_scenario(text, body) => Title::Scenario(text),
            Title::Other if may_be_requirement && !heads_requirements && states_a_rule() => {
                Title::Requirement(text)
            }
            title => title,
        }
    }

    fn is_keywordless_scenario(&self, heading: &str, body: &[Block]) -> bool {
        let holds_steps = loose::holds_steps(body);
        if title::resembles_scenario(heading) {
            return holds_steps || self.requirement.is_some();
        }
        holds_steps
            && self.is_under(|outer| {
                matches!(
                    outer,
                    Title::Requirement(_) | Title::Requirements(_) | Title::Tables(Tables::Scenarios)
                )
            })
    }

    fn begin_item(&mut self, heading: Heading<'a>, block: &Block<'a>, title: &'a str, body: &[Block<'a>]) {
        let background = self.group.backgrounds.last().or(self.document.backgrounds.last());
        let keyword = background.and_then(|background| Some(background.steps.last()?.keyword));
        let mut item = Item::new(self.arena, self.source, Kind::Scenario, block, title).after(keyword);
        item.read(body);
        self.open = Some((heading, item));
    }

    fn begin_requirement(&mut self, block: &Block<'a>, title: &'a str, body: &[Block<'a>]) {
        let (prose, steps) = body.split_at(loose::first_step(body).unwrap_or(body.len()));
        let mut item = Item::new(self.arena, self.source, Kind::Requirement, block, title);
        item.read_statement(prose);
        item.read(steps);
        self.document.diagnostics.extend(loose::gherkin(self.source, prose));
        self.document.diagnostics.extend(loose::scenario_tables(self.source, prose));
        let statement = match (body.first(), body.last()) {
            (Some(first), Some(last)) => line::span(self.source.text, first.raw, last.raw),
            _ => &title[title.len()..],
        };
        self.group.requirement = Some(Requirement { title, statement });
        self.group.operation = self.operation();
        self.requirement = Some(item);
    }

    /// Reads a section that is no item.
    fn prose(&mut self, blocks: &[Block<'a>]) {
        let diagnostics = &mut self.document.diagnostics;
        diagnostics.extend(loose::gherkin(self.source, blocks));
        match &mut self.requirement {
            Some(requirement) if self.group.entries.is_empty() => requirement.read_statement(blocks),
            _ => diagnostics.extend(loose::orphans(self.source, blocks)),
        }
        let tables = self.enclosing.iter().rev().enumerate().find_map(|(depth, outer)| match outer.title {
            Title::Tables(tables) => Some((tables, depth == 0)),
            _ => None,
        });
        if tables.is_none() {
            diagnostics.extend(loose::scenario_tables(self.source, blocks));
        }
        if let Some((tables, is_top)) = tables {
            self.tables.read(tables, is_top, blocks, &mut self.group.entries, diagnostics);
        }
        if let Some(operation) = self.operation().filter(|_| self.requirement.is_none()) {
            self.document
                .mentions
                .extend(blocks.iter().filter_map(|block| changes::mention(operation, block)));
        }
    }

    fn close_item(&mut self) {
        let Some((heading, item)) = self.open.take() else { return };
        let (mut entry, examples) = item.finish();
        let Document { backgrounds, diagnostics, copies, .. } = &mut self.document;
        if heading.title != Title::Background {
            return examples.expand(entry, copies, &mut self.group.entries, diagnostics);
        }
        examples.refuse(&mut entry, diagnostics);
        if self.requirement.is_some() { &mut self.group.backgrounds } else { backgrounds }.push(entry);
    }

    fn close_group(&mut self) {
        self.close_item();
        let mut group = std::mem::take(&mut self.group);
        if let Some(item) = self.requirement.take() {
            if item.has_steps() || group.entries.is_empty() {
                let mut own = Vec::new();
                let (entry, examples) = item.finish();
                examples.expand(entry, &mut self.document.copies, &mut own, &mut self.document.diagnostics);
                group.entries.splice(..0, own);
            } else if let Some(link) = item.first_link() {
                self.document.diagnostics.push(loose::orphan_link(self.source, link));
            }
        }
        if !group.entries.is_empty() {
            group.entries.shrink_to_fit();
            self.document.groups.push(group);
        }
    }

    fn is_under(&self, is_wanted: impl Fn(Title) -> bool) -> bool {
        self.enclosing.iter().any(|outer| is_wanted(outer.title))
    }

    fn operation(&self) -> Option<Operation> {
        self.enclosing.iter().rev().find_map(|outer| match outer.title {
            Title::Requirements(operation) => operation,
            _ => None,
        })
    }
}
