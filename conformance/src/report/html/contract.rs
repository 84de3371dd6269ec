//! A run's results as the page shows them: by capability and requirement, with their text and evidence.

use spec_codegen::read::{Run, runs};
use spec_codegen::spec::{Entry, Kind, Passage, Spec, Step};

use super::model::Picture;
use crate::evidence::LinkedTest;
use crate::judgement::{Judged, Judgement, Summary, Verdict};

pub(super) struct Capability<'p> {
    pub(super) spec: &'p Spec<'p>,
    pub(super) summary: Summary,
    /// That of its gravest result that does not hold.
    pub(super) objection: Option<Verdict>,
    pub(super) requirements: Vec<Requirement<'p>>,
    pub(super) model: Option<Picture<'p>>,
}

/// A requirement, or the items of one kind that stand outside any.
pub(super) struct Requirement<'p> {
    pub(super) title: Vec<Run>,
    pub(super) statement: Vec<Run>,
    pub(super) items: Vec<Item<'p>>,
}

pub(super) struct Item<'p> {
    pub(super) result: &'p Judged<'p>,
    pub(super) entry: &'p Entry<'p>,
    /// The kinds of proof that it has.
    pub(super) evidence: Vec<&'static str>,
    pub(super) tests: &'p [LinkedTest],
    pub(super) properties: &'p [&'p str],
    /// The command that runs it again, if it does not hold.
    pub(super) rerun: Option<String>,
}

impl<'p> Capability<'p> {
    /// Those with a failure come first, then those with something unproven.
    pub(super) fn all(judgement: &'p Judgement<'p>) -> Vec<Self> {
        let mut all: Vec<_> =
            judgement.by_spec().map(|(spec, results)| Self::new(judgement, spec, results)).collect();
        all.sort_by_key(|it| (it.objection.is_none(), it.objection != Some(Verdict::Failed)));
        all
    }

    fn new(judgement: &'p Judgement<'p>, spec: &'p Spec<'p>, results: &'p [Judged<'p>]) -> Self {
        let summary = Summary::of(results);
        let mut requirements: Vec<Requirement> = Vec::new();
        let mut last_group = None;
        for item in results.iter().map(|result| Item::new(judgement, result)) {
            let group = item.entry.requirement.ok_or(item.entry.kind);
            if last_group.replace(group) != Some(group) {
                requirements.push(Requirement::new(spec, group));
            }
            requirements.last_mut().expect("one was just added").items.push(item);
        }
        let objection =
            Verdict::ALL.into_iter().find(|&verdict| !verdict.holds() && summary.count(verdict) > 0);
        Self { spec, summary, objection, requirements, model: Picture::of(&spec.model) }
    }
}

impl Requirement<'_> {
    fn new(spec: &Spec, group: Result<u32, Kind>) -> Self {
        let (title, statement) = match group.map(|at| &spec.requirements[at as usize]) {
            Ok(requirement) => (requirement.title, requirement.statement),
            Err(Kind::Property) => ("Properties", ""),
            Err(Kind::Constraint) => ("Constraints", ""),
            Err(Kind::Scenario | Kind::Requirement) => ("Scenarios", ""),
        };
        Self { title: runs(title), statement: runs(statement), items: Vec::new() }
    }
}

impl<'p> Item<'p> {
    fn new(judgement: &'p Judgement<'p>, result: &'p Judged<'p>) -> Self {
        let (survey, at) = (judgement.survey, result.at);
        let item = &survey.items[at];
        let (evidence, tests, properties) = (survey.evidence(at), survey.links(at), item.properties());
        let rerun = (!result.verdict.holds()).then(|| judgement.again(result));
        Self { result, entry: item.entry, evidence, tests, properties, rerun }
    }

    pub(super) fn title(&self) -> Vec<Run> {
        runs(self.entry.title)
    }

    /// The values of its Examples row.
    pub(super) fn example(&self) -> Option<String> {
        let example = self.entry.extras.as_ref()?.example.as_ref()?;
        let values: Vec<_> =
            example.values.iter().map(|(column, value)| format!("{column} = {value}")).collect();
        Some(values.join(", "))
    }

    /// What it says: each step or cell with its label, and a step's block.
    pub(super) fn lines(&self) -> Vec<(String, Vec<Run>, Option<&'p str>)> {
        let of_step = |step: &Step<'p>| {
            let keyword = if step.continues { "AND".to_owned() } else { step.keyword.to_string() };
            let text = step.bullet.map_or(step.text.to_owned(), |bullet| format!("{} {bullet}", step.text));
            (keyword, runs(&text), step.block)
        };
        let of_cell = |passage: &Passage| match passage {
            Passage::Cell { column, text } if *text != self.entry.title && !text.is_empty() => {
                Some(((*column).to_owned(), runs(text), None))
            }
            _ => None,
        };
        match &*self.entry.steps {
            [] => self.entry.passages.iter().filter_map(of_cell).collect(),
            steps => steps.iter().map(of_step).collect(),
        }
    }
}
