//! Compares the command lines that §I lists with the commands that the code declares.

use std::collections::{HashMap, HashSet};

use super::claims::{Claim, Thing};
use super::files;
use super::usage::Usage;
use super::{Judged, UNPARSED};
use crate::drift::Verdict;
use crate::drift::code::{Code, Expr};
use crate::drift::commands::{Command, Commands};
use crate::drift::project::{is_among, looks_like_file};
use crate::drift::report::{Judgement, listed};

/// What the frameworks provide unasked.
const BUILT_IN: &str = "help completion completions --help -h";
/// Folders of programs that serve the project's developers.
const TOOL_FOLDERS: &str = "scripts script tools examples example xtask hack bench";

pub(super) struct Comparison<'a> {
    code: &'a Code<'a>,
    commands: Commands<'a>,
    /// The lines of §I for each program, by its name there.
    usages: HashMap<&'a str, Vec<&'a Usage<'a>>>,
    /// The code's program for each name that has one.
    programs: Vec<(&'a Usage<'a>, Command<'a>)>,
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
    pub(super) fn new(code: &'a Code<'a>, claims: &[&'a Claim<'a>]) -> Self {
        let mut usages: HashMap<&str, Vec<&Usage>> = HashMap::new();
        let mut firsts = Vec::new();
        for claim in claims {
            if let Thing::Command(usage) = &claim.thing {
                let same = usages.entry(usage.name()).or_default();
                firsts.extend(same.is_empty().then_some((usage, claim.is_labelled || claim.is_unlabelled)));
                same.push(usage);
            }
        }
        let has_flags = claims.iter().any(|claim| matches!(claim.thing, Thing::Flag(_)));
        let commands =
            if firsts.is_empty() && !has_flags { Commands::default() } else { Commands::find(code) };
        let mut comparison = Self { code, commands, usages, programs: Vec::new() };
        // Names are surer than likeness, so they choose first.
        for by_likeness in [false, true] {
            for &(usage, may_be_ours) in &firsts {
                if comparison.program_of(usage).is_none() && (may_be_ours || !by_likeness) {
                    let program = comparison.choose(usage, by_likeness).cloned();
                    comparison.programs.extend(program.map(|program| (usage, program)));
                }
            }
        }
        comparison
    }

    fn program_of(&self, usage: &Usage) -> Option<&Command<'a>> {
        self.programs.iter().find(|(first, _)| first.name() == usage.name()).map(|(_, program)| program)
    }

    /// The program that §I means by a name: one that is called so, or else a nameless one that is like it.
    fn choose(&self, usage: &Usage, by_likeness: bool) -> Option<&Command<'a>> {
        let name = usage.name();
        let is_script = files::find(self.code.project, usage.program).is_some();
        let is_tool = |program: &Command| {
            program.origin.file().path.split('/').any(|folder| is_among(folder, TOOL_FOLDERS))
        };
        let is_alone = self.commands.programs().filter(|program| !is_tool(program)).count() == 1;
        let rank = |program: &Command<'a>| {
            let path = &program.origin.file().path;
            let is_its_file = path.split(['/', '.']).chain(path.split('/')).any(|part| {
                name.split('.').next_back() == Some(part) && !looks_like_file(name) || part == name
            });
            let is_named = program.is_called(name) || (is_script && is_its_file);
            let is_free = || {
                (program.names.is_empty() || program.is_name_implied)
                    && !is_script
                    && !self.programs.iter().any(|(_, taken)| taken.origin == program.origin)
            };
            let is_eligible = if usage.is_common_tool() {
                program.is_called(name) && !program.is_name_implied
            } else if by_likeness {
                is_free()
            } else {
                is_named || is_its_file || self.is_installed_as(path, name)
            };
            let likeness = is_eligible.then(|| self.likeness(program, name))?;
            let is_tool = is_tool(program);
            let is_evident = likeness > 0
                || is_named
                || (is_alone && !is_tool && (!by_likeness || self.usages.len() == 1));
            is_evident.then_some((likeness, is_named, !is_tool))
        };
        let ranked = self.commands.programs().filter_map(|program| Some((rank(program)?, program)));
        ranked.max_by_key(|(rank, _)| *rank).map(|(_, program)| program)
    }

    /// Whether the manifest of the package that holds `path` has a program called `name`.
    fn is_installed_as(&self, path: &str, name: &str) -> bool {
        let declares = |text: &str| {
            let line_says = |line: &str| {
                let words: Vec<&str> = line
                    .split([' ', '"', '\'', '=', ',', '{', '}'])
                    .filter(|it| !matches!(*it, "" | ":"))
                    .collect();
                let points_at_code =
                    |target: &str| target.contains(':') || target.ends_with("js") || target.ends_with(".ts");
                words
                    .windows(2)
                    .any(|pair| pair == ["name", name] || (pair[0] == name && points_at_code(pair[1])))
            };
            text.lines().any(line_says)
        };
        let manifests = ["Cargo.toml", "pyproject.toml", "setup.py", "setup.cfg", "package.json"];
        manifests
            .iter()
            .filter_map(|manifest| self.code.project.above(path, manifest).next())
            .any(|it| declares(&it.text))
    }

    /// How many of the subcommands and long flags that §I gives `name` the program has.
    fn likeness(&self, program: &Command<'a>, name: &str) -> usize {
        let score = |usage: &&Usage| {
            let descent = self.descend(program, usage);
            let is_taken = |flag: &str| {
                flag.starts_with("--")
                    && flag != "--version"
                    && descent.commands.iter().any(|it| it.takes(flag))
            };
            descent.commands.len() - 1 + usage.flags.iter().filter(|(flag, _)| is_taken(flag)).count()
        };
        self.usages[name].iter().map(score).sum()
    }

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
                descent.is_lost = !current.takes_arguments
                    && (has_children || descent.words.is_empty())
                    && !is_among(word.text, BUILT_IN);
                descent.words.extend((descent.is_lost || is_among(word.text, BUILT_IN)).then_some(word.text));
                break;
            }
        }
        descent
    }

    pub(super) fn judge(&self, usage: &Usage) -> Judged {
        let plain_words = || {
            usage
                .words
                .iter()
                .take_while(|word| !word.follows_a_flag)
                .map(|word| word.text)
                .collect::<Vec<_>>()
        };
        let Some(program) = self.program_of(usage) else {
            let judgement = match files::find(self.code.project, usage.program) {
                Some(script) if usage.words.is_empty() && usage.flags.is_empty() => {
                    Verdict::Match.because("the script is in the tree").at([script.place(0)])
                }
                Some(script) => Verdict::Unchecked
                    .because("its arguments are not read by a recognised framework")
                    .at([script.place(0)]),
                None => Verdict::Unchecked.because(format!(
                    "`{}` is another program, or uses no recognised framework",
                    usage.name()
                )),
            };
            return (usage.id(&plain_words()), judgement);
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
            None if command.has_unseen_children => {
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
            || absent.iter().all(|flag| self.commands.stray_flags.contains(*flag));
        match (absent.is_empty(), is_unsure) {
            (true, _) if usage.flags.is_empty() => Verdict::Match.because("it is declared"),
            (true, _) => Verdict::Match.because("it is declared, with the listed flags"),
            (false, true) => Verdict::Unchecked
                .because(format!("{} may be added in a way that cannot be followed", listed(absent))),
            (false, false) => Verdict::Drift.because(format!("it has no flag {}", listed(absent))),
        }
    }

    /// Judges a flag that §I gives to no command.
    pub(super) fn judge_flag(&self, flag: &str) -> Judged {
        let is_all_seen = !self.programs.is_empty()
            && self.programs.len() == self.usages.len()
            && self.commands.loose().all(|it| !it.has_unseen_flags);
        let judgement = match self.commands.with_flag(flag) {
            Some(command) => Verdict::Match.because("a command takes it").at([command.origin.place()]),
            None if is_all_seen && !is_among(flag, BUILT_IN) && !self.commands.stray_flags.contains(flag) => {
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
