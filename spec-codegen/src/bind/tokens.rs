//! Cuts a step's inline Markdown into words and literals.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::read::{closing_backticks, is_emphasis, is_invisible};
use crate::source::Arena;
use crate::spec::Step;

/// A step is not cut up much further than this, since a token is far larger than its text.
pub(super) const MAX_STEP_TOKENS: usize = 50 * super::MAX_PHRASES as usize;
/// Runs of backticks come in any length, and each that never closes is looked for to the end of the step.
const MOST_UNCLOSED: usize = 16;

/// A word, a punctuation mark or a literal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Token<'a> {
    pub(crate) shape: Shape,
    /// A word in lower case, or a literal's value.
    pub(crate) text: &'a str,
    /// Where it is written.
    pub(crate) raw: &'a str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Word,
    /// A code span, a quoted text or a number.
    Literal,
    /// `<name>` outside any literal, as Gherkin's outlines have it.
    BareName,
}

impl<'a> Token<'a> {
    pub(crate) fn is_joiner(&self) -> bool {
        self.shape == Shape::Word && matches!(self.text, "," | ";" | "and" | "but" | "with" | "while")
    }

    /// The hole that this token stands for in a phrase.
    pub(crate) fn hole(&self) -> Option<&'a str> {
        let name = self.text.strip_prefix('<')?.strip_suffix('>')?;
        (self.shape != Shape::Word && is_identifier(name)).then_some(name)
    }
}

pub(crate) fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-')
}

/// The tokens of a step, less the punctuation that ends it.
pub(crate) fn of_step<'a>(arena: &'a Arena, step: &Step<'a>) -> Vec<Token<'a>> {
    let mut tokens = Vec::with_capacity(8);
    for text in std::iter::once(step.text).chain(step.bullet) {
        tokens.extend(Tokens::of(arena, step, text).take(MAX_STEP_TOKENS + 2));
    }
    let ends = |token: &mut Token| match token.text {
        _ if token.shape != Shape::Word => false,
        ":" => step.block.is_some(),
        mark => matches!(mark, "." | "," | ";"),
    };
    tokens.pop_if(ends);
    tokens
}

/// The tokens of one raw text.
pub(crate) struct Tokens<'a> {
    arena: &'a Arena,
    rest: &'a str,
    in_table: bool,
    in_blockquote: bool,
    /// Openers that were looked for to the end and never closed. Not looking again keeps this linear.
    unclosed: Vec<&'a str>,
}

impl<'a> Tokens<'a> {
    pub(crate) fn new(arena: &'a Arena, text: &'a str) -> Self {
        Self { arena, rest: text, in_table: false, in_blockquote: false, unclosed: Vec::new() }
    }

    pub(crate) fn of(arena: &'a Arena, step: &Step<'a>, text: &'a str) -> Self {
        let first_line = || step.source.line(step.source.line_of(text));
        let in_blockquote = text.contains('\n') && first_line().trim_start().starts_with('>');
        Self { in_table: step.in_table, in_blockquote, ..Self::new(arena, text) }
    }

    fn take(&mut self, length: usize, shape: Shape, text: Cow<'a, str>) -> Token<'a> {
        let (raw, rest) = self.rest.split_at(length);
        self.rest = rest;
        let text = match text {
            Cow::Borrowed(text) => text,
            Cow::Owned(text) => self.arena.get().alloc_str(&text),
        };
        Token { shape, text, raw }
    }

    /// Where `find` sees the closer in the text after `opener`.
    fn closer(&mut self, opener: &'a str, find: impl FnOnce(&str) -> Option<usize>) -> Option<usize> {
        if self.unclosed.contains(&opener) || self.unclosed.len() == MOST_UNCLOSED {
            return None;
        }
        let found = find(&self.rest[opener.len()..]);
        if found.is_none() {
            self.unclosed.push(opener);
        }
        found.map(|at| at + opener.len())
    }

    fn code_span(&mut self) -> Token<'a> {
        let fence = &self.rest[..self.rest.bytes().take_while(|&byte| byte == b'`').count()];
        let Some(end) = self.closer(fence, |rest| closing_backticks(rest, fence.len())) else {
            return self.take(fence.len(), Shape::Word, fence.into());
        };
        let value = match self.unwrapped(&self.rest[fence.len()..end]) {
            Cow::Borrowed(value) => unpadded(value).into(),
            Cow::Owned(value) => unpadded(&value).to_owned().into(),
        };
        self.take(end + fence.len(), Shape::Literal, value)
    }

