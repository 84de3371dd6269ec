//! Compares the routes that §I lists with those that the code serves.

use super::claims::{Claim, ListedRoute, Thing};
use super::segments::{Segment, covers, is_on, segments};
use super::{Judged, UNPARSED};
use crate::drift::Verdict;
use crate::drift::code::{Code, UNKNOWN};
use crate::drift::project::{Mention, Role};
use crate::drift::report::{Judgement, listed};
use crate::drift::routes::{self, Response, Route};

/// Paths that a library adds by itself, and a word that shows it is used.
const SERVED_BY_LIBRARIES: [(&str, &str); 4] = [
    ("/metrics", "prometheus"),
    ("/metrics", "prom-bundle"),
    ("/debug/pprof", "net/http/pprof"),
    ("/socket.io", "socket.io"),
];

pub(super) struct Comparison<'a> {
    code: &'a Code<'a>,
    routes: Vec<Route<'a>>,
    listed: Vec<&'a ListedRoute<'a>>,
}

impl<'a> Comparison<'a> {
    pub(super) fn new(code: &'a Code<'a>, claims: &[&'a Claim<'a>]) -> Self {
        let route_of = |claim: &&'a Claim<'a>| match &claim.thing {
            Thing::Route(route) => Some(route),
            _ => None,
        };
        let listed: Vec<_> = claims.iter().filter_map(route_of).collect();
        let routes = if listed.is_empty() { Vec::new() } else { routes::find(code) };
        Self { code, routes, listed }
    }

