//! Compares the things that §I names with those that the code has.

mod address;
mod claims;
mod commands;
mod files;
mod functions;
mod label;
mod pieces;
mod reader;
mod routes;
mod signature;
mod types;
mod usage;
mod variables;

use std::collections::HashMap;

use rayon::prelude::*;

use super::code::Code;
use super::project::Project;
use super::report::Judgement;
use super::spec::{Spec, Status, Task};
use super::{Finding, Section, Verdict};
use claims::{Claim, Thing};

/// The id of a line of prose is its start, up to this many bytes.
const MAX_PROSE_BYTES: usize = 60;

const UNPARSED: &str = "it may be declared here, after a syntax error";

/// A verdict, and the id of the thing that it is about.
type Judged = (String, Judgement);

pub(super) fn check(spec: &Spec, project: &Project) -> Vec<Finding> {
    let lines: Vec<Vec<Claim>> = spec.interfaces.par_iter().map(claims::read).collect();
    let claims: Vec<&Claim> = lines.iter().flatten().collect();
    let texts: Vec<&str> = spec.interfaces.iter().map(|line| line.text).collect();
    let text = texts.join("\n");
    let code = Code::of(project);
    let routes = routes::Comparison::new(&code, &claims, &spec.interfaces);
    let commands = commands::Comparison::new(&code, &claims);
    let variables = variables::Comparison::new(project, &claims);

    // What only needs the text of files is judged on every core.
    let by_text = claims.par_iter().map(|claim| match &claim.thing {
        Thing::Function(listed) => {
            Some((listed.spelled.to_owned(), functions::judge(project, listed, claim)))
        }
        Thing::Variable(name) => Some((name.to_string(), variables.judge(name, claim))),
        Thing::File(path) => Some((path.to_string(), files::judge(project, path, claim))),
        Thing::Foreign(text, why) => Some((text.to_string(), Verdict::Unchecked.because(*why))),
        Thing::Route(_) | Thing::Command(_) | Thing::Flag(_) => None,
    });
    let mut by_text = by_text.collect::<Vec<_>>().into_iter();
    let mut findings = Findings::default();
    for (line, claims) in texts.iter().zip(&lines) {
        let number = spec.source.line_of(line);
        let mut is_prose = true;
        for (claim, by_text) in claims.iter().zip(by_text.by_ref()) {
            let by_syntax = || match &claim.thing {
                Thing::Route(route) => Some(routes.judge(route, claim)),
                Thing::Command(usage) => Some(commands.judge(usage, claim.is_in_code)),
                Thing::Flag(flag) => Some(commands.judge_flag(flag, claim.topic)),
                _ => None,
            };
            let Some((id, judgement)) = by_text.or_else(by_syntax) else { continue };
            let is_firm = match claim.thing {
                Thing::Variable(name) => variables.is_promised(name, claim),
                _ => claim.is_firm,
            };
            if let Some(judgement) = weighed(judgement, claim, is_firm) {
                is_prose = false;
                findings.add(with_open_task(judgement, &id, &spec.tasks).on(Section::I, &id, number));
            }
        }
        if is_prose {
            let why = "it names no route, command, function, variable or file that can be checked";
            findings.add(Verdict::Unchecked.because(why).on(Section::I, &prose_id(line), number));
        }
    }
    for (id, judgement) in
        [routes.extras(&text), commands.extras(), variables.extras(&text)].into_iter().flatten()
    {
        findings.add(judgement.on(Section::I, &id, 1));
    }
    findings.list
}

/// What a verdict comes to, given how §I names the thing. A passing mention counts only if it matches.
fn weighed(judgement: Judgement, claim: &Claim, is_firm: bool) -> Option<Judgement> {
    match judgement.verdict {
        Verdict::Match => Some(judgement),
        _ if !is_firm => None,
        Verdict::Unchecked if claim.may_be_prose => None,
        Verdict::Missing if claim.is_optional => {
            Some(Verdict::Unchecked.because("not found, and marked `?`"))
        }
        _ => Some(judgement),
    }
}

fn with_open_task(mut judgement: Judgement, id: &str, tasks: &[Task]) -> Judgement {
    // A task may leave out a route's method or a command's program.
    let last = id.rsplit(' ').next().unwrap_or(id);
    let short = if last.starts_with('/') {
        last.to_owned()
    } else {
        format!("`{}", id.split_once(' ').map_or(id, |(_, rest)| rest))
    };
    let flags: Vec<&str> = judgement.message.split('`').filter(|part| part.starts_with("--")).collect();
    let in_name = |c: char| c.is_alphanumeric() || "_/-".contains(c);
    let names_it = |task: &&Task| {
        [id, &short].into_iter().chain(flags.iter().copied()).any(|name| {
            let mut places = task.text.match_indices(name);
            places.any(|(at, _)| {
                !task.text[..at].ends_with(in_name) && !task.text[at + name.len()..].starts_with(in_name)
            })
        })
    };
    let open = tasks.iter().filter(|task| matches!(task.status, Some(Status::Pending | Status::InProgress)));
    if let Some(task) = open.filter(|_| judgement.verdict.fails()).find(names_it) {
        judgement.message += &format!("; the open task {} names it", task.id);
    }
    judgement
}

fn prose_id(line: &str) -> String {
    let text = line.trim_start_matches(['-', '*', '+', '|', ' ']).replace('`', "");
    match text.floor_char_boundary(MAX_PROSE_BYTES) {
        end if end < text.len() => format!("{}…", text[..end].trim_end()),
        _ => text,
    }
}

/// One finding an id: the worst, where several lines name the same thing.
#[derive(Default)]
struct Findings {
    list: Vec<Finding>,
    positions: HashMap<String, usize>,
}

impl Findings {
    fn add(&mut self, finding: Finding) {
        let position = *self.positions.entry(finding.id.clone()).or_insert(self.list.len());
        match self.list.get_mut(position) {
            Some(earlier) if earlier.verdict < finding.verdict && finding.verdict != Verdict::Extra => {
                *earlier = finding
            }
            Some(_) => {}
            None => self.list.push(finding),
        }
    }
}
