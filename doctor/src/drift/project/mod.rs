//! The files of a project, each read once, and searches over their text.

mod comments;
mod file;
mod tracked;

use std::collections::HashMap;
use std::path::Path;
use std::sync::OnceLock;

use ignore::Match;
use ignore::gitignore::Gitignore;

pub(crate) use comments::without_comments;
pub(crate) use file::{File, Role};
pub(crate) use tracked::Tracked;

use super::Place;
use crate::source;

pub(crate) struct Project<'a> {
    pub(crate) root: &'a Path,
    /// Every file that git would not ignore, sorted by path.
    pub(crate) files: Vec<File>,
    by_name: HashMap<String, Vec<usize>>,
    ignore_files: OnceLock<Vec<Gitignore>>,
}

/// A place in a file, outside its comments, where some text stands.
#[derive(Clone, Copy)]
pub(crate) struct Mention<'a> {
    pub(crate) file: &'a File,
    /// The text before it on its line.
    pub(crate) before: &'a str,
    /// The text after it on its line.
    pub(crate) after: &'a str,
    pub(crate) offset: usize,
}

impl<'a> Project<'a> {
    pub(crate) fn read(root: &'a Path) -> Self {
        let files = source::scan(root, |path| Some(File::read(root, path)));
        let files: Vec<File> = files.into_iter().map(|(_, file)| file).collect();
        let mut by_name: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, file) in files.iter().enumerate() {
            by_name.entry(name_of(&file.path).to_owned()).or_default().push(index);
        }
        Self { root, files, by_name, ignore_files: OnceLock::new() }
    }

    pub(crate) fn file(&self, path: &str) -> Option<&File> {
        self.files.binary_search_by(|file| file.path.as_str().cmp(path)).ok().map(|index| &self.files[index])
    }

    /// The files whose path is `suffix`, or ends with it after a slash.
    pub(crate) fn ending_with<'s>(&self, suffix: &'s str) -> impl Iterator<Item = &File> + use<'_, 's> {
        let named = self.by_name.get(name_of(suffix)).into_iter().flatten().map(|&index| &self.files[index]);
        named.filter(move |file| ends_with_path(&file.path, suffix))
    }

    /// The template or program that `path` is made from, going by its name: `llms.txt.ts`, `site.conf.j2`.
    pub(crate) fn source_of(&self, path: &str) -> Option<&File> {
        const ENDINGS: &str = "ts js py php in j2 jinja tmpl tpl template erb hbs example sample dist";
        ENDINGS.split(' ').find_map(|ending| self.ending_with(&format!("{path}.{ending}")).next())
    }

    /// The files called `name` in the folder of `path` and in those above it, nearest first.
    pub(crate) fn above(&self, path: &str, name: &str) -> impl Iterator<Item = &File> {
        let folders = Path::new(path).ancestors().skip(1);
        folders.filter_map(move |folder| self.file(folder.join(name).to_str()?))
    }

    /// The files under a folder of this name or path, at any depth.
    pub(crate) fn under(&self, folder: &str) -> impl Iterator<Item = &File> {
        let inner = format!("/{folder}/");
        self.files.iter().filter(move |file| file.path.starts_with(&inner[1..]) || file.path.contains(&inner))
    }

    /// Whether `extension` is that of source in a language that the project is not written in.
    ///
    /// A Go project that ports `client.cpp` names it in passing.
    pub(crate) fn is_foreign_language(&self, extension: &str) -> bool {
        /// Fewer source files say too little about a project's languages.
        const MIN_SOURCES: usize = 10;
        let sources = || self.files.iter().filter(|file| file.role.is_source() && !file.is_test);
        Role::of_extension(extension) == Some(Role::OtherSource)
            && sources().nth(MIN_SOURCES).is_some()
            && sources().all(|file| extension_of(&file.path) != extension)
    }

    /// Whether some `.gitignore` of the project leaves `path` out, read from the root or from its own folder.
    pub(crate) fn ignores(&self, path: &str) -> bool {
        let load = |file: &File| Gitignore::new(self.root.join(&file.path)).0;
        let leaves_out = |rules: &Gitignore| {
            let whole = self.root.join(path);
            let own_folder = rules.path().file_name().unwrap_or_default();
            let inside =
                whole.strip_prefix(rules.path()).or_else(|_| Path::new(path).strip_prefix(own_folder));
            let relative = inside.as_ref().map_or(Path::new(path), |inside| inside);
            // The `*` that keeps one folder empty says nothing about a path that does not name the folder.
            let applies = |pattern: &str| {
                inside.is_ok()
                    || pattern.contains(char::is_alphanumeric)
                        && !(pattern.starts_with("*.") && path.contains('/'))
            };
            relative.is_relative()
                && matches!(rules.matched_path_or_any_parents(relative, false), Match::Ignore(glob) if applies(glob.original()))
        };
        self.ignore_files
            .get_or_init(|| self.ending_with(".gitignore").map(load).collect())
            .iter()
            .any(leaves_out)
    }

    /// Wherever `word` stands by itself, in any file with code, tests included.
    pub(crate) fn mentions_anywhere(&self, word: &str) -> impl Iterator<Item = Mention<'_>> {
        let finder = memchr::memmem::Finder::new(word).into_owned();
        self.files.iter().flat_map(move |file| file.mentions(&finder))
    }

    /// Wherever `word` stands by itself, outside tests.
    pub(crate) fn mentions<'p>(&'p self, word: &str) -> impl Iterator<Item = Mention<'p>> + use<'p> {
        let finder = memchr::memmem::Finder::new(word).into_owned();
        let shipped = self.files.iter().filter(|file| !file.is_test);
        shipped.flat_map(move |file| file.mentions(&finder)).filter(|it| !it.file.is_test_at(it.offset))
    }
}

