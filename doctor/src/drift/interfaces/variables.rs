//! Compares the environment variables that §I lists with those that the code reads.

use std::collections::HashSet;

use super::Judged;
use super::claims::{Claim, Thing};
use crate::drift::Verdict;
use crate::drift::environment::{self, Read};
use crate::drift::project::{File, Mention, Project, Role, is_among};
use crate::drift::report::Judgement;

/// Variables that the system, a build tool or a common library sets or reads.
const AMBIENT: &str = "HOME PATH PWD OLDPWD USER USERNAME LOGNAME SHELL TERM COLORTERM LANG LANGUAGE TZ TMP TEMP TMPDIR \
                       EDITOR VISUAL PAGER BROWSER DISPLAY HOSTNAME COLUMNS LINES APPDATA LOCALAPPDATA USERPROFILE \
                       PATHEXT COMSPEC SYSTEMROOT IFS RANDOM UID EUID PPID OSTYPE SECONDS LINENO REPLY OPTARG OPTIND \
                       PIPESTATUS FUNCNAME CI NO_COLOR FORCE_COLOR CLICOLOR CLICOLOR_FORCE NODE_ENV OUT_DIR \
                       VIRTUAL_ENV HTTP_PROXY HTTPS_PROXY NO_PROXY SSH_AUTH_SOCK DEV PROD SSR MODE";
const AMBIENT_PREFIXES: [&str; 15] = [
    "XDG_", "LC_", "LD_", "DYLD_", "CARGO_", "RUST_", "RUSTC", "BASH_", "BATS_", "GITHUB_", "RUNNER_",
    "PYTHON", "NIX_", "WAYLAND_", "NODE_",
];
/// Variables that a library reads for the project, so that its own code need not, and a word that shows it is used.
const READ_BY_LIBRARIES: [(&str, &str); 17] = [
    ("OPENAI_", "openai"),
    ("ANTHROPIC_", "anthropic"),
    ("AWS_", "aws"),
    ("AWS_", "boto3"),
    ("GOOGLE_", "google"),
    ("GEMINI_", "genai"),
    ("AZURE_", "azure"),
    ("HF_", "huggingface_hub"),
    ("OTEL_", "opentelemetry"),
    ("SENTRY_", "sentry"),
    ("NEXTAUTH_", "next-auth"),
    ("AUTH_", "next-auth"),
    ("CLERK_", "clerk"),
    ("LOGFIRE_", "logfire"),
    ("TF_", "terraform"),
    ("ANSIBLE_", "ansible"),
    ("CLOUDFLARE_", "wrangler"),
];

pub(super) struct Comparison<'a> {
    project: &'a Project<'a>,
    reads: Vec<Read<'a>>,
    /// Whether §I surely lists variables, and not just constants.
    has_variables: bool,
    /// The programs whose commands §I lists.
    programs: HashSet<String>,
}

impl<'a> Comparison<'a> {
    pub(super) fn new(project: &'a Project<'a>, claims: &[&Claim]) -> Self {
        let listed: Vec<(&str, &Claim)> = claims
            .iter()
            .filter_map(|&claim| match claim.thing {
                Thing::Variable(name) => Some((name, claim)),
                _ => None,
            })
            .collect();
        let reads = if listed.is_empty() { Vec::new() } else { environment::reads(project) };
        let is_read = |name: &str| reads.iter().any(|read| read.name == name);
        let has_variables =
            listed.iter().any(|(name, claim)| claim.is_firm && (claim.is_labelled || is_read(name)));
        let programs = claims.iter().filter_map(|claim| match &claim.thing {
            Thing::Command(usage) => Some(usage.name().to_owned()),
            _ => None,
        });
        Self { project, reads, has_variables, programs: programs.collect() }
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
        if let Some(read) = mentions.iter().find(|&&mention| environment::is_read_indirectly(mention)) {
            return Verdict::Match.because("the code reads it").at([read.place()]);
        }
        if !self.is_promised(name, claim) {
            return unchecked("it is only mentioned");
        }
        // With no label it may be a constant, and with one it may be in a list of names that is read in a loop.
        let is_a_variable = claim.is_labelled || self.has_kin(name);
        let may_be_read = |it: &&Mention| match it.file.role {
            role if role.is_source() => {
                !is_a_variable || it.is_quoted() || (it.before.trim().is_empty() && it.after.starts_with(':'))
            }
            _ => !is_a_variable,
        };
        let in_tests = || {
            self.project.mentions_anywhere(name).find(|&it| it.file.is_test && environment::is_read_at(it))
        };
        let library = READ_BY_LIBRARIES.iter().find(|(prefix, library)| {
            name.starts_with(prefix) && self.project.mentions(library).next().is_some()
        });
        if let Some(mention) = mentions.iter().find(may_be_read) {
            unchecked("the code names it, but is not seen to read it from the environment")
                .at([mention.place()])
        } else if let Some(read) = in_tests() {
            Verdict::Match.because("only tests read it").at([read.place()])
        } else if let Some(mention) = environment::computed_read(self.project, name) {
            unchecked("the code puts the names of variables together, and may make this one")
                .at([mention.place()])
        } else if is_ambient(name) || library.is_some() {
            unchecked("the system or a library reads it, if anything does")
        } else if let Some(program) = self.other_program_behind(name) {
            unchecked(&format!("`{program}` may read it, and its source is not in the project"))
        } else if !is_a_variable && !(claim.is_unlabelled && (name.contains('_') || self.has_variables)) {
            unchecked("it may not be the name of an environment variable")
        } else {
            Verdict::Missing.because("no source or script reads it")
        }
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
            self.has_variables && read.is_public && !is_ambient(&read.name) && !is_named(&read.name)
        });
        let extra = |read: &Read| {
            Verdict::Extra.because("§I does not list this variable").at([read.file.place(read.offset)])
        };
        extras.map(|read| (read.name.clone(), extra(read))).collect()
    }
}

fn is_ambient(name: &str) -> bool {
    is_among(name, AMBIENT) || AMBIENT_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}