    fn quoted(&mut self, opener: char, closers: &[char]) -> Option<Token<'a>> {
        let opener = &self.rest[..opener.len_utf8()];
        let end = self.closer(opener, |rest| closing_quote(opener, rest, closers))?;
        let value = self.unwrapped(&self.rest[opener.len()..end]);
        let value = if value.contains("\\\"") { value.replace("\\\"", "\"").into() } else { value };
        Some(self.take(self.rest.ceil_char_boundary(end + 1), Shape::Literal, value))
    }

    /// A literal's text on one line, as Markdown shows it.
    fn unwrapped(&self, value: &'a str) -> Cow<'a, str> {
        if self.in_table && value.contains("\\|") {
            return value.replace("\\|", "|").into();
        }
        if !value.contains('\n') {
            return value.into();
        }
        let is_margin = |c| c == ' ' || c == '\t' || (c == '>' && self.in_blockquote);
        let mut lines = value.split('\n');
        let first = lines.next().unwrap_or_default().to_owned();
        let joined = lines.fold(first, |mut joined, line| {
            joined.truncate(joined.trim_end_matches([' ', '\t']).len());
            joined + " " + line.trim_start_matches(is_margin)
        });
        joined.into()
    }

    fn bare_name(&mut self) -> Option<Token<'a>> {
        let end = 1 + self.rest[1..].find(|c: char| !(c.is_alphanumeric() || "_- ".contains(c)))?;
        let rest = self.rest;
        (end > 1 && rest[end..].starts_with('>'))
            .then(|| self.take(end + 1, Shape::BareName, rest[..=end].into()))
    }

    fn word_or_number(&mut self) -> Token<'a> {
        let rest = self.rest;
        let number = number_length(rest);
        if number > 0 && !rest[number..].starts_with(is_word_char) {
            return self.take(number, Shape::Literal, rest[..number].into());
        }
        let run = rest.find(|c| !is_word_char(c) && c != '_').unwrap_or(rest.len());
        let end = rest[..run].trim_end_matches('_').len().max(rest.ceil_char_boundary(1));
        if rest[..end].is_ascii() {
            let word = &rest[..end];
            let is_lower = !word.bytes().any(|byte| byte.is_ascii_uppercase());
            return self.take(
                end,
                Shape::Word,
                if is_lower { word.into() } else { word.to_lowercase().into() },
            );
        }
        // Editors differ in whether they compose accents, and keyboards in the width of their marks and digits.
        let word = &rest[..rest.len() - rest[end..].trim_start_matches(is_combining_mark).len()];
        let text = match word {
            "、" => ",".to_owned(),
            "。" => ".".to_owned(),
            "’" | "‘" | "´" => "'".to_owned(),
            "‐" | "‑" | "–" => "-".to_owned(),
            _ => word.nfkc().collect::<String>().to_lowercase(),
        };
        let is_number = word.chars().all(|c| matches!(c, '0'..='9' | '０'..='９'));
        self.take(word.len(), if is_number { Shape::Literal } else { Shape::Word }, text.into())
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        loop {
            let next = self.rest.chars().next()?;
            let token = match next {
                '\n' if self.in_blockquote => {
                    self.rest = self.rest.trim_start_matches(['\n', ' ', '\t', '>']);
                    continue;
                }
                // Spacing, emphasis, a hard break, and the backslash that escapes a mark.
                _ if next.is_whitespace() || is_emphasis(next) || is_invisible(next) || next == '\\' => {
                    self.rest = &self.rest[next.len_utf8()..];
                    continue;
                }
                '`' => Some(self.code_span()),
                '"' => self.quoted(next, &['"', '”']),
                '“' | '”' => self.quoted(next, &['”', '"']),
                '„' => self.quoted(next, &['“', '”']),
                '«' => self.quoted(next, &['»']),
                '「' => self.quoted(next, &['」']),
                '『' => self.quoted(next, &['』']),
                '＂' => self.quoted(next, &['＂']),
                '<' if self.rest.starts_with("<!--") => match self.closer("<!--", |rest| rest.find("-->")) {
                    Some(end) => {
                        self.rest = &self.rest[end + "-->".len()..];
                        continue;
                    }
                    None => None,
                },
                '<' => self.bare_name(),
                _ => None,
            };
            return Some(token.unwrap_or_else(|| self.word_or_number()));
        }
    }
}

