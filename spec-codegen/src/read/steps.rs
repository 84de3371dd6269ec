//! Gathers steps with the block or the list under each, for scenarios and for phrases alike.

use super::markdown::blocks::{Block, Shape};
use super::markdown::line;
use super::words::{is_colon, is_emphasis};
use crate::source::{Arena, Source};
use crate::spec::{Keyword, Step};

/// The steps read so far.
pub(super) struct Steps<'a> {
    arena: &'a Arena,
    source: &'a Source<'a>,
    steps: Vec<Step<'a>>,
    /// The last step, for as long as a block or a bullet can still belong to it.
    open: Option<Open>,
    /// The indentation of the NOTE that is open.
    note: Option<usize>,
}

#[derive(Clone, Copy)]
struct Open {
    indent: usize,
    is_bullet: bool,
    takes_list: bool,
    /// The indentation of its list, once that has begun.
    list: Option<usize>,
}

impl<'a> Steps<'a> {
    pub(super) fn new(arena: &'a Arena, source: &'a Source<'a>) -> Self {
        Self { arena, source, steps: Vec::new(), open: None, note: None }
    }

    /// Adds the step that `block` holds, whose words after the keyword are `text`.
    pub(super) fn push(&mut self, block: &Block, keyword: Keyword, continues: bool, text: &'a str) {
        self.steps.push(Step { continues, ..step(self.source, keyword, text) });
        self.note = None;
        let takes_list = text.is_empty() || without_colon(text).len() < text.len();
        self.open = Some(Open { indent: block.indent, is_bullet: block.is_bullet(), takes_list, list: None });
    }

    /// Gives a fence or a bullet to the last step, and tells whether that took it.
    pub(super) fn attach(&mut self, block: &Block<'a>) -> bool {
        let is_under = self.is_under_step(block);
        let (Some(open), Some(last)) = (&mut self.open, self.steps.last_mut()) else { return false };
        match block.shape {
            Shape::Fence(fence) if last.block.is_none() => {
                last.block = Some(self.arena.get().alloc_str(&fence.content()));
                match &mut last.bullet {
                    Some(bullet) => *bullet = without_colon(bullet),
                    None => (last.text, open.takes_list) = (without_colon(last.text), false),
                }
            }
            Shape::Bullet if open.takes_list && (is_under || !open.is_bullet) => match open.list {
                None => {
                    (last.text, last.bullet) = (without_colon(last.text), Some(block.text));
                    open.list = Some(block.indent);
                }
                Some(indent) if block.indent > indent + 1 => return false,
                Some(_) => {
                    let again = Step { bullet: Some(block.text), block: None, ..*last };
                    self.steps.push(again);
                }
            },
            _ => return false,
        }
        true
    }

    /// Whether `block` is indented under the last step.
    pub(super) fn is_under_step(&self, block: &Block) -> bool {
        self.open.is_some_and(|open| block.indent > open.indent + 1)
    }

    /// The keyword of the last step, unless that has ended.
    pub(super) fn last_keyword(&self) -> Option<Keyword> {
        self.open.and(self.steps.last()).map(|step| step.keyword)
    }

    /// Whether the last step ends in a colon.
    pub(super) fn expects_list(&self) -> bool {
        self.open.is_some_and(|open| open.takes_list)
    }

    /// Whether a paragraph is shown as code, or runs on from a step past its block or a comment.
    pub(super) fn is_unfenced(&self, block: &Block) -> bool {
        let margin = self.open.map_or(0, |open| open.indent + if open.is_bullet { 2 } else { 0 });
        let runs_on = matches!(block.shape, Shape::Paragraph { tight: true }) && !block.raw.starts_with('>');
        block.indent >= margin + 4 || runs_on && self.is_under_step(block)
    }

    /// Opens a NOTE. One that is not nested in the last step ends it.
    pub(super) fn note(&mut self, block: &Block) {
        self.note = self.note.or(Some(block.indent));
        if !self.is_under_step(block) {
            self.close();
        }
    }

    /// Whether the next block is nested in a NOTE, and so is commentary too. Any other ends the note.
    pub(super) fn is_in_note(&mut self, block: &Block) -> bool {
        self.note = self.note.filter(|&indent| block.indent > indent + 1);
        self.note.is_some()
    }

    /// Ends the last step: nothing more can belong to it.
    pub(super) fn close(&mut self) {
        self.open = None;
    }

    pub(super) fn as_slice(&self) -> &[Step<'a>] {
        &self.steps
    }

    /// Hands over the steps, and starts again with none.
    pub(super) fn take(&mut self) -> Vec<Step<'a>> {
        self.close();
        std::mem::take(&mut self.steps)
    }
}

/// A step with nothing under it.
pub(super) fn step<'a>(source: &'a Source<'a>, keyword: Keyword, text: &'a str) -> Step<'a> {
    Step { source, keyword, continues: false, in_table: false, text, bullet: None, block: None }
}

fn without_colon(text: &str) -> &str {
    text.trim_end_matches(is_emphasis).strip_suffix(is_colon).map_or(text, line::trim)
}
