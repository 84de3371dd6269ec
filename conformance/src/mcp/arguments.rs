//! A verb's arguments as a tool's: their schema, and the command line that a call stands for.

use clap::{Arg, ArgAction, Command};
use rmcp::model::JsonObject;
use serde_json::{Value, json};

use super::page::Page;

enum Shape {
    Flag,
    One,
    Many,
}

/// The JSON Schema of the arguments of `verb`.
pub(super) fn schema(verb: &Command) -> JsonObject {
    let properties = offered(verb).map(|argument| (name(argument), property(argument)));
    let properties: JsonObject = properties.chain(Page::properties()).collect();
    let required: Vec<_> = offered(verb).filter(|argument| argument.is_required_set()).map(name).collect();
    rmcp::model::object(
        json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false}),
    )
}

/// The words that follow `spk`. No value can be taken for a flag, whatever it starts with.
pub(super) fn command_line(verb: &Command, mut given: JsonObject) -> Result<Vec<String>, String> {
    let (mut options, mut operands) = (vec![verb.get_name().to_owned()], Vec::new());
    for argument in offered(verb) {
        let Some(value) = given.remove(&name(argument)).filter(|value| !value.is_null()) else { continue };
        let wrong = |expected| format!("`{}` takes {expected}, not {value}", name(argument));
        let values = match (shape(argument), &value) {
            (Shape::Flag, Value::Bool(is_set)) => {
                options.extend(argument.get_long().filter(|_| *is_set).map(|long| format!("--{long}")));
                continue;
            }
            (Shape::Flag, _) => return Err(wrong("true or false")),
            (Shape::Many, Value::Array(values)) => values.as_slice(),
            _ => std::slice::from_ref(&value),
        };
        for value in values {
            let word = value.as_str().ok_or_else(|| wrong("text"))?;
            match argument.get_long() {
                Some(long) => options.push(format!("--{long}={word}")),
                None => operands.push(word.to_owned()),
            }
        }
    }
    if let Some(unknown) = given.keys().next() {
        let known: Vec<_> = offered(verb).map(name).chain(Page::properties().map(|(name, _)| name)).collect();
        return Err(format!(
            "`{}` has no argument `{unknown}`; it takes {}",
            verb.get_name(),
            known.join(", ")
        ));
    }
    Ok([options, vec!["--".to_owned()], operands].concat())
}

fn offered(verb: &Command) -> impl Iterator<Item = &Arg> {
    verb.get_arguments().filter(|argument| {
        let is_help =
            matches!(argument.get_action(), ArgAction::Help | ArgAction::HelpShort | ArgAction::HelpLong);
        !is_help && !argument.is_hide_set()
    })
}

fn name(argument: &Arg) -> String {
    argument.get_long().unwrap_or(argument.get_id().as_str()).replace('-', "_")
}

fn shape(argument: &Arg) -> Shape {
    match argument.get_action() {
        ArgAction::Append => Shape::Many,
        ArgAction::Set => Shape::One,
        _ => Shape::Flag,
    }
}

fn property(argument: &Arg) -> Value {
    let mut property = match shape(argument) {
        Shape::Flag => json!({"type": "boolean"}),
        Shape::One => json!({"type": "string"}),
        Shape::Many => json!({"type": "array", "items": {"type": "string"}}),
    };
    property["description"] = argument.get_help().map(ToString::to_string).unwrap_or_default().into();
    property
}

#[cfg(test)]
mod tests {
    use clap::arg;

    use super::*;

    fn verb() -> Command {
        let mut verb = Command::new("look").args([
            arg!(<paths> ... "Where to look"),
            arg!(--"dry-run" "Only say"),
            arg!(--change <ID> "A change").action(ArgAction::Append),
            arg!(--results <FILE> "A report"),
        ]);
        verb.build();
        verb
    }

    #[track_caller]
    fn check(arguments: Value, expected: &str) {
        let line = command_line(&verb(), rmcp::model::object(arguments));
        assert_eq!(line.map_or_else(|problem| problem, |words| words.join(" ")), expected);
    }

    #[test]
    fn the_schema_follows_the_definition() {
        let schema = Value::from(schema(&verb()));
        let names: Vec<_> = schema["properties"].as_object().unwrap().keys().collect();
        assert_eq!(names, ["change", "dry_run", "limit", "offset", "paths", "results"]);
        assert_eq!(schema["required"], json!(["paths"]));
        assert_eq!(schema["properties"]["dry_run"], json!({"type": "boolean", "description": "Only say"}));
        assert_eq!(schema["properties"]["paths"]["type"], "array");
        assert_eq!(schema["properties"]["results"]["type"], "string");
    }

    #[test]
    fn a_value_stays_a_value() {
        check(json!({"dry_run": false, "results": null}), "look --");
        check(json!({"dry_run": true, "paths": "--help"}), "look --dry-run -- --help");
        check(json!({"change": ["-a", "b"]}), "look --change=-a --change=b --");
    }

    #[test]
    fn a_bad_argument_is_named() {
        check(json!({"dry_run": "yes"}), r#"`dry_run` takes true or false, not "yes""#);
        check(json!({"results": ["a"]}), r#"`results` takes text, not ["a"]"#);
        check(json!({"paths": [1]}), "`paths` takes text, not [1]");
        check(
            json!({"json": false}),
            "`look` has no argument `json`; it takes paths, dry_run, change, results, limit, offset",
        );
    }
}
