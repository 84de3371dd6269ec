//! `spk suggest`: the project's tests that are likeliest to prove each unbound item.

use doctor::source::Language;
use doctor::suggest::{Candidates, Fit};
use serde::Serialize;
use spec_codegen::diagnostic::Diagnostic;
use spec_codegen::read::{fingerprint, plain};
use spec_codegen::source::Arena;
use spec_codegen::spec::Entry;

use crate::answer::{Answer, Call, Data, Exit, Hint, Refusal};
use crate::lock::{Kind, Lock};
use crate::project::Project;
use crate::project::survey::{Selection, Survey};
use crate::report::text::{FAINT, STRONG, Text, counted};

const TESTS_AN_ITEM: usize = 3;

/// Find the project's tests that are likeliest to prove each unbound item
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  spk suggest auth")]
pub(crate) struct Args {
    #[command(flatten)]
    pub(super) selection: Selection,
}

#[derive(Serialize)]
struct Suggestions<'s> {
    /// One for each unbound item, even if no test fits it.
    suggestions: Vec<Suggestion<'s>>,
    /// How many tests there were to choose from.
    candidates: usize,
    /// The errors in the specs, the steps and the links.
    diagnostics: Vec<Diagnostic>,
    #[serde(skip)]
    has_config: bool,
    #[serde(skip)]
    has_baseline: bool,
}

#[derive(Serialize)]
struct Suggestion<'s> {
    id: &'s str,
    title: String,
    path: &'s str,
    line: u32,
    /// What to write after `spec:` above a test. Nothing links to an item whose id is repeated.
    link: Option<&'s str>,
    /// Whether the lock waives it, so that it does not close the gate.
    waived: bool,
    tests: Vec<Offered<'s>>,
    /// That of the closest test.
    #[serde(skip)]
    overlap: f32,
}

#[derive(Serialize)]
struct Offered<'s> {
    name: String,
    path: &'s str,
    line: u32,
    /// Whether it shares so few words that it is seldom right.
    weak: bool,
}

impl Args {
    pub(super) fn run(&self, call: &Call) -> Result<Answer, Refusal> {
        let (project, arena) = (Project::open(&call.place)?, Arena::new());
        let contract = project.contract(&arena, &self.selection.changes.change)?;
        let survey = Survey::of(&project, &contract, &self.selection)?;
        let links = survey.shortest_links();
        let unbound = survey.chosen.iter().filter(|&&at| survey.is_unbound(at));
        let (items, links): (Vec<_>, Vec<_>) = unbound.map(|&at| (survey.items[at], &links[at])).unzip();
        let lock = Lock::read(project.root()).map_err(Diagnostic::from)?;
        let candidates = Candidates::read(project.root());
        let found = items.iter().zip(links).zip(candidates.best(&items, TESTS_AN_ITEM));
        Ok(call.answer(&Suggestions {
            suggestions: found
                .map(|((item, link), tests)| Suggestion::new(item.entry, link, &tests, &lock))
                .collect(),
            candidates: candidates.count(),
            has_config: project.has_config(),
            has_baseline: lock.has_baseline(),
            diagnostics: survey.diagnostics.iter().filter(|found| found.is_error()).cloned().collect(),
        }))
    }
}

impl<'s> Suggestion<'s> {
    fn new(entry: &Entry<'s>, link: &'s str, fits: &[Fit<'s>], lock: &Lock) -> Self {
        let offered = |fit @ &Fit { test, .. }: &Fit<'s>| Offered {
            name: test.full_name(),
            path: &test.path,
            line: test.line,
            weak: fit.is_weak(),
        };
        Self {
            id: entry.id,
            title: plain(entry.title).into_owned(),
            path: entry.source.path,
            line: entry.line,
            link: Some(link).filter(|_| !entry.id_is_repeated),
            waived: lock
                .of(entry.id)
                .any(|held| held.kind == Kind::Waiver && held.text == fingerprint(entry).to_string()),
            tests: fits.iter().map(offered).collect(),
            overlap: fits.iter().map(|fit| fit.overlap).fold(0.0, f32::max),
        }
    }

    fn write(&self, text: &mut Text) {
        let Self { title, path, line, link, waived, tests, .. } = self;
        let waived = if *waived { " (waived)" } else { "" };
        let Some(best) = tests.first() else { return };
        let comment = if Language::of(best.path) == Some(Language::Python) { "#" } else { "//" };
        text.gap();
        text.line(format_args!("{STRONG}{title}{STRONG:#}{waived}  {FAINT}{path}:{line}{FAINT:#}"));
        match link {
            Some(link) => text.line(format_args!("  {comment} spec: {link}")),
            None => text.line("  Another item has this title. Give each its own, and then link it."),
        }
        for (Offered { name, path, line, weak }, rank) in tests.iter().zip(1..) {
            let mark = if *weak { "(weak) " } else { "" };
            text.line(format_args!("  {rank}. {mark}{name}  {FAINT}{path}:{line}{FAINT:#}"));
        }
    }
}

impl Data for Suggestions<'_> {
    fn exit(&self) -> Exit {
        Exit::of(self.diagnostics.is_empty())
    }

    fn write(&self, text: &mut Text) {
        // The rows of an Examples table have one link.
        let scenarios = self.suggestions.chunk_by(|a, b| a.link.is_some() && a.link == b.link);
        let mut shown: Vec<_> =
            scenarios.filter_map(|rows| rows.iter().find(|row| !row.tests.is_empty())).collect();
        // The end of a long list is what stays on the screen, so what closes the gate goes there.
        shown.sort_by(|a, b| b.waived.cmp(&a.waived).then(a.overlap.total_cmp(&b.overlap)));
        shown.iter().for_each(|suggestion| suggestion.write(text));
        text.diagnostics(&self.diagnostics);
        text.gap();
        let likely = self.suggestions.iter().filter(|it| it.tests.iter().any(|test| !test.weak)).count();
        let (unbound, tests) =
            (counted(self.suggestions.len(), "unbound item"), counted(self.candidates, "test"));
        match (self.suggestions.len(), self.candidates, shown.len()) {
            (0, ..) => text.line("nothing is unbound here"),
            (_, 0, _) => text.line(format_args!(
                "{unbound}, and no test in Rust, Python, TypeScript, JavaScript or Go\n\
                 A test in another language is linked from its scenario: - **TEST** `its name`"
            )),
            (.., 0) => text.line(format_args!("{unbound}; nothing fits among {tests}")),
            _ => text.line(format_args!(
                "{unbound}, {likely} with a likely test among {tests}; the likeliest come last\n\
                 A match only shares words. Read a test, and if it proves the item, put the comment above it."
            )),
        }
    }

    fn hints(&self) -> Vec<Hint> {
        let init = Hint::new("spk init", "sets up the command that runs the tests");
        let accept = if self.has_baseline || self.suggestions.is_empty() {
            Hint::new("spk accept", "runs the tests, and pins the new links")
        } else {
            Hint::new(
                "spk accept --waive",
                "runs the tests, pins the links, and waives what is still unbound",
            )
        };
        (!self.has_config).then_some(init).into_iter().chain([accept]).collect()
    }
}
