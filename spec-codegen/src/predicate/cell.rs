//! Finds the expressions in a cell's Markdown.

use super::parser::{self, joined};
use super::{Expr, Fault};
use crate::bind::closing_backticks;

const RUST: &str = "**rust:**";

pub(super) enum Predicate<'a> {
    Logic(Expr<'a>),
    Rust(&'a str),
}

/// The cases of a law, each under its `**label:**`, must all hold.
pub(super) fn predicate(cell: &str) -> Result<Predicate<'_>, Fault<'_>> {
    if let Some(rest) = cell.trim().strip_prefix(RUST) {
        return only(cell, code(rest, "")?).map(Predicate::Rust);
    }
    let spans = code(cell, "∧;,")?;
    if let Some(rust) = spans.iter().find_map(|span| span.trim().strip_prefix(RUST)) {
        return only(cell, spans).map(|_| Predicate::Rust(rust));
    }
    Ok(Predicate::Logic(joined(expressions(cell, spans, ";")?, Expr::All)))
}

pub(super) fn generators(cell: &str) -> Result<Vec<Expr<'_>>, Fault<'_>> {
    expressions(cell, code(cell, ",")?, ",")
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
