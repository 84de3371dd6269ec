//! Turns a built-in phrase and its values into the op that carries it out.

use super::builtin::{Action, Comparison, Query};
use super::expand::{Expansion, Frame};
use super::mutation::Alteration;
use super::names::Named;
use super::template::{self, Template, script_variables};
use super::{Problem, Unbound};
use crate::script::{Is, Json, Op, Part, Presence, Text, words};
use crate::spec::Step;

impl<'a> Expansion<'_, 'a> {
    pub(super) fn built_in(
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
            Action::Script => self.script(step, frame, values[0].raw)?,
            Action::Exits => Op::Exits(self.expected(&values[0], Alteration::Value)),
            Action::Succeeds => Op::Exits(Text::Fixed("0")),
            Action::ExitsNonZero => Op::ExitsNonZero,
            Action::Output(stream, comparison) => Op::Output(stream, self.comparison(comparison, values)),
            Action::Content(comparison) => Op::Content(plain(0), self.comparison(comparison, &values[1..])),
            Action::Path(presence @ Presence::Absent) => {
                refuse_shell_path(step, &values[0])?;
                Op::Path(plain(0), presence)
            }
            Action::Path(presence) => Op::Path(self.expected(&values[0], Alteration::Value), presence),
            Action::Glob(presence) => {
                refuse_shell_glob(step, &values[0])?;
                if presence != Presence::Absent {
                    self.mutation.expect(&values[0], Alteration::Text);
                }
                Op::Glob(syntax(0), presence)
            }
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
        let slot = match self.names.repeat_number(name) {
            None => name,
            Some(number) => self.arena.get().alloc_str(&format!("{name}#{number}")),
        };
        let value = value
            .cloned()
            .unwrap_or_else(|| Template { parts: vec![Part::Remembered(slot)], ..Template::default() });
        self.names.add(Named { name, value, place, is_column: false, is_used: false });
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

    fn script(
        &mut self,
        step: &Step<'a>,
        frame: &Frame<'_, 'a>,
        body: &'a str,
    ) -> Result<Op<'a>, Problem<'a>> {
        if body.lines().map(str::trim).all(|line| line.is_empty() || line.starts_with('#')) {
            return Err(Unbound::at(step, step.text, "this script runs nothing").into());
        }
        script_variables(body).for_each(|name| _ = self.names.take(name));
        let values = || self.names.all().chain(frame.holes.iter().map(|(name, value)| (*name, value)));
        let variables: Vec<_> =
            values().map(|(name, value)| (Text::Fixed(name), value.plain(self.arena))).collect();
        self.count_filled(step, body.len() + values().map(|(_, value)| value.weight()).sum::<usize>())?;
        Ok(Op::Script(Text::Fixed(body), self.arena.get().alloc_slice_copy(&variables)))
    }
}

/// No file has a name such as `*.tmp` or `$HOME/.rc`, so its absence would prove nothing.
fn refuse_shell_path<'a>(step: &Step<'a>, path: &Template<'a>) -> Result<(), Unbound<'a>> {
    if !path.written().any(|text| text.contains('*')) {
        return refuse_variable(step, path);
    }
    let reason = "a `*` in a path stands only for itself, so this could never fail";
    Err(Unbound::at(step, path.raw, reason).with_help("write: no file matching `…` exists".into()))
}

fn refuse_shell_glob<'a>(step: &Step<'a>, glob: &Template<'a>) -> Result<(), Unbound<'a>> {
    if matches!(glob.parts.last(), Some(Part::Written(text)) if text.ends_with('/')) {
        return Err(Unbound::at(step, glob.raw, "a glob matches files, and no file's name ends in `/`"));
    }
    if !glob.written().any(|text| text.split_once('{').is_some_and(|(_, rest)| rest.contains(','))) {
        return refuse_variable(step, glob);
    }
    Err(Unbound::at(step, glob.raw, "a glob has no `{a,b}`; write one phrase for each"))
}

fn refuse_variable<'a>(step: &Step<'a>, path: &Template<'a>) -> Result<(), Unbound<'a>> {
    let after_dollar = path.written().next().and_then(|text| text.strip_prefix('$'));
    if !after_dollar.is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_uppercase() || c == '{')) {
        return Ok(());
    }
    Err(Unbound::at(step, path.raw, "no shell reads this path; start it with `~/` for the home folder"))
}
