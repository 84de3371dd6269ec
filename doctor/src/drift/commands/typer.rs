//! typer: applications, their `command` and `callback` functions, `add_typer` and `run`.

use super::{Commands, flags_in};
use crate::drift::code::{Call, Code, Expr};
use crate::source::Language;

pub(super) fn read<'a>(code: &'a Code<'a>, commands: &mut Commands<'a>) {
    if !code.uses(Language::Python, "typer") {
        return;
    }
    let mut applications = Vec::new();
    for call in
        code.calls(Language::Python, regex!(r"Typer\(|typer\.run\(|\.(?:command|callback|add_typer)\("))
    {
        let owners = || call.receiver.map(|receiver| receiver.origins(is_application)).unwrap_or_default();
        match call.name {
            "Typer" => {
                let command = commands.at(call.expr);
                command.can_be_program = true;
                command.flags.extend(flags_in("--install-completion --show-completion"));
                if command.names.is_empty() {
                    command.names = call.keyword("name").map(Expr::texts).unwrap_or_default();
                }
                applications.push(call.expr);
            }
            "run" if call.callee.text() == "typer.run" => {
                for function in call.args.iter().flat_map(|arg| arg.functions()) {
                    commands.at(function).can_be_program = true;
                    read_parameters(function, function, commands);
                }
            }
            "command" | "callback" => read_function(&call, &owners(), commands),
            "add_typer" => read_group(&call, &owners(), commands),
            _ => {}
        }
    }
    // An application with one command and no callback is that command.
    for application in applications {
        let command = commands.at(application);
        if let ([only], []) = (&command.children[..], &command.parts[..])
            && !is_application(*only)
        {
            command.parts.push(*only);
        }
    }
}

pub(super) fn is_application(expr: Expr) -> bool {
    expr.is_call_of(&["Typer"])
}

fn read_function<'a>(call: &Call<'a>, owners: &[Expr<'a>], commands: &mut Commands<'a>) {
    // `app.command()(function)` does what the decorator does.
    let applied_to = || call.expr.parent()?.as_call()?.arg(0).map(Expr::functions);
    let functions =
        call.expr.decorated().map(|function| vec![function]).or_else(applied_to).unwrap_or_default();
    if owners.is_empty() {
        return;
    }
    for &function in &functions {
        read_parameters(function, call.expr, commands);
    }
    let command = commands.at(call.expr);
    command.has_unseen_flags |= functions.is_empty();
    if call.name == "callback" {
        return owners.iter().for_each(|&owner| commands.at(owner).parts.push(call.expr));
    }
    let implied =
        || functions.iter().map(|function| function.name().to_lowercase().replace('_', "-")).collect();
    command.names = call.arg(0).or_else(|| call.keyword("name")).map_or_else(implied, Expr::texts);
    command.is_hidden = call.keyword("hidden").is_some_and(Expr::is_true);
    let is_known = !command.names.is_empty();
    commands.add_children(owners, is_known.then_some(call.expr).as_slice());
}

fn read_group<'a>(call: &Call<'a>, owners: &[Expr<'a>], commands: &mut Commands<'a>) {
    let groups = call.arg(0).map(|group| group.origins(is_application)).unwrap_or_default();
    let own_name = || groups.iter().find_map(|group| group.as_call()?.keyword("name"));
    let Some(name) = call.keyword("name").or_else(own_name) else {
        for &owner in owners {
            commands.at(owner).has_unseen_children |= groups.is_empty();
            commands.at(owner).parts.extend(&groups);
        }
        return;
    };
    // One application can be added under several names, so each `add_typer` is a command.
    let command = commands.at(call.expr);
    command.names = name.texts();
    command.is_hidden = call.keyword("hidden").is_some_and(Expr::is_true);
    command.has_unseen_children |= groups.is_empty();
    command.has_unseen_flags |= groups.is_empty();
    command.parts.extend(groups);
    commands.add_children(owners, &[call.expr]);
}

fn read_parameters<'a>(function: Expr<'a>, owner: Expr<'a>, commands: &mut Commands<'a>) {
    let command = commands.at(owner);
    for parameter in function.field("parameters").map(Expr::children).unwrap_or_default() {
        let [annotation, default] = ["type", "value"].map(|field| parameter.field(field));
        // Either may be a name for something declared once and shared.
        let parts = annotation.iter().flat_map(|it| it.children()).chain(default);
        let parts: Vec<Expr> = parts.flat_map(|part| part.trace(|it| it.as_call().is_some())).collect();
        let declaration = parts
            .iter()
            .flat_map(|part| part.calls())
            .find(|call| matches!(call.name, "Option" | "Argument"));
        if annotation.is_some_and(|it| it.text().ends_with("Context")) {
            continue;
        } else if declaration.as_ref().map_or(default.is_none(), |call| call.name == "Argument") {
            command.takes_arguments = true;
            continue;
        }
        let strings = declaration.iter().flat_map(|call| &call.args).filter(|arg| arg.is_string());
        let mut flags: Vec<String> =
            strings.flat_map(|arg| arg.texts()).flat_map(|text| flags_in(&text)).collect();
        if flags.is_empty() {
            let name =
                parameter.children().first().map_or("", |name| name.text()).to_lowercase().replace('_', "-");
            let is_switch = parts
                .iter()
                .any(|part| part.text().contains("bool") || matches!(part.kind(), "true" | "false"));
            flags.push(format!("--{name}"));
            flags.extend(is_switch.then(|| format!("--no-{name}")));
        }
        command.flags.extend(flags);
    }
}
