//! The HTTP routes that a project serves. Each framework has a recogniser, and all fill one table.

mod actix;
mod axum;
mod express;
mod net_http;
mod next;
mod python;
mod responses;
mod table;

pub(crate) use responses::Response;

use super::Place;
use super::code::{Code, Expr};
use crate::source::Language;
use table::Table;

pub(crate) const METHODS: [&str; 7] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];

/// One method on one path.
#[derive(Clone)]
pub(crate) struct Route<'a> {
    /// In capitals, or nothing where any method is served.
    pub(crate) method: Option<String>,
    /// As the code spells it, with the prefixes of its routers. It may have unknown parts.
    pub(crate) path: String,
    /// Whether it is on a router that no application is seen to mount.
    pub(crate) is_adrift: bool,
    /// Whether the framework serves it unasked, or the code keeps it out of its documentation.
    pub(crate) is_hidden: bool,
    pub(crate) handler: Option<Expr<'a>>,
    pub(crate) place: Place,
}

/// Every route of every framework that is recognised.
pub(crate) fn find<'a>(code: &'a Code<'a>) -> Vec<Route<'a>> {
    let recognisers = [actix::read, axum::read, express::read, net_http::read, python::read];
    let tables = recognisers.into_iter().flat_map(|read| {
        let mut table = Table::default();
        read(code, &mut table);
        table.into_routes()
    });
    tables.chain(next::routes(code)).collect()
}

/// Whether the project makes an application of a recognised framework, with or without routes.
pub(crate) fn has_server<'a>(code: &'a Code<'a>) -> bool {
    const MARKS: [(Language, &str); 5] = [
        (Language::Python, "Flask("),
        (Language::Script, "express()"),
        (Language::Rust, "axum::serve("),
        (Language::Rust, "HttpServer::new("),
        (Language::Go, "http.NewServeMux("),
    ];
    MARKS.iter().any(|&(language, mark)| code.uses(language, mark))
}

/// The HTTP method that a function called `name` registers.
fn method_named(name: &str) -> Option<String> {
    METHODS.iter().find(|method| method.eq_ignore_ascii_case(name)).map(|&method| method.to_owned())
}
