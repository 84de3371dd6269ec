//! The keys of the JSON that a handler answers with, where it spells them out.

use crate::drift::code::{Call, Expr};
use crate::source::Language;

/// How many wrappers, such as `Ok(Json(…))`, are looked through.
const MAX_WRAPPERS: usize = 8;

/// What a handler sends when it succeeds.
pub(crate) struct Response<'a> {
    pub(crate) keys: Vec<String>,
    /// Whether it can also send something whose keys are not seen.
    pub(crate) is_open: bool,
    /// The first literal.
    pub(crate) at: Option<Expr<'a>>,
}

impl<'a> Response<'a> {
    pub(crate) fn of(handler: Expr<'a>) -> Self {
        // In `guarded(async (req, res) => …)` the handler is the argument.
        let wrapped = |it: Expr<'a>| it.as_call()?.args.last().copied().filter(|it| it.is_function());
        let handlers = handler.trace(|it| it.is_function() || wrapped(it).is_some());
        let functions =
            handlers.into_iter().map(|it| wrapped(it).unwrap_or(it)).filter(|it| it.is_function());
        let mut response = Self { keys: Vec::new(), is_open: false, at: None };
        for function in functions {
            response.is_open |= function.calls().iter().any(sends_unseen);
            for payload in payloads(function) {
                response.add(payload, function);
            }
        }
        response.is_open |= response.at.is_none();
        response
    }

    fn add(&mut self, payload: Expr<'a>, function: Expr<'a>) {
        // A variable that is named twice is only filled and sent, so nothing can have added to it.
        let is_plain_variable = payload.kind() == "identifier"
            && function.descendants(&["identifier"]).iter().filter(|it| it.text() == payload.text()).count()
                == 2;
        let literals =
            if is_plain_variable { payload.trace(|it| it.as_call().is_some()) } else { vec![payload] };
        for literal in literals {
            match keys_of(literal) {
                Some(keys) if keys.iter().flatten().any(|key| key == "error") && keys.len() <= 2 => {
                    self.keys.extend(keys.into_iter().flatten())
                }
                Some(keys) => {
                    self.is_open |= keys.contains(&None);
                    self.keys.extend(keys.into_iter().flatten());
                    self.at = self.at.or(Some(literal));
                }
                None => self.is_open = true,
            }
        }
    }
}

