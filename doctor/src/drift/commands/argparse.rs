//! argparse: `ArgumentParser`, `add_parser` and `add_argument`.

use super::{Commands, flags_in};
use crate::drift::code::{Call, Code, Expr};
use crate::source::Language;

pub(super) fn read<'a>(code: &'a Code<'a>, commands: &mut Commands<'a>) {
    for call in code.calls(Language::Python, regex!(r"ArgumentParser\(|\.add_(?:parser|argument)\(")) {
        // Groups and sets of subparsers lead back to their parser, as any unknown method does.
        let parsers = || call.receiver.map(|receiver| receiver.origins(is_parser)).unwrap_or_default();
        if is_parser(call.expr) {
            read_parser(&call, commands);
        }
        match call.name {
            "add_parser" => commands.add_children(&parsers(), &[call.expr]),
            "add_argument" => read_argument(&call, &parsers(), commands),
            _ => {}
        }
    }
}

fn is_parser(expr: Expr) -> bool {
    expr.as_call().is_some_and(|call| call.name == "add_parser" || is_parser_class(&call))
}

fn is_parser_class(call: &Call) -> bool {
    let extends_it = |class: Expr| {
        class.field("superclasses").is_some_and(|bases| bases.text().contains("ArgumentParser"))
    };
    call.name.ends_with("ArgumentParser")
        || (call.name.ends_with("Parser") && !call.callee.origins(extends_it).is_empty())
}

fn read_parser<'a>(call: &Call<'a>, commands: &mut Commands<'a>) {
    let parents: Vec<Vec<Expr>> =
        call.keyword("parents").iter().flat_map(|it| it.elements()).map(|it| it.origins(is_parser)).collect();
    let names = call
        .arg(0)
        .into_iter()
        .chain(["prog", "name", "aliases"].into_iter().filter_map(|name| call.keyword(name)));
    let command = commands.at(call.expr);
    command.names = names.flat_map(Expr::all_texts).collect();
    command.can_be_program = call.name != "add_parser";
    command.is_hidden = call.keyword("help").is_some_and(|help| help.text().ends_with("SUPPRESS"));
    command.has_unseen_flags |= parents.iter().any(Vec::is_empty);
    command.parts.extend(parents.into_iter().flatten());
}

fn read_argument<'a>(call: &Call<'a>, parsers: &[Expr<'a>], commands: &mut Commands<'a>) {
    let mut flags: Vec<String> =
        call.args.iter().flat_map(|arg| arg.all_texts()).flat_map(|text| flags_in(&text)).collect();
    if call.keyword("action").is_some_and(|action| action.text().ends_with("BooleanOptionalAction")) {
        flags.extend(
            flags.clone().iter().filter_map(|flag| Some(format!("--no-{}", flag.strip_prefix("--")?))),
        );
    }
    commands.add_flags(parsers, &flags, false);
    for &parser in parsers {
        let command = commands.at(parser);
        if let (Some(choices), true) = (call.keyword("choices"), flags.is_empty() && !command.takes_arguments)
        {
            // §I may show the argument by its name.
            command.choices = call.args.iter().chain([&choices]).flat_map(|it| it.all_texts()).collect();
        }
        command.takes_arguments |= flags.is_empty();
    }
}
