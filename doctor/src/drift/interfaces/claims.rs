//! Reads a line of §I into the things that it names.

use super::signature::Signature;
use super::usage::Usage;
use crate::drift::brackets;
use crate::drift::project::{is_among, looks_like_file};
use crate::drift::routes::METHODS;
use crate::drift::spec::{InterfaceLine, markup};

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

/// The kind of thing that a label such as `env:` announces.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Foreign,
    Command,
    Variable,
    File,
    Function,
    Route,
}

const LABELS: [(Kind, &str); 6] = [
    (Kind::Foreign, "upstream external outbound third-party remote provider consumes calls"),
    (Kind::Command, "cmd cmds command commands cli bin binary subcommand subcommands verb usage"),
    (Kind::Variable, "env envs environment var vars variable variables"),
    (Kind::File, "file files path paths module script scripts doc docs"),
    (Kind::Function, "fn fns func function functions method methods lib library export exports"),
    (Kind::Route, "api apis route routes endpoint endpoints http rest page pages web webhook"),
];

pub(super) fn read<'a>(line: &InterfaceLine<'a>) -> Vec<Claim<'a>> {
    let (label, text) = split_label(line.text);
    let (head, tail) = split_at_arrow(text);
    let kind = kind_named(label).or_else(|| label.is_empty().then(|| kind_named(line.topic)).flatten());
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
        is_listing &= regex!(r"^(?:[ ,;/|\\+&·*!?]|and|or|hidden|flags?:?)*$").is_match(&plain_gap);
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
                && (claim.is_labelled
                    || (piece.is_code && !tail.is_empty() && claim.thing.is_unmistakable()));
            claim.is_unlabelled = label.is_empty();
            claim.is_firm = !in_brackets && (is_listing || is_subject);
            claim.is_optional |= is_line_optional
                || regex!(r"^ *`?\?(?:$|[^A-Za-z])").is_match(after)
                || gap.trim_end().ends_with('?') && first == 0
                || [head, tail].iter().any(|part| part.trim_end().ends_with(" ?"))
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

/// A line's label, without its bullet and id, and the rest of the line.
fn split_label(line: &str) -> (&str, &str) {
    let lead = regex!(r"^(?:[-*+] +|[0-9]+[.)] +|\$ +)?\|? *(?:[*`]*§?I[.-]?[0-9]+[a-z]?[*`]* *[:|.]? *)?");
    let line = &line[lead.find(line).map_or(0, |lead| lead.end())..];
    let label = regex!(
        r"^[*_]*(?:§?I\.[0-9A-Za-z_.-]+\??[*_]*(?: *[:|—] *| )(?:(?:api|cmd|env|ui|file|cli|fn):? )?"
        r"|[A-Za-z?][0-9A-Za-z _.()/&+?-]{0,30}?[*_]*:[*_]* +|[a-z]+\?? *\| *)"
    );
    let is_a_thing = |label: &str| {
        regex!(r"^[*]*(?:[A-Z][A-Z0-9]*_|[A-Z]+ /)|[0-9a-z_]\(|[a-z]\.[a-z]+:").is_match(label)
            && !label.contains("I.")
    };
    line.split_at(label.find(line).filter(|label| !is_a_thing(label.as_str())).map_or(0, |label| label.end()))
}

fn kind_named(label: &str) -> Option<Kind> {
    let label = label.split('`').next().unwrap_or_default().to_lowercase();
    let words: Vec<&str> = label.split(|c: char| !c.is_alphanumeric() && c != '-').collect();
    LABELS.iter().find(|(_, names)| words.iter().any(|word| is_among(word, names))).map(|&(kind, _)| kind)
}

/// The text before and after the first arrow that is in no code span and no brackets.
fn split_at_arrow(text: &str) -> (&str, &str) {
    let spans = markup::code_spans(text);
    let is_outside = |at: usize| {
        let before = &text[..at];
        !spans.iter().any(|(span, _)| span.contains(&at))
            && before.matches('(').count() <= before.matches(')').count()
    };
    let arrow = regex!("→|⇒|⟶|->|=>").find_iter(text).find(|arrow| is_outside(arrow.start()));
    arrow.map_or((text, ""), |arrow| (&text[..arrow.start()], &text[arrow.end()..]))
}

/// A code span, or bare text that has the form of a name.
struct Piece<'a> {
    start: usize,
    end: usize,
    text: &'a str,
    is_code: bool,
}

fn pieces(head: &str, kind: Option<Kind>) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    let mut at = 0;
    for (span, text) in markup::code_spans(head) {
        bare_pieces(head, at..span.start, kind, &mut pieces);
        pieces.push(Piece { start: span.start, end: span.end, text, is_code: true });
        at = span.end;
    }
    bare_pieces(head, at..head.len(), kind, &mut pieces);
    pieces
}

