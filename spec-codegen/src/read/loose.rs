//! Tells steps from prose, and reports what looks like a scenario or a step but belongs to no item.

use super::item;
use super::markdown::blocks::{Block, Shape};
use super::markdown::table::Columns;
use super::markdown::{inline, line};
use super::title::Title;
use super::words::{self, Lead, Word};
use crate::diagnostic::Diagnostic;
use crate::source::Source;
use crate::spec::Keyword;

/// Where the steps begin, among blocks that may just as well be prose.
pub(super) fn first_step(blocks: &[Block]) -> Option<usize> {
    let evident = (0..blocks.len()).find(|&at| is_evident_step(&blocks[at..]))?;
    // Once there are steps, doubtful ones above them count too, unless they are paragraphs set apart.
    let is_step = |block: &Block| block.step().is_some() && !is_statement(block);
    let adjoining = evident - blocks[..evident].iter().rev().take_while(|block| is_step(block)).count();
    let sets_up =
        |block: &Block| is_step(block) && (block.is_bullet() || block.is_led_by(Word::Step(Keyword::Given)));
    Some(
        blocks[..adjoining]
            .iter()
            .position(|block| sets_up(block) || is_misspelt_step(block))
            .unwrap_or(adjoining),
    )
}

/// Whether the blocks under a heading are steps, in a place where a scenario is expected.
pub(super) fn holds_steps(body: &[Block]) -> bool {
    let has = |keyword| body.iter().any(|block| block.is_led_by(Word::Step(keyword)) && !is_wrap(block));
    let has_outcome =
        body.iter().any(|block| block.is_bullet() && block.is_led_by(Word::Step(Keyword::Then)));
    first_step(body).is_some()
        || body.iter().any(is_misspelt_step)
        || has_outcome
        || has(Keyword::When) && (has(Keyword::Given) || has(Keyword::Then))
}

/// Whether the blocks under `Background` are steps, and not the history that many specs tell there.
pub(super) fn holds_background(body: &[Block]) -> bool {
    let is_sentence =
        |block: &Block| !block.is_bullet() && block.text.contains([',', '，']) && !block.text.contains('`');
    let sets_up = |block: &Block| block.is_led_by(Word::Step(Keyword::Given)) && !is_sentence(block);
    let all_steps = !body.is_empty() && body.iter().all(|block| block.is_bullet() && block.step().is_some());
    all_steps
        || first_step(body).is_some()
        || body.iter().any(|block| sets_up(block) || is_misspelt_step(block))
}

/// Whether `block`, in a scenario, links it to a test or a property.
pub(super) fn is_link(block: &Block) -> bool {
    marked_link(block).is_some() || block.is_bullet() && block.lead.is_some_and(names_targets)
}

/// The TEST or VERIFIES that opens `block`, if it is in capitals and so is no label in prose.
pub(super) fn marked_link<'a>(block: &Block<'a>) -> Option<Lead<'a>> {
    let lead = block.lead.filter(|lead| matches!(lead.word, Word::Test | Word::Verifies))?;
    (lead.is_in_capitals() && (lead.marked || names_targets(lead))).then_some(lead)
}

fn names_targets(lead: Lead) -> bool {
    match lead.word {
        Word::Test => (lead.stands_out() || lead.colon) && item::test_names(lead).is_some(),
        Word::Verifies => lead.rest.starts_with("[["),
        _ => false,
    }
}

/// The errors that `blocks` hold wherever they are, inside an item or outside.
pub(super) fn malformed<'b>(
    source: &'b Source,
    blocks: &'b [Block],
) -> impl Iterator<Item = Diagnostic> + 'b {
    blocks.iter().enumerate().filter_map(move |(at, block)| {
        let unclosed = |rule, what| {
            Diagnostic::error(
                rule,
                source,
                block.text,
                format!("this {what} never closes, so it hides the text after it"),
            )
        };
        Some(match block.shape {
            Shape::Fence(fence) if !fence.closed => unclosed("unclosed_fence", "fence")
                .with_help("end it with a line of the same marks, indented like this one"),
            Shape::UnclosedComment => unclosed("unclosed_comment", "comment").with_help("end it with `-->`"),
            Shape::Heading { well_formed: false, .. } => malformed_heading(source, block.raw.trim()),
            _ if is_unmarked_scenario(&blocks[at..]) || is_html_scenario(block.text) => {
                almost_scenario(source, block.text)
            }
            Shape::Bullet | Shape::Paragraph { .. } => malformed_heading(source, buried_heading(block.text)?),
            _ => return None,
        })
    })
}

/// The error for a line whose hashes make no heading.
pub(super) fn malformed_heading(source: &Source, at: &str) -> Diagnostic {
    Diagnostic::error("malformed_heading", source, at, "Markdown does not read this line as a heading")
        .with_help("start a line with one to six `#` and a space")
}

/// The error for a line that was surely meant to open a scenario.
pub(super) fn almost_scenario(source: &Source, at: &str) -> Diagnostic {
    Diagnostic::error("malformed_heading", source, at, "this looks like a scenario, but is not read as one")
        .with_help("write it as `#### Scenario: …`")
}

