//! One file of a project: what it is for, its text, and where its comments and tests lie.

use std::ops::Range;
use std::path::Path;
use std::sync::OnceLock;

use memchr::memmem::{self, Finder};

use super::comments::{self, Passages};
use super::{Mention, extension_of, is_among, name_of};
use crate::drift::Place;
use crate::source::{self, Language};

/// Folders of generated or copied code, which says nothing about the project's own interfaces.
const BORROWED_FOLDERS: &str = "vendor vendored third_party third-party dist target .next site-packages";
const TEST_FOLDERS: &str = "test tests __tests__ __mocks__ e2e testdata fixtures benches cypress";
/// How far a mention's line is followed each way, so that a minified file costs no more than another.
const LINE_REACH: usize = 300;

pub(crate) struct File {
    pub(crate) path: String,
    pub(crate) role: Role,
    /// Whether all of it belongs to tests, going by its path.
    pub(crate) is_test: bool,
    /// Empty for [`Role::Data`], and for a file that is binary or huge.
    pub(crate) text: String,
    passages: OnceLock<Passages>,
    test_modules: OnceLock<Vec<Range<usize>>>,
    line_ends: OnceLock<Vec<usize>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// Source whose syntax is understood.
    Source(Language),
    /// Source in any other language.
    OtherSource,
    /// A shell script, or a file of shell commands such as a Makefile.
    Shell,
    Config,
    /// Documents, data and whatever else holds no behaviour.
    Data,
}

impl Role {
    /// The role of files with a known extension.
    pub(crate) fn of_extension(extension: &str) -> Option<Self> {
        const ROLES: [(Role, &str); 4] = [
            (
                Role::OtherSource,
                "c h cc cpp hpp cs java kt kts scala swift rb php lua dart zig ex exs erl hs ml clj pl jl gd sol \
                 vue svelte astro ps1 psm1",
            ),
            (Role::Shell, "sh bash zsh fish bats mk"),
            (Role::Config, "yml yaml toml nix tf pkl ini cfg conf prisma gradle properties service"),
            (
                Role::Data,
                "md mdx rst txt json jsonc jsonl csv tsv xml html css scss sql proto graphql lock svg png ipynb",
            ),
        ];
        let source = Language::of(&format!(".{extension}")).map(Self::Source);
        source.or_else(|| ROLES.iter().find(|(_, known)| is_among(extension, known)).map(|&(role, _)| role))
    }

    fn of(path: &str) -> Self {
        let name = name_of(path);
        if path.split('/').any(|folder| is_among(folder, BORROWED_FOLDERS)) || name.contains(".min.") {
            Self::Data
        } else if name == "SKILL.md" && !path.starts_with('.') {
            // The instructions of an agent's skill are its program.
            Self::OtherSource
        } else if name == "package.json" {
            Self::Config
        } else if !name.contains('.') || name == ".envrc" || name.starts_with("Dockerfile") {
            Self::Shell
        } else if name.contains("-lock.") {
            Self::Data
        } else {
            Self::of_extension(extension_of(name)).unwrap_or(Self::Data)
        }
    }

    pub(crate) fn is_source(self) -> bool {
        matches!(self, Self::Source(_) | Self::OtherSource)
    }
}

impl File {
    pub(super) fn read(root: &Path, path: &str) -> Self {
        let mut role = Role::of(path);
        let read = || source::read(root, path);
        let mut text = (role != Role::Data).then(read).flatten().unwrap_or_default();
        let is_build_file =
            || is_among(&name_of(path).to_lowercase(), "makefile justfile dockerfile procfile");
        if !name_of(path).contains('.') && !text.starts_with("#!") && !is_build_file() {
            (role, text) = (Role::Data, String::new());
        }
        Self {
            path: path.to_owned(),
            role,
            is_test: is_test_path(path),
            text,
            passages: OnceLock::new(),
            test_modules: OnceLock::new(),
            line_ends: OnceLock::new(),
        }
    }

    pub(crate) fn place(&self, offset: usize) -> Place {
        Place { path: self.path.clone(), line: self.line_at(offset) }
    }

    /// The line, from 1, that holds the byte at `offset`.
    pub(crate) fn line_at(&self, offset: usize) -> u32 {
        self.line_ends().partition_point(|&end| end < offset) as u32 + 1
    }

