//! The tests that a project's source declares, and the `spec:` comments that link them to items.

mod go;
mod links;
mod python;
mod rust;
mod script;
mod title;

#[cfg(test)]
mod tests;

use std::ops::Range;

use tree_sitter::Node;

pub use links::{Link, apparent_links, links_in, may_hold_link};
pub use title::literal_parts;

use crate::source::{Language, Syntax, descend, line_of};

/// Tests nested deeper than this are not listed, as each holds the names of all its groups.
const MAX_NESTING: usize = 64;

/// A test, or a group of tests, as the source declares it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Test {
    /// Its file, relative to the project root.
    pub path: String,
    /// The line of its name.
    pub line: u32,
    /// The last line of its body.
    pub last_line: u32,
    /// Its function's name, or its title. A computed part of a title reads `${…}`.
    pub name: String,
    /// The names of the modules, classes, groups and tests around it in its file, outermost first.
    pub groups: Vec<String>,
    /// The language of its file.
    pub language: Language,
    /// All of it, from the comments above it to the end of its body.
    pub bytes: Range<usize>,
    /// From its first attribute or decorator up to the first statement of its body.
    pub head: Range<usize>,
    /// Whether it only holds tests: a `describe`, a class or a module.
    pub is_group: bool,
    /// Whether it, or a group around it, runs once for each of several cases.
    pub is_parametrized: bool,
    /// Whether its title, or that of a group around it, has parts that are filled in when it runs.
    pub is_template: bool,
    /// Whether the source says that it proves nothing, as `#[ignore]`, `it.todo` and `it.fails` do.
    pub is_ignored: bool,
    /// The Python classes of its file that inherit it, and so run it under their own names.
    pub heirs: Vec<String>,
}

/// What became of a test in a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It ran and held.
    Passed,
    /// It ran and did not hold.
    Failed,
    /// It did not run, or its failure was expected.
    Skipped,
}

impl Test {
    /// The names of its groups, then its own.
    pub fn titles(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.groups.iter().chain([&self.name]).map(String::as_str)
    }

    /// Its name with its groups in front, as its language writes that.
    pub fn full_name(&self) -> String {
        let separator = match self.language {
            Language::Rust | Language::Python => "::",
            Language::Script => " > ",
            Language::Go => "/",
        };
        self.titles().collect::<Vec<_>>().join(separator)
    }

    /// Whether `other`, a test of the same file, is declared inside this one.
    pub fn holds(&self, other: &Self) -> bool {
        self.head.start < other.head.start && other.bytes.end <= self.bytes.end
    }
}

/// The tests and groups of tests in a file, in source order. A group comes before what it holds.
pub fn tests_in(syntax: &Syntax) -> Vec<Test> {
    let declarations = match syntax.language {
        Language::Rust => rust::declarations(syntax),
        Language::Python => python::declarations(syntax),
        Language::Script => script::declarations(syntax),
        Language::Go => go::declarations(syntax),
    };
    let mut tests: Vec<Test> = Vec::with_capacity(declarations.len());
    let mut open: Vec<usize> = Vec::new();
    for declaration in declarations {
        while open.pop_if(|outer| tests[*outer].bytes.end <= declaration.start).is_some() {}
        if open.len() < MAX_NESTING {
            let test = declaration.into_test(syntax, open.last().map(|&outer| &tests[outer]));
            open.push(tests.len());
            tests.push(test);
        }
    }
    tests
}

/// Whether a file could declare a test, going by its text alone. This is far cheaper than parsing it.
pub fn may_hold_tests(path: &str, text: &str) -> bool {
    let marks: &[&str] = match Language::of(path) {
        Some(Language::Rust) => &["test]", "test(", "test)", "test_case", "test_matrix", "quickcheck"],
        Some(Language::Python) => &["def test", "Test"],
        Some(Language::Script) => &["test", "Test", "it(", "it.", "describe", "specify"],
        Some(Language::Go) => return go::is_test_file(path),
        None => &[],
    };
    marks.iter().any(|mark| memchr::memmem::find(text.as_bytes(), mark.as_bytes()).is_some())
}

/// What a language's module finds out about one test or group, before its groups are known.
#[derive(Default)]
struct Declaration {
    name: String,
    /// A group that it runs under, although the source does not nest it there.
    unseen_group: Option<String>,
    line: u32,
    last_line: u32,
    start: usize,
    /// Just past the `{` or `:` that opens its body.
    body: usize,
    end: usize,
    is_group: bool,
    is_parametrized: bool,
    is_template: bool,
    is_ignored: bool,
    heirs: Vec<String>,
}

impl Declaration {
    /// One that spans `node`, is named at `name_node` and has its body in the braces of `block`.
    fn new(name: impl Into<String>, name_node: Node, node: Node, block: Option<Node>) -> Self {
        Self {
            name: name.into(),
            line: line_of(name_node),
            last_line: node.end_position().row as u32 + 1,
            start: node.start_byte(),
            body: block.map_or(node.end_byte(), |block| block.start_byte() + 1),
            end: node.end_byte(),
            ..Self::default()
        }
    }

    fn into_test(self, syntax: &Syntax, outer: Option<&Test>) -> Test {
        let groups = outer.into_iter().flat_map(Test::titles).chain(self.unseen_group.as_deref());
        let is_template = self.is_template || outer.is_some_and(|outer| outer.is_template);
        Test {
            path: syntax.path.to_owned(),
            line: self.line,
            last_line: self.last_line,
            name: self.name,
            groups: groups.map(str::to_owned).collect(),
            language: syntax.language,
            bytes: syntax.comments_before(self.start)..self.end,
            head: self.start..syntax.code_after(self.body).min(self.end),
            is_group: self.is_group,
            is_parametrized: self.is_parametrized
                || is_template
                || outer.is_some_and(|outer| outer.is_parametrized),
            is_template,
            is_ignored: self.is_ignored || outer.is_some_and(|outer| outer.is_ignored),
            heirs: self.heirs,
        }
    }
}

/// What `declare` finds in a file, in source order. Nodes of the `closed` kinds are not looked into.
fn collect<'t, T>(
    syntax: &'t Syntax,
    closed: &[&str],
    mut declare: impl FnMut(Node<'t>, &[Node<'t>]) -> Option<T>,
) -> Vec<T> {
    let mut found = Vec::new();
    descend(syntax.root(), |node, ancestors| {
        found.extend(declare(node, ancestors));
        !closed.contains(&node.kind())
    });
    found
}