/// An error for each `gherkin` fence among blocks that are in no scenario.
pub(super) fn gherkin<'b>(source: &'b Source, blocks: &'b [Block]) -> impl Iterator<Item = Diagnostic> + 'b {
    let is_gherkin = |block: &&Block| match block.shape {
        Shape::Fence(fence) => {
            ["gherkin", "cucumber", "feature"].iter().any(|name| fence.language.eq_ignore_ascii_case(name))
        }
        _ => false,
    };
    blocks.iter().filter(is_gherkin).map(|block| {
        Diagnostic::error("gherkin_fence", source, block.text, "this Gherkin is in no scenario, so nothing would check it")
            .with_help("put it under a `#### Scenario: …` heading, or mark the fence as `text` if it is only an illustration")
    })
}

/// An error for each table of scenarios among blocks that are not under `Scenarios`.
pub(super) fn scenario_tables<'b>(
    source: &'b Source,
    blocks: &'b [Block],
) -> impl Iterator<Item = Diagnostic> + 'b {
    let is_header = |block: &&Block| {
        let columns = Columns::of(block.text);
        let has = |name| columns.position(name).is_some();
        has("when") && has("then") && (has("id") || has("given"))
    };
    blocks.iter().filter(|block| block.is_row()).filter(is_header).map(|block| {
        Diagnostic::error(
            "step_outside_scenario",
            source,
            block.text,
            "these rows look like scenarios, but are not read as such",
        )
        .with_help("put the table under `## Scenarios`")
    })
}

/// An error for the first step and the first link among blocks that are in no item.
pub(super) fn orphans(source: &Source, blocks: &[Block]) -> impl Iterator<Item = Diagnostic> {
    let step = first_step(blocks).map(|at| orphan_step(source, blocks[at].text));
    let link = blocks.iter().find_map(marked_link);
    step.into_iter().chain(link.map(|lead| orphan_link(source, lead.spelling)))
}

/// The error for a step that is in no item.
pub(super) fn orphan_step(source: &Source, at: &str) -> Diagnostic {
    Diagnostic::error("step_outside_scenario", source, at, "this step belongs to no scenario").with_help(
        "make it a bullet under `#### Scenario: …` or, if it is prose, write its first word plainly",
    )
}

/// The error for a TEST or VERIFIES bullet that is in no item.
pub(super) fn orphan_link(source: &Source, at: &str) -> Diagnostic {
    Diagnostic::error("link_outside_scenario", source, at, "this link belongs to no scenario")
        .with_help("move it into the scenario that it proves")
}

/// Whether the first block cannot be prose: its keyword stands out, or it leads on to a THEN.
fn is_evident_step(blocks: &[Block]) -> bool {
    let block = &blocks[0];
    let Some(lead) = block.step() else { return false };
    if lead.stands_out() && !is_wrap(block) && !is_statement(block) {
        return true;
    }
    let is_attached = |next: &Block| {
        matches!(next.shape, Shape::Fence(_) | Shape::Row)
            || next.step().is_none() && next.indent > block.indent
    };
    let mut following = blocks[1..].iter().filter(|next| !is_attached(next)).map_while(Block::step);
    matches!(lead.word, Word::Step(Keyword::Given | Keyword::When))
        && following
            .find(|next| next.word != Word::And)
            .is_some_and(|next| next.word == Word::Step(Keyword::Then))
}

/// Whether the keyword of `block` may be a word in the midst of the paragraph above it.
fn is_wrap(block: &Block) -> bool {
    matches!(block.shape, Shape::Paragraph { tight: true }) && block.lead.is_some_and(|lead| !lead.marked)
}

fn is_misspelt_step(block: &Block) -> bool {
    block.is_bullet() && words::misspelt_keyword(block.text).is_some()
}

/// Whether `block` is a sentence such as "WHEN it rains, the system SHALL close the roof".
fn is_statement(block: &Block) -> bool {
    !block.is_bullet() && block.is_led_by(Word::Step(Keyword::When)) && words::is_normative(block.text)
}

/// A scenario's heading that is stuck to the text before it, as a lost line end or an escape leaves it.
fn buried_heading(text: &str) -> Option<&str> {
    let at = memchr::memchr_iter(b'#', text.as_bytes()).find(|&at| text[at..].starts_with("##"))?;
    let (before, heading) = (&text[..at], line::first_line(&text[at..]).0);
    let is_stuck = before.ends_with(|c: char| !c.is_whitespace() && !"\"'“‘(".contains(c));
    let in_code = inline::ends_in_code(before);
    (is_stuck && !in_code && matches!(Title::of(line::hashes(heading)?.title), Title::Scenario(_)))
        .then_some(heading)
}

fn is_html_scenario(text: &str) -> bool {
    let tag = text.strip_prefix("<h").filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    tag.and_then(|rest| rest.split_once('>'))
        .is_some_and(|(_, title)| matches!(Title::of(title), Title::Scenario(_)))
}

/// Whether the first block is a plain line `Scenario: …`. In Chinese and Japanese that is common prose.
fn is_unmarked_scenario(blocks: &[Block]) -> bool {
    blocks[0].lead.is_some_and(|lead| {
        lead.word == Word::Scenario
            && (lead.spelling.is_ascii() || blocks.get(1).is_some_and(|next| next.step().is_some()))
            && matches!(Title::of(blocks[0].text), Title::Scenario(_))
    })
}
