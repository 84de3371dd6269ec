//! Reads a line of §I into the things that it names.

use super::label::{Kind, kind_named, later_clauses, split_at_arrow, split_label};
use super::pieces::{Piece, pieces};
use super::reader::Reader;
use super::signature::Signature;
use super::usage::Usage;
use crate::drift::project::is_among;
use crate::drift::spec::{InterfaceLine, markup};

/// Words that lead from the thing that a line is about to one that it only has to do with.
const RELATING: &str =
    "calls proxies forwards wraps replaces supersedes mirrors uses via runs invokes like unlike";

/// One thing that §I says the project has.
pub(super) struct Claim<'a> {
    pub(super) thing: Thing<'a>,
    /// Whether the line is about it. One that prose only mentions is never called missing.
    pub(super) is_firm: bool,
    /// Whether it is marked `?`.
    pub(super) is_optional: bool,
    /// Whether the line's label, or the heading above it, says what kind of thing it is.
    pub(super) is_labelled: bool,
    /// Whether the line has no label at all.
    pub(super) is_unlabelled: bool,
    /// The heading, table header or parent bullet that it stands under, or nothing.
    pub(super) topic: &'a str,
    /// The line's label, and the words between that and the line's first name.
    pub(super) lead: [&'a str; 2],
    /// Whether it stands in a code span.
    pub(super) is_in_code: bool,
    /// Whether it is only the code that can tell it from ordinary words.
    pub(super) may_be_prose: bool,
}

pub(super) enum Thing<'a> {
    Route(ListedRoute<'a>),
    Command(Usage<'a>),
    /// A flag that follows no command.
    Flag(&'a str),
    Function(Signature<'a>),
    Variable(&'a str),
    File(&'a str),
    /// Something that the project's code cannot have, and why.
    Foreign(&'a str, &'static str),
}

pub(super) struct ListedRoute<'a> {
    pub(super) method: Option<&'a str>,
    pub(super) path: String,
    /// The keys of its response.
    pub(super) keys: Vec<&'a str>,
    /// Whether its path stands once for several methods, as in `GET|POST|DELETE /orders`.
    pub(super) shares_path: bool,
}

pub(super) fn read<'a>(line: &InterfaceLine<'a>) -> Vec<Claim<'a>> {
    let (label, text) = split_label(line.text);
    let is_denied = regex!(r"(?i-u)\b(?:removed|retired|deprecated|dropped|deleted|superseded)\b|~~");
    if is_denied.is_match(label) || is_denied.find(text).is_some_and(|it| it.start() <= 1) {
        return Vec::new();
    }
    let kind = kind_of(line, label, text);
    let mut claims = read_clause(line, label, kind, text);
    // A line may go on to more things like its first, each with a description of its own.
    let mut more = Vec::new();
    if let Some(first) = claims.first().filter(|first| first.is_firm) {
        let is_denied = |clause: &str| regex!(r"⊥|(?-u:\b)(?:no|not|never|ignored)(?-u:\b)").is_match(clause);
        for clause in later_clauses(text).into_iter().filter(|clause| !is_denied(split_at_arrow(clause).0)) {
            let has_arrow = !split_at_arrow(clause).1.is_empty();
            more.extend(
                read_clause(line, label, kind, clause)
                    .into_iter()
                    .filter(|it| it.follows_on(first, has_arrow)),
            );
        }
    }
    claims.append(&mut more);
    claims
}

/// A line with no label takes that of its parent, or else what the words of its heading suggest.
fn kind_of(line: &InterfaceLine, label: &str, text: &str) -> Option<Kind> {
    let describes = |text: &&str| !split_at_arrow(text).1.trim().is_empty() || text.contains(" — ");
    if !label.is_empty() {
        kind_named(label)
    } else if line.text.starts_with("$ ") {
        Some(Kind::Command)
    } else if line.runs_on_from.iter().any(describes) && split_at_arrow(text).1.is_empty() {
        // What runs on from a description is more of that.
        Some(Kind::Remark)
    } else {
        let suggested = || kind_named(line.topic).filter(|kind| !matches!(kind, Kind::Remark | Kind::Data));
        kind_named(split_label(line.topic.trim()).0).or_else(suggested)
    }
}

fn read_clause<'a>(
    line: &InterfaceLine<'a>,
    label: &'a str,
    kind: Option<Kind>,
    text: &'a str,
) -> Vec<Claim<'a>> {
    let (head, tail) = split_at_arrow(text);
    let is_line_optional = label.contains('?') || regex!(r"^`?\?`? ").is_match(head);
    let is_row = markup::is_row(line.text);
    let mut reader = Reader::new(kind, line.topic, tail);
    let (mut is_listing, mut is_aside, mut is_value) = (true, false, false);
    let mut end = 0;
    let pieces = pieces(head, kind);
    for piece in &pieces {
        let (gap, after) = (&head[end..piece.start], &head[piece.end..]);
        let plain_gap = regex!(r"\([^()]*\)").replace_all(gap, "");
        let subject = reader.claims.last().map(|claim| &claim.thing);
        let lists_flags = matches!(subject, Some(Thing::Command(_)))
            && regex!(r"(?:[fF]lags?|[oO]ptions?): *$").is_match(gap);
        is_listing &= !gap.contains("//")
            && (lists_flags || regex!(r"^(?:[ ,;/|\\+&·*!?]|and|or|hidden|flags?:?)*$").is_match(&plain_gap));
        is_aside |= regex!(r"[—–;]|[.:] | - |//|#").is_match(&plain_gap)
            || (subject.is_some() && plain_gap.split(' ').any(|word| is_among(word, RELATING)));
        is_value = matches!(subject, Some(Thing::Variable(_)))
            && describes_variable(piece, gap, after, is_row, is_value);
        let fills_a_cell = is_row
            && subject.is_none()
            && gap.trim_end().ends_with('|')
            && after.trim_start().starts_with('|');
        let in_brackets = head[..piece.start].matches('(').count() > head[..piece.start].matches(')').count();
        if !in_brackets {
            end = piece.end;
        }
        if is_value || is_negated(gap, after) {
            continue;
        }
        let first = reader.claims.len();
        reader.read_piece(piece, after, is_listing && !in_brackets);
        for claim in &mut reader.claims[first..] {
            let is_bare_path = matches!(claim.thing, Thing::Route(ListedRoute { method: None, .. }));
            let is_subject = !is_aside
                && !is_bare_path
                && ((claim.is_labelled && (piece.is_code || !label.is_empty()))
                    || (piece.is_code
                        && (fills_a_cell || !tail.is_empty())
                        && claim.thing.is_unmistakable()));
            let is_declared =
                matches!(&claim.thing, Thing::Function(it) if it.is_declaration && piece.is_code);
            // "`Predict()` = …" explains a term.
            let is_explained = piece.text.ends_with("()") && after.starts_with(" = ") && !claim.is_labelled;
            // A few bare words are a command only if the code has such a program.
            let is_wordy = !piece.is_code && !claim.is_labelled && matches!(claim.thing, Thing::Command(_));
            // After the first name, a lone word is as likely a value.
            let is_lone = first > 0 && matches!(claim.thing, Thing::Command(_)) && !piece.text.contains(' ');
            claim.is_unlabelled = label.is_empty();
            claim.is_firm = !in_brackets
                && (is_listing || is_subject || is_declared)
                && !is_explained
                && !is_lone
                && !claim.thing.is_out_of_place(kind, if label.is_empty() { line.topic } else { label })
                && kind != Some(Kind::Remark);
            claim.may_be_prose = is_wordy;
            claim.lead = [label, &head[..pieces[0].start]];
            claim.is_in_code = piece.is_code;
            claim.is_optional |= is_line_optional
                || regex!(r"^ *`?\?(?:$|[^A-Za-z])|^[ *]*[(\[](?:planned|future|later|todo|TODO|not yet)")
                    .is_match(after)
                || gap.trim_end().ends_with('?') && first == 0
                || ((is_listing || !after.contains('`'))
                    && [head, tail].iter().any(|part| part.trim_end().ends_with(" ?")))
                || tail.trim_start().starts_with('?');
        }
    }
    reader.claims
}

