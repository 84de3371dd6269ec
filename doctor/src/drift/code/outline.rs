//! One pass over a file that lists its calls, and what each of its names is bound to.

use std::collections::HashMap;
use std::ops::Range;

use tree_sitter::Node;

use super::expr::{FUNCTIONS, is_function};
use crate::drift::project::File;
use crate::source::{Language, Syntax, children, descend};

#[derive(Default)]
pub(super) struct Outline<'a> {
    /// In source order.
    pub(super) calls: Vec<Node<'a>>,
    /// The Python functions that have a decorator, in source order.
    pub(super) decorated: Vec<Node<'a>>,
    /// In source order. What a script exports without a name is bound to `default`.
    pub(super) bindings: HashMap<&'a str, Vec<Binding<'a>>>,
    /// Methods, attributes of classes, and whatever is assigned to `something.name`.
    pub(super) members: HashMap<&'a str, Vec<Node<'a>>>,
    /// The modules whose every name is imported or exported again.
    pub(super) wildcards: Vec<&'a str>,
}

pub(super) struct Binding<'a> {
    /// The bytes in which the name has this meaning.
    pub(super) scope: Range<usize>,
    /// The byte after its declaration.
    pub(super) since: usize,
    pub(super) value: Value<'a>,
}

pub(super) enum Value<'a> {
    Is(Node<'a>),
    /// The variable of a loop over this.
    ElementOf(Node<'a>),
    /// One of the variables of a loop over the rows of this, by its position.
    ColumnOf(Node<'a>, usize),
    /// A name that is destructured from this.
    MemberOf(Node<'a>, &'a str),
    Parameter {
        function: Node<'a>,
        index: usize,
        declaration: Node<'a>,
    },
    /// A name in another module, or with no name that module itself.
    Import {
        module: &'a str,
        name: Option<&'a str>,
    },
    /// Declared, and assigned later.
    Unset,
}

impl<'a> Outline<'a> {
    pub(super) fn of(file: &File, syntax: &'a Syntax<'a>) -> Self {
        let mut reader = Reader { syntax, outline: Self::default(), scopes: Vec::new(), since: 0 };
        descend(syntax.root(), |node, ancestors| {
            if node.child_count() == 0 || !node.is_named() {
                return false;
            }
            let kind = node.kind();
            if matches!(kind, "token_tree" | "jsx_element" | "string")
                || (kind == "mod_item" && file.is_test_at(node.start_byte()))
            {
                return false;
            }
            reader.visit(node, kind, ancestors);
            true
        });
        reader.outline
    }

    pub(super) fn imports(&self, name: &str) -> bool {
        self.bindings
            .get(name)
            .into_iter()
            .flatten()
            .any(|binding| matches!(binding.value, Value::Import { .. }))
    }
}

struct Reader<'a> {
    syntax: &'a Syntax<'a>,
    outline: Outline<'a>,
    /// The blocks around the node in hand, outermost first.
    scopes: Vec<Range<usize>>,
    since: usize,
}

impl<'a> Reader<'a> {
    fn visit(&mut self, node: Node<'a>, kind: &str, ancestors: &[Node<'a>]) {
        while self.scopes.pop_if(|scope| scope.end <= node.start_byte()).is_some() {}
        self.since = node.end_byte();
        let field = |name| node.child_by_field_name(name);
        let is_python = self.syntax.language == Language::Python;
        let in_class = || ancestors.iter().rev().take(3).any(|outer| outer.kind() == "class_definition");
        match kind {
            "call" | "call_expression" | "new_expression" => self.outline.calls.push(node),
            "block" | "statement_block" | "declaration_list" if !is_python => {
                self.scopes.push(node.byte_range())
            }
            "decorated_definition" => {
                self.outline.decorated.extend(field("definition").filter(|&it| is_function(it)))
            }
            "assignment" if in_class() => self.add_member(field("left"), field("right")),
            "assignment" => self.declare(field("left"), field("right")),
            "assignment_expression" | "assignment_statement" => self.assign(field("left"), field("right")),
            "short_var_declaration" => self.declare(field("left"), field("right")),
            "let_declaration" => self.declare(field("pattern"), field("value")),
            "variable_declarator" | "var_spec" | "const_spec" | "const_item" | "static_item" => {
                self.declare(field("name"), field("value"));
            }
            "public_field_definition" => self.add_member(field("name"), field("value")),
            "keyed_element" => self.add_member(field("key"), field("value")),
            "type_spec" => self.declare(field("name"), field("type")),
            "class_definition" | "class_declaration" | "struct_item" | "enum_item" => {
                self.declare(field("name"), Some(node))
            }
            "for_statement" | "for_in_statement" | "range_clause" | "for_expression" => self.bind_loop(node),
            "import_statement"
            | "import_from_statement"
            | "import_spec"
            | "use_declaration"
            | "export_statement" => {
                self.read_import(node);
            }
            _ if FUNCTIONS.contains(&kind) => {
                if kind.starts_with("method") || (is_python && in_class()) {
                    self.add_member(field("name"), Some(node));
                } else {
                    self.declare(field("name"), Some(node));
                }
                self.scopes.push(node.byte_range());
                self.bind_parameters(node);
            }
            _ => {}
        }
    }

    fn text(&self, node: Node) -> &'a str {
        self.syntax.text_of(node)
    }

    fn bind(&mut self, name: &'a str, value: Value<'a>) {
        let scope = self.scopes.last().cloned().unwrap_or(0..usize::MAX);
        self.outline.bindings.entry(name).or_default().push(Binding { scope, since: self.since, value });
    }

    fn add_member(&mut self, name: Option<Node<'a>>, value: Option<Node<'a>>) {
        if let (Some(name), Some(value)) = (name, value) {
            self.outline.members.entry(self.text(name)).or_default().push(value);
        }
    }

    fn declare(&mut self, target: Option<Node<'a>>, value: Option<Node<'a>>) {
        let Some(target) = target.map(first_of_list) else { return };
        match (target.kind(), value) {
            ("attribute", _) => self.add_member(target.child_by_field_name("attribute"), value),
            ("object_pattern", Some(object)) => {
                for part in children(target) {
                    let [key, name] =
                        ["key", "value"].map(|field| part.child_by_field_name(field).unwrap_or(part));
                    self.bind(self.text(name), Value::MemberOf(object, self.text(key)));
                }
            }
            _ => self.bind(self.text(target), value.map_or(Value::Unset, Value::Is)),
        }
    }

    /// An assignment keeps the scope of the declaration, which is the whole file if there is none.
    fn assign(&mut self, target: Option<Node<'a>>, value: Option<Node<'a>>) {
        let (Some(target), Some(value)) = (target.map(first_of_list), value) else { return };
        let name = match self.text(target) {
            "module.exports" => "default",
            text => text.trim_start_matches("module.").strip_prefix("exports.").unwrap_or(text),
        };
        if name.contains('.') {
            return self.add_member(children(target).pop(), Some(value));
        }
        let bindings = self.outline.bindings.entry(name).or_default();
        let declared = bindings.iter().rev().find(|binding| binding.scope.contains(&target.start_byte()));
        let scope = declared.map_or(0..usize::MAX, |binding| binding.scope.clone());
        bindings.push(Binding { scope, since: self.since, value: Value::Is(value) });
    }

    fn bind_loop(&mut self, node: Node<'a>) {
        let either = |a, b| node.child_by_field_name(a).or_else(|| node.child_by_field_name(b));
        if let (Some(target), Some(list)) = (either("left", "pattern"), either("right", "value")) {
            self.since = list.end_byte();
            // Go gives the index first.
            let target =
                if node.kind() == "range_clause" { children(target).pop().unwrap_or(target) } else { target };
            self.bind(self.text(target), Value::ElementOf(list));
            if matches!(target.kind(), "pattern_list" | "tuple_pattern" | "array_pattern") {
                for (index, name) in children(target).into_iter().enumerate() {
                    self.bind(self.text(name), Value::ColumnOf(list, index));
                }
            }
        }
    }

    fn bind_parameters(&mut self, function: Node<'a>) {
        self.since = function.start_byte();
        let listed = function.child_by_field_name("parameters").map(children).unwrap_or_default();
        let mut index = 0;
        for declaration in listed.into_iter().chain(function.child_by_field_name("parameter")) {
            let mut names: Vec<Node> =
                declaration.children_by_field_name("name", &mut declaration.walk()).collect();
            if names.is_empty() {
                let inner = declaration.child_by_field_name("pattern").or_else(|| declaration.named_child(0));
                names.push(inner.unwrap_or(declaration));
            }
            for name in names.into_iter().map(|name| self.syntax.text_of(name)) {
                if !matches!(name, "self" | "cls") && declaration.kind() != "self_parameter" {
                    self.bind(name, Value::Parameter { function, index, declaration });
                    index += 1;
                }
            }
        }
    }

    fn read_import(&mut self, node: Node<'a>) {
        let syntax = self.syntax;
        let unquoted = |field| syntax.field_text(node, field).map(|text| text.trim_matches(['"', '\'']));
        match syntax.language {
            Language::Go => {
                let module = unquoted("path").unwrap_or_default();
                let name = unquoted("name").or_else(|| module.rsplit('/').next()).unwrap_or_default();
                self.bind(name, Value::Import { module, name: None });
            }
            Language::Python => self.read_python_import(node, unquoted("module_name")),
            Language::Script => self.read_script_import(node, unquoted("source")),
            Language::Rust => self.read_use(node),
        }
    }

    fn read_python_import(&mut self, node: Node<'a>, from: Option<&'a str>) {
        self.outline.wildcards.extend(from.filter(|_| self.syntax.text_of(node).ends_with('*')));
        for part in node.children_by_field_name("name", &mut node.walk()) {
            let name = self.syntax.field_text(part, "name").unwrap_or(self.text(part));
            let alias = self.syntax.field_text(part, "alias").unwrap_or(name);
            self.bind(alias, Value::Import { module: from.unwrap_or(name), name: from.and(Some(name)) });
        }
    }

    fn read_script_import(&mut self, node: Node<'a>, from: Option<&'a str>) {
        let text = self.text(node);
        let value = node.child_by_field_name("value").or_else(|| node.child_by_field_name("declaration"));
        if let Some(value) = value {
            if text.starts_with("export default") {
                self.bind("default", Value::Is(value));
            }
            return;
        }
        self.outline.wildcards.extend(from.filter(|_| text.starts_with("export * from")));
        descend(node, |part, outer| {
            let name = part.child_by_field_name("name");
            let alias = self.text(part.child_by_field_name("alias").or(name).unwrap_or(part));
            match (from, name, outer.last().map(Node::kind)) {
                (None, Some(name), _) if self.text(name) != alias => self.bind(alias, Value::Is(name)),
                (Some(module), Some(name), _) => {
                    self.bind(alias, Value::Import { module, name: Some(self.text(name)) })
                }
                (Some(module), None, Some(within)) if part.kind() == "identifier" => {
                    self.bind(
                        alias,
                        Value::Import { module, name: (within == "import_clause").then_some("default") },
                    );
                }
                _ => {}
            }
            name.is_none()
        });
    }

    /// Each name that a `use` brings in, with the nearest path that stands before it.
    fn read_use(&mut self, node: Node<'a>) {
        descend(node, |part, outer| {
            let path =
                if part.kind() == "use_as_clause" { part.child_by_field_name("path") } else { Some(part) };
            let is_list_path = outer.last().is_some_and(|list| list.kind() == "scoped_use_list");
            let Some(path) = path.filter(|path| path.kind().ends_with("identifier")) else { return true };
            let list = outer.iter().rev().find(|list| list.kind() == "scoped_use_list");
            let base = list.and_then(|&list| self.syntax.field_text(list, "path")).unwrap_or_default();
            let (module, name) = self.text(path).rsplit_once("::").unwrap_or((base, self.text(path)));
            if !is_list_path {
                let alias = self.syntax.field_text(part, "alias").unwrap_or(name);
                self.bind(alias, Value::Import { module, name: Some(name) });
            }
            false
        });
    }
}

/// Go writes `a, err := f()`, and the value that matters is the first.
fn first_of_list(node: Node) -> Node {
    if node.kind() == "expression_list" { node.named_child(0).unwrap_or(node) } else { node }
}
