//! TypeScript's and JavaScript's tests: calls of `it`, `test`, `describe` and their variants.

use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::Node;

use super::Declaration;
use super::title::{HOLE, literal_parts, title_of};
use crate::source::{Syntax, children, descend};

const TESTS: [&str; 6] = ["it", "test", "specify", "xit", "fit", "xtest"];
const GROUPS: [&str; 5] = ["describe", "suite", "context", "xdescribe", "fdescribe"];
/// Modifiers that take a table of cases, and fill each into the title.
const TABLES: [&str; 2] = ["each", "for"];
/// Members of `test` that take a title and a function, and declare no test.
const HELPERS: [&str; 6] = ["step", "extend", "beforeEach", "afterEach", "beforeAll", "afterAll"];
/// Modifiers and options of a test that is still to do or is expected to fail. Reports may call it passed.
const UNPROVING: [&str; 3] = ["todo", "fails", "failing"];

pub(super) fn declarations(syntax: &Syntax) -> Vec<Declaration> {
    static WORD: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(&format!(r"(?:{}|{}|Test)(?-u:\b)", TESTS.join("|"), GROUPS.join("|")))
            .expect("a valid regex")
    });
    // Most of a file is the bodies of tests, and walking a tree costs nearly half as much as parsing it.
    let words: Vec<usize> = WORD.find_iter(syntax.text).map(|word| word.start()).collect();
    let mut found = Vec::new();
    descend(syntax.root(), |node, ancestors| {
        let next = words.get(words.partition_point(|&word| word < node.start_byte()));
        if next.is_none_or(|&word| word >= node.end_byte()) {
            return false;
        }
        found.extend((node.kind() == "call_expression").then(|| call(syntax, node, ancestors)).flatten());
        !matches!(node.kind(), "import_statement" | "string" | "object")
    });
    found
}

fn call(syntax: &Syntax, node: Node, ancestors: &[Node]) -> Option<Declaration> {
    let words = callee(syntax, node)?;
    let is_group = words.iter().any(|word| GROUPS.contains(word));
    // `test.extend` gives names such as `dbTest`, and a subtest of Node's is `t.test`.
    let is_known = TESTS.contains(&words[0]) || GROUPS.contains(&words[0]);
    let is_variant = words[0].ends_with("Test") || words.get(1) == Some(&"test");
    if !(is_known || is_variant) || words.iter().any(|word| HELPERS.contains(word)) {
        return None;
    }
    let arguments = children(node.child_by_field_name("arguments").filter(|it| it.kind() == "arguments")?);
    let (&title, rest) = arguments.split_first()?;
    let callback = rest.iter().find(|it| matches!(it.kind(), "arrow_function" | "function_expression"));
    let is_titled = matches!(title.kind(), "string" | "template_string");
    let is_called_again = ancestors.last()?.child_by_field_name("function") == Some(node);
    if is_called_again || !(callback.is_some() || is_known && is_titled) {
        return None;
    }
    let name = title_of(syntax, title);
    let has_table = words.iter().any(|word| TABLES.contains(word));
    let wrappers = ancestors.iter().rev().take_while(|outer| {
        matches!(
            outer.kind(),
            "expression_statement" | "await_expression" | "return_statement" | "unary_expression"
        )
    });
    let block = callback.and_then(|callback| callback.child_by_field_name("body"));
    let block = block.filter(|block| block.kind() == "statement_block");
    Some(Declaration {
        is_group,
        is_ignored: rest.is_empty()
            || words.iter().any(|word| UNPROVING.contains(word))
            || rest.iter().any(|options| sets_unproving(syntax, *options)),
        is_parametrized: has_table || ancestors.iter().any(|outer| is_loop(syntax, *outer)),
        is_template: name.contains(HOLE) || has_table && literal_parts(&name).len() > 1,
        ..Declaration::new(name, title, *wrappers.last().unwrap_or(&node), block)
    })
}

/// Whether `options` is an object such as `{ todo: true }` or `{ todo: "why" }`.
fn sets_unproving(syntax: &Syntax, options: Node) -> bool {
    let is_set = |pair: &Node| {
        syntax.field_text(*pair, "key").is_some_and(|key| UNPROVING.contains(&key))
            && pair.child_by_field_name("value").is_some_and(|it| matches!(it.kind(), "true" | "string"))
    };
    options.kind() == "object" && children(options).iter().any(is_set)
}

/// The names that lead to a call: `test`, `concurrent`, `each` for `test.concurrent.each(…)(…)`.
fn callee<'a>(syntax: &Syntax<'a>, call: Node) -> Option<Vec<&'a str>> {
    /// No test is declared by a longer chain, and following each of a long one would be quadratic.
    const MAX_LINKS: usize = 8;
    let (mut words, mut node) = (Vec::new(), call);
    for _ in 0..MAX_LINKS {
        node = match node.kind() {
            "call_expression" => node.child_by_field_name("function")?,
            "member_expression" => {
                words.push(syntax.field_text(node, "property")?);
                node.child_by_field_name("object")?
            }
            "identifier" => {
                return Some([syntax.text_of(node)].into_iter().chain(words.into_iter().rev()).collect());
            }
            _ => return None,
        };
    }
    None
}

fn is_loop(syntax: &Syntax, node: Node) -> bool {
    match node.kind() {
        "for_statement" | "for_in_statement" | "while_statement" => true,
        "call_expression" => syntax
            .field_text(node, "function")
            .is_some_and(|function| function.ends_with(".forEach") || function.ends_with(".map")),
        _ => false,
    }
}
