//! Links items to tests, by `spec:` comments in the source and `TEST` bullets in the specs.

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::sync::Arc;

use doctor::index::literal_parts;
use doctor::source::Language;
use spec_codegen::diagnostic::{Diagnostic, nearest};
use spec_codegen::source::{Arena, Source};
use spec_codegen::spec::Entry;

use super::ids::{Ids, links_to, scenario_id, shortest_links};
use super::sources::Sources;

/// One plain test that alone proves more scenarios than this is unlikely to check them all.
const MAX_SCENARIOS_A_TEST: usize = 5;
/// A search for the likeliest item looks at every item, so only this many bad links get one.
const MAX_SEARCHES: usize = 100;

/// The tests that each contract item is linked to.
#[derive(Default)]
pub(crate) struct Links {
    by_entry: Vec<Vec<LinkedTest>>,
}

/// A test, or a group of tests, that must pass for an item to hold.
#[derive(Clone)]
pub(crate) struct LinkedTest {
    /// The file of the test or, for a `TEST` bullet, of the bullet.
    pub path: String,
    /// Its line in that file.
    pub line: u32,
    pub(super) target: Target,
    pub(super) sources: Arc<Sources>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Target {
    /// Indices into the source files, and into the tests of that file.
    Declared { file: usize, test: usize },
    /// The text of a `TEST` bullet.
    Named(String),
}

impl Links {
    /// Finds the links of `entries` in the specs and in `sources`, with what is wrong.
    ///
    /// `pending` gives the ids that open changes will add. It is called only if a link fits no entry.
    pub(crate) fn resolve<'a>(
        sources: &Arc<Sources>,
        entries: &[&Entry<'a>],
        pending: &dyn Fn() -> Vec<&'a str>,
    ) -> (Self, Vec<Diagnostic>) {
        let mut links = Self { by_entry: entries.iter().map(|entry| bullets(entry, sources)).collect() };
        let mut diagnostics = links.add_comments(sources, entries, pending);
        diagnostics.extend(links.overworked_tests(entries));
        (links, diagnostics)
    }

    /// The links of the entry at `index` of those that were resolved.
    pub(crate) fn of(&self, index: usize) -> &[LinkedTest] {
        self.by_entry.get(index).map_or(&[], Vec::as_slice)
    }

    fn add_comments<'a>(
        &mut self,
        sources: &Arc<Sources>,
        entries: &[&Entry<'a>],
        pending: &dyn Fn() -> Vec<&'a str>,
    ) -> Vec<Diagnostic> {
        let ids = LazyCell::new(|| Ids::new(entries));
        let pending = LazyCell::new(|| links_to(&pending()));
        let shortest = LazyCell::new(|| shortest_links(entries));
        let arena = Arena::new();
        let mut diagnostics = Vec::new();
        let mut seen = HashSet::new();
        for (file_index, file) in sources.files.iter().enumerate() {
            let source = LazyCell::new(|| Source::new(&arena, &file.path, file.text.as_str()));
            let is_understood = Language::of(&file.path).is_some();
            for (bytes, test) in &file.links {
                let link = &file.text[bytes.clone()];
                let error = |rule, message: String| {
                    Diagnostic::error(
                        rule,
                        &source,
                        source.text.get(bytes.clone()).unwrap_or_default(),
                        message,
                    )
                };
                let found = ids.find(link);
                let diagnostic = match (found, *test, ambiguity(link, found, entries)) {
                    ([], ..)
                        if !is_understood || sources.is_foreign(&file.path) || pending.contains(link) =>
                    {
                        continue;
                    }
                    _ if !is_understood => {
                        error("unread_link", format!("the link to `{link}` is not read in this language"))
                            .into_warning()
                            .with_help("name the test in the scenario instead: - **TEST** `its name`")
                    }
                    ([], ..) => {
                        let likeliest =
                            (diagnostics.len() < MAX_SEARCHES).then(|| likeliest(link, entries, &shortest));
                        let hint =
                            likeliest.flatten().map(|likeliest| format!("; did you mean `{likeliest}`?"));
                        error(
                            "unknown_link",
                            format!("no item has the id `{link}`{}", hint.unwrap_or_default()),
                        )
                        .with_help("`spk conformance --list` shows every id")
                    }
                    (_, _, Some((message, help))) => error("ambiguous_link", message).with_help(help),
                    (_, None, _) => {
                        error("detached_link", format!("the link to `{link}` belongs to no test")).with_help(
                            "put it right above a test or a group of tests, or on the first line of its body",
                        )
                    }
                    (_, Some(test), _) => {
                        let (path, line) = (file.path.clone(), file.tests()[test].line);
                        let target = Target::Declared { file: file_index, test };
                        let linked = LinkedTest { path, line, target, sources: Arc::clone(sources) };
                        for &entry in found.iter().filter(|&&entry| seen.insert((entry, file_index, test))) {
                            self.by_entry[entry].push(linked.clone());
                        }
                        continue;
                    }
                };
                diagnostics.push(diagnostic);
            }
        }
        diagnostics
    }

