//! Python's tests: functions and methods whose names start with `test`, and their classes.

use std::collections::{HashMap, HashSet};

use tree_sitter::Node;

use super::{Declaration, collect};
use crate::source::{Syntax, children};

/// Decorators of pytest, parameterized and ddt that run a test once for each case.
const PARAMETRIZING: [&str; 5] = ["parametrize", "parameterized", "data", "idata", "file_data"];

pub(super) fn declarations(syntax: &Syntax) -> Vec<Declaration> {
    let closed = ["function_definition", "expression_statement", "decorator", "import_from_statement"];
    let found = collect(syntax, &closed, |node, ancestors| {
        let is_class = node.kind() == "class_definition";
        if !is_class && node.kind() != "function_definition" {
            return None;
        }
        let class = ancestors.iter().rfind(|outer| outer.kind() == "class_definition");
        let class = class.and_then(|class| syntax.field_text(*class, "name"));
        Some((definition(syntax, node, *ancestors.last()?, is_class)?, node, class))
    });
    let mut classes = Classes::default();
    for (declaration, node, class) in &found {
        let name = syntax.field_text(*node, "name").unwrap_or_default();
        if declaration.is_group {
            classes.add(name, bases(syntax, *node));
        }
        classes.members.extend(class.map(|class| (class, name)));
    }
    let holders: HashSet<_> = found.iter().filter(|(test, ..)| !test.is_group).map(|test| test.2).collect();
    let runs_tests = |declaration: &Declaration, node| {
        let name = declaration.name.as_str();
        !declaration.is_group
            || holders.contains(&Some(name))
            || bases(syntax, node)
                .chain([name])
                .any(|name| name.contains("Test") || holders.contains(&Some(name)))
    };
    let kept = found.into_iter().filter(|(declaration, node, _)| runs_tests(declaration, *node));
    kept.map(|(declaration, _, class)| {
        let heirs = match class {
            _ if declaration.is_group => classes.heirs(&declaration.name, None),
            Some(class) => classes.heirs(class, Some(&declaration.name)),
            None => Vec::new(),
        };
        Declaration { heirs, ..declaration }
    })
    .collect()
}

fn definition(syntax: &Syntax, node: Node, parent: Node, is_class: bool) -> Option<Declaration> {
    let name = node.child_by_field_name("name")?;
    if !is_class && !syntax.text_of(name).starts_with("test") {
        return None;
    }
    let whole = if parent.kind() == "decorated_definition" { parent } else { node };
    let decorators = syntax.text[whole.start_byte()..node.start_byte()].lines();
    let decorators = decorators.filter_map(|line| line.trim_start().strip_prefix('@')?.split('(').next());
    let words: Vec<&str> = decorators.flat_map(|path| path.trim().split('.')).collect();
    let colon = node.children(&mut node.walk()).find(|child| child.kind() == ":")?;
    let first_statement = node.child_by_field_name("body").and_then(|body| body.named_child(0));
    let docstring = first_statement.filter(|first| first.child(0).is_some_and(|it| it.kind() == "string"));
    (!words.contains(&"fixture")).then(|| Declaration {
        body: docstring.unwrap_or(colon).end_byte(),
        is_group: is_class,
        is_parametrized: words.iter().any(|word| PARAMETRIZING.contains(word)),
        ..Declaration::new(syntax.text_of(name), name, whole, None)
    })
}

fn bases<'a>(syntax: &Syntax<'a>, class: Node) -> impl Iterator<Item = &'a str> {
    let bases = class.child_by_field_name("superclasses").map(children).unwrap_or_default();
    bases.into_iter().filter_map(|base| syntax.text_of(base).split('[').next())
}

/// Which class of a file inherits from which, and what each defines itself.
#[derive(Default)]
struct Classes<'a> {
    subclasses: HashMap<&'a str, Vec<&'a str>>,
    members: HashSet<(&'a str, &'a str)>,
}

impl<'a> Classes<'a> {
    fn add(&mut self, class: &'a str, bases: impl Iterator<Item = &'a str>) {
        for base in bases {
            self.subclasses.entry(base).or_default().push(class);
        }
    }

    /// The classes that descend from `class`, less those that have a `method` of their own.
    fn heirs(&self, class: &str, method: Option<&str>) -> Vec<String> {
        let (mut heirs, mut seen, mut bases) = (Vec::new(), HashSet::from([class]), vec![class]);
        while let Some(base) = bases.pop() {
            for &heir in self.subclasses.get(base).into_iter().flatten() {
                if !method.is_some_and(|method| self.members.contains(&(heir, method))) && seen.insert(heir) {
                    heirs.push(heir.to_owned());
                    bases.push(heir);
                }
            }
        }
        heirs
    }
}
