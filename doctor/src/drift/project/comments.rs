//! Finds the comments of a file without parsing it, by stepping over its strings.
//!
//! A rule can name files in any language, and most searches ask about a single word, so a parser would
//! know too few files and cost too much.

use std::ops::Range;

use super::{extension_of, is_among, name_of};

/// How a family of languages writes comments and strings.
struct Notation {
    extensions: &'static str,
    /// Each comment's opening and closing mark.
    comments: &'static [(&'static str, &'static str)],
    /// Quotes whose string may run over several lines. Any other string ends with its line.
    long_quotes: &'static [&'static str],
}

const SLASHES: &[(&str, &str)] = &[("//", "\n"), ("/*", "*/")];
const HASH: &[(&str, &str)] = &[("#", "\n")];
const SCRIPTS: &str = "js jsx mjs cjs ts tsx mts cts";
const NOTATIONS: [Notation; 10] = [
    Notation { extensions: SCRIPTS, comments: SLASHES, long_quotes: &["`"] },
    Notation { extensions: "go", comments: SLASHES, long_quotes: &["`"] },
    Notation { extensions: "rs", comments: SLASHES, long_quotes: &["\""] },
    Notation { extensions: "py pyi toml ex exs", comments: HASH, long_quotes: &["\"\"\"", "'''"] },
    Notation {
        extensions: "c h cc cpp hpp cs java kt kts scala swift dart zig php sol proto scss jsonc gradle pkl prisma",
        comments: SLASHES,
        long_quotes: &["\"\"\""],
    },
    Notation {
        extensions: "sh bash zsh fish bats mk yml yaml nix tf rb pl jl gd ps1 psm1 ini cfg conf properties service \
                     env envrc graphql",
        comments: HASH,
        long_quotes: &[],
    },
    Notation { extensions: "css", comments: &[("/*", "*/")], long_quotes: &[] },
    Notation { extensions: "sql lua hs", comments: &[("--", "\n"), ("/*", "*/")], long_quotes: &[] },
    Notation { extensions: "html xml svg md mdx", comments: &[("<!--", "-->")], long_quotes: &[] },
    Notation {
        extensions: "vue svelte astro",
        comments: &[("<!--", "-->"), ("//", "\n"), ("/*", "*/")],
        long_quotes: &["`"],
    },
];

/// `text` with its comments blanked, and every line where it was.
pub(crate) fn without_comments(path: &str, text: &str) -> String {
    let mut code = String::with_capacity(text.len());
    let mut copied = 0;
    for comment in find(path, text).comments {
        code.push_str(&text[copied..comment.start]);
        code.extend(text[comment.clone()].matches('\n'));
        copied = comment.end;
    }
    code + &text[copied..]
}

/// The bytes of a file that are no code, in order.
#[derive(Default)]
pub(super) struct Passages {
    /// A Python docstring is one.
    pub(super) comments: Vec<Range<usize>>,
    /// Only those that run over several lines.
    pub(super) strings: Vec<Range<usize>>,
}

pub(super) fn find(path: &str, text: &str) -> Passages {
    let is_shell = !name_of(path).contains('.') || name_of(path).starts_with("Dockerfile");
    let extension = if is_shell { "sh" } else { extension_of(path) };
    let Some(notation) = NOTATIONS.iter().find(|notation| is_among(extension, notation.extensions)) else {
        return Passages::default();
    };
    let mut found = Passages::default();
    let mut at = 0;
    // Where the last piece of code ended, comments aside.
    let mut code_end = 0;
    let may_open = |byte: &u8| matches!(byte, b'/' | b'#' | b'-' | b'<' | b'"' | b'\'' | b'`');
    while let Some(step) = text.as_bytes()[at..].iter().position(may_open) {
        let code = text[at..at + step].trim_ascii_end();
        if !code.is_empty() {
            code_end = at + code.len();
        }
        at += step;
        let (before, rest) = text.split_at(at);
        let comment = notation.comment_length(extension, before, rest);
        let length = comment.or_else(|| notation.literal_length(extension, before, rest)).unwrap_or(1);
        let is_docstring = extension == "py"
            && notation.long_quotes.iter().any(|quote| rest.starts_with(quote))
            && (code_end == 0 || (text[..code_end].ends_with(':') && text[code_end..at].contains('\n')));
        if comment.is_some() || is_docstring {
            found.comments.push(at..at + length);
        } else {
            found.strings.extend(rest[..length].contains('\n').then_some(at..at + length));
            code_end = at + length;
        }
        at += length;
    }
    found
}

impl Notation {
    fn comment_length(&self, extension: &str, before: &str, rest: &str) -> Option<usize> {
        let &(open, close) = self.comments.iter().find(|(open, _)| rest.starts_with(open))?;
        let is_code = match open {
            // `$#` and `a#b` in a shell, and a URL in the text of an element.
            "#" => extension != "py" && before.ends_with(|c: char| !c.is_whitespace()),
            "//" => ["http:", "https:"].iter().any(|scheme| before.ends_with(scheme)),
            // A glob in the text of an element.
            "/*" => before.ends_with(|c: char| c.is_alphanumeric()) && !rest.starts_with("/* "),
            _ => false,
        };
        let body = || rest[open.len()..].find(close).map(|body| open.len() + body + close.trim().len());
        (!is_code).then(|| body().unwrap_or(rest.len()))
    }

    /// The length of the string, character or regex that `rest` starts with.
    fn literal_length(&self, extension: &str, before: &str, rest: &str) -> Option<usize> {
        let hashes = before.len() - before.trim_end_matches('#').len();
        if extension == "rs" && rest.starts_with('"') && before.trim_end_matches('#').ends_with('r') {
            return rest[1..].find(&format!("\"{}", "#".repeat(hashes))).map(|body| body + 2 + hashes);
        }
        if let Some(quote) = self.long_quotes.iter().find(|quote| rest.starts_with(**quote)) {
            return quoted_length(rest, quote, extension != "go", true).or(Some(rest.len()));
        }
        match rest.as_bytes()[0] {
            // A lifetime has no closing quote.
            b'\'' if extension == "rs" && !rest.starts_with("'\\") && rest.chars().nth(2) != Some('\'') => {
                None
            }
            b'"' | b'\'' => quoted_length(rest, &rest[..1], true, false),
            b'/' if is_among(extension, SCRIPTS) && starts_operand(before) => {
                regex!(r"^/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\[\n])+/").find(rest).map(|found| found.end())
            }
            _ => None,
        }
    }
}

/// Whether a slash after `before` opens a regex, and divides nothing.
fn starts_operand(before: &str) -> bool {
    let before = before.trim_end();
    before.ends_with(['(', ',', '=', ':', '[', '!', '&', '|', '?', ';'])
        || before.ends_with("return")
        || before.ends_with("=>")
}

fn quoted_length(rest: &str, quote: &str, has_escapes: bool, spans_lines: bool) -> Option<usize> {
    let bytes = rest.as_bytes();
    let mut at = quote.len();
    loop {
        at += memchr::memchr3(quote.as_bytes()[0], b'\\', b'\n', bytes.get(at..)?)?;
        match bytes[at] {
            b'\n' if !spans_lines => return None,
            b'\\' if has_escapes => at += 2,
            _ if bytes[at..].starts_with(quote.as_bytes()) => return Some(at + quote.len()),
            _ => at += 1,
        }
    }
}
