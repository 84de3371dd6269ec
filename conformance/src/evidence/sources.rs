//! The files of a project that may declare tests. Each is parsed only when something needs it.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::Path;
use std::sync::OnceLock;

use doctor::index::{Link, Test, apparent_links, links_in, may_hold_link, may_hold_tests, tests_in};
use doctor::source::{Syntax, folders_above, read, scan_code, split};
use rayon::prelude::*;
use spec_codegen::inputs::CONFIG_FILE;

use super::fit::{home_of, sure_words};
use super::packages::{Packages, is_manifest};
use super::words::{Word, WordIndex, words};

/// The endings of source files. A link in one whose language is not understood gets a warning.
pub(super) const EXTENSIONS: [&str; 24] = [
    "py", "rs", "go", "js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx", "java", "kt", "scala", "cs",
    "rb", "php", "swift", "dart", "exs", "c", "cpp", "cc", "bats",
];

/// A project's test files, and those with a `spec:` comment.
pub(crate) struct Sources {
    /// In order of their paths.
    pub(super) files: Vec<SourceFile>,
    pub(super) packages: Packages,
    /// How many files share each [home](home_of).
    homes: HashMap<String, usize>,
    /// Folders with specs of their own.
    inner_projects: HashSet<String>,
    /// The words of each of `files`.
    index: OnceLock<WordIndex>,
}

pub(super) struct SourceFile {
    pub path: String,
    pub text: String,
    /// The bytes of each id in a `spec:` comment, with the test that it belongs to.
    pub links: Vec<(Range<usize>, Option<usize>)>,
    parsed: OnceLock<Parsed>,
}

struct Parsed {
    tests: Vec<Test>,
    /// The indices of `tests`, in order of their names.
    by_name: Vec<usize>,
    /// The same, each under the rarest word that its results hold.
    by_word: OnceLock<HashMap<Option<Word>, Vec<usize>>>,
}

enum Found {
    /// A file to keep, and whether it may hold tests or links.
    File(SourceFile, bool),
    InnerProject(String),
}

impl Sources {
    /// Reads the tree under `root`, and parses the files that hold a link.
    pub(crate) fn scan(root: &Path) -> Self {
        let (mut files, mut packages, mut inner_projects) = (Vec::new(), Packages::default(), HashSet::new());
        for (_, found) in scan_code(root, |path| visit(root, path)) {
            match found {
                Found::InnerProject(folder) => drop(inner_projects.insert(folder)),
                Found::File(file, is_for_tests) => {
                    if Packages::is_described_by(&file.path, &file.text) {
                        packages.add(&file.path, &file.text);
                    }
                    files.extend(is_for_tests.then_some(file));
                }
            }
        }
        let mut homes = HashMap::new();
        for file in &files {
            *homes.entry(home_of(&file.path).to_owned()).or_default() += 1;
        }
        Self { files, packages, homes, inner_projects, index: OnceLock::new() }
    }

    pub(super) fn file(&self, path: &str) -> Option<&SourceFile> {
        self.files.binary_search_by(|file| file.path.as_str().cmp(path)).ok().map(|at| &self.files[at])
    }

    /// Whether a report that names a test's file could mean another file than `path`.
    pub(super) fn shares_its_home(&self, path: &str) -> bool {
        self.homes.get(home_of(path)).is_some_and(|&files| files > 1)
    }

    /// Whether `path` is in another project, whose links are not to this one's specs.
    pub(super) fn is_foreign(&self, path: &str) -> bool {
        folders_above(path).any(|folder| self.inner_projects.contains(folder))
    }

    /// The files whose text or path holds every one of `wanted`.
    pub(super) fn holding(
        &self,
        wanted: impl IntoIterator<Item = Word>,
    ) -> impl Iterator<Item = &SourceFile> {
        // Built before the lock is taken: a pool thread that waited on it could be the one to build it.
        if self.index.get().is_none() {
            let distinct = |file: &SourceFile| {
                let mut all: Vec<Word> = words(&file.text).chain(words(&file.path)).collect();
                all.sort_unstable();
                all.dedup();
                all
            };
            let mut index = WordIndex::default();
            self.files
                .par_iter()
                .map(distinct)
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|all| index.push(all));
            self.index.get_or_init(|| index);
        }
        let holders = self.index.get().map(|index| index.holding(wanted));
        holders.into_iter().flatten().map(|at| &self.files[at])
    }
}

