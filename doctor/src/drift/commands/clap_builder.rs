//! clap's builder: `Command::new`, `subcommand`, `arg`, `Arg::new(…).long(…)` and `arg!`.

use super::{Commands, flags_in};
use crate::drift::code::{Call, Code, Expr};
use crate::source::Language;

pub(super) fn read<'a>(code: &'a Code<'a>, commands: &mut Commands<'a>) {
    if !code.uses(Language::Rust, "clap") {
        return;
    }
    let marks =
        regex!(r"\.subcommands?\([^)]|Arg::(?:new|with_name)\(|(?-u:\b)arg!\(|\.about\(|\.get_matches\(");
    let calls = code.calls(Language::Rust, marks);
    for call in &calls {
        read_setting(call, commands);
    }
    // Only now is it known which arguments have a flag, and which commands are not `std::process`'s.
    for call in calls.iter().filter(|call| matches!(call.name, "arg" | "args")) {
        let (Some(receiver), Some(list)) = (call.receiver, call.arg(0)) else { continue };
        for item in list.elements() {
            read_argument(receiver, item, commands);
        }
    }
}

fn is_command(expr: Expr) -> bool {
    let is_macro = expr.kind() == "macro_invocation"
        && expr.field("macro").is_some_and(|name| name.text().ends_with("command"));
    // Beside `std::process::Command`, it is imported under a longer name.
    let is_new = expr.as_call().is_some_and(|call| call.callee.text().ends_with("Command::new"));
    is_macro || is_new || expr.is_call_of(&["App::new", "SubCommand::with_name"])
}

fn is_argument(expr: Expr) -> bool {
    let is_macro = expr.kind() == "macro_invocation"
        && expr.field("macro").is_some_and(|name| name.text().ends_with("arg"));
    is_macro || expr.is_call_of(&["Arg::new", "Arg::with_name"])
}

/// The commands that `expr` can be, each with its name.
fn declare<'a>(expr: Expr<'a>, commands: &mut Commands<'a>) -> Vec<Expr<'a>> {
    let origins = expr.origins(is_command);
    for &origin in &origins {
        let command = commands.at(origin);
        if !command.can_be_program {
            command.can_be_program = true;
            command.names =
                origin.as_call().and_then(|call| call.arg(0)).map(Expr::texts).unwrap_or_default();
            command
                .flags
                .extend(origin.as_call().is_none().then(|| flags_in("--version -V")).into_iter().flatten());
        }
    }
    origins
}

fn read_setting<'a>(call: &Call<'a>, commands: &mut Commands<'a>) {
    let (Some(receiver), Some(value)) = (call.receiver, call.arg(0)) else { return };
    let flags = |dashes: &str| -> Vec<String> {
        let spelled = |name: Expr| {
            if name.kind() == "char_literal" { vec![name.text().replace('\'', "")] } else { name.texts() }
        };
        value.elements().into_iter().flat_map(spelled).map(|name| format!("{dashes}{name}")).collect()
    };
    match call.name.trim_start_matches("visible_") {
        "long" => commands.add_flags(&receiver.origins(is_argument), &flags("--"), false),
        "short" | "short_alias" => commands.add_flags(&receiver.origins(is_argument), &flags("-"), false),
        "alias" | "aliases" if !receiver.origins(is_argument).is_empty() => {
            commands.add_flags(&receiver.origins(is_argument), &flags("--"), false);
        }
        "subcommand" | "subcommands" => {
            let parents = declare(receiver, commands);
            for child in value.elements() {
                let children = declare(child, commands);
                commands.add_children(&parents, &children);
            }
        }
        setting @ ("about"
        | "alias"
        | "aliases"
        | "name"
        | "bin_name"
        | "hide"
        | "version"
        | "allow_external_subcommands") => {
            for origin in declare(receiver, commands) {
                let command = commands.at(origin);
                match setting {
                    "about" => {}
                    "hide" => command.is_hidden = value.is_true(),
                    "version" => command.flags.extend(flags_in("--version -V")),
                    "allow_external_subcommands" => command.runs_others |= value.is_true(),
                    _ => command.names.extend(value.all_texts()),
                }
            }
        }
        _ => {}
    }
}

fn read_argument<'a>(receiver: Expr<'a>, item: Expr<'a>, commands: &mut Commands<'a>) {
    let arguments = item.origins(is_argument);
    if arguments.is_empty() {
        for origin in receiver.origins(is_command) {
            commands.at(origin).has_unseen_flags = true;
        }
        return;
    }
    let sets_global = |expr: Expr| {
        expr.as_call().is_some_and(|call| call.name == "global" && call.arg(0).is_some_and(Expr::is_true))
    };
    let is_global = !item.origins(sets_global).is_empty();
    let owners = declare(receiver, commands);
    for argument in arguments {
        let mut flags = commands.at(argument).flags.clone();
        if argument.as_call().is_none() {
            let usage = argument.text().replace("--\"", "--").replace("-'", "-").replace('\'', "");
            let usage = regex!(r#"(?s)\s"[^"]*"\s*\)$"#).replace(&usage, "").replace('"', "");
            flags.extend(flags_in(&usage));
        }
        commands.add_flags(&owners, &flags, is_global);
        for &owner in &owners {
            commands.at(owner).takes_arguments |= flags.is_empty();
        }
    }
}
