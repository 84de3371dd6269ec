//! `spk explain`: what a scenario really checks, for an author who does not program.

use std::collections::HashSet;

use serde::Serialize;
use spec_codegen::contract::{Check, Item, Problem};
use spec_codegen::diagnostic::Diagnostic;
use spec_codegen::read::plain;
use spec_codegen::script::{self, Op};
use spec_codegen::source::Arena;

use crate::answer::{Answer, Call, Data, Exit, Hint, Refusal};
use crate::project::Project;
use crate::project::survey::{Selection, Survey};
use crate::report::text::{FAINT, STRONG, Text};

/// Say in plain words what each step of a scenario runs and checks, or why it cannot
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  spk explain openspec/specs/auth/spec.md:24", mut_arg("filters", |filters| filters.required(true)))]
pub(crate) struct Args {
    #[command(flatten)]
    pub(super) selection: Selection,
}

#[derive(Serialize)]
struct Explanation<'e> {
    items: Vec<Explained<'e>>,
    /// The errors in the chosen items' files and in the phrases.
    diagnostics: Vec<&'e Diagnostic>,
}

#[derive(Serialize)]
struct Explained<'e> {
    id: &'e str,
    title: String,
    path: &'e str,
    line: u32,
    /// In the order in which they run. Empty unless they all bind.
    steps: Vec<Meaning>,
    /// A property's generator and predicate.
    property: Option<[String; 2]>,
    /// The properties that have to pass as well.
    properties: &'e [&'e str],
    tests: Vec<String>,
    /// Why nothing proves it.
    problems: Vec<Diagnostic>,
    /// Headings for `steps.md` that would take the steps that are not understood.
    stubs: Vec<String>,
    /// What to write after `spec:` above a test.
    link: String,
}

#[derive(Serialize)]
struct Meaning {
    line: u32,
    text: String,
    does: Vec<String>,
}

impl Args {
    pub(super) fn run(&self, call: &Call) -> Result<Answer, Refusal> {
        let (project, arena) = (Project::open(&call.place)?, Arena::new());
        let contract = project.contract(&arena, &self.selection.changes.change)?;
        let survey = Survey::of(&project, &contract, &self.selection)?;
        let links = survey.shortest_links();
        let items: Vec<_> =
            survey.chosen.iter().map(|&at| explained(&survey, at, links[at].clone())).collect();
        let is_elsewhere = |path: &str| {
            contract.specs.iter().any(|spec| spec.source.path == path)
                && items.iter().all(|item| item.path != path)
        };
        let diagnostics = survey
            .diagnostics
            .iter()
            .filter(|found| found.is_error() && !is_elsewhere(&found.path))
            .collect();
        Ok(call.answer(&Explanation { items, diagnostics }))
    }
}

fn explained<'e>(survey: &Survey<'e>, at: usize, link: String) -> Explained<'e> {
    let (item, check) = (&survey.items[at], survey.check(at));
    let entry = item.entry;
    let (problems, stubs) = match check {
        Err(Problem::Unbound(unbound)) if survey.links(at).is_empty() => {
            why_unbound(item, item.diagnose(unbound))
        }
        _ => Default::default(),
    };
    let cells = entry.extras.as_ref().and_then(|extras| extras.property.as_ref());
    Explained {
        id: entry.id,
        title: plain(entry.title).into_owned(),
        path: entry.source.path,
        line: entry.line,
        steps: if let Ok(Check::Steps(steps)) = check {
            steps.iter().map(meaning).collect()
        } else {
            Vec::new()
        },
        property: cells
            .filter(|_| check.is_ok())
            .map(|cells| [cells.generator, cells.predicate].map(|cell| plain(cell).into())),
        properties: item.properties(),
        tests: survey.links(at).iter().map(ToString::to_string).collect(),
        problems,
        stubs,
        link,
    }
}

/// Every step that is not understood, and not only the first.
fn why_unbound(item: &Item, first: Diagnostic) -> (Vec<Diagnostic>, Vec<String>) {
    let (mut problems, mut stubs): (Vec<_>, Vec<_>) = item.unread_steps().into_iter().unzip();
    // A step is read once with each bullet under it.
    problems.dedup();
    let mut seen = HashSet::new();
    stubs.retain(|stub| seen.insert(stub.clone()));
    if !problems.contains(&first) {
        problems.insert(0, first);
    }
    (problems, stubs)
}

fn meaning(step: &script::Step) -> Meaning {
    fn describe(ops: &[Op], does: &mut Vec<String>) {
        for op in ops {
            if let Op::Aside(ops) = op { describe(ops, does) } else { does.push(op.to_string()) }
        }
    }
    let mut does = Vec::new();
    describe(step.ops, &mut does);
    let words: Vec<&str> =
        step.text.split_whitespace().skip_while(|word| ["-", "*", "+"].contains(word)).collect();
    let text = words.join(" ");
    let unbolded = text.strip_prefix("**").map(|rest| rest.replacen("**", "", 1));
    Meaning { line: step.line, text: unbolded.unwrap_or(text), does }
}

impl Explained<'_> {
    fn write(&self, text: &mut Text) {
        text.gap();
        text.line(format_args!(
            "{STRONG}{}{STRONG:#}\n{FAINT}{}  {}:{}{FAINT:#}\n",
            self.title, self.id, self.path, self.line
        ));
        for step in &self.steps {
            text.line(format_args!("  {}", step.text));
            step.does
                .iter()
                .for_each(|does| text.indented(4, &format!("- {}", does.replace('\n', "\n    "))));
        }
        if let Some([generator, predicate]) = &self.property {
            text.line(format_args!(
                "  For each case that `{generator}` makes, this has to be true:\n    {predicate}"
            ));
        }
        self.properties.iter().for_each(|id| text.line(format_args!("  The property {id} has to pass.")));
        self.tests.iter().for_each(|test| text.line(format_args!("  This has to pass: {test}")));
        if self.problems.is_empty() {
            return;
        }
        self.problems.iter().for_each(|problem| text.finding("unbound", problem));
        text.gap();
        text.line(
            "Nothing proves this yet. To have one of the project's tests prove it, ask a developer to put",
        );
        text.line(format_args!("this comment above that test:\n\n    spec: {}\n", self.link));
        if !self.stubs.is_empty() {
            text.line("Or say what its steps mean. Add this to steps.md, with phrases from `spk steps` as the bullets:\n");
            self.stubs.iter().for_each(|stub| text.indented(4, &format!("{stub}\n- …\n\n")));
        }
    }
}

impl Data for Explanation<'_> {
    fn exit(&self) -> Exit {
        Exit::of(self.diagnostics.is_empty())
    }

    fn write(&self, text: &mut Text) {
        self.items.iter().for_each(|item| item.write(text));
        self.diagnostics.iter().for_each(|error| text.diagnostic(error));
        text.gap();
    }

    fn hints(&self) -> Vec<Hint> {
        let unbound = self.items.iter().find(|item| !item.problems.is_empty());
        let suggest = |item: &Explained| format!("spk suggest {}", script::words::join([item.id]));
        unbound
            .map(|item| Hint::new(suggest(item), "finds the tests likeliest to prove it"))
            .into_iter()
            .collect()
    }
}
