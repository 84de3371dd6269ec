//! The shapes of expression that the languages share: calls, members, records and functions.

use std::hash::{Hash, Hasher};

use tree_sitter::Node;

use super::{Code, Module};
use crate::drift::Place;
use crate::drift::project::File;
use crate::source::{Language, children, descend};

/// A piece of source: an expression, a definition or a whole file.
#[derive(Clone, Copy)]
pub(crate) struct Expr<'a> {
    pub(super) code: &'a Code<'a>,
    pub(super) module: &'a Module<'a>,
    pub(super) node: Node<'a>,
}

/// A call of a function, method or constructor.
#[derive(Clone)]
pub(crate) struct Call<'a> {
    pub(crate) expr: Expr<'a>,
    pub(crate) callee: Expr<'a>,
    /// The last name in the callee: `get` in `app.get`, `new` in `Router::new`.
    pub(crate) name: &'a str,
    /// What stands before the dot of a method.
    pub(crate) receiver: Option<Expr<'a>>,
    /// The arguments that have no keyword.
    pub(crate) args: Vec<Expr<'a>>,
}

/// The kinds of node that are functions.
pub(super) const FUNCTIONS: [&str; 10] = [
    "function_item",
    "closure_expression",
    "function_definition",
    "lambda",
    "function_declaration",
    "function_expression",
    "arrow_function",
    "method_definition",
    "method_declaration",
    "func_literal",
];

pub(super) fn is_function(node: Node) -> bool {
    node.is_named() && FUNCTIONS.contains(&node.kind())
}

