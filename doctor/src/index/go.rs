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
    let mut end_of_test = 0;
    collect(syntax, &["import_declaration", "composite_literal"], |node, ancestors| match node.kind() {
        "function_declaration" | "method_declaration" => {
            function(syntax, node).inspect(|test| end_of_test = test.end)
        }
        "call_expression" if node.start_byte() < end_of_test => subtest(syntax, node, ancestors),
        _ => None,
    })
}

fn function(syntax: &Syntax, node: Node) -> Option<Declaration> {
    let name_node = node.child_by_field_name("name")?;
    let name = syntax.text_of(name_node);
    let rest = ["Test", "Fuzz", "Example"].iter().find_map(|prefix| name.strip_prefix(prefix))?;
    // A suite's method runs as a subtest of whichever function starts the suite.
    let is_method = node.kind() == "method_declaration";
    (name != "TestMain" && !rest.starts_with(char::is_lowercase)).then(|| Declaration {
        unseen_group: is_method.then_some(HOLE),
        is_template: is_method,
        ..Declaration::new(name, name_node, node, node.child_by_field_name("body"))
    })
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