fn bare_pieces<'a>(
    head: &'a str,
    range: std::ops::Range<usize>,
    kind: Option<Kind>,
    pieces: &mut Vec<Piece<'a>>,
) {
    let mut at = range.start;
    while at < range.end {
        let rest = &head[at..range.end];
        let word = rest.find([' ', '\t', ',', ';']).map_or(rest, |end| &rest[..end]);
        let command = || {
            let line = regex!(r"^(?:\./)?[a-z][0-9a-z_.-]*(?: +[^ —–#(;:]+)*").find(rest)?.as_str();
            let line = line.split(" - ").next()?;
            let has_the_form = kind == Some(Kind::Command)
                || regex!(r"^[^ ]+(?: [a-z-]+){0,2} \[?--[a-z]").is_match(line)
                || (kind.is_none()
                    && range.end == head.len()
                    && line.len() == rest.trim_end().len()
                    && line.matches(' ').count() <= 2);
            (at == 0 && has_the_form).then_some(line.len())
        };
        let name = || {
            let name = word.trim_end_matches(['.', ':', ')', '?', '!', '*', '|']);
            let name = if word.starts_with('/') && word.contains('*') { word } else { name };
            let is_variable = regex!(r"^\$?[A-Z][A-Z0-9_]+(?:=.*)?$").is_match(name)
                && (name.contains('_') || kind == Some(Kind::Variable));
            let is_name = is_variable
                || methods_in(name).is_some()
                || name.contains("://")
                || regex!("^/[^/ ]").is_match(name)
                || looks_like_file(name);
            (is_name || (name == "/" && at > 0 && methods_in(head[..at].trim()).is_some()))
                .then_some(name.len())
        };
        let length = Signature::read(rest).map(|(_, length)| length).or_else(name).or_else(command);
        // A route with a list in braces runs past the commas in it.
        let length = length.map(|length| {
            match word.find('{').filter(|_| word.starts_with('/') && !word.contains('}')) {
                Some(open) => {
                    brackets::group(&rest[open..]).map_or(length, |(_, after)| rest.len() - after.len())
                }
                None => length,
            }
        });
        if let Some(length) = length {
            pieces.push(Piece { start: at, end: at + length, text: &rest[..length], is_code: false });
        }
        let skipped = rest.len() - rest.trim_start_matches(['(', '*', '|', '?']).len();
        at += length.unwrap_or(if skipped > 0 { skipped } else { word.len() }).max(1);
    }
}

/// The methods in `GET` or `GET|POST`.
fn methods_in(text: &str) -> Option<Vec<&str>> {
    let methods: Vec<&str> =
        text.split(['/', '|', ',', '\\', ' ', '+']).filter(|it| !it.is_empty()).collect();
    (!methods.is_empty() && methods.iter().all(|method| METHODS.contains(method))).then_some(methods)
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
            self.push(Thing::Function(signature), &[Kind::Function]);
        } else if let Some(name) = regex!(r"^(?:export )?\$?\{?([A-Z][A-Z0-9_]+\*?)\}?(?:[=:].*)?$")
            .captures(text)
            .and_then(|parts| parts.get(1))
        {
            if name.as_str().contains('_') || matches!(self.kind, None | Some(Kind::Variable)) {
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
        } else if methods.is_none()
            && (is_system_path || matches!(self.kind, Some(Kind::File | Kind::Variable)))
        {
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
    let is_dotfile = regex!(r"^\.[a-z][0-9a-z_.-]+$").is_match(text);
    let is_folder = text.ends_with('/') || text.ends_with("/*") || text.ends_with("/**");
    let is_named_so = kind == Some(Kind::File)
        && regex!(r"/.*\.|^[A-Z][A-Za-z]+file$|^[a-z_-]+\.[a-z]{2,4}$").is_match(text);
    !text.contains([' ', '(', '=', '"', '|'])
        && (looks_like_file(text) || is_dotfile || is_folder || is_named_so)
}

/// The paths in `/auth/{login,logout}` or `/auth/login|logout?next=`, without their query.
fn paths_in(address: &str) -> Vec<String> {
    let address = regex!(r"\[?[?#].*$").replace(address, "").replace('\\', "");
    let address = address.trim_end_matches(['.', ',', ';', ':']);
    if let Some((_, [start, optional, end])) =
        regex!(r"^(.*?)\[(/[^\]]*)\](.*)$").captures(address).map(|parts| parts.extract())
    {
        return vec![format!("{start}{end}"), format!("{start}{optional}{end}")];
    }
    let listed = regex!(r"^(.*?)[{(]([^{}()]*[,|][^{}()]*)[})](.*)$").captures(address);
    let parts = listed.or_else(|| regex!(r"^([^|<]*/)([^/|]+(?:\|[^/|]+)+)(/[^|]*|)$").captures(address));
    match parts.map(|parts| parts.extract()) {
        Some((_, [start, choices, end])) => {
            choices.split([',', '|']).map(|choice| format!("{start}{}{end}", choice.trim())).collect()
        }
        None if address.contains("|/") => {
            address.split('|').filter(|path| path.starts_with('/')).map(str::to_owned).collect()
        }
        None => vec![address.to_owned()],
    }
}

/// The keys in the `{a, b}` that a response starts with, less those marked `?`.
fn keys_in(tail: &str) -> Vec<&str> {
    let start = regex!(r"^(?:[ `:]|2[0-9][0-9]|OK|Created|JSON|json|returns?)*\{").find(tail);
    let Some((list, _)) = start.and_then(|start| brackets::group(&tail[start.end() - 1..])) else {
        return Vec::new();
    };
    let key =
        |entry| regex!(r#"^["']?([A-Za-z_][0-9A-Za-z_-]*)["']? *(?:$|[:\[{=!])"#).captures(entry)?.get(1);
    brackets::split(list, ',')
        .into_iter()
        .filter(|entry| !entry.ends_with('?'))
        .filter_map(key)
        .map(|key| key.as_str())
        .collect()
}