    fn overworked_tests(&self, entries: &[&Entry]) -> Vec<Diagnostic> {
        let mut sole: BTreeMap<&Target, (&LinkedTest, Vec<&str>)> = BTreeMap::new();
        for (entry, tests) in entries.iter().zip(&self.by_entry) {
            if let [test] = &tests[..] {
                let scenarios = &mut sole.entry(&test.target).or_insert((test, Vec::new())).1;
                if scenarios.last() != Some(&scenario_id(entry)) {
                    scenarios.push(scenario_id(entry));
                }
            }
        }
        let counts = sole.into_values().map(|(test, scenarios)| (test, scenarios.len()));
        let warnings = counts.filter(|(test, count)| *count > MAX_SCENARIOS_A_TEST && test.is_plain()).map(
            |(test, count)| {
                let message = format!("`{}` is the only evidence for {count} scenarios", test.name());
                Diagnostic::at_line("overworked_test", &test.path, test.line, message)
                    .into_warning()
                    .with_help(
                        "check that it asserts what each of them says, or give them tests of their own",
                    )
            },
        );
        warnings.collect()
    }
}

impl LinkedTest {
    /// The test's name, with its groups in front.
    pub(crate) fn name(&self) -> String {
        match &self.target {
            Target::Declared { file, test } => self.sources.files[*file].tests()[*test].full_name(),
            Target::Named(name) => name.clone(),
        }
    }

    /// Whether it is one test with one case, as far as can be told without running it.
    fn is_plain(&self) -> bool {
        match &self.target {
            Target::Declared { file, test } => {
                let file = &self.sources.files[*file];
                let test = &file.tests()[*test];
                !test.is_group && !test.is_parametrized && file.tests_inside(test).next().is_none()
            }
            Target::Named(name) => literal_parts(name).len() == 1,
        }
    }
}

impl fmt::Display for LinkedTest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.target {
            Target::Declared { .. } => write!(f, "`{}` ({}:{})", self.name(), self.path, self.line),
            Target::Named(_) => write!(f, "`{}`", self.name()),
        }
    }
}

impl fmt::Debug for LinkedTest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The links of an entry's `TEST` bullets, with the values of its Examples row filled in.
fn bullets(entry: &Entry, sources: &Arc<Sources>) -> Vec<LinkedTest> {
    let Some(extras) = &entry.extras else { return Vec::new() };
    let link = |raw: &&str| {
        let name = raw.lines().map(str::trim).collect::<Vec<_>>().join(" ");
        let values = extras.example.iter().flat_map(|example| &example.values);
        LinkedTest {
            path: entry.source.path.to_owned(),
            line: entry.source.offset_of(raw).map_or(entry.line, |_| entry.source.line_of(raw)),
            target: Target::Named(
                values.fold(name, |name, (column, value)| name.replace(&format!("<{column}>"), value)),
            ),
            sources: Arc::clone(sources),
        }
    };
    extras.tests.iter().map(link).collect()
}

/// Why `link` does not say which of the entries `found` it means, and what to do.
fn ambiguity(link: &str, found: &[usize], entries: &[&Entry]) -> Option<(String, &'static str)> {
    let first = entries[*found.first()?];
    if let Some(&other) = found.iter().find(|&&other| scenario_id(entries[other]) != scenario_id(first)) {
        let message =
            format!("`{link}` fits both `{}` and `{}`", scenario_id(first), scenario_id(entries[other]));
        return Some((message, "write the whole id, with its requirement"));
    }
    first.id_is_repeated.then(|| {
        let (id, path, line) = (first.id, first.source.path, first.line);
        let message = format!(
            "`{id}` ({path}:{line}) has the same title as another item, so their order decides its id"
        );
        (message, "give each of them a title of its own")
    })
}

/// The link that was likeliest meant. One whose last part is right has only moved.
fn likeliest<'s>(link: &str, entries: &[&Entry<'s>], shortest: &'s [String]) -> Option<&'s str> {
    let last = |id: &'_ str| id.rsplit("::").next().unwrap_or_default().to_lowercase();
    let title = last(link);
    let is_whole = link.matches("::").count() > 1;
    let texts = || {
        entries.iter().zip(shortest).map(|(entry, short)| if is_whole { scenario_id(entry) } else { short })
    };
    let moved = || texts().filter(|text| last(text) == title);
    nearest(link, moved()).or_else(|| moved().next()).or_else(|| nearest(link, texts()))
}
