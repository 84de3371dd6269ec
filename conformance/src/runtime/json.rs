//! Assertions about the nodes that a JSONPath selects.

use std::borrow::Cow;

use serde_json::Value;
use serde_json_path::JsonPath;
use spec_codegen::script::{Json, Text};

use super::Result;
use super::fill::{Memory, unquoted};
use super::text::{field, mismatch, not_empty};

/// The parser recurses on brackets, with no limit of its own, and takes time that doubles with each filter in a filter.
const MAX_PATH_NESTING: usize = 12;

/// A float keeps any number of this many digits exactly.
const EXACT_DIGITS: usize = f64::DIGITS as usize;

/// Judges `document`, which was parsed from `printed`.
pub(super) fn check<'s>(
    (document, printed): (&Value, &str),
    path: &str,
    json: Json<'s>,
    memory: &Memory<'s>,
) -> Result {
    let nodes = select(document, path)?;
    let (holds, expected): (bool, Cow<str>) = match json {
        Json::Missing => (nodes.is_empty(), "no such node".into()),
        _ if nodes.is_empty() => return Err(selects_nothing(document, path)),
        Json::Present => return Ok(()),
        Json::Equals(value) => {
            let expected = memory.plain(value);
            (is(only(&nodes, path)?, &expected, printed), expected)
        }
        Json::Contains(text) => {
            let expected = not_empty(memory.plain(text))?;
            (
                nodes.iter().any(|node| contains(node, &expected, false)),
                format!("a value that contains `{expected}`").into(),
            )
        }
        Json::Lacks(text) => {
            let unwanted = not_empty(memory.plain(text))?;
            (!nodes.iter().any(|node| contains(node, &unwanted, true)), format!("no `{unwanted}`").into())
        }
        Json::HasNothing => (
            nodes.iter().all(|node| length(node) == Some(0) || *node == ""),
            "an empty string, array or object".into(),
        ),
        Json::HasItems(count) => {
            let count = memory.plain(count);
            let expected: usize = count.parse().map_err(|_| format!("`{count}` is not a number of items"))?;
            let found = items(&nodes, path).map_or("no one array".to_owned(), |found| found.to_string());
            (items(&nodes, path) == Some(expected), format!("{expected} items, not {found}").into())
        }
        Json::Follows(first, moves) => (
            follows(&nodes, path, first, moves),
            format!("a run of the model's transitions, from `{first}`").into(),
        ),
    };
    if holds {
        return Ok(());
    }
    let actual: Vec<String> = nodes.iter().map(ToString::to_string).collect();
    Err(mismatch(&format!("the JSON at `{path}` is not as expected"), &expected, &actual.join(", ")))
}

/// The one node at `path`, as text.
pub(super) fn extract(document: &Value, path: &str) -> Result<String> {
    let nodes = select(document, path)?;
    if nodes.is_empty() {
        Err(selects_nothing(document, path))
    } else {
        Ok(as_text(only(&nodes, path)?).into_owned())
    }
}

fn select<'v>(document: &'v Value, path: &str) -> Result<Vec<&'v Value>> {
    let depths = unquoted(path).0.into_bytes().into_iter().scan(0_usize, |depth, byte| {
        *depth =
            (*depth + usize::from(b"[(".contains(&byte))).saturating_sub(usize::from(b"])".contains(&byte)));
        Some(*depth)
    });
    if depths.max() > Some(MAX_PATH_NESTING) {
        return Err(format!("this JSONPath nests deeper than the limit of {MAX_PATH_NESTING} levels").into());
    }
    let parsed = JsonPath::parse(path).map_err(|error| format!("`{path}` is not a JSONPath: {error}"))?;
    Ok(parsed.query(document).all())
}

fn selects_nothing(document: &Value, path: &str) -> super::Error {
    format!("`{path}` selects nothing\n{}", field("stdout", &document.to_string())).into()
}

fn only<'v>(nodes: &[&'v Value], path: &str) -> Result<&'v Value> {
    match nodes {
        [node] => Ok(node),
        _ => Err(format!("`{path}` selects {} nodes, and this needs exactly one", nodes.len()).into()),
    }
}

fn is(node: &Value, expected: &str, printed: &str) -> bool {
    // Two long numbers can be read as one float, so their digits have to be there as well.
    let mut long = expected.split(|c: char| !c.is_ascii_digit()).filter(|digits| digits.len() > EXACT_DIGITS);
    node.as_str() == Some(expected)
        || (is_read_as(node, expected) && long.all(|digits| printed.contains(digits)))
}

fn is_read_as(node: &Value, text: &str) -> bool {
    serde_json::from_str(text).is_ok_and(|read| equal(node, &read))
}

/// As `==`, but 3 and 3.0 are one number.
fn equal(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Number(one), Value::Number(other)) if one.is_f64() || other.is_f64() => {
            one.as_f64() == other.as_f64()
        }
        (Value::Array(one), Value::Array(other)) => {
            one.len() == other.len() && one.iter().zip(other).all(|(one, other)| equal(one, other))
        }
        (Value::Object(one), Value::Object(other)) => {
            one.len() == other.len()
                && one.iter().all(|(key, one)| other.get(key).is_some_and(|other| equal(one, other)))
        }
        _ => one == other,
    }
}

fn contains(node: &Value, text: &str, in_keys: bool) -> bool {
    match node {
        Value::Array(items) => items.iter().any(|item| contains(item, text, in_keys)),
        Value::Object(members) => members
            .iter()
            .any(|(key, value)| (in_keys && key.contains(text)) || contains(value, text, in_keys)),
        // `1.50` is kept as 1.5.
        Value::Number(_) if is_read_as(node, text) => true,
        scalar => as_text(scalar).contains(text),
    }
}

fn as_text(node: &Value) -> Cow<'_, str> {
    node.as_str().map_or_else(|| node.to_string().into(), Cow::Borrowed)
}

fn length(node: &Value) -> Option<usize> {
    node.as_array().map(Vec::len).or(node.as_object().map(serde_json::Map::len))
}

/// `$.items` counts what is in its node, and `$.items[*]` counts its nodes, however many there are.
fn items(nodes: &[&Value], path: &str) -> Option<usize> {
    let ends_in_a_name = !path.ends_with([']', '*']);
    match nodes {
        [node] if !may_select_many(path) => length(node),
        [Value::Array(items)] if ends_in_a_name => Some(items.len()),
        _ if ends_in_a_name && nodes.iter().any(|node| node.is_array()) => None,
        _ => Some(nodes.len()),
    }
}

fn may_select_many(path: &str) -> bool {
    let syntax = unquoted(path).0;
    syntax.contains(['*', '?', ':', ',']) || syntax.contains("..")
}

fn follows(nodes: &[&Value], path: &str, first: Text, moves: &[(Text, Text)]) -> bool {
    let run: Option<Vec<Text>> = match nodes {
        [Value::Array(states)] => states.iter().map(|state| state.as_str().map(Text::Fixed)).collect(),
        _ if !may_select_many(path) => None,
        _ => nodes.iter().map(|state| state.as_str().map(Text::Fixed)).collect(),
    };
    run.is_some_and(|run| {
        run.first() == Some(&first) && run.windows(2).all(|pair| moves.contains(&(pair[0], pair[1])))
    })
}
