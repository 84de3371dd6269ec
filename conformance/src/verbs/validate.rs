//! `spk validate`: reads, binds and checks links, and runs nothing.

use std::collections::HashSet;
use std::path::Path;

use serde::Serialize;
use spec_codegen::diagnostic::Diagnostic;
use spec_codegen::read::open_changes;
use spec_codegen::source::Arena;
use spec_codegen::spec::{Kind, Spec};

use crate::answer::{Answer, Call, Data, Exit, Hint, Refusal, Warning};
use crate::judgement::Judged;
use crate::project::survey::{Changes, Selection, Survey};
use crate::project::{CHANGES_FOLDER, Project};
use crate::report::text::{Text, counted, outcome};

/// Check the specs, the steps and the links, and run nothing
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  spk validate --strict openspec/specs/auth")]
pub(crate) struct Args {
    /// Report only on these spec files, folders or changes
    #[arg(value_name = "PATH")]
    paths: Vec<String>,
    #[command(flatten)]
    pub(super) changes: Changes,
    /// Fail on warnings and on unbound items too
    #[arg(long)]
    strict: bool,
}

#[derive(Serialize)]
struct Validation<'v> {
    specs: Vec<Counts<'v>>,
    diagnostics: Vec<Diagnostic>,
    #[serde(skip)]
    strict: bool,
}

#[derive(Serialize)]
struct Counts<'v> {
    path: &'v str,
    capability: &'v str,
    requirements: usize,
    scenarios: usize,
    constraints: usize,
    properties: usize,
    unbound: usize,
}

impl Args {
    pub(super) fn run(&self, call: &Call) -> Result<Answer, Refusal> {
        let (project, arena) = (Project::open(&call.place)?, Arena::new());
        let locate = |path: &String| {
            project.locate(path).ok_or_else(|| Refusal::new("no_match", format!("`{path}` does not exist")))
        };
        let paths: Vec<String> = self.paths.iter().map(locate).collect::<Result<_, _>>()?;
        let (folders, changes) = self.reach(&project, &paths);
        let contract = project.contract_of(&arena, folders, &changes.change)?;
        // A change that only renames or removes has no item of its own.
        let deltas: Vec<String> = changes.change.iter().flat_map(|change| project.deltas(change)).collect();

        let is_asked = |path: &str| paths.is_empty() || paths.iter().any(|asked| is_under(path, asked));
        let is_reported = |spec: &Spec| {
            is_asked(spec.source.path) || spec.entries.iter().any(|entry| is_asked(entry.source.path))
        };
        let narrow =
            |survey: &mut Survey| survey.chosen.retain(|&at| is_asked(survey.items[at].entry.source.path));
        let mut survey =
            Survey::narrowed(&project, &contract, &Selection { filters: Vec::new(), changes }, narrow)?;
        let (reported, others): (Vec<&Spec>, Vec<&Spec>) =
            contract.specs.iter().partition(|spec| is_reported(spec));
        let others: HashSet<&str> = others.iter().map(|spec| spec.source.path).collect();
        let mut diagnostics = std::mem::take(&mut survey.diagnostics);
        diagnostics.retain(|found| !others.contains(&*found.path));

        let steps_files = project.steps_files();
        let known = reported
            .iter()
            .flat_map(|spec| spec.entries.iter().map(|entry| entry.source).chain([spec.source]));
        let known = known.map(|source| source.path).chain(diagnostics.iter().map(|found| &*found.path));
        let known = known.chain(contract.phrases().iter().filter_map(|phrase| Some(phrase.place()?.0)));
        let known = known.chain(steps_files.iter().chain(&deltas).map(String::as_str));
        if let Some(idle) = paths.iter().find(|asked| !known.clone().any(|path| is_under(path, asked))) {
            return Err(Refusal::new("no_match", format!("`{idle}` holds no spec")));
        }

        let mut unbound = survey.chosen.iter().filter(|&&at| survey.is_unbound(at)).peekable();
        let specs = reported.into_iter().map(|spec| Counts {
            path: spec.source.path,
            capability: spec.capability,
            requirements: spec.requirements.len(),
            scenarios: spec.scenarios,
            constraints: spec.constraints,
            properties: spec.entries.iter().filter(|entry| entry.kind == Kind::Property).count(),
            unbound: std::iter::from_fn(|| {
                unbound.next_if(|&&at| std::ptr::eq(survey.items[at].spec(), spec))
            })
            .count(),
        });
        Ok(call.answer(&Validation { specs: specs.collect(), diagnostics, strict: self.strict }))
    }

    /// The folders and changes to read, so that every one of `paths` is among them.
    fn reach(&self, project: &Project, paths: &[String]) -> (Vec<String>, Changes) {
        let (mut folders, mut changes) = (project.spec_folders(), self.changes.clone());
        for path in paths {
            let change =
                Path::new(path).strip_prefix(CHANGES_FOLDER).ok().and_then(|rest| rest.iter().next());
            let overlaps = |folder: &String| is_under(path, folder) || is_under(folder, path);
            match change {
                Some(change) => changes.change.push(change.to_string_lossy().into_owned()),
                None if path == CHANGES_FOLDER => changes.change.extend(open_changes(project.root())),
                None if project.existing(folders.clone()).iter().any(overlaps) => {}
                None => folders.push(path.clone()),
            }
        }
        (folders, changes)
    }
}

fn is_under(path: &str, folder: &str) -> bool {
    Path::new(path.trim_start_matches("./")).starts_with(folder.trim_start_matches("./"))
}

impl Validation<'_> {
    fn total(&self, count: impl Fn(&Counts) -> usize) -> usize {
        self.specs.iter().map(count).sum()
    }
}

impl Data for Validation<'_> {
    fn exit(&self) -> Exit {
        let fails = |found: &Diagnostic| found.is_error() || self.strict;
        Exit::of(!(self.diagnostics.iter().any(fails) || self.strict && self.total(|spec| spec.unbound) > 0))
    }

    fn write(&self, text: &mut Text) {
        text.diagnostics(&self.diagnostics);
        text.gap();
        let outcome = outcome(self.exit() == Exit::Holds);
        let errors = self.diagnostics.iter().filter(|found| found.is_error()).count();
        text.line(format_args!(
            "validate: {outcome}. {}, {}, {}; {}, {}",
            counted(self.specs.len(), "spec"),
            counted(self.total(|spec| spec.scenarios), "scenario"),
            counted(self.total(|spec| spec.unbound), "unbound item"),
            counted(errors, "error"),
            counted(self.diagnostics.len() - errors, "warning"),
        ));
    }

    fn warnings(&self) -> Vec<Warning> {
        Warning::all(&self.diagnostics)
    }

    fn faults(&self) -> (&[Diagnostic], &[Judged<'_>]) {
        (&self.diagnostics, &[])
    }

    fn hints(&self) -> Vec<Hint> {
        let has_faults = self.diagnostics.iter().any(|found| found.is_error() || self.strict);
        let again = has_faults.then(|| Hint::new("spk validate", "again, once the lines above are mended"));
        let unbound = self.specs.iter().find(|spec| spec.unbound > 0).map(|spec| {
            Hint::new(
                format!("spk explain {}", spec_codegen::script::words::join([spec.path])),
                "shows why items are unbound",
            )
        });
        again.or(unbound).into_iter().collect()
    }
}
