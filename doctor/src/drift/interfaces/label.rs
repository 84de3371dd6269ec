//! The parts of a line of §I: its label, what stands before its arrow, and what follows.

use regex::{Match, Regex};

use crate::drift::project::{is_among, looks_like_file};
use crate::drift::spec::markup;

/// The kind of thing that a label such as `env:` announces.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// An example or a remark, which promises nothing.
    Remark,
    Foreign,
    Command,
    Variable,
    File,
    Function,
    Route,
    /// Tables, types and events, which are written like calls.
    Data,
}

const LABELS: [(Kind, &str); 9] = [
    (Kind::Remark, "ex example examples eg flow note notes caveat ref refs see why todo planned future"),
    (
        Kind::Foreign,
        "upstream external outbound third-party remote provider consumes consumed calls outgoing",
    ),
    (Kind::Command, "cmd cmds command commands cli bin binary subcommand subcommands verb usage"),
    (Kind::Variable, "env envs environment var vars variable variables"),
    (Kind::File, "file files path paths module script scripts doc docs"),
    (Kind::Function, "fn fns func function functions method methods lib library export exports"),
    (Kind::Route, "api apis route routes endpoint endpoints http rest page pages web webhook"),
    (Kind::Data, "db database table tables schema sql model models entity entities event events type types"),
    (Kind::Remark, "input inputs output outputs"),
];

/// A line's label, without its bullet and id, and the rest of the line.
pub(super) fn split_label(line: &str) -> (&str, &str) {
    let lead = regex!(r"^(?:[-*+] +|[0-9]+[.)] +|\$ +)?\|? *(?:[*`]*§?I[.-]?[0-9]+[a-z]?[*`]* *[:|.]? *)?");
    let line = &line[lead.find(line).map_or(0, |lead| lead.end())..];
    let label = regex!(
        r"^[*_]*(?:§?I\.[0-9A-Za-z_.-]+\??[*_]*(?: *[:|—] *| )(?:(?:api|cmd|env|ui|file|cli|fn):? )?"
        r"|[A-Za-z?][0-9A-Za-z _.()/&+?-]{0,30}?[*_]*:[*_]* +|[a-z]+\?? *\| *)"
    );
    let is_a_thing = |label: &str| {
        (regex!(r"^[*]*(?:[A-Z][A-Z0-9]*_|[A-Z]+ /)|[0-9a-z_]\(").is_match(label)
            || looks_like_file(label.trim_matches(['*', ':', ' '])))
            && !label.contains("I.")
    };
    line.split_at(label.find(line).filter(|label| !is_a_thing(label.as_str())).map_or(0, |label| label.end()))
}

pub(super) fn kind_named(label: &str) -> Option<Kind> {
    // In `I.file: api …` the last word is the kind, and the rest only a name.
    let label = regex!(r"^[*_]*§?I\.[^ ]+ +([a-z]+:? )$")
        .captures(label)
        .and_then(|it| it.get(1))
        .map_or(label, |it| it.as_str());
    // In `api.notes:` it is the first.
    let label =
        regex!(r"^([a-z]+)\.[a-z]").captures(label).and_then(|it| it.get(1)).map_or(label, |it| it.as_str());
    let label = label.split('`').next().unwrap_or_default().to_lowercase();
    let words = label.split(|c: char| !c.is_alphanumeric() && c != '-');
    let words: Vec<&str> = words.filter(|word| word.len() > 1).collect();
    LABELS.iter().find(|(_, names)| words.iter().any(|word| is_among(word, names))).map(|&(kind, _)| kind)
}

/// The text before and after the first arrow that is in no code span and no brackets.
pub(super) fn split_at_arrow(text: &str) -> (&str, &str) {
    let arrow = outside_spans(text, regex!("→|⇒|⟶|->|=>| returns ")).next();
    arrow.map_or((text, ""), |arrow| (&text[..arrow.start()], &text[arrow.end()..]))
}

/// The clauses after the first that start with a name, as in `GET /a → list; GET /b → one`.
pub(super) fn later_clauses(text: &str) -> Vec<&str> {
    let starts = outside_spans(text, regex!("[;·.] ")).map(|mark| mark.end());
    let starts: Vec<usize> = starts.filter(|&at| regex!("^(?:`|[A-Z]{2})").is_match(&text[at..])).collect();
    let ends = starts.iter().skip(1).copied().chain([text.len()]);
    starts.iter().zip(ends).map(|(&start, end)| &text[start..end]).collect()
}

/// The matches that are in no code span and no brackets.
fn outside_spans<'t>(text: &'t str, marks: &'static Regex) -> impl Iterator<Item = Match<'t>> {
    let spans = markup::code_spans(text);
    marks.find_iter(text).filter(move |mark| {
        let before = &text[..mark.start()];
        !spans.iter().any(|(span, _)| span.contains(&mark.start()))
            && before.matches('(').count() <= before.matches(')').count()
    })
}