    /// The part of line `number`, from 1, that is left of any comment, or nothing past the last line.
    pub(crate) fn code_of_line(&self, number: u32) -> Option<&str> {
        let (ends, index) = (self.line_ends(), number.checked_sub(1)? as usize);
        let start = if index == 0 { 0 } else { ends.get(index - 1)? + 1 };
        let end = ends.get(index).copied().unwrap_or(self.text.len());
        let comment = self.comments().get(self.comments().partition_point(|comment| comment.end <= start));
        Some(self.text[start..comment.map_or(end, |comment| comment.start.clamp(start, end))].trim_end())
    }

    pub(crate) fn is_comment_at(&self, offset: usize) -> bool {
        covers(self.comments(), offset)
    }

    /// The bytes of the outermost items around `offset`, with their comments, as far as blank lines show them.
    pub(crate) fn item_around(&self, offset: usize) -> Range<usize> {
        let starts_an_item = |&at: &usize| {
            let last = self.text[..at].trim_end().len().saturating_sub(1);
            self.text[at..].starts_with(|c: char| c.is_alphabetic() || "#/@".contains(c))
                && !self.is_comment_at(last)
                && !covers(&self.passages().strings, at)
        };
        let (before, after) = self.text.as_bytes().split_at(offset);
        let start = memmem::rfind_iter(before, "\n\n").map(|at| at + 2).find(starts_an_item);
        let mut later = memchr::memchr_iter(b'\n', after).map(|at| offset + at + 1);
        let end = later.find(|at| self.text[..*at].ends_with("\n\n") && starts_an_item(at));
        start.unwrap_or(0)..end.unwrap_or(self.text.len())
    }

    /// Whether `offset` is in a file of tests, or in a Rust module that only tests compile.
    pub(crate) fn is_test_at(&self, offset: usize) -> bool {
        let modules = || {
            let module = regex!(r"(?m)^#\[cfg\((?:all\()?test[,)].*\n(?:#.*\n)*.*\{\n(?s:.*?)\n\}");
            module.find_iter(&self.text).map(|module| module.range()).collect()
        };
        self.is_test
            || (self.role == Role::Source(Language::Rust)
                && covers(self.test_modules.get_or_init(modules), offset))
    }

    /// Wherever the finder's text stands outside comments, and is no part of a longer word.
    pub(crate) fn mentions(&self, finder: &Finder) -> Vec<Mention<'_>> {
        let needle = finder.needle();
        if needle.is_empty() {
            return Vec::new();
        }
        let in_word =
            |byte: Option<&u8>| byte.is_some_and(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let found = finder.find_iter(self.text.as_bytes()).map(|at| self.mention(at..at + needle.len()));
        found
            .filter(|it| !(in_word(needle.first()) && in_word(it.before.as_bytes().last())))
            .filter(|it| !(in_word(needle.last()) && in_word(it.after.as_bytes().first())))
            .filter(|it| !self.is_comment_at(it.offset))
            .collect()
    }

    /// The text at `range`, with what stands around it on its line.
    pub(crate) fn mention(&self, range: Range<usize>) -> Mention<'_> {
        let before =
            &self.text[self.text.floor_char_boundary(range.start.saturating_sub(LINE_REACH))..range.start];
        let after = &self.text[range.end..self.text.floor_char_boundary(range.end + LINE_REACH)];
        Mention {
            file: self,
            before: before.rsplit_once('\n').map_or(before, |(_, line)| line),
            after: after.split_once('\n').map_or(after, |(line, _)| line),
            offset: range.start,
        }
    }

    fn comments(&self) -> &[Range<usize>] {
        &self.passages().comments
    }

    fn passages(&self) -> &Passages {
        self.passages.get_or_init(|| comments::find(&self.path, &self.text))
    }

    fn line_ends(&self) -> &[usize] {
        self.line_ends.get_or_init(|| memchr::memchr_iter(b'\n', self.text.as_bytes()).collect())
    }
}

fn covers(sorted: &[Range<usize>], offset: usize) -> bool {
    sorted
        .get(sorted.partition_point(|range| range.end <= offset))
        .is_some_and(|range| range.contains(&offset))
}

fn is_test_path(path: &str) -> bool {
    let name = name_of(path);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    // A Next.js route may be called anything, `test` included.
    let is_route = is_among(stem, "route page");
    (!is_route && path.split('/').rev().skip(1).any(|folder| is_among(folder, TEST_FOLDERS)))
        || (stem.starts_with("test_") && !name.ends_with(".go"))
        || ["_test", "_tests", ".test", ".spec", "_spec", "Test", "Tests"]
            .iter()
            .any(|end| stem.ends_with(end))
        || is_among(name, "conftest.py tests.py tests.rs")
        || name.ends_with(".bats")
}
