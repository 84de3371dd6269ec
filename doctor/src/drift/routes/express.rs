//! Express: `app.get(path, handler)`, `route(path).get(handler)`, and routers under `use`.

use super::{Route, Table, method_named};
use crate::drift::code::{Call, Code, Expr, UNKNOWN};
use crate::source::Language;

pub(super) fn read<'a>(code: &'a Code<'a>, table: &mut Table<'a>) {
    if !["'express'", "\"express\""].iter().any(|import| code.uses(Language::Script, import)) {
        return;
    }
    let marks = regex!(
        r#"(?:express|Router)\(|(?:[aA]pp|[rR]outer|[rR]outes|[sS]erver)\s*\.(?:get|post|put|patch|delete|all|use|route)[(<]"#
        r#"|\.(?:get|post|put|patch|delete|all)\(\s*["'`]/(?s:.*)[(, ]_?res(?:ponse)?[.,:)]"#
    );
    // A front end's `useRouter()` and its calls to the server look much the same.
    let files = code.files(Language::Script, |file| {
        marks.is_match(&file.text) && (file.text.contains("express") || !file.path.ends_with("sx"))
    });
    for call in files.into_iter().flat_map(Expr::calls) {
        if is_application(call.expr) {
            table.add_application(call.expr);
        }
        match (call.receiver, call.name) {
            (Some(receiver), "use") => {
                call.unrolled().iter().for_each(|call| read_mount(call, &routers(receiver), table))
            }
            (Some(receiver), name) if name == "all" || method_named(name).is_some() => {
                read_route(&call, receiver, table)
            }
            _ => {}
        }
    }
}

fn is_application(expr: Expr) -> bool {
    expr.is_call_of(&["express"])
        || expr.as_call().is_some_and(|call| regex!(r#"^require\(.express.\)$"#).is_match(call.callee.text()))
}

fn is_router(expr: Expr) -> bool {
    is_application(expr) || (expr.is_call_of(&["Router"]) && expr.file().text.contains("express"))
}

/// The routers that `receiver` can be. A parameter that nobody is seen to pass is one if it is named like one.
fn routers(receiver: Expr<'_>) -> Vec<Expr<'_>> {
    let is_handed_in = |end: Expr| {
        end.kind().ends_with("parameter") && regex!(r"^(?:app|router)(?-u:\b)").is_match(end.text())
    };
    receiver.trace(is_router).into_iter().filter(|&end| is_router(end) || is_handed_in(end)).collect()
}

fn read_route<'a>(call: &Call<'a>, receiver: Expr<'a>, table: &mut Table<'a>) {
    let is_path =
        |expr: Expr| expr.as_call().is_some_and(|call| call.name == "route" && call.args.len() == 1);
    let is_on_a_path = || receiver.as_call().is_some() || receiver.file().text.contains(".route(");
    let route =
        is_on_a_path().then(|| receiver.origins(is_path)).into_iter().flatten().find_map(Expr::as_call);
    let (receiver, path) = match (route, &call.args[..]) {
        (Some(route), [_, ..]) => (route.receiver.unwrap_or(receiver), route.args[0]),
        // With one argument, `get` reads a setting.
        (None, &[path, _, ..]) => (receiver, path),
        _ => return,
    };
    let routers = routers(receiver);
    if !routers.is_empty() {
        let route = Route::new(call.expr, method_named(call.name), call.args.last().copied());
        table.add(
            &routers,
            &path.all_texts().iter().flat_map(|path| variants(path)).collect::<Vec<_>>(),
            &route,
        );
    }
}

/// A path with an optional last parameter is two paths.
fn variants(path: &str) -> Vec<String> {
    match regex!(r"^(.*)(?:(/:[^/]+)\?|\{(/[^}]+)\})$").captures(path).map(|parts| parts.extract()) {
        Some((_, [start, optional])) => vec![start.to_owned(), format!("{start}{optional}")],
        None => vec![path.to_owned()],
    }
}

fn read_mount<'a>(call: &Call<'a>, parents: &[Expr<'a>], table: &mut Table<'a>) {
    let (Some(first), false) = (call.arg(0), parents.is_empty()) else { return };
    let may_be_path = call.args.len() > 1 && first.as_call().is_none() && first.functions().is_empty();
    let texts = if may_be_path { first.all_texts() } else { Vec::new() };
    let mounted = call.args.iter().flat_map(|arg| arg.elements());
    let children: Vec<Expr> = mounted.flat_map(|arg| arg.origins(is_router)).collect();
    let is_known = texts.iter().any(|text| text != UNKNOWN);
    let mut prefixes = texts;
    // An argument that is not understood is either a prefix or middleware.
    prefixes.extend((!is_known).then(String::new));
    if is_known || !children.is_empty() {
        table.mount(call.expr, parents, &prefixes, &children);
    }
}
