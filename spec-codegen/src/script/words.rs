//! Splits a command into words with the shell's quoting and no shell, and joins words for display.
//!
//! shlex cannot serve here: a command has values in it that must stay whole, and its operators must be refused.

use std::fmt;

use super::Part;

/// Why a command cannot be run without a shell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// It has this character unquoted, which only a shell understands.
    Operator(char),
    /// It goes on after an unquoted line end.
    Lines,
    /// A quote never closes.
    OpenQuote,
    /// It has no words.
    Empty,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Operator(operator) => write!(
                f,
                "this command has an unquoted `{operator}`, but no shell runs it; quote it, or use `this script runs`"
            ),
            Self::Lines => write!(f, "this command has several lines; use `this script runs`"),
            Self::OpenQuote => write!(f, "a quote in this command never closes"),
            Self::Empty => write!(f, "this command is empty"),
        }
    }
}

/// The words of a command. Only its written parts are syntax: a value never splits or ends a quote.
pub fn split<'a>(parts: &[Part<'a>]) -> Result<Vec<Vec<Part<'a>>>, Fault> {
    let mut words = Vec::new();
    let mut word: Option<Vec<Part>> = None;
    let mut quote: Option<char> = None;
    for (number, &part) in (1..).zip(parts) {
        let Part::Written(text) = part else {
            word.get_or_insert_default().push(part);
            continue;
        };
        // The start of the characters that are still to be added to the word.
        let mut start = 0;
        let mut chars = text.char_indices().peekable();
        let last_mark = if number == parts.len() { text.trim_end().len() } else { text.len() };
        while let Some((at, next)) = chars.next() {
            let escapes = |escaped: char| quote.is_none() || matches!(escaped, '"' | '\\' | '$' | '`');
            let ends_word = quote.is_none() && next.is_whitespace();
            match (quote, next) {
                (None, '\n') if at < last_mark => return Err(Fault::Lines),
                _ if ends_word => {}
                (None, '\'' | '"') => quote = Some(next),
                (Some(open), _) if open == next => quote = None,
                (None, '\\') if text[at + 1..].starts_with('\n') => return Err(Fault::Lines),
                (None | Some('"'), '\\') if chars.next_if(|&(_, escaped)| escapes(escaped)).is_some() => {}
                (None, ';' | '&' | '|' | '<' | '>' | '$' | '`') => return Err(Fault::Operator(next)),
                _ => continue,
            }
            if start < at || !ends_word {
                word.get_or_insert_default().push(Part::Written(&text[start..at]));
            }
            start = at + next.len_utf8();
            if ends_word {
                words.extend(word.take());
            }
        }
        if start < text.len() {
            word.get_or_insert_default().push(Part::Written(&text[start..]));
        }
    }
    words.extend(word);
    match quote {
        Some(_) => Err(Fault::OpenQuote),
        None if words.is_empty() => Err(Fault::Empty),
        None => Ok(words),
    }
}

/// The words of a command that has no values in it.
pub fn split_line(line: &str) -> Result<Vec<String>, Fault> {
    let words = split(&[Part::Written(line)])?;
    Ok(words.iter().map(|word| super::Text::Joined(word).to_string()).collect())
}

/// A command line that `sh`, and [`split`], read as these words.
pub fn join(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let quoted = words.into_iter().map(|word| {
        let word = word.as_ref();
        let is_bare =
            !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./:=,+@%".contains(c));
        if is_bare { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
    });
    quoted.collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(line: &str, expected: Result<&[&str], Fault>) {
        let expected = expected.map(|words| words.iter().map(|word| word.to_string()).collect::<Vec<_>>());
        assert_eq!(split_line(line), expected, "{line}");
        if let Ok(words) = expected {
            assert_eq!(split_line(&join(&words)), Ok(words));
        }
    }

    #[test]
    fn quotes_work_as_in_the_shell() {
        check("a 'b\nc'\n", Ok(&["a", "b\nc"]));
        check("a  b\tc", Ok(&["a", "b", "c"]));
        check(r#"a 'b "c' "d 'e" '' f"g"h"#, Ok(&["a", "b \"c", "d 'e", "", "fgh"]));
        check(r#"a\ b "c\"d\n" 'e\' \;"#, Ok(&["a b", "c\"d\\n", "e\\", ";"]));
        check("done #1 'a;b' \"$HOME\"", Ok(&["done", "#1", "a;b", "$HOME"]));
    }

    #[test]
    fn what_needs_a_shell_is_refused() {
        check("a && b", Err(Fault::Operator('&')));
        check("a >b", Err(Fault::Operator('>')));
        check("a $B", Err(Fault::Operator('$')));
        check("a\nb", Err(Fault::Lines));
        check("a 'b", Err(Fault::OpenQuote));
        check(" ", Err(Fault::Empty));
    }

    #[test]
    fn a_value_stays_in_its_word() {
        let words =
            split(&[Part::Written("say -n="), Part::Value("it's; $x"), Part::Written(" "), Part::Value("")]);
        let expected = [
            vec![Part::Written("say")],
            vec![Part::Written("-n="), Part::Value("it's; $x")],
            vec![Part::Value("")],
        ];
        assert_eq!(words.unwrap(), expected);
    }
}
