//! Routers, their routes and their mounts, and the full paths that follow from them.

use std::collections::{HashMap, HashSet};

use super::Route;
use crate::drift::code::{Expr, UNKNOWN};

/// Routers nested deeper than this have an unknown prefix.
const MAX_NESTING: usize = 32;
/// A router that is reachable under more prefixes than this has an unknown one.
const MAX_PREFIXES: usize = 64;

/// A router is known by the expression that makes it.
#[derive(Default)]
pub(super) struct Table<'a> {
    routes: Vec<(Expr<'a>, Route<'a>)>,
    /// For each router, those that it is mounted in, with the prefix and the call that does it.
    mounts: HashMap<Expr<'a>, Vec<(Expr<'a>, String, Expr<'a>)>>,
    own_prefixes: HashMap<Expr<'a>, Vec<String>>,
    /// Routers that are served themselves, in frameworks that tell those from the rest.
    applications: HashSet<Expr<'a>>,
    /// Mounts of something that could not be followed to a router.
    opaque: Vec<(Expr<'a>, Route<'a>)>,
}

impl<'a> Route<'a> {
    /// A route that is declared at `at`, before any prefix is known.
    pub(super) fn new(at: Expr<'a>, method: Option<String>, handler: Option<Expr<'a>>) -> Self {
        Self { method, path: String::new(), is_adrift: false, is_hidden: false, handler, place: at.place() }
    }
}

impl<'a> Table<'a> {
    pub(super) fn add(&mut self, routers: &[Expr<'a>], paths: &[String], route: &Route<'a>) {
        self.routes.extend(placed(routers, paths, route));
    }

    /// With no `children`, what is mounted is not known.
    pub(super) fn mount(
        &mut self,
        at: Expr<'a>,
        parents: &[Expr<'a>],
        prefixes: &[String],
        children: &[Expr<'a>],
    ) {
        if children.is_empty() {
            self.opaque.extend(placed(parents, prefixes, &Route::new(at, None, None)));
        }
        for &child in children {
            let parents = parents.iter().filter(|&&parent| parent != child);
            let mounts =
                parents.flat_map(|&parent| prefixes.iter().map(move |prefix| (parent, prefix.clone(), at)));
            self.mounts.entry(child).or_default().extend(mounts);
        }
    }

    /// A prefix that a router has wherever it is mounted.
    pub(super) fn set_prefix(&mut self, router: Expr<'a>, prefixes: Vec<String>) {
        self.own_prefixes.entry(router).or_insert(prefixes);
    }

    /// Drops a router's own prefix, whether or not it is known yet.
    pub(super) fn override_prefix(&mut self, router: Expr<'a>) {
        self.own_prefixes.insert(router, vec![String::new()]);
    }

    pub(super) fn add_application(&mut self, router: Expr<'a>) {
        self.applications.insert(router);
    }

    pub(super) fn into_routes(self) -> Vec<Route<'a>> {
        let mut known = HashMap::new();
        let mut in_full = |routes: &[(Expr<'a>, Route<'a>)]| {
            let mut full = Vec::new();
            for (router, route) in routes {
                full.extend(self.prefixes(*router, &mut known, 0).into_iter().map(|(prefix, is_adrift)| {
                    Route { path: joined(&prefix, &route.path), is_adrift, ..route.clone() }
                }));
            }
            full
        };
        let (mut routes, opaque) = (in_full(&self.routes), in_full(&self.opaque));
        // Where known routes lie under its prefix, the unknown thing is middleware and serves nothing itself.
        let serves = |mount: &Route| !routes.iter().any(|route| route.path.starts_with(&mount.path));
        let mut opaque: Vec<Route> = opaque.into_iter().filter(serves).collect();
        for mount in &mut opaque {
            (mount.path, mount.is_hidden) = (joined(&mount.path, UNKNOWN), true);
        }
        routes.append(&mut opaque);
        routes
    }

    /// Each prefix of `router`, and whether it is adrift under that one.
    fn prefixes(
        &self,
        router: Expr<'a>,
        known: &mut HashMap<Expr<'a>, Vec<(String, bool)>>,
        depth: usize,
    ) -> Vec<(String, bool)> {
        let unknown = || vec![(UNKNOWN.to_owned(), false)];
        if let Some(prefixes) = known.get(&router) {
            return prefixes.clone();
        } else if depth == MAX_NESTING {
            return unknown();
        }
        known.insert(router, Vec::new());
        let mut outer = Vec::new();
        let mounts = self.mounts.get(&router).map_or(&[][..], Vec::as_slice);
        for (parent, mount, at) in mounts {
            // A router that is mounted at the root, or else under a base that users may set, is known without it.
            if mount == UNKNOWN && mounts.iter().any(|it| it.0 == *parent && it.1.is_empty() && it.2 != *at) {
                continue;
            }
            let prefixes = self.prefixes(*parent, known, depth + 1).into_iter();
            outer.extend(prefixes.map(|(prefix, is_adrift)| (joined(&prefix, mount), is_adrift)));
        }
        if outer.is_empty() {
            let is_application = self.applications.contains(&router);
            let is_adrift = !is_application && !self.applications.is_empty();
            outer.push((String::new(), is_adrift));
            // It may be the thing that some mount could not be followed to.
            outer.extend(
                (!is_application && (is_adrift || !self.opaque.is_empty()))
                    .then(unknown)
                    .into_iter()
                    .flatten(),
            );
        }
        let own = self.own_prefixes.get(&router).cloned().unwrap_or_else(|| vec![String::new()]);
        let combined = outer
            .iter()
            .flat_map(|(prefix, is_adrift)| own.iter().map(|own| (joined(prefix, own), *is_adrift)));
        let mut prefixes: Vec<_> = combined.collect();
        prefixes.sort();
        prefixes.dedup();
        let prefixes = if prefixes.len() > MAX_PREFIXES { unknown() } else { prefixes };
        known.insert(router, prefixes.clone());
        prefixes
    }
}

fn placed<'a>(routers: &[Expr<'a>], paths: &[String], route: &Route<'a>) -> Vec<(Expr<'a>, Route<'a>)> {
    let on = |router| paths.iter().map(move |path| (router, Route { path: path.clone(), ..route.clone() }));
    routers.iter().copied().flat_map(on).collect()
}

/// Two paths as one, with a slash at its start and none at its end.
fn joined(prefix: &str, path: &str) -> String {
    let segments: Vec<&str> =
        prefix.split('/').chain(path.split('/')).filter(|segment| !segment.is_empty()).collect();
    format!("/{}", segments.join("/"))
}
