//! A project's source tree: its files, their languages and their syntax.

mod syntax;
mod walk;

pub use syntax::{Language, Syntax};
pub use walk::{read, scan};
