//! The commands and flags that a project's programs take. Each framework has a recogniser, and all fill one tree.

mod argparse;
mod clap_builder;
mod clap_derive;
mod click;
mod cobra;
mod commander;
mod typer;

use std::collections::{HashMap, HashSet};

use super::code::{Code, Expr, UNKNOWN};

/// Commands, each known by the expression or definition that makes it.
#[derive(Default)]
pub(crate) struct Commands<'a> {
    /// In the order in which they were found.
    all: Vec<Command<'a>>,
    positions: HashMap<Expr<'a>, usize>,
    /// Flags that were added to something that could not be followed to a command.
    pub(crate) stray_flags: HashSet<String>,
}

/// A program, a subcommand, or a set of flags and subcommands that others take in.
#[derive(Clone)]
pub(crate) struct Command<'a> {
    pub(crate) origin: Expr<'a>,
    /// Its name, then its aliases. A program may have none.
    pub(crate) names: Vec<String>,
    /// With their dashes.
    pub(crate) flags: Vec<String>,
    /// The flags that its subcommands take as well.
    pub(crate) global_flags: Vec<String>,
    /// Whether its name is only that of its function, which says little about what a program is called.
    pub(crate) is_name_implied: bool,
    pub(crate) is_hidden: bool,
    pub(crate) takes_arguments: bool,
    /// The words that its first argument is limited to, if it is.
    pub(crate) choices: Vec<String>,
    pub(crate) has_unseen_flags: bool,
    pub(crate) has_unseen_children: bool,
    /// Whether a word that names no subcommand is handed to the code, which may run a program by it.
    pub(crate) runs_others: bool,
    children: Vec<Expr<'a>>,
    /// Those whose flags and subcommands are its own too.
    parts: Vec<Expr<'a>>,
    /// Whether it is a program if nothing holds it.
    can_be_program: bool,
    is_held: bool,
}

impl<'a> Commands<'a> {
    pub(crate) fn find(code: &'a Code<'a>) -> Self {
        let mut commands = Self::default();
        for read in [
            argparse::read,
            clap_builder::read,
            clap_derive::read,
            click::read,
            cobra::read,
            commander::read,
            typer::read,
        ] {
            read(code, &mut commands);
        }
        let held: Vec<Expr> =
            commands.all.iter().flat_map(|it| it.children.iter().chain(&it.parts)).copied().collect();
        for origin in held {
            commands.at(origin).is_held = true;
        }
        commands.all = commands.all.iter().map(|command| commands.with_parts(command)).collect();
        commands
    }

    pub(crate) fn all(&self) -> &[Command<'a>] {
        &self.all
    }

    pub(crate) fn programs(&self) -> impl Iterator<Item = &Command<'a>> {
        self.all.iter().filter(|command| command.can_be_program && !command.is_held)
    }

    /// The commands that no other is seen to hold.
    pub(crate) fn loose(&self) -> impl Iterator<Item = &Command<'a>> {
        self.all.iter().filter(|command| !command.is_held)
    }

    pub(crate) fn children(&self, parent: &Command<'a>) -> impl Iterator<Item = &Command<'a>> {
        parent.children.iter().map(|child| &self.all[self.positions[child]])
    }

    /// Whether some command takes `flag`.
    pub(crate) fn with_flag(&self, flag: &str) -> Option<&Command<'a>> {
        self.all.iter().find(|command| command.takes(flag))
    }

    /// The command that `origin` makes, which is added if it is new.
    fn at(&mut self, origin: Expr<'a>) -> &mut Command<'a> {
        let position = *self.positions.entry(origin).or_insert(self.all.len());
        if position == self.all.len() {
            self.all.push(Command::new(origin));
        }
        &mut self.all[position]
    }

    fn add_flags(&mut self, owners: &[Expr<'a>], flags: &[String], is_global: bool) {
        if owners.is_empty() {
            self.stray_flags.extend(flags.iter().cloned());
        }
        for &owner in owners {
            let command = self.at(owner);
            if is_global { &mut command.global_flags } else { &mut command.flags }.extend_from_slice(flags);
        }
    }

    /// With no `children`, what is added is not known.
    fn add_children(&mut self, parents: &[Expr<'a>], children: &[Expr<'a>]) {
        for &parent in parents {
            let command = self.at(parent);
            command.has_unseen_children |= children.is_empty();
            command.children.extend(children.iter().filter(|&&child| child != parent));
        }
    }

    fn with_parts(&self, command: &Command<'a>) -> Command<'a> {
        let mut whole = command.clone();
        let mut seen = HashSet::from([command.origin]);
        while let Some(part) = whole.parts.pop() {
            if seen.insert(part) {
                whole.take_in(&self.all[self.positions[&part]]);
            }
        }
        let is_computed = |name: &String| name.contains(UNKNOWN);
        whole.has_unseen_flags |= whole.flags.iter().chain(&whole.global_flags).any(is_computed);
        let has_computed_child = self.children(&whole).any(|child| child.names.iter().any(is_computed));
        whole.has_unseen_children |= has_computed_child;
        if whole.choices.iter().any(is_computed) {
            whole.choices.clear();
        }
        whole.names.retain(|name| !is_computed(name));
        whole
    }
}

impl<'a> Command<'a> {
    fn new(origin: Expr<'a>) -> Self {
        Self {
            origin,
            names: Vec::new(),
            flags: Vec::new(),
            global_flags: Vec::new(),
            is_name_implied: false,
            is_hidden: false,
            takes_arguments: false,
            choices: Vec::new(),
            has_unseen_flags: origin.is_broken(),
            has_unseen_children: origin.is_broken(),
            runs_others: false,
            children: Vec::new(),
            parts: Vec::new(),
            can_be_program: false,
            is_held: false,
        }
    }

    pub(crate) fn takes(&self, flag: &str) -> bool {
        self.flags.iter().chain(&self.global_flags).any(|own| own == flag)
    }

    pub(crate) fn is_called(&self, name: &str) -> bool {
        self.names.iter().any(|own| own == name)
    }

    fn take_in(&mut self, part: &Self) {
        self.flags.extend_from_slice(&part.flags);
        self.global_flags.extend_from_slice(&part.global_flags);
        self.children.extend_from_slice(&part.children);
        self.parts.extend_from_slice(&part.parts);
        self.takes_arguments |= part.takes_arguments;
        self.has_unseen_flags |= part.has_unseen_flags;
        self.has_unseen_children |= part.has_unseen_children;
        self.runs_others |= part.runs_others;
    }
}

/// The flags in a declaration such as `-p, --port <n>` or `--color/--no-color`.
fn flags_in(declaration: &str) -> Vec<String> {
    let words = declaration.split([' ', ',', '|', '/', '=', '(', ')', '\n']);
    words.filter(|word| word.starts_with('-') || word.starts_with(UNKNOWN)).map(str::to_owned).collect()
}

/// `DumpState` or `dump_state` as `dump-state`.
fn kebab_case(name: &str) -> String {
    let letters: Vec<char> = name.trim_start_matches("r#").trim_matches('_').chars().collect();
    let mut kebab = String::new();
    for (index, &letter) in letters.iter().enumerate() {
        let ends_an_acronym = || letters.get(index + 1).is_some_and(|next| next.is_lowercase());
        let previous =
            index.checked_sub(1).map(|previous| letters[previous]).filter(|&previous| previous != '_');
        if letter.is_uppercase()
            && previous.is_some_and(|previous| !previous.is_uppercase() || ends_an_acronym())
        {
            kebab.push('-');
        }
        kebab.extend(if letter == '_' { '-' } else { letter }.to_lowercase());
    }
    kebab
}
