//! Tells by its form what kind of thing a piece of a line of §I names.

use super::address::{keys_in, methods_in, paths_in};
use super::claims::{Claim, ListedRoute, Thing};
use super::label::{Kind, split_at_arrow};
use super::pieces::Piece;
use super::signature::Signature;
use super::usage::Usage;
use crate::drift::project::{Role, is_among, looks_like_file};

/// Words that are put in capitals for stress, and name no variable.
const EMPHATIC: &str = "NONE NO NOT NEVER ONLY ALL ANY AND OR MUST REQUIRED OPTIONAL TBD TODO";

pub(super) struct Reader<'a> {
    kind: Option<Kind>,
    topic: &'a str,
    tail: &'a str,
    pub(super) claims: Vec<Claim<'a>>,
    /// Methods that wait for their path, which is the next piece.
    method: Option<Vec<&'a str>>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(kind: Option<Kind>, topic: &'a str, tail: &'a str) -> Self {
        Self { kind, topic, tail, claims: Vec::new(), method: None }
    }

    fn push(&mut self, thing: Thing<'a>, kinds: &[Kind]) {
        let is_labelled = self.kind.is_some_and(|kind| kinds.contains(&kind));
        self.claims.push(Claim {
            thing,
            is_firm: false,
            is_optional: false,
            is_labelled,
            is_unlabelled: false,
            topic: self.topic,
            lead: ["", ""],
            is_in_code: false,
            may_be_prose: false,
        });
    }

    pub(super) fn read_piece(&mut self, piece: &Piece<'a>, after: &'a str, is_listing: bool) {
        let (text, inner_tail) = split_at_arrow(piece.text);
        let tail = if inner_tail.is_empty() { self.tail } else { inner_tail };
        let marked = text.trim().strip_suffix('?').or_else(|| text.trim().strip_prefix('?'));
        let text = marked.unwrap_or(text).trim();
        let first = self.claims.len();
        let waiting = self.method.take();
        let route = regex!(r"^([A-Z][A-Z|/\\, ]*? +)?((?:/|[a-z]+://)(?:\{[^}]*\}|[^ ])*)").captures(text);
        if let Some(methods) = methods_in(text).filter(|_| self.kind != Some(Kind::Variable)) {
            // In a table the method may have the cell after the path's.
            if let (true, [method], Some(Thing::Route(route @ ListedRoute { method: None, .. }))) =
                (after.starts_with(" |"), &methods[..], self.claims.last_mut().map(|claim| &mut claim.thing))
            {
                route.method = Some(method);
            }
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
        } else if text.trim_start_matches('[').starts_with('-') {
            self.read_flags(text, is_listing);
        } else if is_path(without_place(text), self.kind) {
            self.push(Thing::File(without_place(text)), &[Kind::File]);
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
        let mut paths = paths_in(address);
        // In `GET|POST|DELETE /orders[/:id]` not every method has both paths.
        paths.truncate(if methods.len() > 1 && address.contains("[/") { 1 } else { usize::MAX });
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
                let route = ListedRoute { method, path: path.clone(), keys, shares_path: methods.len() > 1 };
                self.push(Thing::Route(route), &[Kind::Route]);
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

/// The file in `a.py:12` or `a.py::main`.
fn without_place(text: &str) -> &str {
    text.split_once([':', '#']).map(|(path, _)| path).filter(|path| looks_like_file(path)).unwrap_or(text)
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
