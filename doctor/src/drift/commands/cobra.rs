//! cobra: `cobra.Command` literals, `AddCommand`, and the flags of `Flags()` and `PersistentFlags()`.

use super::{Commands, flags_in};
use crate::drift::code::{Call, Code, Expr, UNKNOWN};
use crate::source::Language;

pub(super) fn read<'a>(code: &'a Code<'a>, commands: &mut Commands<'a>) {
    if !code.uses(Language::Go, "cobra.Command") {
        return;
    }
    let marks = regex!(r"cobra\.Command\{|\.AddCommand\(|Flags\(\)|pflag\.FlagSet");
    for file in code.files(Language::Go, |file| marks.is_match(&file.text)) {
        for literal in file.descendants(&["composite_literal"]).into_iter().filter(|&it| is_command(it)) {
            read_literal(literal, commands);
        }
        for call in file.calls() {
            let Some(receiver) = call.receiver else { continue };
            if call.name == "AddCommand" {
                for (parent, added) in call.relayed().unwrap_or_else(|| vec![(receiver, call.args.clone())]) {
                    for child in added.into_iter().flat_map(Expr::elements) {
                        commands.add_children(&parent.origins(is_command), &child.origins(is_command));
                    }
                }
            } else if let Some(flags) = flags_of(&call) {
                read_flags(receiver, &flags, commands);
            }
        }
    }
}

fn is_command(expr: Expr) -> bool {
    expr.kind() == "composite_literal" && expr.text().starts_with("cobra.Command{")
}

fn read_literal<'a>(literal: Expr<'a>, commands: &mut Commands<'a>) {
    let command = commands.at(literal);
    command.can_be_program = true;
    for usage in literal.entry("Use").map_or_else(|| vec![UNKNOWN.to_owned()], Expr::texts) {
        let mut words = usage.split_whitespace();
        command.names.extend(words.next().map(str::to_owned));
        command.takes_arguments |= words.any(|word| !word.contains("command") && !word.contains("flags"));
    }
    command.names.extend(literal.entry("Aliases").map(Expr::all_texts).unwrap_or_default());
    command.is_hidden =
        literal.entry("Hidden").is_some_and(Expr::is_true) || literal.entry("Deprecated").is_some();
    if literal.entry("Version").is_some() || literal.file().text.contains(".Version = ") {
        command.flags.extend(flags_in("--version -v"));
    }
}

/// The flags that a call such as `StringVarP(&to, "name", "n", …)` defines.
fn flags_of(call: &Call) -> Option<Vec<String>> {
    if matches!(call.name, "AddFlagSet" | "AddGoFlagSet" | "AddFlag") {
        return Some(vec![UNKNOWN.to_owned()]);
    }
    let definer = regex!(
        r"^(?:(?:String|Bool|U?[iI]nt|Float|Duration|Count|IP|Bytes|Time|Text|Func)[0-9A-Za-z]*|VarP?F?)$"
    );
    if call.args.len() < 2 || !definer.is_match(call.name) {
        return None;
    }
    let first = usize::from(call.name.contains("Var"));
    let has_short = call.name.trim_end_matches('F').ends_with('P') && call.name != "IP";
    let long = call.arg(first)?.texts().into_iter().map(|name| format!("--{name}"));
    let short = call.arg(first + 1).filter(|_| has_short).map(Expr::texts).unwrap_or_default();
    Some(
        long.chain(short.into_iter().filter(|name| name != UNKNOWN).map(|name| format!("-{name}"))).collect(),
    )
}

fn read_flags<'a>(set: Expr<'a>, flags: &[String], commands: &mut Commands<'a>) {
    let is_set = |expr: Expr| {
        expr.as_call().is_some_and(|call| matches!(call.name, "Flags" | "PersistentFlags" | "LocalFlags"))
    };
    let sets: Vec<Call> = set.origins(is_set).into_iter().filter_map(Expr::as_call).collect();
    if sets.is_empty() {
        commands.add_flags(&[], flags, false);
    }
    for set in sets {
        let owners = set.receiver.map(|command| command.origins(is_command)).unwrap_or_default();
        commands.add_flags(&owners, flags, set.name == "PersistentFlags");
    }
}