/// The offset of the first of `closers` in `text`. Quotes of the other sort, straight or curly, may lie inside.
fn closing_quote(opener: &str, text: &str, closers: &[char]) -> Option<usize> {
    let curly = || text.find(['“', '”']).filter(|&at| text[at..].starts_with('”'));
    if let Some(end) = (opener == "“").then(curly).flatten() {
        return Some(end);
    }
    let mut is_in_curly = false;
    let mut marks = text.match_indices(|c| closers.contains(&c) || c == '“');
    let found = marks.find(|&(at, mark)| match mark {
        "“" if !closers.contains(&'“') => {
            is_in_curly = true;
            false
        }
        "”" if std::mem::take(&mut is_in_curly) => false,
        _ => !text[..at].ends_with('\\'),
    });
    found.map(|(at, _)| at)
}

fn unpadded(code: &str) -> &str {
    let inner = code.strip_prefix(' ').and_then(|code| code.strip_suffix(' '));
    inner.filter(|inner| inner.contains(|c| c != ' ')).unwrap_or(code)
}

/// Chinese and Japanese put no space between words, so each of their characters is a token.
fn is_word_char(c: char) -> bool {
    c.is_ascii_alphanumeric()
        || (!c.is_ascii()
            && (c.is_alphanumeric() || is_combining_mark(c))
            && !matches!(c, '\u{3040}'..='\u{9fff}'))
}

fn number_length(text: &str) -> usize {
    let digits_from = |from: usize| text[from..].bytes().take_while(u8::is_ascii_digit).count();
    let sign = usize::from(text.starts_with('-'));
    let whole = sign + digits_from(sign);
    match (whole > sign, text[whole..].starts_with('.')) {
        (false, _) => 0,
        (true, true) if digits_from(whole + 1) > 0 => whole + 1 + digits_from(whole + 1),
        (true, _) => whole,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Literals are shown in square brackets.
    fn check(text: &str, expected: &str) {
        let arena = Arena::new();
        let shown = Tokens::new(&arena, text).map(|token| match token.shape {
            Shape::Word => token.text.to_owned(),
            _ => format!("[{}]", token.text),
        });
        assert_eq!(shown.collect::<Vec<_>>().join(" "), expected);
    }

    #[test]
    fn case_emphasis_and_spacing_do_not_matter() {
        check("**It**  _EXITS_\u{a0}non\u{2011}zero\\\n  __now__", "it exits non - zero now");
        check("today’s snake_case <!-- a note -->", "today ' s snake_case");
        check("Список 列表，空", "список 列 表 , 空");
    }

    #[test]
    fn literals_keep_their_text() {
        check("`A  *b*` `` a`b `` \"C \\\"d\\\"\" “e” «f» \"\"", "[A  *b*] [a`b] [C \"d\"] [e] [f] []");
        check("`a\n    b` 3 -1.5 3rd v2 <code>", "[a b] [3] [-1.5] 3rd v2 [<code>]");
    }

    #[test]
    fn what_never_closes_is_punctuation() {
        check("`a \"b <!-- ~~c~~", "` a \" b < ! - - ~ ~ c ~ ~");
    }
}
