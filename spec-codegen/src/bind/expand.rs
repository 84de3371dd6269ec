//! Expands the phrases of a scenario's steps into ops, filling in holes, columns and remembered values.

use super::builtin::Action;
use super::mutation::{Alteration, Mutation, Site};
use super::names::Names;
use super::phrase::{Meaning, Phrase};
use super::reading::Use;
use super::template::Template;
use super::tokens::{Shape, is_identifier};
use super::{Problem, Unbound};
use crate::diagnostic::Diagnostic;
use crate::script::{Op, Part, Text};
use crate::source::{Arena, Source};
use crate::spec::{Keyword, Model, Step};

/// Holes can double a value at each level, so the filled literals of one scenario have a limit.
const MAX_FILLED_BYTES: usize = 64 << 20;

/// The body, or the step, that is being expanded.
pub(super) struct Frame<'f, 'a> {
    source: &'a Source<'a>,
    pub(super) holes: &'f [(&'a str, Template<'a>)],
}

/// One scenario, while it is being expanded.
pub(super) struct Expansion<'e, 'a> {
    pub(super) arena: &'a Arena,
    pub(super) phrases: &'e [Phrase<'a>],
    pub(super) model: &'e Model<'a>,
    pub(super) mutation: Mutation<'a>,
    pub(super) names: Names<'a>,
    pub(super) has_command: bool,
    pub(super) filled_bytes: usize,
}

impl<'a> Expansion<'_, 'a> {
    pub(super) fn step(&mut self, step: &Step<'a>, uses: &[Use<'a>]) -> Result<&'a [Op<'a>], Problem<'a>> {
        let mut ops = Vec::with_capacity(uses.len());
        let frame = Frame { source: step.source, holes: &[] };
        uses.iter().try_for_each(|used| self.phrase(step, &frame, used, false, &mut ops))?;
        Ok(self.arena.get().alloc_slice_copy(&ops))
    }

    fn phrase(
        &mut self,
        step: &Step<'a>,
        frame: &Frame<'_, 'a>,
        used: &Use<'a>,
        is_aside: bool,
        ops: &mut Vec<Op<'a>>,
    ) -> Result<(), Problem<'a>> {
        let phrase = &self.phrases[used.phrase as usize];
        let is_left_out = self.mutation.idles && step.keyword == Keyword::When && !is_aside && phrase.acts();
        let values = self.values(step, frame, used)?;
        match &phrase.meaning {
            Meaning::BuiltIn(..) if is_left_out => {
                self.has_command = true;
                ops.push(Op::Run(&[Text::Fixed("true")]));
            }
            Meaning::BuiltIn(action, _) => ops.extend(self.built_in(step, frame, *action, &values)?),
            Meaning::Rust(..) if is_left_out => {}
            Meaning::Rust(function, order) => {
                if phrase.effect.asserts {
                    values.iter().for_each(|value| self.mutation.expect(value, Alteration::Value));
                }
                let values = order.iter().map(|&hole| values[hole].plain(self.arena));
                let call = Op::Call(function, self.arena.get().alloc_slice_fill_iter(values));
                // Any function may run a command, which only the runtime can see.
                self.has_command |= phrase.acts();
                ops.push(if phrase.acts() { call } else { Op::Aside(self.arena.get().alloc([call])) });
            }
            Meaning::Body(body) => {
                let holes: Vec<_> = phrase.holes.iter().copied().zip(values).collect();
                let frame =
                    Frame { source: phrase.origin.map_or(frame.source, |(source, _)| source), holes: &holes };
                if phrase.acts() || !phrase.effect.runs {
                    return body.iter().try_for_each(|used| self.phrase(step, &frame, used, is_aside, ops));
                }
                let (had_command, mut aside) = (self.has_command, Vec::new());
                body.iter().try_for_each(|used| self.phrase(step, &frame, used, true, &mut aside))?;
                self.has_command = had_command;
                ops.push(Op::Aside(self.arena.get().alloc_slice_copy(&aside)));
            }
            Meaning::Broken => unreachable!("a scenario that uses a broken phrase is not expanded"),
        }
        Ok(())
    }

    /// What fills the phrase's holes, and then its block.
    fn values(
        &mut self,
        step: &Step<'a>,
        frame: &Frame<'_, 'a>,
        used: &Use<'a>,
    ) -> Result<Vec<Template<'a>>, Problem<'a>> {
        let action = match self.phrases[used.phrase as usize].meaning {
            Meaning::BuiltIn(action, _) => action,
            _ => Action::Nothing,
        };
        let name_at = match action {
            Action::StandsFor => Some(0),
            Action::RememberJson | Action::RememberMatch(_) => Some(1),
            _ => None,
        };
        let mut values = Vec::with_capacity(used.values.len() + 1);
        let known_unknowns = self.names.unknown.len();
        for (at, token) in used.values.iter().enumerate() {
            // `<id>` names a new value just as `id` does, unless it is a hole.
            let name = token
                .hole()
                .filter(|name| name_at == Some(at) && frame.holes.iter().all(|(hole, _)| hole != name));
            let value = self.literal(step, frame, name.unwrap_or(token.text), token.raw)?;
            if token.shape == Shape::BareName
                && matches!(value.parts[..], [Part::Written(text)] if std::ptr::eq(text, token.text))
            {
                return Err(Unbound::at(step, token.raw, format!("nothing fills `{}`", token.text)).into());
            }
            // `<title>(.*)</title>` may well be remembered as `title`.
            if name_at == Some(at) {
                let own = self.names.unknown.split_off(known_unknowns);
                let name = value.known(self.arena);
                self.names.unknown.extend(own.into_iter().filter(|(other, _)| Some(*other) != name));
            }
            values.push(value);
        }
        match used.block {
            Some(script) if action == Action::Script => values.push(Template::of(script)),
            Some(block) => values.push(self.literal(step, frame, block, block)?),
            None => {}
        }
        Ok(values)
    }

    fn literal(
        &mut self,
        step: &Step<'a>,
        frame: &Frame<'_, 'a>,
        text: &'a str,
        raw: &'a str,
    ) -> Result<Template<'a>, Problem<'a>> {
        let mut value = Template::fill(text, |name| {
            let hole = frame.holes.iter().find(|(hole, _)| *hole == name).map(|(_, value)| value);
            if self.filled_bytes > MAX_FILLED_BYTES {
                return None;
            }
            let value = hole.or_else(|| self.names.take(name)).cloned();
            match &value {
                Some(value) => self.filled_bytes += value.weight(),
                None if is_identifier(name) => self.names.unknown.push((name, *step)),
                None => {}
            }
            value
        });
        self.count_filled(step, text.len())?;
        value.raw = if step.source.offset_of(raw).is_some() { raw } else { step.text };
        let site = Site { step: *step, source: frame.source, raw, text };
        self.mutation.visit(self.arena, &mut value, site);
        Ok(value)
    }

    pub(super) fn count_filled(&mut self, step: &Step<'a>, bytes: usize) -> Result<(), Diagnostic> {
        self.filled_bytes += bytes;
        if self.filled_bytes <= MAX_FILLED_BYTES {
            return Ok(());
        }
        let message = "the values of this scenario pass the limit of 64 MiB once filled in";
        Err(Diagnostic::error("limit", step.source, step.text, message))
    }
}
