//! Cuts a predicate into tokens, and gives each operator one spelling.

use super::Fault;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind {
    Name,
    Number,
    Text(String),
    Symbol(&'static str),
}

#[derive(Clone, Debug)]
pub(super) struct Token<'a> {
    pub(super) kind: Kind,
    pub(super) raw: &'a str,
    pub(super) offset: usize,
}

/// Each operator with its other spellings. A longer spelling stands before any that it starts with.
const SYMBOLS: [(&str, &[&str]); 27] = [
    ("⇒", &["==>", "=>", "->", "⟹", "→", "implies"]),
    ("∧", &["&&", "/\\", "and"]),
    ("∨", &["||", "\\|\\|", "\\/", "or"]),
    ("==", &["="]),
    ("!=", &["≠"]),
    ("<=", &["≤"]),
    (">=", &["≥"]),
    ("¬", &["!", "not"]),
    ("∈", &["in"]),
    ("∉", &[]),
    ("∀", &["forall"]),
    ("∃", &["exists"]),
    ("-", &["−"]),
    ("*", &["×"]),
    ("<", &[]),
    (">", &[]),
    ("+", &[]),
    ("/", &[]),
    ("%", &[]),
    ("(", &["（"]),
    (")", &["）"]),
    ("{", &["["]),
    ("}", &["]"]),
    (",", &["，"]),
    (":", &["："]),
    (".", &[]),
    (";", &[]),
];

pub(super) fn tokens(text: &str) -> Result<Vec<Token<'_>>, Fault<'_>> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let run = |fits: fn(char) -> bool| rest.find(|c| !fits(c)).unwrap_or(rest.len());
        let (length, kind) = match first {
            '0'..='9' => (number_length(rest), Kind::Number),
            '"' | '\'' | '“' => quoted(rest, first)?,
            _ if first.is_alphabetic() || first == '_' => {
                let length = run(|c| c.is_alphanumeric() || c == '_');
                let (word, after) = rest.split_at(length);
                // `exists(path)` is a call.
                let is_call = word == "exists" && after.starts_with('(');
                let operator = SYMBOLS.iter().find(|(_, others)| others.contains(&word) && !is_call);
                (length, operator.map_or(Kind::Name, |(symbol, _)| Kind::Symbol(symbol)))
            }
            _ => {
                let mut spellings = SYMBOLS.iter().flat_map(|(symbol, others)| {
                    [symbol].into_iter().chain(*others).map(move |spelling| (symbol, spelling))
                });
                let unknown = || {
                    Fault::new(&rest[..first.len_utf8()], format!("`{first}` has no meaning in a predicate"))
                };
                let (symbol, spelling) =
                    spellings.find(|(_, spelling)| rest.starts_with(*spelling)).ok_or_else(unknown)?;
                (spelling.len(), Kind::Symbol(symbol))
            }
        };
        let token = Token { kind, raw: &rest[..length], offset: text.len() - rest.len() };
        match tokens.last_mut() {
            // `not in`
            Some(Token { kind: last @ Kind::Symbol("¬"), .. }) if token.kind == Kind::Symbol("∈") => {
                *last = Kind::Symbol("∉");
            }
            _ => tokens.push(token),
        }
        rest = rest[length..].trim_start();
    }
    Ok(tokens)
}

fn number_length(text: &str) -> usize {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let whole = digits(text);
    whole
        + text[whole..].strip_prefix('.').map(digits).filter(|&count| count > 0).map_or(0, |count| count + 1)
}

fn quoted(text: &str, opener: char) -> Result<(usize, Kind), Fault<'_>> {
    let closer = if opener == '“' { '”' } else { opener };
    let mut value = String::new();
    let mut chars = text.char_indices().skip(1);
    while let Some((at, next)) = chars.next() {
        match next {
            _ if next == closer => return Ok((at + next.len_utf8(), Kind::Text(value))),
            '\\' => match chars.next().map(|(_, escaped)| escaped) {
                Some('n') => value.push('\n'),
                Some('t') => value.push('\t'),
                Some(escaped) if escaped.is_alphanumeric() => value.extend(['\\', escaped]),
                escaped => value.extend(escaped),
            },
            _ => value.push(next),
        }
    }
    Err(Fault::new(text, "this quote never closes"))
}
