//! Finds the stretches of a line of §I that may name something.

use super::address::methods_in;
use super::label::Kind;
use super::signature::Signature;
use crate::drift::brackets;
use crate::drift::project::looks_like_file;
use crate::drift::spec::markup;

/// A code span, or bare text that has the form of a name.
pub(super) struct Piece<'a> {
    pub(super) start: usize,
    pub(super) end: usize,
    pub(super) text: &'a str,
    pub(super) is_code: bool,
}

pub(super) fn pieces(head: &str, kind: Option<Kind>) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    let mut at = 0;
    for (span, text) in markup::code_spans(head) {
        bare_pieces(head, at..span.start, kind, &mut pieces);
        pieces.push(Piece { start: span.start, end: span.end, text, is_code: true });
        at = span.end;
    }
    bare_pieces(head, at..head.len(), kind, &mut pieces);
    pieces
}

fn bare_pieces<'a>(
    head: &'a str,
    range: std::ops::Range<usize>,
    kind: Option<Kind>,
    pieces: &mut Vec<Piece<'a>>,
) {
    let mut at = range.start;
    while at < range.end {
        let rest = &head[at..range.end];
        let word = rest.find([' ', '\t', ',', ';']).map_or(rest, |end| &rest[..end]);
        let command = || {
            let line = regex!(r"^(?:\./)?[a-z][0-9a-z_.-]*(?: +[^ —–#(;:]+)*").find(rest)?.as_str();
            let line = line.split(" - ").next()?;
            let has_the_form = kind == Some(Kind::Command)
                || regex!(r"^[^ ]+(?: [a-z-]+){0,2}(?: [A-Z]+)* (?:\[?--[a-z]|<[a-z])").is_match(line)
                || (kind.is_none()
                    && range.end == head.len()
                    && line.len() == rest.trim_end().len()
                    && line.matches(' ').count() <= 2);
            // In "hidden `tool dump`" the command is in the span.
            let leads_a_span =
                range.end < head.len() && line.len() == rest.trim_end().len() && !line.contains(" -");
            (has_the_form && !leads_a_span).then_some(line.len())
        };
        let name = || {
            let name = word.trim_end_matches(['.', ':', ')', '?', '!', '*', '|']);
            let ends_bold = head[..at].matches("**").count() % 2 == 1;
            let name = match word.get(..=name.len()) {
                _ if word.starts_with('/') && word.contains('*') && !ends_bold => word,
                Some(pattern) if pattern.ends_with("_*") => pattern,
                _ if kind == Some(Kind::Variable) => name.split('(').next().unwrap_or(name),
                _ => name,
            };
            let is_variable = name.starts_with(|c: char| c == '$' || c.is_ascii_uppercase())
                && regex!(r"^\$?[A-Z][A-Z0-9_]+(?:\*|=.*)?$").is_match(name)
                && (name.contains('_')
                    || (kind == Some(Kind::Variable) && !starts_a_title(&rest[word.len()..])));
            let is_name = is_variable
                || methods_in(name).is_some()
                || name.contains("://")
                || (name.starts_with("[--") && head[..at].trim_end().ends_with(['`', ']']))
                || (name.len() > 1
                    && name.starts_with('/')
                    && !name.starts_with("//")
                    && !head[..at].ends_with('`'))
                || looks_like_file(name);
            let is_root = name == "/"
                && (methods_in(head[..at].trim()).is_some()
                    || (kind == Some(Kind::Route) && head.trim() == "/"));
            (is_name || is_root).then_some(name.len())
        };
        // `PORT(4000)` is a variable and its default.
        let is_function =
            |(it, _): &(Signature, _)| kind != Some(Kind::Variable) || it.name != it.name.to_uppercase();
        let length = Signature::read(rest)
            .filter(is_function)
            .map(|(_, length)| length)
            .or_else(name)
            .or_else(|| (at == 0).then(command)?);
        // A route with a list in braces runs past the commas in it.
        let length = length.map(|length| {
            match word.find('{').filter(|_| word.starts_with('/') && !word.contains('}')) {
                Some(open) => {
                    brackets::group(&rest[open..]).map_or(length, |(_, after)| rest.len() - after.len())
                }
                None => length,
            }
        });
        if let Some(length) = length {
            pieces.push(Piece { start: at, end: at + length, text: &rest[..length], is_code: false });
        }
        let skipped = rest.len() - rest.trim_start_matches(['(', '*', '|', '?']).len();
        at += length.unwrap_or(if skipped > 0 { skipped } else { word.len() }).max(1);
    }
}

/// Whether the word before `rest` is the first of a name such as "GH Actions".
fn starts_a_title(rest: &str) -> bool {
    regex!("^ [A-Z][a-z]").is_match(rest)
}
