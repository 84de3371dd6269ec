//! The reasons why a route that was not found may be served all the same.

use super::segments::{Segment, covers, segments};
use super::{Comparison, has_method};
use crate::drift::interfaces::UNPARSED;
use crate::drift::interfaces::claims::{Claim, ListedRoute};
use crate::drift::interfaces::label::kind_named;
use crate::drift::project::{File, Mention, Role, is_among, name_of};
use crate::drift::report::Judgement;
use crate::drift::routes::{self, Route};
use crate::drift::{Place, Verdict};
use crate::source::Language;

/// Paths that a library adds by itself, and a word that shows it is used.
const SERVED_BY_LIBRARIES: [(&str, &str); 8] = [
    ("/mcp", "FastApiMCP"),
    ("/metrics", "prometheus_f"),
    ("/metrics", "start_http_server("),
    ("/metrics", "actix_web_prom"),
    ("/metrics", "PrometheusBuilder"),
    ("/metrics", "prom-bundle"),
    ("/debug/pprof", "net/http/pprof"),
    ("/socket.io", "socket.io"),
];

/// A listed route that the code is not seen to have.
pub(super) struct Absent<'c, 'a> {
    comparison: &'c Comparison<'a>,
    wanted: &'c ListedRoute<'c>,
    path: Vec<Segment<'c>>,
    /// Its last literal segment, which whatever serves it is likely to spell out.
    word: Option<&'c str>,
}

impl<'c, 'a> Absent<'c, 'a> {
    pub(super) fn new(comparison: &'c Comparison<'a>, wanted: &'c ListedRoute) -> Self {
        let path = segments(&wanted.path);
        let word = path.iter().rev().find_map(Segment::literal);
        Self { comparison, wanted, path, word }
    }

    pub(super) fn doubt(&self, claim: &Claim) -> Option<Judgement> {
        let unchecked = |why: &str, place: Option<Place>| Some(Verdict::Unchecked.because(why).at(place));
        let Comparison { code, routes, computed, .. } = self.comparison;
        let has_routes = routes.iter().any(|route| !route.is_hidden || route.method.is_some());
        if !has_routes && (!routes::has_server(code) || self.mentions().next().is_some()) {
            return unchecked("no route of a recognised framework was found", None);
        }
        let could_serve = |(_, pattern): &&(usize, String)| covers(&segments(pattern), &self.path);
        let candidates = computed.iter().filter(could_serve).map(|&(index, _)| &routes[index]);
        let candidates: Vec<&Route> = candidates.filter(|route| has_method(route, self.wanted)).collect();
        let is_likely = |route: &&&Route| {
            segments(&route.path).iter().any(|segment| segment.literal().is_some())
                || self.word.is_some_and(|word| route.place.path.contains(word))
        };
        let may_route_it = |it: &Mention| {
            // In another file, a word with no slash is more likely a key.
            let is_server = || {
                has_a_slash(it)
                    && regex!(r"express|[fF]ast(?:api|API)|[fF]lask|axum|actix|net/http")
                        .is_match(&it.file.text)
            };
            let is_computed = candidates.iter().any(|route| route.place.path == it.file.path || is_server());
            // The path of a route that is known says nothing about those that are not. It may be wrapped.
            let declares_a_route = || {
                let Place { path, line } = it.place();
                let above = (it.before.trim_start().starts_with(['"', '\'']) && line > 1).then(|| line - 1);
                let below = it.after.ends_with(')').then_some(line + 1);
                let mut lines = [Some(line), above, below].into_iter().flatten();
                lines.any(|line| self.comparison.declared.contains(&Place { path: path.clone(), line }))
            };
            is_part_of(it, &self.path)
                && (is_routed_otherwise(it)
                    || ((is_computed || is_given_a_handler(it)) && !declares_a_route()))
        };
        if let Some(route) = candidates.iter().find(is_likely) {
            unchecked("it may be this route, whose path is partly computed", Some(route.place.clone()))
        } else if let Some(place) = self.word.and_then(|word| code.hidden_by_error(word)) {
            unchecked(UNPARSED, Some(place))
        } else if let Some(mention) = self.other_service(claim) {
            unchecked("it may be a route of this other service", Some(mention.place()))
        } else if let Some(file) = self.static_file() {
            unchecked("it may be this file, served as it is", Some(file.place(0)))
        } else if self.may_be_a_librarys() {
            unchecked("a library that the project uses may serve it", None)
        } else if let Some(mention) = self.mentions().find(may_route_it) {
            unchecked("it may be routed here, in a way that is not recognised", Some(mention.place()))
        } else if self.may_be_a_page(claim) {
            unchecked("no server route has this path, but it may be a page or a folder", None)
        } else {
            None
        }
    }