impl SourceFile {
    fn new(path: &str, text: String) -> Self {
        let parsed = OnceLock::new();
        let links = match may_hold_link(&text).then(|| Syntax::parse(path, &text)) {
            Some(Some(syntax)) => {
                links_in(&syntax, &parsed.get_or_init(|| Parsed::new(tests_in(&syntax))).tests)
            }
            Some(None) => apparent_links(&text),
            None => Vec::new(),
        };
        let located = |link: Link| {
            let start = link.target.as_ptr().addr() - text.as_ptr().addr();
            (start..start + link.target.len(), link.test)
        };
        Self { path: path.to_owned(), links: links.into_iter().map(located).collect(), text, parsed }
    }

    /// Its tests and groups, in source order.
    pub(super) fn tests(&self) -> &[Test] {
        &self.parsed().tests
    }

    pub(super) fn tests_named<'f>(&'f self, name: &str) -> impl Iterator<Item = &'f Test> {
        let Parsed { tests, by_name, .. } = self.parsed();
        let from = by_name.partition_point(|&at| tests[at].name.as_str() < name);
        by_name[from..].iter().map(|&at| &tests[at]).take_while(move |test| test.name == name)
    }

    /// Its tests that a result with some of `words` could belong to, in source order.
    pub(super) fn tests_worded(&self, words: &HashSet<Word>) -> Vec<&Test> {
        let Parsed { tests, by_word, .. } = self.parsed();
        let by_word = by_word.get_or_init(|| by_rarest_word(tests));
        let keys = words.iter().copied().map(Some).chain([None]);
        let mut found: Vec<usize> = keys.filter_map(|key| by_word.get(&key)).flatten().copied().collect();
        found.sort_unstable();
        found.into_iter().map(|at| &tests[at]).collect()
    }

    /// The tests and groups that are declared inside `outer`.
    pub(super) fn tests_inside<'f>(&'f self, outer: &Test) -> impl Iterator<Item = &'f Test> {
        let from = self.tests().partition_point(|test| test.head.start <= outer.head.start);
        self.tests()[from..].iter().take_while(|test| outer.holds(test))
    }

    fn parsed(&self) -> &Parsed {
        let parse = || Syntax::parse(&self.path, &self.text).map(|syntax| tests_in(&syntax));
        self.parsed.get_or_init(|| Parsed::new(parse().unwrap_or_default()))
    }
}

impl Parsed {
    fn new(tests: Vec<Test>) -> Self {
        let mut by_name: Vec<usize> = (0..tests.len()).collect();
        by_name.sort_by_key(|&at| &tests[at].name);
        Self { tests, by_name, by_word: OnceLock::new() }
    }
}

fn by_rarest_word(tests: &[Test]) -> HashMap<Option<Word>, Vec<usize>> {
    let words: Vec<Vec<Word>> = tests.iter().map(sure_words).collect();
    let mut counts = HashMap::<Word, usize>::new();
    words.iter().flatten().for_each(|&word| *counts.entry(word).or_default() += 1);
    let mut index = HashMap::<_, Vec<usize>>::new();
    for (at, words) in words.into_iter().enumerate() {
        index.entry(words.into_iter().min_by_key(|word| counts[word])).or_default().push(at);
    }
    index
}

/// The name of a source file without its ending.
pub(super) fn stem_of_source(name: &str) -> Option<&str> {
    name.rsplit_once('.').filter(|(_, extension)| EXTENSIONS.contains(extension)).map(|(stem, _)| stem)
}

fn visit(root: &Path, path: &str) -> Option<Found> {
    let inner_project = match (path.split_once("/openspec/specs/"), split(path)) {
        (Some((folder, _)), _) | (_, (folder, CONFIG_FILE)) => folder,
        _ => "",
    };
    if !inner_project.is_empty() {
        return Some(Found::InnerProject(inner_project.to_owned()));
    }
    if stem_of_source(path).is_none() && !is_manifest(path) {
        return None;
    }
    let file = SourceFile::new(path, read(root, path)?);
    let is_for_tests = !file.links.is_empty() || may_hold_tests(path, &file.text);
    (is_for_tests || Packages::is_described_by(path, &file.text)).then_some(Found::File(file, is_for_tests))
}
