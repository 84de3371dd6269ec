//! A project's source tree: its files, their languages and their syntax.

mod nodes;
mod paths;
mod syntax;
mod walk;

pub use nodes::{children, descend, is_comment, line_of};
pub use paths::{folders_above, joined, split};
pub use syntax::{Language, Syntax};
pub use walk::{folders, read, scan, scan_code};
