//! Go's tests: `Test`, `Fuzz` and `Example` functions, the methods of a suite, and `t.Run` calls.

use tree_sitter::Node;

use super::title::{HOLE, title_of};
use super::{Declaration, collect};
use crate::source::{Syntax, children};

pub(super) fn is_test_file(path: &str) -> bool {
    path.ends_with("_test.go")
}

pub(super) fn declarations(syntax: &Syntax) -> Vec<Declaration> {
    if !is_test_file(syntax.path) {
        return Vec::new();
    }
    let starters = starters(syntax);
    let mut end_of_test = 0;
    collect(syntax, &["import_declaration", "composite_literal"], |node, ancestors| match node.kind() {
        "function_declaration" | "method_declaration" => {
            function(syntax, node, &starters).inspect(|test| end_of_test = test.end)
        }
        "call_expression" if node.start_byte() < end_of_test => subtest(syntax, node, ancestors),
        _ => None,
    })
}

fn function(syntax: &Syntax, node: Node, starters: &[(&str, &str)]) -> Option<Declaration> {
    let name_node = node.child_by_field_name("name")?;
    let name = syntax.text_of(name_node);
    let rest = ["Test", "Fuzz", "Example"].iter().find_map(|prefix| name.strip_prefix(prefix))?;
    if name == "TestMain" || rest.starts_with(char::is_lowercase) {
        return None;
    }
    let suite = syntax.field_text(node, "receiver").map(|receiver| starter(starters, receiver));
    Some(Declaration {
        unseen_group: suite.map(str::to_owned),
        is_template: suite == Some(HOLE),
        ..Declaration::new(name, name_node, node, node.child_by_field_name("body"))
    })
}

/// The names and texts of the functions that start a suite of testify's.
fn starters<'a>(syntax: &Syntax<'a>) -> Vec<(&'a str, &'a str)> {
    let functions = children(syntax.root()).into_iter().filter(|node| node.kind() == "function_declaration");
    let starters = functions.filter(|node| syntax.text_of(*node).contains("suite.Run("));
    starters.filter_map(|node| Some((syntax.field_text(node, "name")?, syntax.text_of(node)))).collect()
}

/// The function under which a method of `receiver` runs as a subtest, if the file has just one.
fn starter<'a>(starters: &[(&'a str, &str)], receiver: &str) -> &'a str {
    let is_break = |character: char| !character.is_alphanumeric() && character != '_';
    let suite = receiver.split(is_break).rfind(|word| !word.is_empty());
    let mut fitting =
        starters.iter().filter(|(_, text)| text.split(is_break).any(|word| Some(word) == suite));
    match (fitting.next(), fitting.next()) {
        (Some((name, _)), None) => name,
        _ => HOLE,
    }
}

fn subtest(syntax: &Syntax, node: Node, ancestors: &[Node]) -> Option<Declaration> {
    let receiver = syntax.field_text(node, "function")?.strip_suffix(".Run")?;
    let [title, function] = children(node.child_by_field_name("arguments")?)[..] else { return None };
    let takes_a_test = syntax
        .field_text(function, "parameters")
        .is_some_and(|parameters| parameters == "()" || parameters.contains("testing."));
    if receiver != "t" && !takes_a_test {
        return None;
    }
    let name = title_of(syntax, title);
    Some(Declaration {
        is_parametrized: ancestors.iter().any(|outer| outer.kind() == "for_statement"),
        is_template: name.contains(HOLE) || syntax.text_of(title).contains("fmt.Sprintf"),
        ..Declaration::new(name, title, node, function.child_by_field_name("body"))
    })
}