    pub(super) fn judge(&self, wanted: &ListedRoute, claim: &Claim) -> Judged {
        let on_path: Vec<&Route> =
            self.routes.iter().filter(|route| is_on(&wanted.path, &route.path)).collect();
        let served: Vec<&Route> = on_path.iter().copied().filter(|route| has_method(route, wanted)).collect();
        let mounted: Vec<&Route> = served.iter().copied().filter(|route| !route.is_adrift).collect();
        let judgement = if !mounted.is_empty() {
            judge_keys(wanted, &mounted)
        } else if let Some(route) = served.first() {
            Verdict::Unchecked
                .because("it is declared, but its router is not seen to be mounted")
                .at([route.place.clone()])
        } else if let Some(doubt) = self.doubt(wanted, claim) {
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

    /// Why a route that was not found may be served all the same.
    fn doubt(&self, wanted: &ListedRoute, claim: &Claim) -> Option<Judgement> {
        let unchecked = |why: &str| Verdict::Unchecked.because(why);
        if self.routes.iter().all(|route| route.is_hidden && route.method.is_none()) {
            return Some(unchecked("no route of a recognised framework was found"));
        }
        let path = segments(&wanted.path);
        let is_plain =
            |route: &Route| segments(&route.path).iter().any(|it| matches!(it, Segment::Literal(_)));
        let candidates = self.routes.iter().filter(|route| has_method(route, wanted));
        // Next.js hands every path under `[...rest]` to one file.
        let could_serve = |route: &&Route| covers(&segments(&route.path.replace("[...", UNKNOWN)), &path);
        let (named, nameless): (Vec<&Route>, Vec<&Route>) =
            candidates.filter(could_serve).partition(|route| is_plain(route));
        if let Some(route) = named.first() {
            return Some(
                unchecked("it may be this route, whose path is partly computed").at([route.place.clone()]),
            );
        }
        // §I may name a base such as `/api` once, and list the routes without it.
        let bases = self.listed.iter().filter(|base| base.method.is_none() && !base.path.contains('*'));
        for whole in bases.map(|base| format!("{}{}", base.path, wanted.path)) {
            if let Some(route) =
                self.routes.iter().find(|route| has_method(route, wanted) && is_on(&whole, &route.path))
            {
                return Some(
                    Verdict::Match.because(format!("served as `{}`", route.path)).at([route.place.clone()]),
                );
            }
        }
        let last =
            path.iter().rev().find_map(|it| if let Segment::Literal(text) = it { Some(*text) } else { None });
        if let Some(place) = last.and_then(|last| self.code.hidden_by_error(last)) {
            return Some(unchecked(UNPARSED).at([place]));
        }
        let is_so_called = |route: &&&Route| last.is_some_and(|last| route.place.path.contains(last));
        if let Some(route) = nameless.iter().filter(|route| route.path.contains(UNKNOWN)).find(is_so_called) {
            return Some(unchecked("it may be this route, whose path is computed").at([route.place.clone()]));
        }
        let is_used = |&(end, library): &(&str, &str)| {
            wanted.path.contains(end)
                && self.code.project.files.iter().any(|file| file.text.contains(library))
        };
        if SERVED_BY_LIBRARIES.iter().any(is_used) {
            return Some(unchecked("a library that the project uses may serve it"));
        }
        let is_computed = |it: &Mention| {
            let is_server =
                || regex!(r"express|[fF]ast(?:api|API)|[fF]lask|axum|actix|net/http").is_match(&it.file.text);
            nameless.iter().any(|route| {
                route.path.contains(UNKNOWN) && (route.place.path == it.file.path || is_server())
            })
        };
        let is_in_path = |it: &Mention| it.before.ends_with(['/', '"', '\'']) && it.file.role.is_source();
        let mentions =
            || last.into_iter().flat_map(|last| self.code.project.mentions(last)).filter(is_in_path);
        if let Some(mention) =
            mentions().find(|it| is_part_of(it, &path) && (is_computed(it) || is_routed_otherwise(it)))
        {
            return Some(
                unchecked("it may be routed here, in a way that is not recognised").at([mention.place()]),
            );
        }
        // A path with no method may be a page that a front end routes, or a folder.
        let is_like_the_api = self.routes.iter().any(|route| segments(&route.path).first() == path.first());
        let is_a_page = || {
            last.is_none()
                || mentions().next().is_some()
                || self.code.project.under(wanted.path.trim_matches('/')).next().is_some()
        };
        (wanted.method.is_none()
            && !is_like_the_api
            && (is_a_page() || !(claim.is_labelled || claim.is_unlabelled)))
            .then(|| unchecked("no server route has this path, but it may be a page or a folder"))
    }

    /// The routes that §I does not list, if it lists any. `text` is all of §I.
    pub(super) fn extras(&self, text: &str) -> Vec<Judged> {
        let is_listed = |route: &Route| {
            let is_under = |it: &ListedRoute| {
                route.path.len() > 1
                    && route.method.is_none()
                    && it.path.starts_with(&format!("{}/", route.path))
            };
            self.listed
                .iter()
                .any(|it| has_method(route, it) && (is_on(&it.path, &route.path) || is_under(it)))
                || (route.path.len() > 1
                    && text.contains(&format!("{} ", id_of(route.method.as_deref(), &route.path))))
        };
        let is_plumbing = |route: &Route| {
            matches!(route.method.as_deref(), Some("HEAD" | "OPTIONS")) || route.path.starts_with("/*")
        };
        let shown = self
            .routes
            .iter()
            .filter(|route| !route.is_hidden && !route.is_adrift && !route.path.contains(UNKNOWN));
        let extra =
            |route: &Route| Verdict::Extra.because("§I does not list this route").at([route.place.clone()]);
        shown
            .filter(|route| !is_plumbing(route) && !is_listed(route))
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
    let mut sent: Vec<&str> = responses.iter().flat_map(|response| &response.keys).copied().collect();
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

/// Whether the string around a mention could be `path`, or a stretch of it under some prefix.
fn is_part_of(mention: &Mention, path: &[Segment]) -> bool {
    let start = mention.before.rsplit(['"', '\'', '`', ' ', '^', '}']).next().unwrap_or_default();
    let string = mention.file.text[mention.offset - start.len()..]
        .split(['"', '\'', '`', '$', '?', '(', '\\', '\n'])
        .next();
    let part = segments(string.unwrap_or_default());
    let fits = |(listed, own): (&Segment, &Segment)| listed == own || [listed, own].contains(&&Segment::Any);
    // What is given to `get` or `post` is the end of a path.
    let is_its_end = regex!(r"\.(?i-u:get|post|put|patch|delete)\(.$")
        .is_match(&mention.before[..mention.before.len() - start.len()]);
    let mut stretches = path.windows(part.len().max(1)).rev().take(if is_its_end { 1 } else { usize::MAX });
    path.contains(&Segment::Any) || stretches.any(|stretch| stretch.iter().zip(&part).all(fits))
}

/// Whether a mention of a path is in a file of some other web framework, or is compared with a request's.
fn is_routed_otherwise(mention: &Mention) -> bool {
    let framework = regex!(
        r#"gin-gonic|labstack/echo|go-chi|gorilla/mux|gofiber|httprouter|["']@?(?:hono|fastify|koa|nestjs|elysia|hapi|trpc)["'/]"#
        r"|django|aiohttp import web|starlette\.routing|litestar|sanic|tornado|flask_rest|rocket::|warp::|poem::|salvo::"
        r"|@[A-Za-z]+Mapping\(|Route::|\.Map(?:Get|Post)|\[Http(?:Get|Post)|routes\.draw|rewrites\("
    );
    let is_compared = regex!(r"(?:[pP]ath|pathname|url|URL)(?:\(\))? *(?:===?|\.starts[wW_])|^[ \t]*case ")
        .is_match(mention.before);
    let has_a_slash = mention.before.ends_with('/')
        || mention.after.split(['"', '\'']).next().is_some_and(|rest| rest.contains('/'));
    let is_an_argument =
        regex!(r#"(?:path|register|@[A-Za-z]+|\[[A-Za-z]+|Route::[a-z]+)\(["']$"#).is_match(mention.before);
    (is_compared && mention.before.contains('/'))
        || ((has_a_slash || is_an_argument) && framework.is_match(&mention.file.text))
        || (mention.file.role == Role::OtherSource && mention.before.contains("oute"))
}
