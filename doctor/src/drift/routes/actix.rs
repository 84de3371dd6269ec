//! actix-web: `#[get(path)]` handlers, and `App`, `scope` and `resource` with `route`, `service` and `configure`.

use super::{Route, Table, method_named};
use crate::drift::code::{Call, Code, Expr};
use crate::source::Language;

pub(super) fn read<'a>(code: &'a Code<'a>, table: &mut Table<'a>) {
    if !code.uses(Language::Rust, "actix_web") {
        return;
    }
    let marks = regex!(
        r"#\[(?:actix_web::)?(?:get|post|put|patch|delete|head|options|route)\(|App::new\(|\.(?:route|service|configure)\(|resource\("
    );
    let root = [String::new()];
    for file in code.files(Language::Rust, |file| marks.is_match(&file.text)) {
        for function in file.descendants(&["function_item"]) {
            read_handler(function, table);
        }
        for call in file.calls() {
            if call.expr.is_call_of(&["App::new"]) {
                table.add_application(call.expr);
            } else if let (true, Some(prefix)) = (is_router(call.expr), call.arg(0)) {
                table.set_prefix(call.expr, prefix.all_texts());
            }
            let Some(receiver) = call.receiver else { continue };
            let own = || receiver.trace(is_router);
            match (call.name, &call.args[..]) {
                ("route", &[path, route]) => table.add(&own(), &path.texts(), &route_of(&call, route)),
                ("route", &[route]) => table.add(&own(), &root, &route_of(&call, route)),
                ("service", &[inner]) => {
                    let parts = inner
                        .elements()
                        .into_iter()
                        .flat_map(|it| it.origins(|it| is_router(it) || it.is_function()));
                    table.mount(call.expr, &own(), &root, &parts.collect::<Vec<_>>());
                }
                ("configure", &[function]) => {
                    let configs = function
                        .functions()
                        .into_iter()
                        .filter_map(|it| it.field("parameters")?.children().first().copied());
                    table.mount(call.expr, &own(), &root, &configs.collect::<Vec<_>>());
                }
                (name, &[handler]) if name == "to" || method_named(name).is_some() => {
                    let resources = receiver.origins(|expr| expr.is_call_of(&["resource"]));
                    table.add(&resources, &root, &Route::new(call.expr, method_named(name), Some(handler)));
                }
                _ => {}
            }
        }
    }
}

fn is_router(expr: Expr) -> bool {
    expr.is_call_of(&["App::new", "web::scope", "web::resource", "Scope::new"])
        || expr.as_call().is_some_and(|call| matches!(call.callee.text(), "scope" | "resource"))
}

/// A function with a route attribute is a router of its own, which `service` mounts.
fn read_handler<'a>(function: Expr<'a>, table: &mut Table<'a>) {
    for attribute in function.decorators() {
        let Some(parts) = regex!(r#"^(?:actix_web::)?([a-z]+)\(\s*"([^"]*)""#).captures(attribute.text())
        else {
            continue;
        };
        let listed = regex!(r#"method *= *"([A-Z]+)""#)
            .captures_iter(attribute.text())
            .map(|method| method[1].to_owned());
        for method in method_named(&parts[1]).into_iter().chain(listed) {
            table.add(
                &[function],
                &[parts[2].to_owned()],
                &Route::new(attribute, Some(method), Some(function)),
            );
        }
    }
}

/// The route in `web::get().to(handler)`.
fn route_of<'a>(at: &Call<'a>, route: Expr<'a>) -> Route<'a> {
    let links: Vec<Call> = route.as_call().iter().flat_map(Call::chain).collect();
    let handler = links.iter().find(|link| link.name == "to").and_then(|link| link.arg(0));
    Route::new(at.expr, links.iter().find_map(|link| method_named(link.name)), handler)
}
