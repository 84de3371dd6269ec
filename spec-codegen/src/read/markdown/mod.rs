//! Markdown as specs use it: blocks found by lines, tables, and inline text.

pub(super) mod blocks;
pub(super) mod fence;
pub(super) mod inline;
pub(super) mod line;
pub(super) mod table;
mod wrap;
