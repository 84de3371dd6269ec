//! Decides which of the code's programs each name in §I stands for.

use std::collections::HashMap;

use super::{Comparison, manifests};
use crate::drift::code::Code;
use crate::drift::commands::{Command, Commands};
use crate::drift::interfaces::claims::{Claim, Thing};
use crate::drift::interfaces::files;
use crate::drift::interfaces::usage::Usage;
use crate::drift::project::{is_among, looks_like_file};

/// Folders of programs that serve the project's developers.
const TOOL_FOLDERS: &str = "scripts script tools examples example xtask hack bench";

impl<'a> Comparison<'a> {
    pub(in crate::drift::interfaces) fn new(code: &'a Code<'a>, claims: &[&'a Claim<'a>]) -> Self {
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
        let mut comparison = Self { code, commands, usages, programs: Vec::new(), left_out: None };
        // Names are surer than likeness, so they choose first.
        for by_likeness in [false, true] {
            if by_likeness {
                comparison.read_as_subcommands(&firsts);
            }
            for &(usage, may_be_ours) in &firsts {
                let may_be_alike = may_be_ours && comparison.left_out.is_none();
                if comparison.program_of(usage).is_none() && (may_be_alike || !by_likeness) {
                    let program = comparison.choose(usage, by_likeness).cloned();
                    comparison.programs.extend(program.map(|program| (usage, program)));
                }
            }
        }
        comparison
    }

    /// §I may leave out the program's name, and then each subcommand stands as a program of its own.
    fn read_as_subcommands(&mut self, firsts: &[(&'a Usage<'a>, bool)]) {
        let open: Vec<&Usage> =
            firsts.iter().map(|&(usage, _)| usage).filter(|it| self.program_of(it).is_none()).collect();
        let verbs_of = |program: &Command<'a>| -> Vec<_> {
            let verb = |&usage: &&'a Usage<'a>| {
                let mut verb =
                    self.commands.children(program).find(|it| it.is_called(usage.spelled))?.clone();
                verb.global_flags.extend(program.flags.iter().chain(&program.global_flags).cloned());
                Some((usage, verb))
            };
            open.iter().filter(|usage| !usage.is_common_tool()).filter_map(verb).collect()
        };
        let best = self.commands.programs().map(|it| (it, verbs_of(it))).max_by_key(|(_, verbs)| verbs.len());
        let Some((program, verbs)) = best else { return };
        let is_the_rule = verbs.len() > 1 && verbs.len() * 2 > firsts.len() && !program.has_unseen_children;
        self.left_out = is_the_rule.then_some(program.origin);
        self.programs.extend(verbs);
    }

    pub(super) fn program_of(&self, usage: &Usage) -> Option<&Command<'a>> {
        self.programs.iter().find(|(first, _)| first.name() == usage.name()).map(|(_, program)| program)
    }

    /// The program that §I means by a name: one that is called so, or else a nameless one that is like it.
    fn choose(&self, usage: &Usage, by_likeness: bool) -> Option<&Command<'a>> {
        let name = usage.name();
        // One function can be both a program and another's subcommand.
        if let Some((path, function)) = manifests::entry_point(self.code.project, name) {
            let is_it = |it: &&Command| it.origin.name() == function && it.origin.file().path == path;
            if let Some(command) = self.commands.all().iter().find(is_it) {
                return Some(command);
            }
        }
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
                is_named || is_its_file || manifests::installs(self.code.project, path, name)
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
}
