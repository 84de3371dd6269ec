//! All that is known about a contract before anything runs: the chosen items, their checks and their links.

use std::collections::HashMap;
use std::sync::OnceLock;

use spec_codegen::contract::{self, Check, Contract, Item, Problem};
use spec_codegen::diagnostic::Diagnostic;
use spec_codegen::fingerprint::Fingerprint;
use spec_codegen::read::fingerprint;
use spec_codegen::read::open_changes;
use spec_codegen::source::Arena;
use spec_codegen::spec::Entry;

use super::{Project, filter};
use crate::answer::Refusal;
use crate::evidence::{LinkedTest, Links, shortest_links};

/// Which items a verb is about.
#[derive(Clone, Debug, Default, clap::Args)]
pub(crate) struct Selection {
    /// A part of an id, a title, or FILE:LINE
    #[arg(value_name = "FILTER")]
    pub(crate) filters: Vec<String>,
    #[command(flatten)]
    pub(crate) changes: Changes,
}

/// The changes to lay over the specs.
#[derive(Clone, Debug, Default, clap::Args)]
pub(crate) struct Changes {
    /// Lay the change openspec/changes/ID over the specs; may be repeated
    #[arg(long = "change", value_name = "ID")]
    pub(crate) change: Vec<String>,
}

/// Items are named by their index in `items`.
#[derive(Default)]
pub(crate) struct Survey<'c> {
    /// Every item of the contract.
    pub(crate) items: Vec<Item<'c>>,
    /// Those that were asked for, in order.
    pub(crate) chosen: Vec<usize>,
    /// The chosen items and the properties that they rest on, in order.
    pub(crate) needed: Vec<usize>,
    /// Every error and warning about the specs, the links, and the steps of the needed items.
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// The check of each of `needed`.
    checks: Vec<Result<Check<'c>, Problem<'c>>>,
    /// The items that others rest on, by id.
    properties: HashMap<&'c str, usize>,
    links: Links,
    /// The fingerprint of each of `items`, once something has asked for it.
    texts: Vec<OnceLock<Fingerprint>>,
}

impl<'c> Survey<'c> {
    /// Surveys the items that the filters pick.
    pub(crate) fn of(
        project: &Project,
        contract: &'c Contract<'c>,
        selection: &Selection,
    ) -> Result<Self, Refusal> {
        Self::narrowed(project, contract, selection, |_| {})
    }

    /// The same, but `narrow` may take items out of `chosen` before any is bound.
    pub(crate) fn narrowed(
        project: &Project,
        contract: &'c Contract<'c>,
        selection: &Selection,
        narrow: impl FnOnce(&mut Self),
    ) -> Result<Self, Refusal> {
        let items = contract.items();
        if items.is_empty() && !contract.diagnostics.iter().any(Diagnostic::is_error) {
            return Err(nothing_to_judge(project, contract));
        }
        let chosen = filter::choose(project, &items, &selection.filters);
        let chosen = chosen.map_err(|refusal| {
            with_open_changes(refusal, project, selection).because_of(&contract.diagnostics)
        })?;

        let (arena, entries): (_, Vec<&Entry>) =
            (Arena::new(), items.iter().map(|item| item.entry).collect());
        // A link to what a selected change removes is right until that change is archived.
        let others = || {
            let unchanged = project.unchanged_entries(&arena, &selection.changes.change);
            project.pending_entries(&arena).iter().chain(&unchanged).map(|entry| entry.id).collect()
        };
        let (links, about_links) = Links::resolve(project.sources(), &entries, &others);

        let mut properties: HashMap<_, _> =
            items.iter().flat_map(Item::properties).map(|&id| (id, 0)).collect();
        if !properties.is_empty() {
            for (at, entry) in entries.iter().enumerate() {
                properties.entry(entry.id).and_modify(|place| *place = at);
            }
        }
        let diagnostics = [contract.diagnostics.clone(), about_links].concat();
        let texts = vec![OnceLock::new(); items.len()];
        let mut survey = Self { items, chosen, diagnostics, properties, links, texts, ..Self::default() };
        narrow(&mut survey);
        survey.bind();
        Ok(survey)
    }

