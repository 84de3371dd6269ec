//! The text of a file, and positions in it.

use std::path::Path;

use crate::diagnostic::Diagnostic;
use crate::inputs;

/// Owns the text and the scripts that specs and contracts borrow. Threads can share it.
pub type Arena = bumpalo_herd::Herd;

/// One file's text, without a byte order mark and with `\n` line ends.
///
/// Whatever is read from it is kept as a slice of [`text`](Self::text), so it knows its own position.
#[derive(Debug)]
pub struct Source<'a> {
    /// Relative to the project root.
    pub path: &'a str,
    /// The whole text.
    pub text: &'a str,
    line_starts: &'a [u32],
}

impl<'a> Source<'a> {
    /// Reads the file at `path` under `root`.
    pub fn load(arena: &'a Arena, root: &Path, path: &str) -> Result<&'a Self, Diagnostic> {
        Ok(Self::new(arena, path, inputs::read_text(root, path)?))
    }

    /// Keeps `text` as the content of `path`.
    pub fn new(arena: &'a Arena, path: &str, text: impl Into<String>) -> &'a Self {
        let arena = arena.get();
        let text = arena.alloc_str(&inputs::normalised(text.into()));
        let ends = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at as u32 + 1);
        let line_starts: Vec<u32> = std::iter::once(0).chain(ends).collect();
        arena.alloc(Self {
            path: arena.alloc_str(path),
            text,
            line_starts: arena.alloc_slice_copy(&line_starts),
        })
    }

    /// Where `slice` starts in the text, in bytes, if it is a slice of it.
    pub fn offset_of(&self, slice: &str) -> Option<usize> {
        let offset = slice.as_ptr().addr().checked_sub(self.text.as_ptr().addr())?;
        (offset + slice.len() <= self.text.len()).then_some(offset)
    }

    /// The line, from 1, on which a slice of the text starts.
    pub fn line_of(&self, slice: &str) -> u32 {
        let offset = self.offset_of(slice).unwrap_or(0);
        self.line_starts.partition_point(|&start| start as usize <= offset) as u32
    }

    /// The text of line `number`, from 1, without its line end.
    pub fn line(&self, number: u32) -> &'a str {
        self.lines(number, number)
    }

    /// The text from line `first` to line `last`, without the last line end.
    pub fn lines(&self, first: u32, last: u32) -> &'a str {
        let start_of =
            |index: u32| self.line_starts.get(index as usize).map_or(self.text.len(), |&at| at as usize);
        let start = start_of(first.saturating_sub(1));
        let lines = &self.text[start..start_of(last).max(start)];
        lines.strip_suffix('\n').unwrap_or(lines)
    }
}
