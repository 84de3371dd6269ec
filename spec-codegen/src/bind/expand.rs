//! Expands the phrases of a scenario's steps into ops, filling in holes, columns and remembered values.

use super::builtin::{Action, Comparison, Query};
use super::mutation::{Alteration, Mutation, Site};
use super::phrase::{Meaning, Phrase};
use super::reading::Use;
use super::template::{self, Template, script_mentions};
use super::tokens::{Shape, is_identifier};
use super::{Problem, Unbound};
use crate::diagnostic::Diagnostic;
use crate::script::{Is, Json, Op, Part, Presence, Text, words};
use crate::source::{Arena, Source};
use crate::spec::{Keyword, Model, Step};

/// Holes can double a value at each level, so the filled literals of one scenario have a limit.
const MAX_FILLED_BYTES: usize = 64 << 20;

/// A value that the whole scenario can use: an Examples column, or a remembered one.
pub(super) struct Named<'a> {
    pub(super) name: &'a str,
    pub(super) value: Template<'a>,
    /// Where it is given.
    pub(super) place: (&'a Source<'a>, &'a str),
    pub(super) is_column: bool,
    pub(super) is_used: bool,
}

/// The body, or the step, that is being expanded.
struct Frame<'f, 'a> {
    source: &'a Source<'a>,
    holes: &'f [(&'a str, Template<'a>)],
}

