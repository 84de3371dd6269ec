//! Binds a whole scenario: puts its steps in order, and refuses one that would check nothing.

use super::expand::Expansion;
use super::mutation::Mutation;
use super::names::{Named, Names};
use super::phrase::Phrase;
use super::reading::{Scope, Use};
use super::template::Template;
use super::{MAX_PHRASES, Problem, Unbound};
use crate::diagnostic::Diagnostic;
use crate::script;
use crate::spec::{Entry, Keyword, Kind, Model, Step};

type Reading<'a> = (Step<'a>, Vec<Use<'a>>);

/// A scenario with one thing changed, which a strong scenario does not survive.
#[derive(Debug)]
pub struct Mutant<'a> {
    /// The spec line of the step that changed.
    pub line: u32,
    /// What changed.
    pub change: String,
    /// The changed scenario.
    pub steps: &'a [script::Step<'a>],
}

impl<'a> Scope<'_, 'a> {
    pub(crate) fn bind(
        &self,
        entry: &Entry<'a>,
        model: &Model<'a>,
    ) -> Result<&'a [script::Step<'a>], Problem<'a>> {
        self.expand(entry, model, &self.readings(entry)?, Mutation::default()).map(|(steps, _)| steps)
    }

    /// One mutant for each expected value, and one in which the WHEN steps do nothing.
    pub(crate) fn mutants(
        &self,
        entry: &Entry<'a>,
        model: &Model<'a>,
    ) -> Result<Vec<Mutant<'a>>, Problem<'a>> {
        let readings = self.readings(entry)?;
        let numbered = || Mutation { is_on: true, ..Mutation::default() };
        let (_, survey) = self.expand(entry, model, &readings, numbered())?;
        let mut mutations: Vec<_> = survey
            .expected
            .iter()
            .map(|(&number, &alteration)| {
                let site = survey.sites[number];
                (site.step, site.describe(), Mutation { target: Some((number, alteration)), ..numbered() })
            })
            .collect();
        let acting = readings
            .iter()
            .find(|(step, uses)| step.keyword == Keyword::When && self.any(uses, Phrase::acts))
            .filter(|_| self.idleness(entry.kind, &readings).is_none());
        let idle = Mutation { idles: true, ..Mutation::default() };
        mutations.extend(
            acting.map(|(step, _)| (*step, "the commands of its WHEN steps do nothing".to_owned(), idle)),
        );
        // A mutant that does not bind cannot pass.
        let mutants = mutations.into_iter().filter_map(|(step, change, mutation)| {
            let (steps, _) = self.expand(entry, model, &readings, mutation).ok()?;
            Some(Mutant { line: line_of(entry, &step), change, steps })
        });
        Ok(mutants.collect())
    }

    /// Each step with its phrases, in the order in which they run.
    fn readings(&self, entry: &Entry<'a>) -> Result<Vec<Reading<'a>>, Problem<'a>> {
        let (mut readings, mut size) = (Vec::new(), 0_u32);
        for step in &entry.steps {
            let uses = self.read(step, false)?;
            for phrase in uses.iter().map(|used| &self.phrases[used.phrase as usize]) {
                if phrase.is_broken() {
                    let reason = format!("this step uses {}, whose definition has an error", phrase.cited());
                    return Err(Unbound::at(step, step.text, reason).into());
                }
                size = size.saturating_add(phrase.effect.size);
            }
            if size > MAX_PHRASES {
                let message = "this scenario expands to more than the limit of 10,000 phrases";
                return Err(Diagnostic::error("limit", entry.source, entry.title, message).into());
            }
            readings.push((*step, uses));
        }
        if let Some(stray) = entry.extras.as_ref().and_then(|extras| extras.stray) {
            return Err(Unbound::new(stray.source, stray.text, stray.problem).into());
        }
        // Beside a property, steps need not prove anything, and still have to pass.
        let is_verified = entry.extras.as_ref().is_some_and(|extras| !extras.properties.is_empty());
        let idleness = self.idleness(entry.kind, &readings).filter(|_| readings.is_empty() || !is_verified);
        if let Some(reason) = idleness {
            return Err(Unbound::new(entry.source, entry.title, reason).into());
        }
        self.move_late_set_up(&mut readings)?;
        Ok(readings)
    }

    /// Why these steps could not fail for anything that a program does.
    fn idleness(&self, kind: Kind, readings: &[Reading<'a>]) -> Option<&'static str> {
        let first_run = readings.iter().position(|(_, uses)| self.any(uses, |phrase| phrase.effect.runs));
        let last_check = readings.iter().rposition(|(step, uses)| {
            step.keyword == Keyword::Then && self.any(uses, |phrase| phrase.effect.asserts)
        });
        Some(match (first_run, last_check) {
            _ if readings.is_empty() && kind == Kind::Requirement => "this requirement has no scenario",
            _ if readings.is_empty() => "this scenario has no steps",
            (None, _) => "this scenario runs nothing",
            (_, None) => "no THEN step of this scenario asserts anything",
            (Some(run), Some(check)) if check < run => "no THEN step of this scenario comes after a command",
            _ => return None,
        })
    }

    /// Authors write "WHEN it runs AND a file is there". Set-up that came after the last command could
    /// only satisfy the assertions by itself.
    fn move_late_set_up(&self, readings: &mut [Reading<'a>]) -> Result<(), Diagnostic> {
        let Some(command) = readings.iter().rposition(|(_, uses)| self.any(uses, Phrase::acts)) else {
            return Ok(());
        };
        let mut continues = true;
        for (step, uses) in &readings[command + 1..] {
            continues &= step.continues;
            let is_movable = continues && !self.any(uses, |phrase| !phrase.only_sets_up());
            if self.any(uses, Phrase::only_sets_up) && !is_movable {
                let message = "this step sets up after the last command has run";
                return Err(Diagnostic::error("late_set_up", step.source, step.text, message)
                    .with_help("move it above the command"));
            }
        }
        readings[command..].sort_by_key(|(_, uses)| self.any(uses, |phrase| !phrase.only_sets_up()));
        Ok(())
    }

    fn any(&self, uses: &[Use], test: impl Fn(&Phrase<'a>) -> bool) -> bool {
        uses.iter().any(|used| test(&self.phrases[used.phrase as usize]))
    }

    fn expand(
        &self,
        entry: &Entry<'a>,
        model: &Model<'a>,
        readings: &[Reading<'a>],
        mutation: Mutation<'a>,
    ) -> Result<(&'a [script::Step<'a>], Mutation<'a>), Problem<'a>> {
        let example = entry.extras.iter().flat_map(|extras| &extras.example);
        let columns = example.flat_map(|example| &example.values).map(|(name, value)| Named {
            name: name.trim_matches(['`', '*', '<', '>']),
            value: Template::of(self.arena.get().alloc_str(value)),
            place: (entry.source, name),
            is_column: true,
            is_used: false,
        });
        let mut expansion = Expansion {
            arena: self.arena,
            phrases: self.phrases,
            model,
            mutation,
            names: Names::default(),
            has_command: false,
            filled_bytes: 0,
        };
        columns.for_each(|column| expansion.names.add(column));
        let mut steps = Vec::with_capacity(readings.len());
        for (step, uses) in readings {
            steps.push(script::Step {
                line: line_of(entry, step),
                text: written(step),
                ops: expansion.step(step, uses)?,
            });
        }
        expansion.names.check(entry)?;
        Ok((self.arena.get().alloc_slice_copy(&steps), expansion.mutation))
    }
}

/// A Background may be in another file than a scenario that a change brings.
fn line_of(entry: &Entry, step: &Step) -> u32 {
    if std::ptr::eq(entry.source, step.source) {
        step.source.line_of(step.bullet.unwrap_or(step.text))
    } else {
        entry.line
    }
}

/// The step from the start of its line.
fn written<'a>(step: &Step<'a>) -> &'a str {
    let (source, text) = (step.source, step.bullet.unwrap_or(step.text));
    match (source.offset_of(source.line(source.line_of(text))), source.offset_of(text)) {
        (Some(start), Some(offset)) if !step.in_table => source.text[start..offset + text.len()].trim(),
        _ => text,
    }
}