    /// Where the source has its word in a path, or at the start of a string.
    fn mentions(&self) -> impl Iterator<Item = Mention<'a>> {
        let project = self.comparison.code.project;
        let mentions = self.word.into_iter().flat_map(move |word| project.mentions(word));
        mentions.filter(|it| it.before.ends_with(['/', '"', '\'']) && it.file.role.is_source())
    }

    /// Where the code calls its path on another host, or uses a service that its line names first: `stripe: …`.
    fn other_service(&self, claim: &Claim) -> Option<Mention<'a>> {
        let project = self.comparison.code.project;
        let host = regex!(r"://[a-z][0-9a-z.-]+\.[a-z]+$");
        let start = self.wanted.path.split([':', '{', '<']).next().filter(|start| start.len() > 1);
        let mut calls = start.into_iter().flat_map(|start| project.mentions(start));
        let words = claim.lead.into_iter().flat_map(|text| regex!("[A-Za-z]{4,}").find_iter(text));
        let mut names = words.map(|word| word.as_str()).filter(|word| kind_named(word).is_none());
        let service = |name: &str| {
            let is_used = |it: &Mention| {
                regex!(r"://[0-9a-z.]*$").is_match(it.before)
                    || (is_among(name_of(&it.file.path), "package.json pyproject.toml Cargo.toml")
                        && regex!(r#"^(?:"(?:: "[~^0-9]|,?$)|[>~=]=| = "[0-9])"#).is_match(it.after))
            };
            let setting = |ending| project.mentions(&format!("{}_{ending}", name.to_uppercase())).next();
            let dependency = project.mentions(&name.to_lowercase()).find(is_used);
            dependency.or_else(|| ["URL", "BASE_URL", "HOST", "API_KEY"].into_iter().find_map(setting))
        };
        let is_called =
            |it: &Mention| it.file.role.is_source() && host.is_match(it.before) && !self.is_like_the_api();
        calls.find(is_called).or_else(|| names.find_map(service))
    }

    /// Whether some route starts with the same segment.
    fn is_like_the_api(&self) -> bool {
        self.comparison.routes.iter().any(|route| segments(&route.path).first() == self.path.first())
    }

    fn static_file(&self) -> Option<&'a File> {
        let name = if self.path.is_empty() { Some("index.html") } else { self.path.last()?.literal() };
        let name = name
            .filter(|name| name.contains('.') && matches!(self.wanted.method, None | Some("GET" | "HEAD")))?;
        let project = self.comparison.code.project;
        project
            .ending_with(name)
            .find(|file| !file.path.contains("templates/"))
            .or_else(|| project.source_of(name))
            .or_else(|| project.source_of(&format!("app/{}", name.split('.').next()?)))
    }

    fn may_be_a_librarys(&self) -> bool {
        let is_used =
            |library| self.comparison.code.project.files.iter().any(|file| file.text.contains(library));
        SERVED_BY_LIBRARIES.iter().any(|&(path, library)| self.wanted.path.contains(path) && is_used(library))
    }

    /// A path with no method may be a page that a front end routes, or a folder.
    fn may_be_a_page(&self, claim: &Claim) -> bool {
        let code = self.comparison.code;
        let is_a_page = || {
            self.word.is_none()
                || self
                    .mentions()
                    .any(|it| matches!(it.file.role, Role::Source(Language::Script) | Role::OtherSource))
                || code.project.under(self.wanted.path.trim_matches('/')).next().is_some()
        };
        self.wanted.method.is_none()
            && !self.is_like_the_api()
            && (is_a_page() || !(claim.is_labelled || claim.is_unlabelled))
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

/// Whether a path stands where a route is declared, and not where a client calls one.
fn is_given_a_handler(mention: &Mention) -> bool {
    let declares = regex!(
        r#"(?:^[ \t]*@[0-9A-Za-z_.]+|Handle(?:Func)?|[rR]oute!?|(?-u:\b)(?:app|router)\.(?:get|post|put|patch|delete))\([^()]*$"#
    );
    let names_one = regex!(r#"["'`].*(?-u:\b)(?:_?req|request|handler|controller)(?:[,:]| *\})"#);
    // A front end's router goes to pages, with one argument.
    let is_alone =
        regex!(r#"^[^"'`]*["'`]\)(?:$|[^(])"#).is_match(mention.after) && !mention.before.contains('@');
    has_a_slash(mention)
        && !is_alone
        && (declares.is_match(mention.before) || names_one.is_match(mention.after))
}

fn has_a_slash(mention: &Mention) -> bool {
    mention.before.ends_with('/')
        || mention.after.split(['"', '\'']).next().is_some_and(|rest| rest.contains('/'))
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
    let is_an_argument =
        regex!(r#"(?:path|register|@[A-Za-z]+|\[[A-Za-z]+|Route::[a-z]+)\(["']$"#).is_match(mention.before);
    (is_compared && mention.before.contains('/'))
        || ((has_a_slash(mention) || is_an_argument) && framework.is_match(&mention.file.text))
        || (mention.file.role == Role::OtherSource && mention.before.contains("oute"))
}