/// One scenario, while it is being expanded.
pub(super) struct Expansion<'e, 'a> {
    pub(super) arena: &'a Arena,
    pub(super) phrases: &'e [Phrase<'a>],
    pub(super) model: &'e Model<'a>,
    pub(super) mutation: Mutation<'a>,
    pub(super) named: Vec<Named<'a>>,
    /// Each `<name>` that nothing filled, with its step.
    pub(super) unknown: Vec<(&'a str, Step<'a>)>,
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
                // A function may run a command, which only the runtime can see.
                self.has_command = true;
                if phrase.effect.asserts {
                    values.iter().for_each(|value| self.mutation.expect(value, Alteration::Value));
                }
                let values = order.iter().map(|&hole| values[hole].plain(self.arena));
                ops.push(Op::Call(function, self.arena.get().alloc_slice_fill_iter(values)));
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
            let value = hole.or_else(|| {
                let named = self.named.iter_mut().rfind(|named| named.name == name)?;
                named.is_used = true;
                Some(&named.value)
            });
            match value {
                Some(value) => self.filled_bytes += value.weight(),
                None if is_identifier(name) => self.unknown.push((name, *step)),
                None => {}
            }
            value.filter(|_| self.filled_bytes <= MAX_FILLED_BYTES).cloned()
        });
        if self.filled_bytes > MAX_FILLED_BYTES {
            let message = format!(
                "the values of this scenario pass the limit of {} MiB once filled in",
                MAX_FILLED_BYTES >> 20
            );
            return Err(Diagnostic::error("limit", step.source, step.text, message).into());
        }
        value.raw = if step.source.offset_of(raw).is_some() { raw } else { step.text };
        let site = Site { step: *step, source: frame.source, raw, text };
        self.mutation.visit(self.arena, &mut value, site);
        Ok(value)
    }

    fn built_in(
        &mut self,
        step: &Step<'a>,
        frame: &Frame<'_, 'a>,
        action: Action,
        values: &[Template<'a>],
    ) -> Result<Option<Op<'a>>, Problem<'a>> {
        if action.needs_a_command() && !self.has_command {
            return Err(Unbound::at(step, step.text, "no command has run before this step").into());
        }
        self.has_command |= action.runs();
        let arena = self.arena;
        let plain = |at: usize| values.get(at).map_or(Text::Fixed(""), |value| value.plain(arena));
        let syntax = |at: usize| values[at].syntax(arena);
        Ok(Some(match action {
            Action::Nothing => return Ok(None),
            Action::Fixture => Op::Fixture(plain(0)),
            Action::Directory => Op::Directory(plain(0)),
            Action::File => Op::File(plain(0), plain(1)),
            Action::FileBytes => Op::FileBytes(plain(0), plain(1)),
            Action::NoFile => Op::NoFile(plain(0)),
            Action::WorkingDirectory => Op::WorkingDirectory(plain(0)),
            Action::Variable => Op::Variable(plain(0), plain(1)),
            Action::Stdin => Op::Stdin(plain(0)),
            Action::Program => Op::Program(plain(0), plain(1), plain(2)),
            Action::StandsFor => return self.remember(step, &values[0], Some(&values[1])).map(|_| None),
            Action::RememberJson => Op::RememberJson(syntax(0), self.remember(step, &values[1], None)?),
            Action::RememberMatch(stream) => {
                Op::RememberMatch(stream, syntax(0), self.remember(step, &values[1], None)?)
            }
            Action::Run => self.command(step, &values[0])?,
            Action::Script => self.script(frame, values[0].raw),
            Action::Exits => Op::Exits(self.expected(&values[0], Alteration::Value)),
            Action::Succeeds => Op::Exits(Text::Fixed("0")),
            Action::ExitsNonZero => Op::ExitsNonZero,
            Action::Output(stream, comparison) => Op::Output(stream, self.comparison(comparison, values)),
            Action::Content(comparison) => Op::Content(plain(0), self.comparison(comparison, &values[1..])),
            Action::Path(presence @ Presence::Absent) => Op::Path(plain(0), presence),
            Action::Path(presence) => Op::Path(self.expected(&values[0], Alteration::Value), presence),
            Action::Glob(presence) => Op::Glob(syntax(0), presence),
            Action::Json(query) => Op::Json(syntax(0), self.query(step, query, &values[1..])?),
            Action::Unchanged => Op::Unchanged,
        }))
    }

    fn expected(&mut self, value: &Template<'a>, alteration: Alteration) -> Text<'a> {
        self.mutation.expect(value, alteration);
        if alteration == Alteration::Regex { value.syntax(self.arena) } else { value.plain(self.arena) }
    }

    fn comparison(&mut self, comparison: Comparison, values: &[Template<'a>]) -> Is<'a> {
        match comparison {
            Comparison::Exactly => Is::Exactly(self.expected(&values[0], Alteration::Value)),
            Comparison::Containing => Is::Containing(self.expected(&values[0], Alteration::Text)),
            Comparison::Matching => Is::Matching(self.expected(&values[0], Alteration::Regex)),
            Comparison::Lacking => Is::Lacking(values[0].plain(self.arena)),
            Comparison::NotMatching => Is::NotMatching(values[0].syntax(self.arena)),
            Comparison::Empty => Is::Empty,
            Comparison::NotEmpty => Is::NotEmpty,
        }
    }

    fn query(
        &mut self,
        step: &Step<'a>,
        query: Query,
        values: &[Template<'a>],
    ) -> Result<Json<'a>, Unbound<'a>> {
        Ok(match query {
            Query::Equals => Json::Equals(self.expected(&values[0], Alteration::Value)),
            Query::Contains => Json::Contains(self.expected(&values[0], Alteration::Text)),
            Query::HasItems => Json::HasItems(self.expected(&values[0], Alteration::Value)),
            Query::Lacks => Json::Lacks(values[0].plain(self.arena)),
            Query::Present => Json::Present,
            Query::Missing => Json::Missing,
            Query::HasNothing => Json::HasNothing,
            Query::Follows => {
                let first = self.model.states.first();
                let first = first
                    .ok_or_else(|| Unbound::at(step, step.text, "this spec has no Model with states"))?;
                let moves =
                    self.model.transitions.iter().map(|to| (Text::Fixed(to.from), Text::Fixed(to.to)));
                Json::Follows(Text::Fixed(first), self.arena.get().alloc_slice_fill_iter(moves))
            }
        })
    }

    /// Gives `name` a value: the one written, or else whatever the runtime takes from the output.
    fn remember(
        &mut self,
        step: &Step<'a>,
        name: &Template<'a>,
        value: Option<&Template<'a>>,
    ) -> Result<&'a str, Problem<'a>> {
        let place = (step.source, name.raw);
        let name = name.known(self.arena).filter(|name| !name.is_empty() && !name.contains(['<', '>']));
        let name = name.ok_or_else(|| Unbound::at(step, place.1, "this cannot be the name of a value"))?;
        // A name may be remembered again, and what was filled from it before must keep the earlier value.
        let slot = match self.named.iter().filter(|named| named.name == name).count() {
            0 => name,
            earlier => self.arena.get().alloc_str(&format!("{name}#{}", earlier + 1)),
        };
        let value = value
            .cloned()
            .unwrap_or_else(|| Template { parts: vec![Part::Remembered(slot)], ..Template::default() });
        self.named.push(Named { name, value, place, is_column: false, is_used: false });
        Ok(slot)
    }

    fn command(&self, step: &Step<'a>, command: &Template<'a>) -> Result<Op<'a>, Unbound<'a>> {
        if let Some(name) = command.unknown {
            let reason = format!("`<{name}>` in this command is a placeholder that nothing fills");
            return Err(Unbound::at(step, command.raw, reason)
                .with_help(format!("give it a value first: GIVEN `{name}` stands for `…`")));
        }
        if let [Part::Remembered(_)] = command.parts[..] {
            return Ok(Op::RunLine(command.plain(self.arena)));
        }
        let words = words::split(&command.parts)
            .map_err(|fault| Unbound::at(step, command.raw, fault.to_string()))?;
        let words = words.iter().map(|word| template::plain(self.arena, word));
        Ok(Op::Run(self.arena.get().alloc_slice_fill_iter(words)))
    }

    fn script(&mut self, frame: &Frame<'_, 'a>, body: &'a str) -> Op<'a> {
        let mut variables = Vec::new();
        for named in &mut self.named {
            named.is_used |= script_mentions(body, named.name);
            variables.push((named.name, &named.value));
        }
        variables.extend(frame.holes.iter().map(|(name, value)| (*name, value)));
        let variables = variables.iter().map(|(name, value)| (Text::Fixed(name), value.plain(self.arena)));
        Op::Script(Text::Fixed(body), self.arena.get().alloc_slice_fill_iter(variables))
    }
}
