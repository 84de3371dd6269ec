//! Finds the expressions in a cell's Markdown.

use super::parser::{self, joined};
use super::{Expr, Fault, MAX_LENGTH, MAX_NESTING, MAX_RUST_LENGTH};
use crate::read::closing_backticks;

const RUST: &str = "**rust:**";

pub(super) enum Predicate<'a> {
    Logic(Expr<'a>),
    Rust(&'a str),
}

/// The cases of a law, each under its `**label:**`, must all hold.
pub(super) fn predicate(cell: &str) -> Result<Predicate<'_>, Fault<'_>> {
    if let Some(rest) = cell.trim().strip_prefix(RUST) {
        return only(cell, code(rest, "")?).and_then(rust);
    }
    let spans = code(cell, "∧;,")?;
    if let Some(text) = spans.iter().find_map(|span| span.trim().strip_prefix(RUST)) {
        return only(cell, spans).and_then(|_| rust(text));
    }
    Ok(Predicate::Logic(joined(expressions(cell, spans, ";")?, Expr::All)))
}

pub(super) fn generators(cell: &str) -> Result<Vec<Expr<'_>>, Fault<'_>> {
    expressions(cell, code(cell, ",")?, ",")
}

fn rust(text: &str) -> Result<Predicate<'_>, Fault<'_>> {
    let depth = |depth: &mut usize, c| {
        *depth = (*depth + usize::from("([{".contains(c))).saturating_sub(usize::from(")]}".contains(c)));
        Some(*depth)
    };
    if text.chars().scan(0, depth).any(|depth| depth > MAX_NESTING) {
        return Err(Fault::too_deep(text));
    }
    within_length(&[text], MAX_RUST_LENGTH).map(|()| Predicate::Rust(text))
}

fn within_length<'a>(spans: &[&'a str], limit: usize) -> Result<(), Fault<'a>> {
    let is_mark = |c: char| !c.is_alphanumeric() && c != '_';
    let length = |span: &&str| {
        span.split_whitespace()
            .map(|run| {
                run.split(is_mark).filter(|word| !word.is_empty()).count() + run.matches(is_mark).count()
            })
            .sum::<usize>()
    };
    if spans.iter().map(length).sum::<usize>() <= limit {
        return Ok(());
    }
    let message =
        format!("this cell is longer than the limit of {limit} words and marks; move a part into a function");
    Err(Fault::new(spans[0], message))
}

fn only<'a>(cell: &'a str, spans: Vec<&'a str>) -> Result<&'a str, Fault<'a>> {
    <[&str; 1]>::try_from(spans)
        .map(|[span]| span)
        .map_err(|_| Fault::new(cell, "a Rust cell holds one expression"))
}

fn expressions<'a>(
    cell: &'a str,
    spans: Vec<&'a str>,
    separator: &'static str,
) -> Result<Vec<Expr<'a>>, Fault<'a>> {
    if spans.is_empty() {
        return Err(Fault::new(cell, "this cell holds no expression"));
    }
    if let Err(too_long) = within_length(&spans, MAX_LENGTH) {
        // Nesting is the likelier cause, and shows at the start.
        let start = &spans[0][..spans[0].floor_char_boundary(MAX_LENGTH)];
        return Err(parser::list(start, separator).err().filter(|fault| fault.is_limit).unwrap_or(too_long));
    }
    let lists: Result<Vec<_>, _> = spans.into_iter().map(|span| parser::list(span, separator)).collect();
    Ok(lists?.into_iter().flatten().collect())
}

/// The cell's code spans, or all of it if it has none. What follows a dash after a span is commentary.
fn code<'a>(cell: &'a str, joiners: &str) -> Result<Vec<&'a str>, Fault<'a>> {
    if !cell.contains('`') {
        return Ok(vec![cell]);
    }
    let mut spans = Vec::new();
    let mut rest = cell.trim();
    while !rest.is_empty() && (spans.is_empty() || !rest.starts_with(['—', '–'])) {
        let label = rest.strip_prefix("**").and_then(|label| label.split_once(":**"));
        let fence = rest.bytes().take_while(|&byte| byte == b'`').count();
        rest = if let Some((label, after)) = label {
            if matches!(label, "rust" | "py" | "ts" | "kernel") {
                return Err(Fault::new(label, format!("a `{label}` fragment cannot be compiled here")));
            }
            after
        } else if let Some(end) = closing_backticks(&rest[fence..], fence).filter(|_| fence > 0) {
            spans.push(&rest[fence..fence + end]);
            &rest[fence + end + fence..]
        } else {
            let word = rest.split_whitespace().next().unwrap_or(rest);
            let stray = || {
                Fault::new(
                    word,
                    format!("`{word}` is not part of an expression; put a dash (—) before a remark"),
                )
            };
            rest.strip_prefix(|c| joiners.contains(c)).ok_or_else(stray)?
        }
        .trim_start();
    }
    Ok(spans)
}