impl<'a> Expr<'a> {
    pub(crate) fn text(self) -> &'a str {
        self.module.file.text.get(self.node.byte_range()).unwrap_or_default()
    }

    pub(crate) fn kind(self) -> &'a str {
        self.node.kind()
    }

    pub(crate) fn file(self) -> &'a File {
        self.module.file
    }

    pub(crate) fn language(self) -> Language {
        self.module.language
    }

    /// Where it is. For a link in a chain of calls, that is the line of its own name.
    pub(crate) fn place(self) -> Place {
        let name = self.field("function").and_then(Self::as_member).map(|(_, name)| name);
        self.file().place(name.unwrap_or(self).node.start_byte())
    }

    /// Whether the parser could not make sense of some part of it.
    pub(crate) fn is_broken(self) -> bool {
        self.node.has_error()
    }

    /// Whether `token` is the next thing in the source.
    pub(crate) fn is_followed_by(self, token: &str) -> bool {
        self.file().text[self.node.end_byte()..].trim_start().starts_with(token)
    }

    pub(super) fn at(self, node: Node<'a>) -> Self {
        Self { node, ..self }
    }

    pub(crate) fn field(self, name: &str) -> Option<Self> {
        self.node.child_by_field_name(name).map(|node| self.at(node))
    }

    pub(crate) fn children(self) -> Vec<Self> {
        children(self.node).into_iter().map(|node| self.at(node)).collect()
    }

    pub(crate) fn parent(self) -> Option<Self> {
        self.node.parent().map(|node| self.at(node))
    }

    /// The nodes of these kinds in it, at any depth, outside tests.
    pub(crate) fn descendants(self, kinds: &[&str]) -> Vec<Self> {
        let mut found = Vec::new();
        descend(self.node, |node, _| {
            if kinds.contains(&node.kind()) && !self.file().is_test_at(node.start_byte()) {
                found.push(self.at(node));
            }
            true
        });
        found
    }

    /// The calls in it, at any depth, outside tests.
    pub(crate) fn calls(self) -> Vec<Call<'a>> {
        let calls = &self.module.outline().calls;
        let inner = &calls[calls.partition_point(|call| call.start_byte() < self.node.start_byte())..];
        let inner = inner.iter().take_while(|call| call.start_byte() < self.node.end_byte());
        inner.filter_map(|&call| self.at(call).as_call()).collect()
    }

    /// The calls of `name` in this file. Few have its text, and only those are taken apart.
    pub(crate) fn calls_of(self, name: &str) -> Vec<Call<'a>> {
        let calls = self.module.outline().calls.iter().map(|&call| self.at(call));
        calls
            .filter(|it| it.text().contains(name))
            .filter_map(Self::as_call)
            .filter(|it| it.name == name)
            .collect()
    }

    /// The Python functions of this file that have a decorator.
    pub(crate) fn decorated_functions(self) -> Vec<Self> {
        self.module.outline().decorated.iter().map(|&function| self.at(function)).collect()
    }

    pub(crate) fn as_call(self) -> Option<Call<'a>> {
        let mut callee = match self.kind() {
            "call" | "call_expression" => self.field("function")?,
            "new_expression" => self.field("constructor")?,
            _ => return None,
        };
        if callee.kind() == "generic_function" {
            callee = callee.field("function")?;
        }
        let member = callee.as_member();
        let name = member.map(|(_, name)| name).or_else(|| callee.field("name")).unwrap_or(callee).text();
        let mut args = self.field("arguments").map(Self::children).unwrap_or_default();
        args.retain(|arg| arg.kind() != "keyword_argument");
        Some(Call { expr: self, callee, name, receiver: member.map(|(object, _)| object), args })
    }

    /// Whether it calls something that is written as one of `names`, with or without a module in front.
    pub(crate) fn is_call_of(self, names: &[&str]) -> bool {
        let callee = self.as_call().map_or("", |call| call.callee.text());
        let is_whole = |start: &str| start.is_empty() || start.ends_with(['.', ':']);
        names.iter().any(|name| callee.strip_suffix(name).is_some_and(is_whole))
    }

    /// The object and the name of `object.name`.
    pub(crate) fn as_member(self) -> Option<(Self, Self)> {
        let (object, name) = match self.kind() {
            "attribute" => ("object", "attribute"),
            "member_expression" => ("object", "property"),
            "field_expression" => ("value", "field"),
            "selector_expression" => ("operand", "field"),
            _ => return None,
        };
        self.field(object).zip(self.field(name))
    }

    /// The entries of a dictionary, object, map or struct literal. One that is spread or computed has no key.
    pub(crate) fn as_record(self) -> Option<Vec<(Option<&'a str>, Self)>> {
        let body = match self.kind() {
            "dictionary" | "object" | "literal_value" => self,
            "composite_literal" => self.field("body")?,
            _ => return None,
        };
        let entry = |entry: Self| {
            let key = entry.field("key").or_else(|| entry.field("name"));
            let key = key.or((entry.kind() == "shorthand_property_identifier").then_some(entry));
            let is_named = |key: &Self| key.language() != Language::Python || key.kind() == "string";
            let key = key.filter(is_named).map(|key| key.text().trim_matches(['"', '\'', '`']));
            (key.filter(|key| !key.starts_with('[')), entry.field("value").unwrap_or(entry))
        };
        Some(body.children().into_iter().map(entry).collect())
    }

    /// The value under `key` in a record.
    pub(crate) fn entry(self, key: &str) -> Option<Self> {
        self.as_record()?.into_iter().find_map(|(name, value)| (name == Some(key)).then_some(value))
    }

    pub(crate) fn is_function(self) -> bool {
        is_function(self.node)
    }

    pub(crate) fn is_true(self) -> bool {
        self.text().eq_ignore_ascii_case("true")
    }

    /// The name of a definition.
    pub(crate) fn name(self) -> &'a str {
        self.field("name").map_or("", Self::text)
    }

    /// The decorators of a Python definition, or the attributes of a Rust item, as what stands inside each.
    pub(crate) fn decorators(self) -> Vec<Self> {
        let earlier = std::iter::successors(self.node.prev_named_sibling(), Node::prev_named_sibling);
        let earlier = earlier.filter(|node| !crate::source::is_comment(*node));
        let marks = earlier.take_while(|node| matches!(node.kind(), "decorator" | "attribute_item"));
        marks.filter_map(|mark| mark.named_child(0)).map(|inner| self.at(inner)).collect()
    }

    /// The Python function that a call decorates.
    pub(crate) fn decorated(self) -> Option<Self> {
        self.parent().filter(|parent| parent.kind() == "decorator")?.parent()?.field("definition")
    }

    /// What a function can return.
    pub(crate) fn returns(self) -> Vec<Self> {
        let Some(body) = self.field("body") else { return Vec::new() };
        let mut values = Vec::new();
        descend(body.node, |node, _| {
            if matches!(node.kind(), "return_statement" | "return_expression") {
                values.extend(children(node).first().map(|&value| self.at(value)));
            }
            !is_function(node)
        });
        let is_its_own_value = self.language() == Language::Rust || !body.kind().ends_with("block");
        values.extend(is_its_own_value.then_some(body));
        values
    }
}

impl<'a> Call<'a> {
    pub(crate) fn arg(&self, index: usize) -> Option<Expr<'a>> {
        self.args.get(index).copied()
    }

    /// Each `name=value` of a Python call.
    pub(crate) fn keywords(&self) -> Vec<(&'a str, Expr<'a>)> {
        let arguments = self.expr.field("arguments").map(Expr::children).unwrap_or_default();
        let keywords = arguments.into_iter().filter(|argument| argument.kind() == "keyword_argument");
        keywords.filter_map(|keyword| Some((keyword.name(), keyword.field("value")?))).collect()
    }

    pub(crate) fn keyword(&self, name: &str) -> Option<Expr<'a>> {
        self.keywords().into_iter().find_map(|(keyword, value)| (keyword == name).then_some(value))
    }

    /// This call and those before it in a chain such as `get(a).post(b)`, last first.
    pub(crate) fn chain(&self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self.clone()), |call| call.receiver?.as_call())
    }
}

impl PartialEq for Expr<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.node.id() == other.node.id()
    }
}

impl Eq for Expr<'_> {}

impl Hash for Expr<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.node.id().hash(state);
    }
}
