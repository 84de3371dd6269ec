//! Compares the routes that §I lists with those that the code serves.

mod doubts;
mod segments;

use std::collections::{BTreeSet, HashMap, HashSet};

use super::Judged;
use super::address::bases_in;
use super::claims::{Claim, ListedRoute, Thing};
use crate::drift::code::{Code, UNKNOWN};
use crate::drift::report::{Judgement, listed};
use crate::drift::routes::{self, Response, Route};
use crate::drift::spec::InterfaceLine;
use crate::drift::{Place, Verdict};
use doubts::Absent;
use segments::{covers, segments, shape_of};

pub(super) struct Comparison<'a> {
    code: &'a Code<'a>,
    routes: Vec<Route<'a>>,
    /// The routes whose whole path is known, by its shape.
    by_shape: HashMap<String, Vec<usize>>,
    /// The routes that serve more paths than they spell out, each with a pattern for those.
    computed: Vec<(usize, String)>,
    /// Where the routes are declared whose own path is known.
    declared: BTreeSet<Place>,
    listed: Vec<&'a ListedRoute<'a>>,
    /// The paths that §I names with no method, in a URL or a heading too.
    bases: BTreeSet<&'a str>,
}

impl<'a> Comparison<'a> {
    pub(super) fn new(code: &'a Code<'a>, claims: &[&'a Claim<'a>], lines: &[InterfaceLine<'a>]) -> Self {
        let route_of = |claim: &&'a Claim<'a>| match &claim.thing {
            Thing::Route(route) => Some(route),
            _ => None,
        };
        let listed: Vec<_> = claims.iter().filter_map(route_of).collect();
        let routes = if listed.is_empty() { Vec::new() } else { routes::find(code) };
        let (mut by_shape, mut computed) = (HashMap::<_, Vec<_>>::new(), Vec::new());
        for (index, route) in routes.iter().enumerate() {
            if let Some(shape) = shape_of(&route.path) {
                by_shape.entry(shape).or_default().push(index);
            }
            // A last parameter may take all the rest of a path.
            let catch_all = regex!(r"/(?:\[+\.\.\..*|\{\*.*|.*(?::path|\.\.\.|:\.\*)\}|<path:.*)$");
            let (parent, last) = route.path.split_at(route.path.rfind('/').unwrap_or(0));
            let pattern =
                if catch_all.is_match(last) { format!("{parent}/{UNKNOWN}") } else { route.path.clone() };
            computed.extend(pattern.contains(UNKNOWN).then_some((index, pattern)));
        }
        let declared =
            routes.iter().filter(|it| !it.path.ends_with(UNKNOWN)).map(|it| it.place.clone()).collect();
        let texts = lines.iter().filter(|_| !routes.is_empty()).flat_map(|line| [line.topic, line.text]);
        let bases = texts.flat_map(bases_in).collect();
        Self { code, routes, by_shape, computed, declared, listed, bases }
    }

    /// The routes on the path that §I lists, or on one of those that its `*` stands for.
    fn on_path(&self, listed: &str) -> Vec<usize> {
        let Some(shape) = shape_of(listed) else {
            let pattern = segments(listed);
            let is_on = |path: &str| !path.contains(UNKNOWN) && covers(&pattern, &segments(path));
            return (0..self.routes.len()).filter(|&index| is_on(&self.routes[index].path)).collect();
        };
        self.by_shape.get(&shape).cloned().unwrap_or_default()
    }

    /// A path with no method may be the prefix of others.
    fn first_under(&self, wanted: &ListedRoute) -> Option<&Route<'a>> {
        let below = wanted.method.is_none().then(|| self.on_path(&format!("{}/*", wanted.path)))?;
        below.first().map(|&index| &self.routes[index]).filter(|_| wanted.path.len() > 1)
    }

    /// §I may name a base such as `/api` once and list the routes without it, or leave out the id
    /// that only some of a path's methods take.
    fn abridged(&self, wanted: &ListedRoute) -> Option<usize> {
        let takes_an_id = wanted.shares_path && matches!(wanted.method, Some("PUT" | "PATCH" | "DELETE"));
        let paths = self.bases.iter().map(|base| format!("{base}{}", wanted.path));
        let paths = paths.chain(takes_an_id.then(|| format!("{}/:id", wanted.path)));
        let mut found = paths.flat_map(|path| self.on_path(&path));
        found.find(|&index| has_method(&self.routes[index], wanted))
    }

