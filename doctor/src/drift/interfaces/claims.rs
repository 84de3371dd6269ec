//! Reads a line of §I into the things that it names.

use super::address::{keys_in, methods_in, paths_in};
use super::label::{Kind, kind_named, split_at_arrow, split_label};
use super::pieces::{Piece, pieces};
use super::signature::Signature;
use super::usage::Usage;
use crate::drift::project::{Role, is_among, looks_like_file};
use crate::drift::spec::InterfaceLine;

/// Words that are put in capitals for stress, and name no variable.
const EMPHATIC: &str = "NONE NO NOT NEVER ONLY ALL ANY AND OR MUST REQUIRED OPTIONAL TBD TODO";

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
    /// Whether it stands in a code span.
    pub(super) is_in_code: bool,
    /// Whether it is only the code that can tell it from ordinary words.
    pub(super) may_be_prose: bool,
}

pub(super) enum Thing<'a> {
    Route(ListedRoute<'a>),
    Command(Usage<'a>),
    /// A flag, with no word on whose it is.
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
}

pub(super) fn read<'a>(line: &InterfaceLine<'a>) -> Vec<Claim<'a>> {
    let (label, text) = split_label(line.text);
    let (head, tail) = split_at_arrow(text);
    // A line with no label takes that of its parent, or else what the words of its heading suggest.
    let inherited = || {
        let (label, _) = split_label(line.topic.trim());
        kind_named(label).or_else(|| kind_named(line.topic).filter(|&kind| kind != Kind::Remark))
    };
    let kind = if label.is_empty() { inherited() } else { kind_named(label) };
    let is_denied = regex!(r"(?i-u)\b(?:removed|retired|deprecated|dropped|deleted|superseded)\b|~~");
    if is_denied.is_match(label) || is_denied.find(head).is_some_and(|it| it.start() <= 1) {
        return Vec::new();
    }
    let is_line_optional = label.contains('?') || regex!(r"^`?\?`? ").is_match(head);
    let mut reader = Reader { kind, tail, claims: Vec::new(), method: None };
    let (mut is_listing, mut is_aside) = (true, false);
    let mut end = 0;
    for piece in pieces(head, kind) {
        let (gap, after) = (&head[end..piece.start], &head[piece.end..]);
        let plain_gap = regex!(r"\([^()]*\)").replace_all(gap, "");
        is_listing &= !gap.contains("//")
            && regex!(r"^(?:[ ,;/|\\+&·*!?]|and|or|hidden|flags?:?)*$").is_match(&plain_gap);
        is_aside |= regex!(r"[—–;]|[.:] | - |//|#").is_match(&plain_gap);
        let in_brackets = head[..piece.start].matches('(').count() > head[..piece.start].matches(')').count();
        let is_negated =
            regex!(r"(?:⊥|(?-u:\b)(?:no|not|never|without|was|formerly|replaces|instead of|e\.g\.)) *$")
                .is_match(gap);
        if !in_brackets {
            end = piece.end;
        }
        if is_negated
            || regex!(r"^ *(?:⊥ *(?:$|[;.,])|\(?(?:is |was )?(?:removed|retired|dropped))").is_match(after)
        {
            continue;
        }
        let first = reader.claims.len();
        reader.read_piece(&piece, after, is_listing && !in_brackets);
        for claim in &mut reader.claims[first..] {
            let is_bare_path = matches!(claim.thing, Thing::Route(ListedRoute { method: None, .. }));
            let is_subject = !is_aside
                && !is_bare_path
                && ((claim.is_labelled && (piece.is_code || !label.is_empty()))
                    || (piece.is_code && !tail.is_empty() && claim.thing.is_unmistakable()));
            let is_declared =
                matches!(&claim.thing, Thing::Function(it) if it.is_declaration && piece.is_code);
            // "`Predict()` = …" explains a term.
            let is_explained = piece.text.ends_with("()") && after.starts_with(" = ") && !claim.is_labelled;
            // A few bare words are a command only if the code has such a program.
            let is_wordy = !piece.is_code && !claim.is_labelled && matches!(claim.thing, Thing::Command(_));
            claim.is_unlabelled = label.is_empty();
            claim.is_firm = !in_brackets
                && (is_listing || is_subject || is_declared)
                && !is_explained
                && kind != Some(Kind::Remark);
            claim.may_be_prose = is_wordy;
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

impl Thing<'_> {
    /// Whether its form alone says that it is the project's, wherever it stands before the arrow.
    fn is_unmistakable(&self) -> bool {
        matches!(self, Self::Route(ListedRoute { method: Some(_), .. }) | Self::Command(_))
    }
}

struct Reader<'a> {
    kind: Option<Kind>,
    tail: &'a str,
    claims: Vec<Claim<'a>>,
    /// Methods that wait for their path, which is the next piece.
    method: Option<Vec<&'a str>>,
}

impl<'a> Reader<'a> {
    fn push(&mut self, thing: Thing<'a>, kinds: &[Kind]) {
        let is_labelled = self.kind.is_some_and(|kind| kinds.contains(&kind));
        self.claims.push(Claim {
            thing,
            is_firm: false,
            is_optional: false,
            is_labelled,
            is_unlabelled: false,
            is_in_code: false,
            may_be_prose: false,
        });
    }

