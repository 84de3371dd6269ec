//! Go's net/http: `HandleFunc("GET /path", handler)` on a `ServeMux`, and muxes under `StripPrefix`.

use super::{METHODS, Route, Table, method_named};
use crate::drift::code::{Call, Code, Expr, UNKNOWN};
use crate::source::Language;

/// How many wrappers, and arguments of theirs, are looked through.
const MAX_LAYERS: usize = 32;

pub(super) fn read<'a>(code: &'a Code<'a>, table: &mut Table<'a>) {
    for call in code.calls(Language::Go, regex!(r"\.Handle(?:Func)?\(")) {
        let (Some(receiver), "Handle" | "HandleFunc", &[pattern, handler]) =
            (call.receiver, call.name, &call.args[..])
        else {
            continue;
        };
        let mut muxes = receiver.origins(is_mux);
        if muxes.is_empty() && (receiver.text() == "http" || call.expr.file().text.contains("http.ServeMux"))
        {
            muxes = receiver.trace(is_mux);
        }
        if !muxes.is_empty() {
            read_handler(&call, &muxes, &pattern.texts(), handler, table);
        }
    }
}

fn is_mux(expr: Expr) -> bool {
    expr.is_call_of(&["http.NewServeMux"]) || matches!(expr.text(), "http.ServeMux{}" | "new(http.ServeMux)")
}

fn read_handler<'a>(
    call: &Call<'a>,
    muxes: &[Expr<'a>],
    patterns: &[String],
    handler: Expr<'a>,
    table: &mut Table<'a>,
) {
    // Only a pattern with a final slash hands on more than one path.
    let is_subtree = patterns.iter().any(|pattern| pattern.ends_with(['/', '\0']));
    let layers = layers_of(handler, is_subtree);
    let mut inner = layers.iter().rev().map(|layer| layer.origins(is_mux));
    let inner = inner.find(|inner| !inner.is_empty()).unwrap_or_default();
    if !inner.is_empty() && inner != muxes {
        let stripped =
            layers.iter().filter_map(|layer| layer.as_call()).find(|call| call.name == "StripPrefix");
        let prefixes = stripped.and_then(|call| call.arg(0)).map_or_else(|| vec![String::new()], Expr::texts);
        return table.mount(call.expr, muxes, &prefixes, &inner);
    }
    // Middleware is a function too, so the handler is the innermost.
    let handler = layers_of(handler, false).into_iter().rev().find(|layer| !layer.functions().is_empty());
    for pattern in patterns {
        let (method, path) = pattern.split_once(' ').unwrap_or(("", pattern));
        let path = path.find(['/', '\0']).map_or(path, |start| &path[start..]);
        let mut paths = vec![path.trim_end_matches("{$}").to_owned()];
        // A final slash takes every path under it, and the handler tells them apart.
        paths.extend((path.len() > 1 && path.ends_with('/')).then(|| format!("{path}{UNKNOWN}")));
        let mut methods =
            method_named(method).map_or_else(|| allowed_by(handler), |method| vec![Some(method)]);
        methods.extend(methods.is_empty().then_some(None));
        for method in methods {
            table.add(muxes, &paths, &Route::new(call.expr, method, handler));
        }
    }
}

/// A handler, and whatever the calls that wrap it are given, outermost first.
///
/// If it `follows` them, those calls may be behind a variable or in a function that returns the handler.
fn layers_of<'a>(handler: Expr<'a>, follows: bool) -> Vec<Expr<'a>> {
    let mut layers = vec![handler];
    for index in 0..MAX_LAYERS {
        let Some(&layer) = layers.get(index) else { break };
        let is_wrapper = |it: Expr<'a>| it != layer && it.as_call().is_some_and(|call| !call.args.is_empty());
        let wrappers = if follows { layer.origins(is_wrapper) } else { Vec::new() };
        for next in wrappers.into_iter().chain(layer.as_call().into_iter().flat_map(|call| call.args)) {
            layers.extend((!layers.contains(&next)).then_some(next));
        }
    }
    layers
}

/// The methods that a handler lets through, where it turns the others away itself.
fn allowed_by(handler: Option<Expr>) -> Vec<Option<String>> {
    let functions = handler.map(Expr::functions).unwrap_or_default();
    let [function] = functions[..] else { return Vec::new() };
    let body = function.text().to_uppercase();
    let is_named = |method: &&str| {
        body.contains(&format!("HTTP.METHOD{method}")) || body.contains(&format!("\"{method}\""))
    };
    let turns_away = body.contains("METHODNOTALLOWED");
    METHODS.into_iter().filter(|_| turns_away).filter(is_named).map(method_named).collect()
}
