//! A property's cells: parsed into expressions, and compiled to Rust against its bindings.

mod cell;
mod compile;
mod lexer;
mod parser;
#[cfg(test)]
mod tests;

pub(crate) use compile::compile;

/// How deep a predicate may nest.
const MAX_NESTING: usize = 64;
/// How many words and marks a cell's code may have. syn, prettyplease and rustc recurse on a long chain too.
const MAX_LENGTH: usize = 500;
/// The same for Rust, in which almost any word may open another level.
const MAX_RUST_LENGTH: usize = 100;

/// Why a cell is not understood, and the slice of it to underline.
#[derive(Debug, PartialEq)]
pub struct Fault<'a> {
    /// A slice of the cell.
    pub at: &'a str,
    /// What is wrong.
    pub message: String,
    /// Whether the cell passes a limit. Any other fault may only mean that it is prose.
    pub is_limit: bool,
}

impl<'a> Fault<'a> {
    fn new(at: &'a str, message: impl Into<String>) -> Self {
        Self { at, message: message.into(), is_limit: false }
    }

    fn too_deep(at: &'a str) -> Self {
        let message = format!("this predicate nests deeper than the limit of {MAX_NESTING} levels");
        Self { at, message, is_limit: true }
    }
}

#[derive(Debug, PartialEq)]
enum Expr<'a> {
    Name(&'a str),
    Number(&'a str),
    Text(String),
    Field(Box<Self>, &'a str),
    Call(&'a str, Vec<Self>),
    Method(Box<Self>, &'a str, Vec<Self>),
    Set(Vec<Self>),
    Not(Box<Self>),
    Negative(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
    /// With the text of its left side.
    Implies(Box<Self>, &'a str, Box<Self>),
    /// A comparison or arithmetic, with Rust's spelling of its operator.
    Binary(Box<Self>, &'static str, Box<Self>),
    Member(Box<Self>, Box<Self>),
    /// With the text of its head, such as `∀ x ∈ xs`.
    Quantified {
        universal: bool,
        variable: &'a str,
        domain: Box<Self>,
        head: &'a str,
        body: Box<Self>,
    },
}

/// Checks that a predicate cell can be parsed, whatever its names mean.
pub fn check_syntax(predicate: &str) -> Result<(), Fault<'_>> {
    cell::predicate(predicate).map(drop)
}
