//! Ways through a syntax tree that hold in every language. None recurses, so any depth is safe.

use std::ops::Range;

use tree_sitter::Node;

use super::Syntax;

/// Calls `visit` with each node under `root` in source order, and with its ancestors, outermost first.
///
/// A node's children are visited only if `visit` returns true for it.
pub fn descend<'t>(root: Node<'t>, mut visit: impl FnMut(Node<'t>, &[Node<'t>]) -> bool) {
    let mut cursor = root.walk();
    let mut ancestors = Vec::new();
    loop {
        let node = cursor.node();
        if visit(node, &ancestors) && cursor.goto_first_child() {
            ancestors.push(node);
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return;
            }
            ancestors.pop();
        }
    }
}

/// A node's named children, less comments: the arguments of an argument list, for one.
pub fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|child| !is_comment(*child)).collect()
}

/// Whether a node is a whole comment.
pub fn is_comment(node: Node) -> bool {
    matches!(node.kind(), "comment" | "line_comment" | "block_comment")
}

/// The line, from 1, on which a node starts.
pub fn line_of(node: Node) -> u32 {
    node.start_position().row as u32 + 1
}

impl<'a> Syntax<'a> {
    /// The text of the child that a node holds under `field`.
    pub fn field_text(&self, node: Node, field: &str) -> Option<&'a str> {
        node.child_by_field_name(field).map(|child| self.text_of(child))
    }

    /// The bytes of the comment that holds `byte`.
    pub fn comment_at(&self, byte: usize) -> Option<Range<usize>> {
        let mut node = self.root().descendant_for_byte_range(byte, byte + 1)?;
        // The marker and the text of a Rust doc comment are nodes of their own.
        while !is_comment(node) && (node.kind().contains("doc_comment") || !node.is_named()) {
            node = node.parent()?;
        }
        is_comment(node).then(|| node.byte_range())
    }

    /// Where the first thing at or after `byte` starts that is neither space nor a comment.
    pub fn code_after(&self, mut byte: usize) -> usize {
        loop {
            byte = self.text.len() - self.text.get(byte..).unwrap_or_default().trim_start().len();
            match self.comment_at(byte) {
                Some(comment) if comment.end > byte => byte = comment.end,
                _ => return byte,
            }
        }
    }

    /// Where the comments start that stand on lines of their own just before `byte`; else `byte`.
    pub fn comments_before(&self, mut byte: usize) -> usize {
        loop {
            let last = self.text.get(..byte).unwrap_or_default().trim_end().len().checked_sub(1);
            match last.and_then(|last| self.comment_at(last)) {
                Some(comment) if self.starts_its_line(comment.start) => byte = comment.start,
                _ => return byte,
            }
        }
    }

    fn starts_its_line(&self, byte: usize) -> bool {
        let before = self.text[..byte].trim_end_matches([' ', '\t']);
        before.is_empty() || before.ends_with('\n')
    }
}