    /// The check of a needed item.
    pub(crate) fn check(&self, at: usize) -> &Result<Check<'c>, Problem<'c>> {
        &self.checks[self.needed.partition_point(|&needed| needed < at)]
    }

    pub(crate) fn links(&self, at: usize) -> &[LinkedTest] {
        self.links.of(at)
    }

    /// The fingerprint of an item's text, as the lock spells it.
    pub(crate) fn text(&self, at: usize) -> String {
        self.texts[at].get_or_init(|| fingerprint(self.items[at].entry)).to_string()
    }

    /// For each item, what to write after `spec:` above a test.
    pub(crate) fn shortest_links(&self) -> Vec<String> {
        shortest_links(&self.items.iter().map(|item| item.entry).collect::<Vec<_>>())
    }

    /// The properties that an item rests on.
    pub(crate) fn properties(&self, at: usize) -> impl Iterator<Item = usize> {
        self.items[at].properties().iter().map(|id| self.properties[id])
    }

    /// Whether an item's verdict needs the results of the project's tests.
    pub(crate) fn needs_tests(&self, at: usize) -> bool {
        self.properties(at).chain([at]).any(|part| !self.links(part).is_empty())
    }

    /// Whether nothing could prove a needed item.
    pub(crate) fn is_unbound(&self, at: usize) -> bool {
        self.links(at).is_empty()
            && (self.check(at).is_err() || self.properties(at).any(|property| self.is_unbound(property)))
    }

    /// The kinds of proof that a needed item has.
    pub(crate) fn evidence(&self, at: usize) -> Vec<&'static str> {
        let has_property = matches!(self.check(at), Ok(Check::Property(_)))
            || self.properties(at).any(|property| !self.is_unbound(property));
        let kinds = [
            ("steps", matches!(self.check(at), Ok(Check::Steps(_)))),
            ("property", has_property),
            ("tests", !self.links(at).is_empty()),
        ];
        kinds.into_iter().filter_map(|(kind, has_it)| has_it.then_some(kind)).collect()
    }

    fn bind(&mut self) {
        let mut needed: Vec<_> = self.chosen.iter().flat_map(|&at| self.properties(at).chain([at])).collect();
        needed.sort_unstable();
        needed.dedup();
        self.checks = contract::checks(&needed.iter().map(|&at| self.items[at]).collect::<Vec<_>>());
        self.needed = needed;
        for check in &self.checks {
            if let Err(Problem::Invalid(error)) = check {
                self.diagnostics.push(error.clone());
            }
        }
        // A fault in a Background is met once for each scenario.
        self.diagnostics.sort_by(|a, b| (&a.path, a.line, a.column).cmp(&(&b.path, b.line, b.column)));
        self.diagnostics.dedup();
    }
}

/// Names the open change that has what the filters ask for, if there is one.
fn with_open_changes(refusal: Refusal, project: &Project, selection: &Selection) -> Refusal {
    let has_match = |change: &String| {
        let arena = Arena::new();
        let contract = project.contract(&arena, std::slice::from_ref(change));
        contract.is_ok_and(|contract| filter::choose(project, &contract.items(), &selection.filters).is_ok())
    };
    match open_changes(project.root()).into_iter().find(has_match) {
        Some(change) => refusal.with_help(format!("an open change has it: add `--change {change}`")),
        None => refusal,
    }
}

fn nothing_to_judge(project: &Project, contract: &Contract) -> Refusal {
    if contract.specs.is_empty() {
        let folders = project.spec_folders().join(" or ");
        Refusal::new(
            "no_specs",
            format!("no spec was found in {folders}, under {}", project.root().display()),
        )
        .with_help("to look elsewhere, list the folders under `specs` in conformance.toml")
        .with_hint("spk new ID", "starts a spec")
    } else {
        Refusal::new("no_items", "the specs hold no scenario, requirement, property or constraint")
            .with_help("start a scenario with a heading such as `#### Scenario: The list is empty`")
    }
}
