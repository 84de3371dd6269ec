//! Compares the command lines that §I lists with the commands that the code declares.

mod by_hand;
mod manifests;
mod programs;

use std::collections::{HashMap, HashSet};

use super::usage::Usage;
use super::{Judged, UNPARSED, files};
use crate::drift::Verdict;
use crate::drift::code::{Code, Expr};
use crate::drift::commands::{Command, Commands};
use crate::drift::project::is_among;
use crate::drift::report::{Judgement, listed};
use crate::drift::spec::markup;

/// What the frameworks provide unasked.
const BUILT_IN: &str = "help completion completions --help -h";

pub(super) struct Comparison<'a> {
    code: &'a Code<'a>,
    commands: Commands<'a>,
    /// The lines of §I for each program, by its name there.
    usages: HashMap<&'a str, Vec<&'a Usage<'a>>>,
    /// The code's program for each name that has one.
    programs: Vec<(&'a Usage<'a>, Command<'a>)>,
    /// The program whose name most lines leave out, if there is one.
    left_out: Option<Expr<'a>>,
}

/// How far a usage leads into a program's commands.
struct Descent<'c, 'a> {
    /// The program, and then each subcommand.
    commands: Vec<&'c Command<'a>>,
    words: Vec<&'c str>,
    /// For each of `commands`, how many of the usage's words lead to it.
    reached_after: Vec<usize>,
    /// Whether the last of `words` names no subcommand, and can be nothing else.
    is_lost: bool,
}