    /// The route that is the listed one but for a computed start, such as a base path that users may set.
    fn under_a_setting(&self, wanted: &ListedRoute) -> Option<&Route<'a>> {
        let shape = shape_of(&wanted.path).filter(|shape| shape.contains(char::is_alphanumeric))?;
        let is_it = |rest: &str| shape_of(rest).is_some_and(|own| own == shape);
        let mut routes = self.computed.iter().map(|&(index, _)| &self.routes[index]);
        routes.find(|it| has_method(it, wanted) && it.path[1..].strip_prefix(UNKNOWN).is_some_and(is_it))
    }

    pub(super) fn judge(&self, wanted: &ListedRoute, claim: &Claim) -> Judged {
        let on_path: Vec<&Route> =
            self.on_path(&wanted.path).into_iter().map(|index| &self.routes[index]).collect();
        let served: Vec<&Route> = on_path.iter().copied().filter(|route| has_method(route, wanted)).collect();
        let mounted: Vec<&Route> = served.iter().copied().filter(|route| !route.is_adrift).collect();
        let judgement = if !mounted.is_empty() {
            judge_keys(wanted, &mounted)
        } else if let Some(route) = served.first() {
            Verdict::Unchecked
                .because("it is declared, but its router is not seen to be mounted")
                .at([route.place.clone()])
        } else if let Some(route) = self.abridged(wanted).map(|index| &self.routes[index]) {
            Verdict::Match.because(format!("served as `{}`", route.path)).at([route.place.clone()])
        } else if let Some(route) = self.under_a_setting(wanted) {
            Verdict::Match
                .because("it is served, under a prefix that is set when it runs")
                .at([route.place.clone()])
        } else if let Some(route) = self.first_under(wanted) {
            Verdict::Match.because("routes are served under it").at([route.place.clone()])
        } else if let Some(doubt) = Absent::new(self, wanted).doubt(claim) {
            doubt
        } else if on_path.is_empty() {
            Verdict::Missing.because("no route has this path")
        } else {
            let mut methods: Vec<&String> = on_path.iter().flat_map(|route| &route.method).collect();
            methods.dedup();
            let missing =
                Verdict::Missing.because(format!("this path is served only for {}", listed(methods)));
            missing.at(on_path.iter().map(|route| route.place.clone()))
        };
        (id_of(wanted.method, &wanted.path), judgement)
    }

    /// The routes that §I does not list, if it lists any. `text` is all of §I.
    pub(super) fn extras(&self, text: &str) -> Vec<Judged> {
        let mut listed = HashSet::new();
        for wanted in &self.listed {
            let own: Vec<usize> = self
                .on_path(&wanted.path)
                .into_iter()
                .filter(|&index| has_method(&self.routes[index], wanted))
                .collect();
            listed.extend(own.is_empty().then(|| self.abridged(wanted)).flatten());
            listed.extend(own);
        }
        let is_named = |route: &Route| {
            let holds_a_listed = || {
                self.listed
                    .iter()
                    .any(|it| it.path.strip_prefix(&route.path).is_some_and(|rest| rest.starts_with('/')))
            };
            route.path.len() > 1
                && ((route.method.is_none() && holds_a_listed())
                    || text.contains(&format!("{} ", id_of(route.method.as_deref(), &route.path))))
        };
        let is_plumbing = |route: &Route| {
            matches!(route.method.as_deref(), Some("HEAD" | "OPTIONS")) || route.path.starts_with("/*")
        };
        let unlisted = self.routes.iter().enumerate().filter(|(index, _)| !listed.contains(index));
        let shown = unlisted
            .map(|(_, route)| route)
            .filter(|route| !route.is_hidden && !route.is_adrift && !route.path.contains(UNKNOWN));
        let extra =
            |route: &Route| Verdict::Extra.because("§I does not list this route").at([route.place.clone()]);
        shown
            .filter(|route| !is_plumbing(route) && !is_named(route))
            .map(|route| (id_of(route.method.as_deref(), &route.path), extra(route)))
            .collect()
    }
}

fn id_of(method: Option<&str>, path: &str) -> String {
    method.map_or_else(|| path.to_owned(), |method| format!("{method} {path}"))
}

fn has_method(route: &Route, wanted: &ListedRoute) -> bool {
    let (Some(served), Some(wanted)) = (route.method.as_deref(), wanted.method) else { return true };
    served == wanted || (served, wanted) == ("GET", "HEAD")
}

fn judge_keys(wanted: &ListedRoute, routes: &[&Route]) -> Judgement {
    let places = routes.iter().map(|route| route.place.clone());
    if wanted.keys.is_empty() {
        return Verdict::Match.because("it is served").at(places.take(1));
    }
    let responses: Vec<Response> =
        routes.iter().filter_map(|route| route.handler).map(Response::of).collect();
    let mut sent: Vec<&str> =
        responses.iter().flat_map(|response| &response.keys).map(String::as_str).collect();
    sent.sort_unstable();
    sent.dedup();
    let absent: Vec<&&str> = wanted.keys.iter().filter(|key| !sent.contains(key)).collect();
    if absent.is_empty() {
        Verdict::Match.because("it is served, with the listed keys").at(places)
    } else if responses.len() < routes.len() || responses.iter().any(|response| response.is_open) {
        Verdict::Match
            .because("it is served; its keys were not compared, as its response is no literal")
            .at(places)
    } else {
        let literals = responses.iter().filter_map(|response| response.at).map(|literal| literal.place());
        Verdict::Drift
            .because(format!("it returns `{{{}}}`, without {}", sent.join(", "), listed(absent)))
            .at(literals.chain(places))
    }
}
