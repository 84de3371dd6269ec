//! Rust's tests: functions with a test attribute, also inside a macro's braces, and their modules.

use tree_sitter::Node;

use super::{Declaration, collect};
use crate::source::{Syntax, is_comment};

/// Attributes that make a module of cases out of one function.
const PARAMETRIZING: [&str; 5] = ["rstest", "test_case", "test_matrix", "parameterized", "apply"];

pub(super) fn declarations(syntax: &Syntax) -> Vec<Declaration> {
    let closed = ["function_item", "macro_definition", "impl_item", "attribute_item", "use_declaration"];
    let mut found = collect(syntax, &closed, |node, _| match node.kind() {
        "function_item" => {
            function(syntax, node, node.child_by_field_name("name")?, node.child_by_field_name("body")?)
        }
        "fn" => function_in_macro(syntax, node),
        "mod_item" => module(syntax, node),
        _ => None,
    });
    // A module is a group only if it holds a test, or exists for tests, which a macro may write.
    let mut next_test = usize::MAX;
    found.reverse();
    found.retain(|declaration| {
        let head = &syntax.text[declaration.start..declaration.body];
        let is_kept = !declaration.is_group || next_test < declaration.end || head.contains("cfg(test)");
        if is_kept {
            next_test = declaration.start;
        }
        is_kept
    });
    found.reverse();
    found
}

fn module(syntax: &Syntax, node: Node) -> Option<Declaration> {
    let (name, body) = (node.child_by_field_name("name")?, node.child_by_field_name("body")?);
    Some(Declaration {
        start: attributes(syntax, node).0,
        is_group: true,
        ..Declaration::new(syntax.text_of(name), name, body, Some(body))
    })
}

/// The braces of `proptest!` and its like hold bare tokens, not items.
fn function_in_macro(syntax: &Syntax, keyword: Node) -> Option<Declaration> {
    let name = keyword.next_sibling().filter(|name| name.kind() == "identifier")?;
    let mut rest = std::iter::successors(name.next_sibling(), Node::next_sibling);
    let body = rest.find(|node| syntax.text_of(*node).starts_with(['{', ';']))?;
    function(syntax, keyword, name, body)
}

fn function(syntax: &Syntax, first: Node, name: Node, body: Node) -> Option<Declaration> {
    let (start, attributes) = attributes(syntax, first);
    let is_parametrized = attributes.iter().any(|attribute| PARAMETRIZING.contains(attribute));
    let marks_a_test = |attribute: &&str| attribute.ends_with("test") || *attribute == "quickcheck";
    (is_parametrized || attributes.iter().any(marks_a_test)).then(|| Declaration {
        start,
        is_parametrized,
        is_ignored: attributes.contains(&"ignore"),
        ..Declaration::new(syntax.text_of(name), name, body, Some(body))
    })
}

/// Where the attributes before `item` start, and their names: `test` for `#[tokio::test(…)]`.
fn attributes<'a>(syntax: &Syntax<'a>, item: Node) -> (usize, Vec<&'a str>) {
    let (mut start, mut names) = (item.start_byte(), Vec::new());
    for node in std::iter::successors(item.prev_sibling(), Node::prev_sibling) {
        let text = syntax.text_of(node);
        match node.kind() {
            "attribute_item" | "token_tree" if text.starts_with(['#', '[']) => names.push(name_of(text)),
            "#" | "async" | "pub" => {}
            _ if is_comment(node) => continue,
            _ => break,
        }
        start = node.start_byte();
    }
    (start, names)
}

fn name_of(attribute: &str) -> &str {
    let inside = attribute.trim_start_matches(['#', '[', ' ']);
    let conditional = inside.strip_prefix("cfg_attr").and_then(|rest| rest.rsplit_once(','));
    let applied = conditional.map(|(_, applied)| applied).filter(|applied| !applied.contains("ignore"));
    let path = applied.unwrap_or(inside).split(['(', ']', '=', ')']).next().unwrap_or_default();
    path.rsplit("::").next().unwrap_or_default().trim()
}
