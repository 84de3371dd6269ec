//! The environment variables that source and scripts read. A read is a short run of text, so no file is parsed.

use rayon::prelude::*;

use super::brackets;
use super::project::{File, Mention, Project, Role};
use super::spec::markup::indent;
use crate::source::Language;

pub(crate) struct Read<'a> {
    pub(crate) name: String,
    pub(crate) file: &'a File,
    pub(crate) offset: usize,
    /// Whether it is surely a setting for users, and not a script's own variable or a build's.
    pub(crate) is_public: bool,
}

/// Every read outside tests and comments, in the order of the paths.
pub(crate) fn reads<'a>(project: &'a Project) -> Vec<Read<'a>> {
    let files = project.files.par_iter().filter(|file| !file.is_test);
    let reads = files.flat_map_iter(|file| match file.role {
        Role::Source(_) | Role::OtherSource => reads_in_source(file),
        Role::Shell | Role::Config => reads_in_script(file),
        Role::Data => Vec::new(),
    });
    reads.filter(|read| !read.file.is_comment_at(read.offset) && !read.file.is_test_at(read.offset)).collect()
}

/// Whether the name at `mention` is read from the environment right there.
pub(crate) fn is_read_at(mention: Mention) -> bool {
    let is_assigned = regex!(r#"^["']?\]? *=[^=]"#).is_match(mention.after);
    let reader = regex!(
        r#"(?:(?:[gG]etenv|LookupEnv|environ\.(?:get|pop|setdefault)|env::var(?:_os)?|env!|env\.get|ENV\.fetch"#
        r#"|EnvironmentVariable|get_env|\.env)\(\s*|(?:environ|[.$_](?:env|ENV)|^ENV|[^A-Z_]ENV)\[|envvar *= *|(?-u:\b)env *= *|`.*env:)["'`]$"#
        r"|(?:process|meta|Bun)\.env[?!]?\.$"
    );
    // A call may be wrapped before its argument.
    let text = &mention.file.text;
    let before = &text
        [text.floor_char_boundary(mention.offset.saturating_sub(mention.before.len() + 40))..mention.offset];
    // Rust's `Command::env` sets a variable for a child.
    let is_passed_on = before.trim_end_matches('"').ends_with(".env(")
        && !mention.after.starts_with("\")")
        && !mention.after.starts_with("')");
    !is_assigned && !is_passed_on && reader.is_match(before)
}

/// Whether the name at `mention` goes to a helper that reads it, or into a constant that is read.
pub(crate) fn is_read_indirectly(mention: Mention) -> bool {
    let is_passed =
        regex!(r#"(?:[eE]nv|ENV)[0-9A-Za-z_]*(?:\.[a-z_]+)?\(["']$"#).find(mention.before).is_some();
    let is_set = regex!(r#"(?i-u:(?:set|put|remove|delete|unset)_?(?:env|var)|\.env(?:_remove)?)\(["']$"#)
        .is_match(mention.before);
    let is_member = regex!(r"(?-u:\b)[eE]nv[?!]?\.$").is_match(mention.before)
        && !mention.after.trim_start().starts_with("= ");
    let is_read_constant = || {
        let constant =
            regex!(r#"([A-Za-z_][0-9A-Za-z_]*)(?: *:[^=]+)? *:?= *["']$"#).captures(mention.before)?;
        read_names(mention.file).find(|name| *name == &constant[1])
    };
    // `for key in ["A", "B"] { env::var(key) }`
    let is_read_in_a_loop = || {
        let each = regex!(r"for \(?(?:const |let |_, )?([0-9A-Za-z_]+) (?:in|of|:= range) ")
            .captures(mention.before)?;
        read_names(mention.file).find(|name| *name == &each[1])
    };
    mention.file.role.is_source()
        && (is_member
            || (mention.is_quoted()
                && ((is_passed && !is_set) || is_read_constant().or_else(is_read_in_a_loop).is_some())))
}

/// The constants and variables that a file uses as the name of an environment variable.
fn read_names(file: &File) -> impl Iterator<Item = &str> {
    let reads = regex!(r"(?:[eE]nv(?:iron)?(?:\.get)?|env::var(?:_os)?)(?:[(\[]| = )&?([0-9A-Za-z_]+)");
    reads.captures_iter(&file.text).filter_map(|read| Some(read.get(1)?.as_str()))
}

/// A place that suggests that `name` is read although it is never spelled out.
pub(crate) fn computed_read<'a>(project: &'a Project, name: &str) -> Option<Mention<'a>> {
    const READERS_OF_ALL: [&str; 6] = [
        "AutomaticEnv",
        "envconfig",
        "envy::",
        "Environment::with_prefix",
        "auto_envvar_prefix",
        "env_nested_delimiter",
    ];
    let in_source = |word: &str| project.mentions(word).find(|it| it.file.role.is_source());
    let last_word = name.rsplit('_').next().unwrap_or(name).to_lowercase();
    let has_the_word = || {
        project
            .files
            .iter()
            .any(|file| file.role.is_source() && file.text.to_lowercase().contains(&last_word))
    };
    let reader = READERS_OF_ALL.into_iter().find_map(in_source).filter(|_| has_the_word());
    // `"APP_" + key` or `f"APP_{key}"`.
    let mut prefixes = name.match_indices('_').map(|(at, _)| &name[..=at]);
    let is_glued = |it: &Mention| {
        it.before.ends_with(['"', '\'', '`']) && regex!(r#"^(?:["'] *\+|\$?\{|%s)"#).is_match(it.after)
    };
    // One that is only printed is no read.
    let may_be_read = |it: &Mention| {
        regex!("[eE]nv|ENV").is_match(it.before)
            || !regex!(r"(?:print|echo|log|out)[^(]*\(").is_match(it.before)
    };
    reader.or_else(|| prefixes.find_map(|prefix| project.mentions(prefix).filter(is_glued).find(may_be_read)))
}

fn reads_in_source(file: &File) -> Vec<Read<'_>> {
    let is_public = !file.path.ends_with("build.rs") && !file.path.contains(".config.");
    let read = |name: String, offset| Read { name, file, offset, is_public };
    let mut reads = Vec::new();
    // Every way to read a variable has one of these a little before the name.
    for mark in regex!("[eE]nv|ENV").find_iter(&file.text) {
        let near = &file.text[mark.end()..file.text.floor_char_boundary(mark.end() + 120)];
        let Some(name) = regex!(r#"^[0-9A-Za-z_.:!?(\[= \n\t]{0,40}?["'`.]([A-Z][A-Z0-9_]+)(?-u:\b)"#)
            .captures(near)
            .and_then(|it| it.get(1))
        else {
            continue;
        };
        let range = mark.end() + name.start()..mark.end() + name.end();
        if is_read_at(file.mention(range.clone())) {
            // Vite provides this one itself.
            let is_provided = file.text[..range.start].ends_with("meta.env.") && name.as_str() == "BASE_URL";
            reads.extend((!is_provided).then(|| read(name.as_str().to_owned(), range.start)));
        }
    }
    match file.role {
        Role::Source(Language::Script) if file.text.contains(".env") => {
            // The keys of a schema that the whole environment is checked against.
            let keys = regex!(r"(?m)^[ \t]*([A-Z][A-Z0-9_]+): *(?:z|[jJ]oi)\s*\.").captures_iter(&file.text);
            reads.extend(
                keys.filter_map(|it| it.get(1)).map(|key| read(key.as_str().to_owned(), key.start())),
            );
            for list in regex!(r"\{([^{}]*)\} *= *(?:process|import\.meta|Bun)\.env")
                .captures_iter(&file.text)
                .filter_map(|it| it.get(1))
            {
                let names = regex!(r"(?:^|,)\s*([A-Z][A-Z0-9_]+)")
                    .captures_iter(list.as_str())
                    .filter_map(|it| it.get(1));
                reads.extend(names.map(|name| read(name.as_str().to_owned(), list.start() + name.start())));
            }
        }
        Role::Source(Language::Rust) if file.text.contains("clap") => {
            let fields = regex!(
                r"#\[(?:arg|clap)\((?:[^\]]*[, ])?env *[,)][^\]]*\]\s*(?:pub(?:\([a-z]+\))? )?([0-9a-z_]+):"
            )
            .captures_iter(&file.text);
            reads.extend(
                fields
                    .filter_map(|it| it.get(1))
                    .map(|field| read(field.as_str().to_uppercase(), field.start())),
            );
        }
        Role::Source(Language::Python) if file.text.contains("BaseSettings") => {
            reads.extend(settings_fields(&file.text).into_iter().map(|(name, offset)| read(name, offset)));
        }
        _ => {}
    }
    reads
}

/// The variable behind each field of a pydantic `BaseSettings` class.
fn settings_fields(text: &str) -> Vec<(String, usize)> {
    let mut fields = Vec::new();
    for body in regex!(r"(?m)^class .*Settings\)?.*\):.*\n((?:[ \t].*\n?|\n)*)")
        .captures_iter(text)
        .filter_map(|it| it.get(1))
    {
        let prefix = regex!(r#"env_prefix["']? *[=:] *["']([^"']*)"#)
            .captures(body.as_str())
            .map_or(String::new(), |it| it[1].to_owned());
        let depth = body.as_str().lines().find(|line| !line.trim().is_empty()).map_or(0, indent);
        for field in
            regex!(r"(?m)^([ \t]+)([A-Za-z][0-9A-Za-z_]*) *:(?:.*?= *Field)?").captures_iter(body.as_str())
        {
            let Some(name) =
                field.get(2).filter(|name| field[1].len() == depth && name.as_str() != "model_config")
            else {
                continue;
            };
            let arguments = brackets::group(&body.as_str()[name.start() - depth + field[0].len()..])
                .map_or("", |(list, _)| list);
            let aliases = brackets::split(arguments, ',')
                .into_iter()
                .filter(|it| regex!("^(?:validation_alias|alias|env) *=").is_match(it));
            let mut names: Vec<String> =
                aliases.flat_map(|it| it.split(['"', '\'']).skip(1).step_by(2)).map(str::to_owned).collect();
            names.extend(names.is_empty().then(|| format!("{prefix}{}", name.as_str())));
            fields.extend(
                names.into_iter().map(|variable| (variable.to_uppercase(), body.start() + name.start())),
            );
        }
    }
    fields
}

fn reads_in_script(file: &File) -> Vec<Read<'_>> {
    let expansions = regex!(
        r#"(?:\$[{(]?|\$\{\{ *(?:env|secrets|vars)\.|[eE]nv(?:_var[a-z_]*)?[( ]")([A-Z][A-Z0-9_]+)(?-u:\b)"#
    );
    let read = |name: regex::Match| {
        let mention = file.mention(name.range());
        let is_set_here = || {
            let binds = regex!(r"(?-u:\b)(?:read|mapfile|readarray|for|declare|local|getopts) [^$;<]*$");
            let mut uses =
                file.text.match_indices(name.as_str()).map(|(at, name)| file.mention(at..at + name.len()));
            uses.any(|it| it.after.starts_with('=') || binds.is_match(it.before))
        };
        // `KEY: ${KEY}` in a compose file hands a variable on, and something else must read it.
        let is_handed_on = file.role == Role::Config
            && mention.before.trim_start_matches([' ', '-', '"']).starts_with(name.as_str());
        let is_public = file.path.ends_with("sh")
            && !file.path.starts_with('.')
            && (mention.after.starts_with(":-") || !is_set_here());
        (!is_handed_on).then(|| Read {
            name: name.as_str().to_owned(),
            file,
            offset: name.start(),
            is_public,
        })
    };
    expansions.captures_iter(&file.text).filter_map(|it| it.get(1)).filter_map(read).collect()
}