fn is_negated(gap: &str, after: &str) -> bool {
    regex!(r"(?:⊥|(?-u:\b)(?:no|not|never|without|was|formerly|replaces|instead of|e\.g\.)) *$").is_match(gap)
        || regex!(r"^ *(?:⊥ *(?:$|[;.,])|\(?(?:is |was )?(?:removed|retired|dropped))").is_match(after)
}

/// Whether capitals after a variable are one of its values, in a later cell of its row, or a word as in "API key".
fn describes_variable(piece: &Piece, gap: &str, after: &str, is_row: bool, follows_a_value: bool) -> bool {
    let is_in_a_sentence = || {
        let next = regex!("^ ([a-z]+)").captures(after);
        next.is_some_and(|next| !is_among(&next[1], "default defaults optional required and or"))
    };
    regex!(r"(?:[=∈]|[dD]efault(?:s to|:)?)[ {]*$").is_match(gap)
        || (is_row && gap.contains('|'))
        || (follows_a_value && regex!(r"^ *(?:\\?\||/|or) *$").is_match(gap))
        || (!piece.is_code && piece.text.chars().all(|c| c.is_ascii_uppercase()) && is_in_a_sentence())
}

impl Claim<'_> {
    /// Whether this, from a later clause, is promised just as the line's `first` is.
    fn follows_on(&self, first: &Self, has_arrow: bool) -> bool {
        self.is_firm
            && match (&first.thing, &self.thing) {
                (Thing::Route(_), Thing::Route(route)) => has_arrow && route.method.is_some(),
                (Thing::Command(first), Thing::Command(usage)) => has_arrow && first.spelled == usage.spelled,
                (Thing::Variable(_), Thing::Variable(name)) => self.is_labelled && name.contains('_'),
                _ => false,
            }
    }
}

impl Thing<'_> {
    /// Whether `label` shows that it only has the form: `css: --accent` is no flag, `table: users(id)` no function.
    fn is_out_of_place(&self, kind: Option<Kind>, label: &str) -> bool {
        match self {
            Self::Flag(_) => {
                kind != Some(Kind::Command) && !regex!("^$|`|(?i-u:flag|opt|arg|global)").is_match(label)
            }
            Self::Function(listed) => kind == Some(Kind::Data) && !listed.is_declaration,
            _ => false,
        }
    }

    /// Whether its form alone says that it is the project's, wherever it stands before the arrow.
    fn is_unmistakable(&self) -> bool {
        matches!(self, Self::Route(ListedRoute { method: Some(_), .. }) | Self::Command(_))
    }
}