    fn read_piece(&mut self, piece: &Piece<'a>, after: &'a str, is_listing: bool) {
        let (text, inner_tail) = split_at_arrow(piece.text);
        let tail = if inner_tail.is_empty() { self.tail } else { inner_tail };
        let marked = text.trim().strip_suffix('?').or_else(|| text.trim().strip_prefix('?'));
        let text = marked.unwrap_or(text).trim();
        let first = self.claims.len();
        let waiting = self.method.take();
        let route = regex!(r"^([A-Z][A-Z|/\\, ]*? +)?((?:/|[a-z]+://)(?:\{[^}]*\}|[^ ])*)").captures(text);
        if let Some(methods) = methods_in(text) {
            self.method = Some(waiting.into_iter().flatten().chain(methods).collect());
        } else if let Some(route) = route.and_then(|parts| Some((parts.get(1), parts.get(2)?))) {
            let methods = route.0.and_then(|methods| methods_in(methods.as_str())).or(waiting);
            self.read_route(text, methods, route.1.as_str(), tail);
        } else if let Some((mut signature, _)) = Signature::read(piece.text) {
            // A return type stands right after the arrow, and belongs to the last function before it.
            if after.trim().is_empty() || !inner_tail.is_empty() {
                signature.read_return(tail);
            }
            if let Some(Thing::Function(previous)) = self.claims.last().map(|claim| &claim.thing) {
                signature.implied_owner = previous.likely_owner();
            }
            self.push(Thing::Function(signature), &[Kind::Function]);
        } else if let Some(name) = regex!(r"^(?:export )?\$?\{?([A-Z][A-Z0-9_]+\*?)\}?(?:[=:].*)?$")
            .captures(text)
            .and_then(|parts| parts.get(1))
        {
            let may_be_one = name.as_str().contains('_') || matches!(self.kind, None | Some(Kind::Variable));
            if may_be_one && !is_among(name.as_str(), EMPHATIC) {
                self.push(Thing::Variable(name.as_str()), &[Kind::Variable]);
            }
        } else if text.starts_with('-') {
            self.read_flags(text, is_listing);
        } else if is_path(text, self.kind) {
            self.push(Thing::File(text), &[Kind::File]);
        } else if text.contains(' ') || (self.kind == Some(Kind::Command) && is_listing) {
            for usage in Usage::read(text) {
                self.push(Thing::Command(usage), &[Kind::Command]);
            }
        }
        self.claims[first..].iter_mut().for_each(|claim| claim.is_optional = marked.is_some());
    }

    fn read_route(&mut self, text: &'a str, methods: Option<Vec<&'a str>>, address: &'a str, tail: &'a str) {
        let is_system_path =
            regex!(r"^/(?:etc|usr|var|tmp|opt|proc|dev|sys|run|home/[^/]+|nix|mnt|bin|Library|Users)/")
                .is_match(address);
        if address.contains("://") {
            return self.push(
                Thing::Foreign(text, "a full URL may be another service's"),
                &[Kind::Route, Kind::Foreign],
            );
        } else if self.kind == Some(Kind::Foreign) {
            return self.push(Thing::Foreign(text, "it is labelled as another service's"), &[Kind::Foreign]);
        } else if methods.is_none() && (is_system_path || self.kind == Some(Kind::File)) {
            return self.push(Thing::File(address), &[Kind::File]);
        } else if methods.is_none() && self.kind == Some(Kind::Command) {
            return self.push(
                Thing::Foreign(text, "a slash command belongs to the program that hosts it"),
                &[Kind::Command],
            );
        }
        let methods: Vec<Option<&str>> =
            methods.map_or_else(|| vec![None], |methods| methods.into_iter().map(Some).collect());
        let paths = paths_in(address);
        // Keys after the arrow cannot be told apart among several routes.
        let is_alone = methods.len() * paths.len() == 1
            && !self.claims.iter().any(|it| matches!(it.thing, Thing::Route(_)));
        for claim in &mut self.claims {
            if let Thing::Route(route) = &mut claim.thing {
                route.keys.clear();
            }
        }
        for &method in &methods {
            for path in &paths {
                let keys = if is_alone { keys_in(tail) } else { Vec::new() };
                self.push(Thing::Route(ListedRoute { method, path: path.clone(), keys }), &[Kind::Route]);
            }
        }
    }

    /// Flags in a list that starts with a command are that command's.
    fn read_flags(&mut self, text: &'a str, is_listing: bool) {
        let flags = Usage::flags_in(text);
        match self.claims.last_mut().map(|claim| &mut claim.thing) {
            Some(Thing::Command(usage)) if is_listing => usage.add_flags(flags),
            Some(Thing::Command(_)) => {}
            _ => flags.into_iter().for_each(|flag| self.push(Thing::Flag(flag), &[])),
        }
    }
}

fn is_path(text: &str, kind: Option<Kind>) -> bool {
    let is_dotfile =
        regex!(r"^\.[a-z][0-9a-z_.-]+$").is_match(text) && Role::of_extension(&text[1..]).is_none();
    let is_folder = text.ends_with('/') || text.ends_with("/*") || text.ends_with("/**");
    let is_named_so = kind == Some(Kind::File)
        && regex!(r"/.*\.|^[A-Z][A-Za-z]+file$|^[a-z_-]+\.[a-z]{2,4}$").is_match(text);
    !text.contains([' ', '(', '=', '"', '|'])
        && (looks_like_file(&text.replace("/*.", "/any.")) || is_dotfile || is_folder || is_named_so)
}
