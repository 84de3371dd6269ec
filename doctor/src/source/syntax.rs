//! Parses source files with tree-sitter.

use std::cell::RefCell;

use tree_sitter::{Node, Parser, Tree};

/// A language whose syntax is understood.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    /// Rust.
    Rust,
    /// Python.
    Python,
    /// TypeScript and JavaScript, with or without JSX.
    Script,
    /// Go.
    Go,
}

impl Language {
    /// The language that a file's name announces.
    pub fn of(path: &str) -> Option<Self> {
        match path.rsplit_once('.')?.1 {
            "rs" => Some(Self::Rust),
            "py" => Some(Self::Python),
            "ts" | "mts" | "cts" | "tsx" | "js" | "mjs" | "cjs" | "jsx" => Some(Self::Script),
            "go" => Some(Self::Go),
            _ => None,
        }
    }
}

/// A parsed source file. Parts that do not parse become error nodes, and the rest is still there.
pub struct Syntax<'a> {
    /// Relative to the project root.
    pub path: &'a str,
    /// The file's text.
    pub text: &'a str,
    /// The file's language.
    pub language: Language,
    tree: Tree,
}

impl<'a> Syntax<'a> {
    /// Parses `text`, if `path` names a language that is understood.
    pub fn parse(path: &'a str, text: &'a str) -> Option<Self> {
        thread_local!(static PARSER: RefCell<Parser> = RefCell::new(Parser::new()));
        let language = Language::of(path)?;
        let grammar = match language {
            Language::Rust => tree_sitter_rust::LANGUAGE,
            Language::Python => tree_sitter_python::LANGUAGE,
            Language::Go => tree_sitter_go::LANGUAGE,
            // `<T>x` is a cast in a `.ts` file, and an element everywhere else.
            Language::Script if path.ends_with("ts") => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
            Language::Script => tree_sitter_typescript::LANGUAGE_TSX,
        };
        let tree = PARSER.with_borrow_mut(|parser| {
            parser.set_language(&grammar.into()).ok()?;
            parser.parse(text, None)
        })?;
        Some(Self { path, text, language, tree })
    }

    /// The node of the whole file.
    pub fn root(&self) -> Node<'_> {
        self.tree.root_node()
    }

    /// The text of a node.
    pub fn text_of(&self, node: Node) -> &'a str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }
}
