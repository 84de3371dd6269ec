//! Puts a literal together at run time. A value is escaped for the place where it lands.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt::Write;

use spec_codegen::script::{Part, Text};

/// The values that a scenario took from its commands' output.
#[derive(Default)]
pub(super) struct Memory<'s>(pub(super) HashMap<&'s str, String>);

impl<'s> Memory<'s> {
    pub(super) fn plain(&self, text: Text<'s>) -> Cow<'s, str> {
        self.fill(text, String::push_str)
    }

    pub(super) fn regex(&self, text: Text<'s>) -> Cow<'s, str> {
        self.fill(text, |regex, value| regex.push_str(&regex::escape(value)))
    }

    pub(super) fn glob(&self, text: Text<'s>) -> Cow<'s, str> {
        self.fill(text, |glob, value| glob.push_str(&glob::Pattern::escape(value)))
    }

    pub(super) fn json_path(&self, text: Text<'s>) -> Cow<'s, str> {
        self.fill(text, add_to_json_path)
    }

    fn fill(&self, text: Text<'s>, add_value: impl Fn(&mut String, &str)) -> Cow<'s, str> {
        let parts = match text {
            Text::Fixed(text) => return text.into(),
            Text::Joined(parts) => parts,
        };
        let mut filled = String::new();
        for part in parts {
            // The binder lets a name be used only after the step that remembers it.
            let remembered = |name| self.0.get(name).map_or("", String::as_str);
            match *part {
                Part::Written(text) => filled.push_str(text),
                Part::Remembered(name) if parts.len() == 1 => filled.push_str(remembered(name)),
                Part::Remembered(name) => add_value(&mut filled, remembered(name)),
                Part::Value(value) => add_value(&mut filled, value),
            }
        }
        filled.into()
    }
}

/// In quotes a value is a part of that string. Elsewhere it is one name, one number or one string.
fn add_to_json_path(path: &mut String, value: &str) {
    let mut escaped = String::new();
    for c in value.chars() {
        let _ = if c.is_control() || "'\"\\".contains(c) {
            write!(escaped, "\\u{:04x}", c as u32)
        } else {
            escaped.write_char(c)
        };
    }
    let is_scalar = || {
        serde_json::from_str::<serde_json::Value>(value)
            .is_ok_and(|json| json.is_number() || json.is_boolean() || json.is_null())
    };
    let is_word = !value.is_empty() && value.chars().all(|c| c.is_alphanumeric() || c == '_');
    if unquoted(path).1 {
        path.push_str(&escaped);
    } else if path.ends_with('.') && (!is_word || value.starts_with(char::is_numeric)) {
        path.truncate(path.len() - usize::from(!path.ends_with("..")));
        let _ = write!(path, "['{escaped}']");
    } else if is_scalar()
        || (is_word && path.ends_with(|c: char| c == '.' || c == '_' || c.is_alphanumeric()))
    {
        path.push_str(value);
    } else {
        let _ = write!(path, "'{escaped}'");
    }
}

/// A JSONPath without its quoted strings, and whether it ends inside one.
pub(super) fn unquoted(path: &str) -> (String, bool) {
    let (mut syntax, mut quote) = (String::new(), None);
    let mut chars = path.chars();
    while let Some(c) = chars.next() {
        match (quote, c) {
            (None, '\'' | '"') => quote = Some(c),
            (None, _) => syntax.push(c),
            (Some(_), '\\') => _ = chars.next(),
            (Some(open), _) => quote = quote.filter(|_| open != c),
        }
    }
    (syntax, quote.is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(before: &str, value: &str, after: &str, expected: &str) {
        let parts = [Part::Written(before), Part::Value(value), Part::Written(after)];
        assert_eq!(Memory::default().json_path(Text::Joined(&parts)), expected);
    }

    #[test]
    fn a_value_is_never_json_path_syntax() {
        check("$[?@.a == '", "x' || 1 == 1", "']", r"$[?@.a == 'x\u0027 || 1 == 1']");
        check("$.", "name", ".b", "$.name.b");
        check("$.", "*", ".b", "$['*'].b");
        check("$..", "a.b", "", "$..['a.b']");
        check("$.items[", "2", "]", "$.items[2]");
        check("$[?@.a == ", "milk", "]", "$[?@.a == 'milk']");
    }

    #[test]
    fn a_value_is_a_regex_only_when_it_is_the_whole_of_one() {
        let memory = Memory(HashMap::from([("x", "a.b".to_owned())]));
        assert_eq!(memory.regex(Text::Joined(&[Part::Written("^"), Part::Remembered("x")])), r"^a\.b");
        assert_eq!(memory.regex(Text::Joined(&[Part::Remembered("x")])), "a.b");
    }
}
