//! axum: `Router::new().route(path, get(handler))`, with `nest` and `merge`.

use super::{Route, Table, method_named};
use crate::drift::code::{Call, Code, Expr};
use crate::source::Language;

pub(super) fn read<'a>(code: &'a Code<'a>, table: &mut Table<'a>) {
    if !code.uses(Language::Rust, "axum") {
        return;
    }
    for call in code.calls(Language::Rust, regex!(r"\.(?:route|nest)(?:_service)?\(|Router(?s:.*)\.merge\("))
    {
        let Some(receiver) = call.receiver else { continue };
        // A router that is handed in from somewhere unseen still has its routes.
        let own = || receiver.trace(is_router);
        match (call.name, &call.args[..]) {
            ("route" | "route_service", &[path, methods]) => {
                for route in routes_of(&call, methods) {
                    table.add(&own(), &path.texts(), &route);
                }
            }
            ("nest" | "nest_service", &[prefix, inner]) => {
                table.mount(call.expr, &own(), &prefix.texts(), &inner.origins(is_router));
            }
            ("merge", &[inner]) => {
                table.mount(
                    call.expr,
                    &receiver.origins(is_router),
                    &[String::new()],
                    &inner.origins(is_router),
                );
            }
            _ => {}
        }
    }
}

fn is_router(expr: Expr) -> bool {
    let callee = expr.as_call().filter(|call| call.receiver.is_none()).map_or("", |call| call.callee.text());
    regex!(r"Router(?:::<.*>)?::(?:new|default)$").is_match(callee)
}

/// The routes in `get(a).post(b)`, or one for any method where that is not spelled out.
fn routes_of<'a>(at: &Call<'a>, methods: Expr<'a>) -> Vec<Route<'a>> {
    let method_of =
        |call: &Call| method_named(call.name.trim_end_matches("_service").trim_end_matches("_with"));
    let chains = methods.origins(|expr| expr.as_call().is_some_and(|call| method_of(&call).is_some()));
    let links: Vec<Call> = chains
        .iter()
        .flat_map(|chain| chain.as_call())
        .flat_map(|last| last.chain().collect::<Vec<_>>())
        .collect();
    let routes: Vec<Route> = links
        .iter()
        .filter_map(|link| Some(Route::new(at.expr, Some(method_of(link)?), link.arg(0))))
        .collect();
    if routes.is_empty() { vec![Route::new(at.expr, None, None)] } else { routes }
}
