//! Compares the environment variables that §I lists with those that the code reads.

mod ambient;

use std::collections::{HashMap, HashSet};
use std::sync::OnceLock;

use super::Judged;
use super::claims::{Claim, Thing};
use crate::drift::environment::{self, Read};
use crate::drift::project::{File, Mention, Project, Role};
use crate::drift::report::Judgement;
use crate::drift::{Place, Verdict};

pub(super) struct Comparison<'a> {
    project: &'a Project<'a>,
    reads: Vec<Read<'a>>,
    templated: OnceLock<HashMap<String, Place>>,
    listed: Vec<&'a str>,
    /// The headings and tables under which most of the names are variables that the code reads.
    topics: HashSet<&'a str>,
    /// Whether §I surely lists variables, and not just constants.
    has_variables: bool,
    /// The programs whose commands §I lists.
    programs: HashSet<String>,
}

impl<'a> Comparison<'a> {
    pub(super) fn new(project: &'a Project<'a>, claims: &[&Claim<'a>]) -> Self {
        let listed: Vec<(&str, &Claim)> = claims
            .iter()
            .filter_map(|&claim| match claim.thing {
                Thing::Variable(name) => Some((name, claim)),
                _ => None,
            })
            .collect();
        let reads = if listed.is_empty() { Vec::new() } else { environment::reads(project) };
        let names: HashSet<&str> = reads.iter().map(|read| read.name.as_str()).collect();
        let is_read = |name: &str| names.contains(name);
        let has_variables =
            listed.iter().any(|(name, claim)| claim.is_firm && (claim.is_labelled || is_read(name)));
        let programs = claims.iter().filter_map(|claim| match &claim.thing {
            Thing::Command(usage) => Some(usage.name().to_owned()),
            _ => None,
        });
        let mut balances: HashMap<&str, i32> = HashMap::new();
        for (name, claim) in listed.iter().filter(|(_, claim)| claim.is_firm) {
            *balances.entry(claim.topic).or_default() += if is_read(name) { 1 } else { -1 };
        }
        let topics =
            balances.into_iter().filter(|&(_, balance)| balance > 0).map(|(topic, _)| topic).collect();
        let listed = listed.iter().map(|&(name, _)| name).filter(|name| !name.ends_with('*')).collect();
        Self {
            project,
            reads,
            templated: OnceLock::new(),
            listed,
            topics,
            has_variables,
            programs: programs.collect(),
        }
    }

    pub(super) fn judge(&self, name: &str, claim: &Claim) -> Judgement {
        let unchecked = |why: &str| Verdict::Unchecked.because(why);
        let prefix = name.strip_suffix('*');
        let is_it = |read: &&Read| prefix.map_or(read.name == name, |prefix| read.name.starts_with(prefix));
        if let Some(read) = self.reads.iter().filter(is_it).min_by_key(|read| !read.is_public) {
            return Verdict::Match.because("the code reads it").at([read.file.place(read.offset)]);
        } else if prefix.is_some() {
            return unchecked("it is a pattern, and no variable that fits it is seen to be read");
        }
        let mentions: Vec<Mention> = self.project.mentions(name).collect();
        let indirect = mentions.iter().copied().find(|&it| environment::is_read_indirectly(self.project, it));
        let direct = || mentions.iter().copied().find(|&it| environment::is_read_at(it));
        let is_promised = self.is_promised(name, claim);
        let in_parts = || is_promised.then(|| environment::spelled_in_parts(self.project, name))?;
        if let Some(read) = indirect.or_else(direct).or_else(in_parts) {
            return Verdict::Match.because("the code reads it").at([read.place()]);
        }
        if !is_promised {
            return unchecked("it is only mentioned");
        }
        // With no label it may be a constant, and with one it may be in a list of names that is read in a loop.
        let is_a_variable = claim.is_labelled
            || self.has_kin(name)
            || (claim.is_unlabelled && self.topics.contains(claim.topic));
        let may_be_read = |it: &&Mention| {
            let is_key = regex!(r"(?:^|[{,])\s*$").is_match(it.before) && it.after.starts_with(':');
            let is_member = !claim.is_labelled && it.before.trim().is_empty();
            !is_a_variable || (it.file.role.is_source() && (it.is_quoted() || is_key || is_member))
        };
        let may_be_a_setting =
            claim.is_unlabelled || regex!("(?i-u)^(?:cfg|config|settings?):").is_match(claim.lead[0]);
        if let Some(mention) = mentions.iter().find(may_be_read) {
            unchecked("the code names it, but is not seen to read it from the environment")
                .at([mention.place()])
        } else if let Some(read) = environment::read_by_tests(self.project, name) {
            Verdict::Match.because("only tests read it").at([read.place()])
        } else if let Some(mention) =
            environment::computed_read(self.project, name).filter(|_| !self.is_tabled(name))
        {
            unchecked("the code puts the names of variables together, and may make this one")
                .at([mention.place()])
        } else if ambient::is_read_elsewhere(self.project, name) {
            unchecked("the system or a library reads it, if anything does")
        } else if let Some(program) = self.other_program_behind(name) {
            unchecked(&format!("`{program}` may read it, and its source is not in the project"))
        } else if !is_a_variable && !(may_be_a_setting && (name.contains('_') || self.has_variables)) {
            unchecked("it may not be the name of an environment variable")
        } else if let Some(place) =
            self.templated.get_or_init(|| environment::templated(self.project)).get(name)
        {
            unchecked("a template has a hole for it, which another program may fill").at([place.clone()])
        } else {
            Verdict::Missing.because("no source or script reads it")
        }
    }

    /// Where the code lists the names that it puts after a prefix, it makes no others.
    fn is_tabled(&self, name: &str) -> bool {
        let mut kin = self.listed.iter().filter(|other| other.split('_').next() == name.split('_').next());
        kin.any(|other| environment::spelled_in_parts(self.project, other).is_some())
    }

    /// Wherever it stands, `ACME_USER` is a variable in a project that reads `ACME_HOST` and `ACME_PORT`.
    pub(super) fn is_promised(&self, name: &str, claim: &Claim) -> bool {
        claim.is_firm || (claim.is_in_code && self.has_kin(name))
    }

    /// The listed program that `name` is called after, if the project only holds data for it.
    fn other_program_behind(&self, name: &str) -> Option<&String> {
        let program = self.programs.get(&name.split_once('_')?.0.to_lowercase())?;
        let may_be_it = |file: &File| {
            !file.is_test
                && (file.role.is_source()
                    || (file.role == Role::Shell && file.path.contains(program.as_str())))
        };
        (!self.project.files.iter().any(may_be_it)).then_some(program)
    }

    /// Whether the code reads several variables with the same first word as `name`.
    fn has_kin(&self, name: &str) -> bool {
        let Some(end) = name.find('_') else { return false };
        let kin = self.reads.iter().map(|read| &read.name).filter(|other| other.starts_with(&name[..=end]));
        kin.collect::<HashSet<_>>().len() > 1
    }

    /// The variables that the code reads and §I does not name, if it lists any. `text` is all of §I.
    pub(super) fn extras(&self, text: &str) -> Vec<Judged> {
        let named: HashSet<&str> =
            regex!(r"[A-Z][A-Z0-9_]+\*?").find_iter(text).map(|name| name.as_str()).collect();
        let prefixes: Vec<&str> = named.iter().filter_map(|name| name.strip_suffix('*')).collect();
        let is_named =
            |name: &str| named.contains(name) || prefixes.iter().any(|prefix| name.starts_with(prefix));
        let extras = self.reads.iter().filter(|read| {
            self.has_variables && read.is_public && !ambient::is_borrowed(&read.name) && !is_named(&read.name)
        });
        let extra = |read: &Read| {
            Verdict::Extra.because("§I does not list this variable").at([read.file.place(read.offset)])
        };
        extras.map(|read| (read.name.clone(), extra(read))).collect()
    }
}
