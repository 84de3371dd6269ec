//! click: functions decorated as commands and groups, their options, and `add_command`.

use std::collections::HashSet;

use super::{Commands, flags_in};
use crate::drift::code::{Call, Code, Expr, UNKNOWN};
use crate::source::Language;

/// The options that click's own shorthand decorators add.
const SHORTHANDS: [(&str, &str); 3] =
    [("version_option", "--version"), ("confirmation_option", "--yes"), ("password_option", "--password")];

pub(super) fn read<'a>(code: &'a Code<'a>, commands: &mut Commands<'a>) {
    if !code.uses(Language::Python, "click") {
        return;
    }
    for file in code.files(Language::Python, |file| {
        regex!(r"@[0-9A-Za-z_.]*(?:command|group)(?-u:\b)|\.add_command\(").is_match(&file.text)
    }) {
        for function in file.decorated_functions() {
            read_function(function, commands);
        }
        for call in file.calls_of("add_command") {
            let (Some(group), Some(added)) = (call.receiver, call.arg(0)) else { continue };
            let children = added.origins(is_command);
            commands.add_children(&group.origins(is_command), &children);
            if let Some(name) = call.arg(1).or_else(|| call.keyword("name")) {
                children.iter().for_each(|&child| commands.at(child).names = name.texts());
            }
        }
    }
}

fn is_command(expr: Expr) -> bool {
    expr.is_call_of(&["click.Group"]) || (expr.is_function() && maker_of(expr).is_some())
}

/// The decorator that makes a function a command, and what stands before its dot.
fn maker_of(function: Expr<'_>) -> Option<(Expr<'_>, Option<Expr<'_>>)> {
    function.decorators().into_iter().find_map(|decorator| {
        let callee = decorator.as_call().map_or(decorator, |call| call.callee);
        let (owner, name) = callee.as_member().map_or((None, callee), |(owner, name)| (Some(owner), name));
        matches!(name.text(), "command" | "group").then_some((decorator, owner))
    })
}

fn read_function<'a>(function: Expr<'a>, commands: &mut Commands<'a>) {
    let Some((maker, owner)) = maker_of(function) else { return };
    let groups = owner.map(|owner| owner.origins(is_command)).unwrap_or_default();
    let is_from_click = owner.map_or_else(
        || function.file().text.contains("click import"),
        |owner| owner.text().ends_with("click"),
    );
    let is_typer = || owner.is_some_and(|owner| !owner.origins(super::typer::is_application).is_empty());
    if groups.is_empty() && !is_from_click && (is_typer() || !function.file().text.contains("click")) {
        return;
    }
    commands.add_children(&groups, &[function]);
    let call = maker.as_call();
    let keyword = |name| call.as_ref().and_then(|call| call.keyword(name));
    let command = commands.at(function);
    command.can_be_program = is_from_click;
    command.is_hidden = keyword("hidden").is_some_and(Expr::is_true);
    // A group of the project's own class may find its commands when it runs.
    let finds_commands =
        |class: Expr| class.kind() == "class_definition" && class.text().contains("def list_commands");
    command.has_unseen_children |=
        keyword("cls").is_some_and(|class| !class.origins(finds_commands).is_empty());
    if command.names.is_empty() {
        let given = call.as_ref().and_then(|call| call.arg(0)).or_else(|| keyword("name"));
        command.names = given.map_or_else(|| implied_names(function.name()), Expr::texts);
        command.is_name_implied = given.is_none();
    }
    command.names.extend(keyword("aliases").map(Expr::all_texts).unwrap_or_default());
    for decorator in function.decorators().into_iter().filter(|&decorator| decorator != maker) {
        if !decorator.trace(|it| it.as_call().is_some()).iter().any(|it| it.is_call_of(&["argument"])) {
            command.flags.extend(flags_added_by(decorator));
        } else {
            command.takes_arguments = true;
        }
    }
}

/// Since version 8.2, click drops these endings from a function's name.
fn implied_names(function: &str) -> Vec<String> {
    let name = function.to_lowercase().replace('_', "-");
    let short = ["-command", "-cmd", "-group", "-grp"].iter().find_map(|ending| name.strip_suffix(ending));
    short.map(str::to_owned).into_iter().chain([name.clone()]).collect()
}

/// The flags of an option, or of all the options that one of the project's own decorators applies.
fn flags_added_by(decorator: Expr) -> Vec<String> {
    if let Some(flags) = decorator.as_call().and_then(|call| flags_of(&call)) {
        return flags;
    }
    let is_option = |expr: Expr| expr.as_call().is_some_and(|call| flags_of(&call).is_some());
    let start = decorator.as_call().map_or(decorator, |call| call.callee);
    let mut flags = Vec::new();
    let speaks_of_flags = |expr: Expr| regex!("(?i-u)opt|flag|param").is_match(expr.text());
    let mut is_opaque = speaks_of_flags(start);
    for source in start.origins(|expr| is_option(expr) || expr.is_function()) {
        if !speaks_of_flags(source) {
            is_opaque = false;
            continue;
        }
        // One such decorator may apply others.
        let (mut open, mut seen, mut options) = (vec![source], HashSet::from([source]), Vec::new());
        while let Some(source) = open.pop() {
            options.extend(source.calls().iter().filter_map(flags_of));
            let named = source.descendants(&["identifier"]).into_iter().flat_map(Expr::elements);
            let applied = named.flat_map(|it| it.origins(|it| is_option(it) || it.is_function()));
            open.extend(applied.filter(|it| it.text().contains("option") && seen.insert(*it)));
        }
        is_opaque = options.is_empty() && (is_opaque || source.text().contains("option"));
        flags.extend(options.into_iter().flatten());
    }
    flags.extend(is_opaque.then(|| UNKNOWN.to_owned()));
    flags
}

fn flags_of(call: &Call) -> Option<Vec<String>> {
    let shorthand = SHORTHANDS.iter().find(|(name, _)| *name == call.name).map(|(_, flag)| flag.to_string());
    if shorthand.is_none() && !matches!(call.name, "option" | "help_option") {
        return None;
    }
    // The first argument of `version_option` is the version.
    let declarations = call.args.iter().skip(usize::from(call.name == "version_option"));
    Some(
        declarations
            .flat_map(|arg| arg.all_texts())
            .flat_map(|text| flags_in(&text))
            .chain(shorthand)
            .collect(),
    )
}
