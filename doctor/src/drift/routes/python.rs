//! FastAPI and Flask: decorated handlers on applications, routers and blueprints.

use super::{Route, Table, method_named};
use crate::drift::code::{Call, Code, Expr};
use crate::source::Language;

/// What FastAPI serves unasked, and the argument that moves each.
const BUILT_IN: [(&str, &str); 3] =
    [("/docs", "docs_url"), ("/redoc", "redoc_url"), ("/openapi.json", "openapi_url")];

pub(super) fn read<'a>(code: &'a Code<'a>, table: &mut Table<'a>) {
    if !["fastapi", "flask", "FastAPI(", "Flask("].iter().any(|mark| code.uses(Language::Python, mark)) {
        return;
    }
    let marks = regex!(
        r"(?:FastAPI|APIRouter|Flask|Blueprint|include_router|register_blueprint|add_url_rule|add_api_route)\("
        r"|@[0-9A-Za-z_.]+\.(?:get|post|put|patch|delete|head|options|route|api_route|websocket)\("
    );
    for call in code.calls(Language::Python, marks) {
        if is_router(call.expr) {
            read_router(&call, table);
        }
        let Some(receiver) = call.receiver else { continue };
        let own = || receiver.trace(is_router);
        match call.name {
            "include_router" | "register_blueprint" => {
                let inner = call.arg(0).or_else(|| call.keyword("router"));
                let inner = inner.map(|inner| inner.origins(is_router)).unwrap_or_default();
                let prefix = prefix_of(&call);
                // Flask's prefix stands in place of the blueprint's own, and FastAPI's before it.
                if prefix.is_some() && call.name == "register_blueprint" {
                    inner.iter().for_each(|&blueprint| table.override_prefix(blueprint));
                }
                table.mount(call.expr, &own(), &prefix.unwrap_or_else(|| vec![String::new()]), &inner);
            }
            "mount" => {
                if let (Some(prefix), Some(inner)) =
                    (call.arg(0), call.arg(1).or_else(|| call.keyword("app")))
                {
                    table.mount(
                        call.expr,
                        &receiver.origins(is_router),
                        &prefix.texts(),
                        &inner.origins(is_router),
                    );
                }
            }
            "add_url_rule" | "add_api_route" => {
                let handler = call
                    .keyword("view_func")
                    .or_else(|| call.keyword("endpoint"))
                    .or(call.args.last().copied());
                add_routes(&call, &own(), handler, table);
            }
            name if matches!(name, "route" | "api_route" | "websocket") || method_named(name).is_some() => {
                // `@mock.patch` is a decorator too.
                if let Some(handler) = call.expr.decorated().filter(|_| !receiver.text().ends_with("mock")) {
                    add_routes(&call, &own(), Some(handler), table);
                }
            }
            _ => {}
        }
    }
}

fn is_router(expr: Expr) -> bool {
    let extends_one =
        |class: Expr| class.field("superclasses").is_some_and(|bases| bases.text().contains("APIRouter"));
    let is_own_kind =
        |call: Call| call.name.ends_with("Router") && !call.callee.origins(extends_one).is_empty();
    expr.is_call_of(&["FastAPI", "APIRouter", "Flask", "Blueprint"])
        || expr.as_call().is_some_and(is_own_kind)
}

fn prefix_of(call: &Call) -> Option<Vec<String>> {
    call.keyword("prefix").or_else(|| call.keyword("url_prefix")).map(Expr::texts)
}

fn read_router<'a>(call: &Call<'a>, table: &mut Table<'a>) {
    if let Some(prefix) = prefix_of(call) {
        table.set_prefix(call.expr, prefix);
    }
    if matches!(call.name, "FastAPI" | "Flask") {
        table.add_application(call.expr);
    }
    for (path, argument) in BUILT_IN.into_iter().filter(|_| call.name == "FastAPI") {
        let moved = call.keyword(argument);
        if moved.is_none_or(|moved| moved.kind() != "none") {
            let route = Route { is_hidden: true, ..Route::new(call.expr, method_named("get"), None) };
            table.add(&[call.expr], &moved.map_or_else(|| vec![path.to_owned()], Expr::texts), &route);
        }
    }
}

fn add_routes<'a>(call: &Call<'a>, routers: &[Expr<'a>], handler: Option<Expr<'a>>, table: &mut Table<'a>) {
    let Some(path) = call.arg(0).or_else(|| call.keyword("path")).or_else(|| call.keyword("rule")) else {
        return;
    };
    let is_class_view = handler
        .is_some_and(|handler| handler.is_call_of(&["as_view"]) || handler.kind() == "class_definition");
    let methods = match call.keyword("methods") {
        Some(listed) => listed.all_texts().iter().map(|method| method_named(method)).collect(),
        None if is_class_view => vec![None],
        None => vec![method_named(call.name).or_else(|| method_named("get"))],
    };
    let is_hidden = call.keyword("include_in_schema").is_some_and(|shown| !shown.is_true());
    // A response model, not the handler, decides which keys are sent.
    let handler =
        handler.filter(|_| call.keyword("response_model").is_none_or(|model| model.kind() == "none"));
    for method in methods {
        table.add(routers, &path.texts(), &Route { is_hidden, ..Route::new(call.expr, method, handler) });
    }
}
