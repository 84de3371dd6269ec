//! Tells assertions and checks that raise an error from other code, by their words and indentation.
//!
//! Going by lines makes it hold in any language, and spares parsing every file whose comments cite an id.

use crate::drift::project::{File, Mention};
use crate::drift::spec::markup::indent;

/// How many lines a guard, or the comment above it, may run to.
const REACH: u32 = 8;

/// Whether it stands in the message of an assertion or an error, and not in data that one compares.
pub(super) fn is_message(mention: Mention) -> bool {
    let line = mention.file.line_at(mention.offset);
    let Some(code) =
        regex!(r#"^((?:[^"'`]|"[^"]*"|'[^']*'|`[^`]*`)*?)[a-z]?["'`][^"`]*$"#).captures(mention.before)
    else {
        return false;
    };
    let code = code[1].trim_end();
    let follows_a_raise =
        || code.rsplit([',', '{', ';']).next().is_some_and(|call| raises(call) && !compares(call));
    let is_last_argument = (code.is_empty() || code.ends_with(',')) && !is_compared(mention, code);
    follows_a_raise() || (is_last_argument && (raises(code) || continues_a_raise(mention.file, line)))
}

/// Whether it is part of a guard, or of a comment beside or right above one.
pub(super) fn is_on_a_guard(mention: Mention) -> bool {
    let file = mention.file;
    let first = file.line_at(mention.offset);
    let Some((line, code)) = lines(file, first..first + REACH).next() else { return false };
    let is_condition =
        regex!(r"^[ \t]*(?:\} *)?(?:else |el)?(?:if|unless|guard|let .* else)(?-u:\b)").is_match(code);
    let block = lines(file, line + 1..line + REACH);
    let mut block = block
        .take_while(|(_, inner)| indent(inner) > indent(code) || inner.trim_start().starts_with([')', '{']));
    raises(code) || continues_a_raise(file, line) || (is_condition && block.any(|(_, inner)| raises(inner)))
}

fn raises(code: &str) -> bool {
    regex!(
        r"(?-u:\b)(?:(?:(?:debug_)?[aA]ssert[A-Za-z_]*|raise|throw|panic|unreachable|die)(?-u:\b)"
        r"|(?:bail|ensure|anyhow)!|(?:invariant|abort|expect|fail|Err|ok_or(?:_else)?|errors\.New|Errorf?|Fatalf?)\("
        r"|require\.[A-Z]|exit[ (][1-9]|return (?:.*, )?(?:[a-z]+\.)?[eE]rr(?:[A-Z][A-Za-z]*)?$)"
    )
    .is_match(code)
}

/// Whether a string that follows `call` is the subject of an assertion, as in `assert parse("V1") == …`.
fn compares(call: &str) -> bool {
    regex!(r"(?:[aA]ssert|expect\(.*\)|(?:^|[^.])expect\()").is_match(call)
}

/// Whether a string after a comma is the second of the two values that an assertion compares.
fn is_compared(mention: Mention, code: &str) -> bool {
    let is_equality = regex!(r"(?:_eq!|_ne!|Equals?|In)\(").is_match(code);
    is_equality && code.matches(',').count() < 2 && !mention.after.contains(": ")
}

/// Whether `line` is an argument of an assertion or error that opened on a line above.
fn continues_a_raise(file: &File, line: u32) -> bool {
    let Some(mut depth) = file.code_of_line(line).map(indent) else { return false };
    for (_, code) in lines(file, (line.saturating_sub(REACH).max(1)..line).rev()) {
        if indent(code) < depth {
            if !code.ends_with(['(', ',', '\\']) {
                return false;
            } else if raises(code) {
                return true;
            }
            depth = indent(code);
        }
    }
    false
}

/// Those of the lines `numbers` that hold code.
fn lines(file: &File, numbers: impl Iterator<Item = u32>) -> impl Iterator<Item = (u32, &str)> {
    numbers
        .filter_map(|number| Some((number, file.code_of_line(number)?)))
        .filter(|(_, code)| !code.is_empty())
}