/// What a function sends, less what it sends with the status of an error.
fn payloads(function: Expr<'_>) -> Vec<Expr<'_>> {
    let sent = match function.language() {
        Language::Python => function.returns(),
        _ => function.calls().into_iter().filter(sends_json).map(|call| call.expr).collect(),
    };
    let succeeds = |sent: Expr, payload: Expr| {
        let around = sent.text().replacen(payload.text(), "", 1);
        !regex!(r"(?-u:\b)[45][0-9][0-9](?-u:\b)|_[45][0-9][0-9]_|(?i-u:bad_?request|not_?found|unauthorized|forbidden|conflict|error|unprocessable)")
            .is_match(&around)
    };
    sent.into_iter()
        .map(|sent| (sent, unwrapped(sent)))
        .filter(|&(sent, payload)| succeeds(sent, payload))
        .map(|(_, payload)| payload)
        .collect()
}

/// Whether a script hands its response to a helper, other than one for errors, or writes it as text.
fn sends_unseen(call: &Call) -> bool {
    let is_response = |expr: &Expr| expr.language() == Language::Script && expr.text() == "res";
    let is_written =
        matches!(call.name, "end" | "write") && call.arg(0).is_some_and(|it| it.text().starts_with("JSON."));
    is_written || (call.args.iter().any(is_response) && !regex!("(?i-u)err|fail").is_match(call.name))
}

fn sends_json(call: &Call) -> bool {
    let name = call.name.to_lowercase();
    let is_sender = ["json", "encode", "send"].contains(&name.as_str())
        || regex!("^(?:write|respond|send|render).*json|^respond$|^jsonresponse$").is_match(&name);
    // `client.post(url).json(body)` is a request.
    let is_request = call.chain().any(|link| ["post", "put", "patch"].contains(&link.name));
    is_sender && !call.args.is_empty() && !is_request
}

/// The value inside `jsonify(value), 201` and its like.
fn unwrapped(mut sent: Expr<'_>) -> Expr<'_> {
    for _ in 0..MAX_WRAPPERS {
        let inner = match sent.as_call() {
            Some(call) if sent.language() == Language::Go => {
                call.args.last().copied().filter(|_| sends_json(&call))
            }
            Some(call)
                if sends_json(&call) || matches!(call.name, "jsonify" | "JSONResponse" | "make_response") =>
            {
                call.arg(0).or_else(|| call.keyword("content"))
            }
            None if matches!(
                sent.kind(),
                "expression_list" | "tuple" | "parenthesized_expression" | "reference_expression"
            ) =>
            {
                sent.children().first().copied()
            }
            _ => None,
        };
        let Some(inner) = inner else { break };
        sent = inner;
    }
    sent
}

/// The keys of a literal, with nothing for each entry that is spread or computed.
fn keys_of(literal: Expr) -> Option<Vec<Option<String>>> {
    let record = || Some(literal.as_record()?.into_iter().map(|(key, _)| key).collect());
    let keys: Vec<Option<&str>> = match literal.kind() {
        _ if let Some(call) = literal.as_call() => {
            let keys =
                call.keywords().into_iter().map(|(key, _)| Some(key)).chain(call.args.iter().map(|_| None));
            matches!(call.name, "jsonify" | "dict").then(|| keys.collect())?
        }
        "macro_invocation" if literal.field("macro")?.text().ends_with("json") => {
            let object =
                *literal.children().pop()?.children().first().filter(|it| it.text().starts_with('{'))?;
            let keys =
                object.children().into_iter().filter(|token| token.is_string() && token.is_followed_by(":"));
            keys.map(|key| Some(key.text().trim_matches('"'))).collect()
        }
        "struct_expression" => match literal.field("name")?.origins(|it| it.kind() == "struct_item")[..] {
            [definition] => return serialized_keys(definition),
            _ => return None,
        },
        "composite_literal" => {
            match literal.field("type")?.origins(|it| matches!(it.kind(), "struct_type" | "map_type"))[..] {
                [kind] if kind.kind() == "struct_type" => tagged_keys(kind),
                [_] => record()?,
                _ => return None,
            }
        }
        _ => record()?,
    };
    Some(keys.into_iter().map(|key| key.map(str::to_owned)).collect())
}

/// The keys of a Rust struct, as serde names them.
fn serialized_keys(definition: Expr) -> Option<Vec<Option<String>>> {
    let settings = |item: Expr| {
        item.decorators().iter().map(|it| it.text()).filter(|it| it.starts_with("serde")).collect::<String>()
    };
    let is_camel_case = match settings(definition).replace(' ', "").as_str() {
        "" => false,
        r#"serde(rename_all="camelCase")"# => true,
        _ => return None,
    };
    let key = |field: Expr| {
        let (settings, name) = (settings(field), field.name().trim_start_matches("r#"));
        match regex!(r#"rename *= *"([^"]*)"|flatten|rename\("#).captures(&settings) {
            Some(found) => found.get(1).map(|name| name.as_str().to_owned()),
            None if is_camel_case => Some(
                regex!("_(.)").replace_all(name, |it: &regex::Captures| it[1].to_uppercase()).into_owned(),
            ),
            None => Some(name.to_owned()),
        }
    };
    let fields =
        definition.field("body")?.children().into_iter().filter(|it| it.kind() == "field_declaration");
    Some(fields.map(key).collect())
}

/// The keys of a Go struct, which its tags give. An embedded struct adds some that are not seen.
fn tagged_keys(kind: Expr<'_>) -> Vec<Option<&str>> {
    let fields = kind.children().into_iter().flat_map(Expr::children);
    fields
        .map(|field| {
            let tag =
                field.field("tag").and_then(|tag| regex!(r#"json:"([^",]+)"#).captures(tag.text())?.get(1));
            tag.map(|tag| tag.as_str()).or_else(|| field.field("name").map(Expr::text))
        })
        .collect()
}