impl<'a> Comparison<'a> {
    fn descend<'c>(&'c self, program: &'c Command<'a>, usage: &'c Usage) -> Descent<'c, 'a> {
        let mut descent =
            Descent { commands: vec![program], words: Vec::new(), reached_after: vec![0], is_lost: false };
        let mut current = program;
        for (index, word) in usage.words.iter().enumerate() {
            if let Some(child) = self.commands.children(current).find(|child| child.is_called(word.text)) {
                current = child;
                descent.commands.push(child);
                descent.words.push(word.text);
                descent.reached_after.push(index + 1);
            } else if !word.follows_a_flag {
                let has_children =
                    current.has_unseen_children || self.commands.children(current).next().is_some();
                // A program with no arguments at all can only mean a subcommand by a word.
                let is_known =
                    is_among(word.text, BUILT_IN) || current.choices.iter().any(|it| it == word.text);
                let is_closed = !current.takes_arguments || !current.choices.is_empty();
                descent.is_lost = is_closed && (has_children || descent.words.is_empty()) && !is_known;
                descent.words.extend((descent.is_lost || is_known).then_some(word.text));
                break;
            }
        }
        descent
    }

    pub(super) fn judge(&self, usage: &Usage, is_in_code: bool) -> Judged {
        let plain_words = || {
            usage
                .words
                .iter()
                .take_while(|word| !word.follows_a_flag)
                .map(|word| word.text)
                .collect::<Vec<_>>()
        };
        let Some(program) = self.program_of(usage) else {
            return (usage.id(&plain_words()), self.judge_unrecognised(usage, is_in_code));
        };
        let descent = self.descend(program, usage);
        let command = descent.commands[descent.commands.len() - 1];
        let Some(word) = descent.words.last().filter(|_| descent.is_lost) else {
            return (
                usage.id(&descent.words),
                self.judge_flags(usage, &descent).at([command.origin.place()]),
            );
        };
        let judgement = match self.commands.loose().find(|loose| loose.is_called(word)) {
            Some(loose) => Verdict::Unchecked
                .because("it is declared, but not seen to be added")
                .at([loose.origin.place()]),
            None if let Some(place) = self.code.hidden_by_error(word) => {
                Verdict::Unchecked.because(UNPARSED).at([place])
            }
            None if command.has_unseen_children || (command.runs_others && self.may_be_run(usage, word)) => {
                Verdict::Unchecked.because("some subcommands are added in a way that cannot be followed")
            }
            None => Verdict::Missing.because(format!(
                "`{}` has no subcommand `{word}`",
                usage.id(&descent.words[..descent.words.len() - 1])
            )),
        };
        let words = plain_words();
        (
            usage.id(if words.starts_with(&descent.words) { &words } else { &descent.words }),
            judgement.at([command.origin.place()]),
        )
    }

    /// Judges a command line whose program no recognised framework declares.
    fn judge_unrecognised(&self, usage: &Usage, is_in_code: bool) -> Judgement {
        let flags: Vec<&str> = usage.flags.iter().map(|&(flag, _)| flag).collect();
        match files::script(self.code.project, usage.program) {
            Some(script) if flags.is_empty() && usage.words.is_empty() => {
                Verdict::Match.because("the script is in the tree").at([script.place(0)])
            }
            Some(script) => by_hand::judge_script(script, &flags).unwrap_or_else(|| {
                Verdict::Unchecked
                    .because("its arguments are not read by a recognised framework")
                    .at([script.place(0)])
            }),
            None if let Some(program) =
                self.left_out.filter(|_| is_in_code && !self.may_be_a_program(usage)) =>
            {
                Verdict::Missing.because("the program has no such subcommand").at([program.place()])
            }
            None => Verdict::Unchecked
                .because(format!("`{}` is another program, or uses no recognised framework", usage.name())),
        }
    }

    /// Whether it is launched or well known, or the project's scripts and settings name it.
    fn may_be_a_program(&self, usage: &Usage) -> bool {
        usage.spelled != usage.name()
            || usage.is_common_tool()
            || self.code.project.mentions(usage.name()).any(|it| !it.file.role.is_source())
    }

    /// Whether the code looks for `word` itself, or the project has a program such as `git-word`.
    fn may_be_run(&self, usage: &Usage, word: &str) -> bool {
        let (project, program) = (self.code.project, format!("{}-{word}", usage.name()));
        by_hand::comparison(project, word).is_some()
            || project.files.iter().any(|it| it.path.contains(&program))
    }

    fn judge_flags(&self, usage: &Usage, descent: &Descent<'_, 'a>) -> Judgement {
        let last = descent.commands.len() - 1;
        let is_taken = |&(flag, position): &(&str, usize)| {
            let written_at = descent.reached_after.iter().rposition(|&words| words <= position).unwrap_or(0);
            let takes = |(index, command): (usize, &&Command)| match index {
                _ if index == last || index == written_at => command.takes(flag),
                _ => command.global_flags.iter().any(|global| global == flag),
            };
            // In `tool <verb> --json` the flag may be any verb's.
            let is_a_childs =
                || self.commands.children(descent.commands[last]).any(|child| child.takes(flag));
            is_among(flag, BUILT_IN)
                || descent.commands.iter().enumerate().any(takes)
                || (usage.has_placeholder && is_a_childs())
        };
        let mut absent: Vec<&str> =
            usage.flags.iter().filter(|flag| !is_taken(flag)).map(|&(flag, _)| flag).collect();
        absent.dedup();
        let is_unsure = descent.commands[last].has_unseen_flags
            || descent
                .commands
                .iter()
                .any(|command| command.has_unseen_flags && !command.global_flags.is_empty())
            || absent.iter().all(|flag| self.may_be_taken(flag));
        match (absent.is_empty(), is_unsure) {
            (true, _) if usage.flags.is_empty() => Verdict::Match.because("it is declared"),
            (true, _) => Verdict::Match.because("it is declared, with the listed flags"),
            (false, true) => Verdict::Unchecked
                .because(format!("{} may be added in a way that cannot be followed", listed(absent))),
            (false, false) => Verdict::Drift.because(format!("it has no flag {}", listed(absent))),
        }
    }

    /// Whether the code has `flag` where it cannot be given to a command.
    fn may_be_taken(&self, flag: &str) -> bool {
        self.commands.stray_flags.contains(flag) || by_hand::comparison(self.code.project, flag).is_some()
    }

    /// Judges a flag as that of the command or script which its `topic` names, or else as any command's.
    pub(super) fn judge_flag(&self, flag: &str, topic: &str) -> Judged {
        let owners = markup::code_spans(topic).first().map(|(_, span)| Usage::read(span)).unwrap_or_default();
        if let [owner] = &owners[..] {
            let flags = vec![(flag, 0)];
            let (_, judgement) = self.judge(&Usage { flags, has_placeholder: true, ..owner.clone() }, true);
            if matches!(judgement.verdict, Verdict::Match | Verdict::Drift) {
                return (flag.to_owned(), judgement);
            }
        }
        let is_all_seen = !self.programs.is_empty()
            && self.usages.values().all(|it| it[0].is_common_tool() || self.program_of(it[0]).is_some())
            && self.commands.loose().all(|it| !it.has_unseen_flags);
        let judgement = match self.commands.with_flag(flag) {
            Some(command) => Verdict::Match.because("a command takes it").at([command.origin.place()]),
            None if is_all_seen && !is_among(flag, BUILT_IN) && !self.may_be_taken(flag) => {
                Verdict::Missing.because("no command takes it")
            }
            None => Verdict::Unchecked.because("it may be the flag of a program that is not recognised"),
        };
        (flag.to_owned(), judgement)
    }

    /// The leaf commands that §I does not list, of the programs that it does.
    pub(super) fn extras(&self) -> Vec<Judged> {
        let mut extras = Vec::new();
        for (first, program) in &self.programs {
            let descents = self.usages[first.name()].iter().map(|usage| self.descend(program, usage));
            let mut seen: HashSet<Expr> = HashSet::new();
            let listed: HashSet<Expr> =
                descents.flat_map(|descent| descent.commands).map(|command| command.origin).collect();
            let mut open = vec![(program, Vec::new())];
            while let Some((command, words)) = open.pop() {
                let children: Vec<&Command> = self.commands.children(command).collect();
                if children.is_empty() && !listed.contains(&command.origin) {
                    let extra =
                        Verdict::Extra.because("§I does not list this command").at([command.origin.place()]);
                    extras.push((first.id(&words), extra));
                }
                for child in
                    children.into_iter().rev().filter(|child| !child.is_hidden && seen.insert(child.origin))
                {
                    let name = child.names.first().filter(|name| !is_among(name, BUILT_IN));
                    open.extend(name.map(|name| (child, [&words[..], &[name.as_str()]].concat())));
                }
            }
        }
        extras
    }
}
