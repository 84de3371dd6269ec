//! Titles of tests: reading them from source, and the parts of them that are filled in at run time.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use tree_sitter::Node;

use crate::source::{Syntax, children, descend};

/// Stands for a part of a title that only a run can tell.
pub(super) const HOLE: &str = "${…}";

/// The text of a template's title before, between and after its holes: `${…}`, `%s` and `$name`.
pub fn literal_parts(title: &str) -> Vec<&str> {
    static HOLES: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\$\{[^}]*\}|%[-+#0-9.]*[a-zA-Z]|%[#$%]|\$#|\$\w+(?:\.\w+)*").expect("a valid regex")
    });
    HOLES.split(title).collect()
}

/// The title that a JavaScript or Go expression gives, with [`HOLE`] for whatever is computed.
pub(super) fn title_of(syntax: &Syntax, expression: Node) -> String {
    let mut title = String::new();
    descend(expression, |node, _| {
        let text = syntax.text_of(node);
        let inside = || text.get(1..text.len().saturating_sub(1)).unwrap_or_default();
        match node.kind() {
            "template_string" | "parenthesized_expression" => return true,
            "binary_expression" if syntax.field_text(node, "operator") == Some("+") => return true,
            "string" | "interpreted_string_literal" => title += &unescaped(inside()),
            "raw_string_literal" => title += inside(),
            "string_fragment" | "escape_sequence" => title += &unescaped(text),
            "call_expression" if syntax.field_text(node, "function") == Some("fmt.Sprintf") => {
                let arguments = node.child_by_field_name("arguments").map(children).unwrap_or_default();
                let format = arguments.first().filter(|format| format.kind() == "interpreted_string_literal");
                title += &format.map_or(HOLE.to_owned(), |format| title_of(syntax, *format));
            }
            _ if node.is_named() && !node.is_extra() => title += HOLE,
            _ => {}
        }
        false
    });
    title
}

fn unescaped(literal: &str) -> String {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?s)\\(?:u\{([[:xdigit:]]+)\}|u([[:xdigit:]]{4})|x([[:xdigit:]]{2})|(.))")
            .expect("a valid regex")
    });
    let unescape = |escape: &Captures| match escape.extract().1 {
        ["n"] => "\n".to_owned(),
        ["r"] => "\r".to_owned(),
        ["t"] => "\t".to_owned(),
        ["\n"] => String::new(),
        [character] if escape.get(4).is_some() => character.to_owned(),
        [code] => {
            let character = u32::from_str_radix(code, 16).ok().and_then(char::from_u32);
            character.map_or(HOLE.to_owned(), String::from)
        }
    };
    ESCAPE.replace_all(literal, unescape).into_owned()
}