impl<'a> Mention<'a> {
    /// The text before it, with the end of the line above: a call may be wrapped before its argument.
    pub(crate) fn wrapped_before(self) -> &'a str {
        let text = &self.file.text;
        &text[text.floor_char_boundary(self.offset.saturating_sub(self.before.len() + 60))..self.offset]
    }

    pub(crate) fn place(self) -> Place {
        self.file.place(self.offset)
    }

    /// Whether it is the whole of a string.
    pub(crate) fn is_quoted(self) -> bool {
        ['"', '\'', '`'].iter().any(|&quote| self.before.ends_with(quote) && self.after.starts_with(quote))
    }
}

/// The last part of a path.
pub(crate) fn name_of(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// All but the last part of a path.
pub(crate) fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// What follows the last dot of a file's name, or nothing.
pub(crate) fn extension_of(path: &str) -> &str {
    name_of(path).rsplit_once('.').map_or("", |(_, extension)| extension)
}

/// Whether `suffix` is the whole of `path`, or its end after a slash.
pub(crate) fn ends_with_path(path: &str, suffix: &str) -> bool {
    path.strip_suffix(suffix).is_some_and(|start| start.is_empty() || start.ends_with('/'))
}

/// Whether `word` is a file's name or path: a stem and a known extension, and not a name like `Node.js`.
pub(crate) fn looks_like_file(word: &str) -> bool {
    const PRODUCTS: &str = "node next nuxt vue react three d3 chart express nest angular ember backbone alpine \
                            solid svelte moment day p5 pixi babylon leaflet socket pdf video highlight auth ethers \
                            web3 anime reveal fabric tone matter llama whisper discord transformers hls cytoscape";
    let name = name_of(word);
    let Some((stem, extension)) = name.rsplit_once('.') else { return false };
    let is_product = name == word
        && ["js", "cpp", "py"].contains(&extension)
        && is_among(&stem.to_lowercase(), PRODUCTS)
        && (extension == "js" || ["llama", "whisper", "discord"].contains(&stem));
    let is_site = name == word && is_among(name, "docs.rs skills.sh bun.sh brew.sh");
    // `I.cfg` cites a line of §I, and `non-SPEC.md` is an adjective.
    let is_wording = name == word && regex!(r"^(?:§?[IV]$|(?:no|non|per)-[A-Z])").is_match(stem);
    stem.contains(char::is_alphabetic)
        && Role::of_extension(extension).is_some()
        && !is_product
        && !is_site
        && !is_wording
}

/// Whether `word` is one of the blank-separated `words`.
pub(crate) fn is_among(word: &str, words: &str) -> bool {
    // Most words are in no list, and a plain search says so far sooner.
    !word.is_empty() && words.contains(word) && words.split_ascii_whitespace().any(|known| known == word)
}
