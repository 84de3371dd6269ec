//! commander: `new Command()` or the shared `program`, with `command`, `addCommand` and `option`.

use super::{Commands, flags_in};
use crate::drift::code::{Call, Code, Expr, UNKNOWN};
use crate::source::Language;

pub(super) fn read<'a>(code: &'a Code<'a>, commands: &mut Commands<'a>) {
    if !["'commander'", "\"commander\"", "@commander-js"]
        .iter()
        .any(|import| code.uses(Language::Script, import))
    {
        return;
    }
    let marks = regex!(r"commander|\.(?:command|addCommand|option|requiredOption)\(");
    // Every file that imports `program` gets the same command, and its first use stands for it.
    let mut shared = None;
    for call in code.calls(Language::Script, marks) {
        if is_constructor(call.expr) {
            let command = commands.at(call.expr);
            command.can_be_program = true;
            command.names.splice(..0, call.arg(0).map(Expr::texts).unwrap_or_default());
        }
        let is_setting = regex!(
            "^(?:(?:add)?(?:[cC]ommand|[oO]ption|[aA]rguments?)|requiredOption|name|alias(?:es)?|version)$"
        );
        let (Some(receiver), Some(value), true) =
            (call.receiver, call.arg(0), is_setting.is_match(call.name))
        else {
            continue;
        };
        let mut owners = Vec::new();
        for end in receiver.trace(is_command) {
            if is_command(end) {
                owners.push(end);
            } else if is_shared_program(end) {
                owners.push(*shared.get_or_insert(end));
                commands.at(*shared.get_or_insert(end)).can_be_program = true;
            }
        }
        read_setting(&call, value, &owners, commands);
    }
}

fn is_constructor(expr: Expr) -> bool {
    expr.is_call_of(&["Command", "createCommand"]) && expr.file().text.contains("commander")
}

fn is_command(expr: Expr) -> bool {
    is_constructor(expr)
        || expr
            .as_call()
            .is_some_and(|call| call.name == "command" && !call.args.is_empty() && !is_executable(&call))
}

/// With a description, `command` names a program of its own and returns the parent.
fn is_executable(call: &Call) -> bool {
    call.arg(1).is_some_and(Expr::is_string)
}

fn is_shared_program(expr: Expr) -> bool {
    let is_imported = matches!(expr.text(), "program" | "commander" | "commander.program")
        || expr.text().starts_with("require(");
    is_imported && expr.file().text.contains("commander")
}

fn read_setting<'a>(call: &Call<'a>, value: Expr<'a>, owners: &[Expr<'a>], commands: &mut Commands<'a>) {
    let flags_of =
        |declaration: Expr| declaration.texts().iter().flat_map(|text| flags_in(text)).collect::<Vec<_>>();
    match call.name {
        "command" => {
            commands.add_children(owners, &[call.expr]);
            let command = commands.at(call.expr);
            let usages = value.texts();
            command
                .names
                .splice(..0, usages.iter().filter_map(|usage| usage.split(' ').next()).map(str::to_owned));
            command.takes_arguments |= usages.iter().any(|usage| usage.contains(' '));
            command.is_hidden = is_hidden(call);
            command.has_unseen_flags |= is_executable(call);
            command.has_unseen_children |= is_executable(call);
        }
        "addCommand" => {
            let children = value.origins(is_command);
            commands.add_children(owners, &children);
            children.iter().for_each(|&child| commands.at(child).is_hidden |= is_hidden(call));
        }
        // A command's options are recognised after its subcommands too.
        "option" | "requiredOption" => commands.add_flags(owners, &flags_of(value), true),
        "addOption" => {
            let options = value.origins(|expr| expr.is_call_of(&["Option", "createOption"]));
            let mut flags: Vec<String> =
                options.iter().filter_map(|it| it.as_call()?.arg(0)).flat_map(flags_of).collect();
            flags.extend(options.is_empty().then(|| UNKNOWN.to_owned()));
            commands.add_flags(owners, &flags, true);
        }
        "version" => {
            commands.add_flags(owners, &call.arg(1).map_or_else(|| flags_in("-V --version"), flags_of), true)
        }
        "name" | "alias" | "aliases" => {
            owners.iter().for_each(|&owner| commands.at(owner).names.extend(value.all_texts()))
        }
        _ => owners.iter().for_each(|&owner| commands.at(owner).takes_arguments = true),
    }
}

fn is_hidden(call: &Call) -> bool {
    call.args.last().and_then(|options| options.entry("hidden")).is_some_and(Expr::is_true)
}
