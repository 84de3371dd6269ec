//! clap's derive: structs and enums marked `Parser`, `Args` or `Subcommand`.

use super::{Commands, flags_in, kebab_case};
use crate::drift::brackets;
use crate::drift::code::{Code, Expr, UNKNOWN};
use crate::source::Language;

pub(super) fn read<'a>(code: &'a Code<'a>, commands: &mut Commands<'a>) {
    let derives = regex!(r"derive\([^)]*(?-u:\b)(?:Parser|Args|Subcommand)(?-u:\b)");
    for file in code.files(Language::Rust, |file| derives.is_match(&file.text)) {
        for item in file.descendants(&["struct_item", "enum_item"]) {
            if let Some(derive) =
                item.decorators().into_iter().find(|attribute| derives.is_match(attribute.text()))
            {
                let settings = Settings::of(item);
                commands.at(item).can_be_program = derive.text().contains("Parser");
                read_command(item, &settings, &settings, commands);
            }
        }
    }
}

/// The entries of an item's `#[command(…)]`, `#[arg(…)]` and `#[clap(…)]`: each name, and the source of its value.
struct Settings<'a>(Expr<'a>, Vec<(&'a str, &'a str)>);

impl<'a> Settings<'a> {
    fn of(item: Expr<'a>) -> Self {
        let list = |attribute: Expr<'a>| {
            let start = regex!(r"(?:^|, *)(?:command|arg|clap)\(").find(attribute.text())?;
            brackets::group(&attribute.text()[start.end() - 1..]).map(|(list, _)| list)
        };
        let entry = |entry: &'a str| {
            // A comment may stand before an entry.
            let entry =
                regex!(r"^(?://.*\s*)*").find(entry).map_or(entry, |comments| &entry[comments.end()..]);
            let (name, value) = entry.split_at(entry.find([' ', '=', '(']).unwrap_or(entry.len()));
            (name.trim_start_matches("visible_"), value.trim_matches([' ', '=', '(', ')', '\n']))
        };
        let lists = item.decorators().into_iter().filter_map(list);
        Self(item, lists.flat_map(|list| brackets::split(list, ',')).map(entry).collect())
    }

    fn has(&self, name: &str) -> bool {
        self.1.iter().any(|&(own, value)| own == name && value != "false")
    }

    /// The strings that the entries called one of `names` give. One with no value gives `implied`.
    fn texts(&self, names: &[&str], implied: &str) -> Vec<String> {
        let texts = |value: &str| -> Vec<String> {
            let quoted: Vec<String> =
                value.split(['"', '\'']).skip(1).step_by(2).map(str::to_owned).collect();
            match value {
                "" => vec![implied.to_owned()],
                _ if quoted.is_empty() || value.contains('!') => self.0.texts_of_name(value),
                _ => quoted,
            }
        };
        self.1.iter().filter(|(name, _)| names.contains(name)).flat_map(|(_, value)| texts(value)).collect()
    }

    /// The name that clap gives a field or variant.
    fn renamed(&self, identifier: &str) -> String {
        let kebab = kebab_case(identifier);
        let style = self.texts(&["rename_all"], "").concat().to_lowercase().replace(['_', '-'], "");
        match style.trim_end_matches("case") {
            "" | "kebab" => kebab,
            "snake" => kebab.replace('-', "_"),
            "lower" => kebab.replace('-', ""),
            "verbatim" => identifier.to_owned(),
            _ => UNKNOWN.to_owned(),
        }
    }
}

/// Reads a struct, an enum or a variant. `naming` is that of the type, which says how names are cased.
fn read_command<'a>(
    item: Expr<'a>,
    settings: &Settings<'a>,
    naming: &Settings<'a>,
    commands: &mut Commands<'a>,
) {
    let command = commands.at(item);
    command.names.extend(settings.texts(&["name", "bin_name"], ""));
    if item.kind() == "enum_variant" && command.names.is_empty() {
        command.names.push(naming.renamed(item.name()));
    }
    command.names.extend(settings.texts(&["alias", "aliases"], ""));
    command.is_hidden = settings.has("hide");
    if settings.has("version") || settings.has("long_version") {
        command.global_flags.extend(flags_in("--version -V"));
    }
    let Some(body) = item.field("body") else { return };
    for member in body.children() {
        let own = Settings::of(member);
        match member.kind() {
            _ if own.has("skip") => {}
            "attribute_item" | "visibility_modifier" => {}
            "enum_variant" => read_variant(item, member, &own, naming, commands),
            "field_declaration" => read_field(item, &own, naming, commands),
            _ => take_in(item, member, commands),
        }
    }
}

fn read_variant<'a>(
    owner: Expr<'a>,
    variant: Expr<'a>,
    settings: &Settings<'a>,
    naming: &Settings<'a>,
    commands: &mut Commands<'a>,
) {
    if settings.has("external_subcommand") {
        commands.at(owner).runs_others = true;
    } else if settings.has("flatten") {
        take_in(owner, variant, commands);
    } else {
        read_command(variant, settings, if settings.has("rename_all") { settings } else { naming }, commands);
        commands.add_children(&[owner], &[variant]);
    }
}

fn read_field<'a>(
    owner: Expr<'a>,
    settings: &Settings<'a>,
    naming: &Settings<'a>,
    commands: &mut Commands<'a>,
) {
    let field = settings.0;
    if settings.has("subcommand") || settings.has("flatten") {
        return take_in(owner, field, commands);
    }
    let id = settings.texts(&["id", "name"], "").pop().unwrap_or_else(|| field.name().to_owned());
    let name = naming.renamed(&id);
    let long =
        settings.texts(&["long", "alias", "aliases"], &name).into_iter().map(|name| format!("--{name}"));
    let initial = &name[..name.ceil_char_boundary(1)];
    let short = settings.texts(&["short", "short_alias"], initial).into_iter().map(|name| format!("-{name}"));
    let flags: Vec<String> = long.chain(short).collect();
    commands.add_flags(&[owner], &flags, settings.has("global"));
    commands.at(owner).takes_arguments |= flags.is_empty() && !settings.has("from_global");
}

/// Gives `owner` the flags and subcommands of the type that `member` holds.
fn take_in<'a>(owner: Expr<'a>, member: Expr<'a>, commands: &mut Commands<'a>) {
    let types = member.descendants(&["scoped_type_identifier", "type_identifier"]).into_iter();
    let mut definitions =
        types.map(|name| name.origins(|it| matches!(it.kind(), "struct_item" | "enum_item")));
    let command = commands.at(owner);
    match definitions.find(|found| !found.is_empty()) {
        Some(found) => command.parts.extend(found),
        None if member.text().contains("Verbosity") => {
            command.global_flags.extend(flags_in("-v --verbose -q --quiet"))
        }
        None if Settings::of(member).has("subcommand") || member.kind() != "field_declaration" => {
            (command.has_unseen_flags, command.has_unseen_children) = (true, true);
        }
        None => command.has_unseen_flags = true,
    }
}
