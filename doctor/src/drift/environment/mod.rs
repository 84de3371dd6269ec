//! The environment variables that source and scripts read. A read is a short run of text, so no file is parsed.

mod indirect;

use std::collections::HashMap;

use rayon::prelude::*;

pub(crate) use indirect::{computed_read, is_read_indirectly, spelled_in_parts, templated};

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
    let reader = regex!(
        r#"(?:(?:[gG]etenv|LookupEnv|environ\.(?:get|pop|setdefault)|env::var(?:_os)?|env!|env\.get|ENV\.fetch"#
        r#"|EnvironmentVariable|get_env|\.env)\(\s*|(?:environ|[.$_](?:env|ENV)|^ENV|[^A-Z_]ENV)\[|envvar *= *\[?|(?-u:\b)env *= *|`.*(?:env|envconfig|mapstructure):)["'`]$"#
        r"|(?:Expand(?:Env)?|expandvars|shellexpand::[a-z]+)\(.*\$\{?$"
        r"|(?:process|meta|Bun)\.env[?!]?\.$"
    );
    let before = mention.wrapped_before();
    // Rust's `Command::env` sets a variable for a child.
    let is_passed_on = before.trim_end_matches('"').ends_with(".env(")
        && !mention.after.starts_with("\")")
        && !mention.after.starts_with("')");
    let is_looked_for = || {
        regex!(r#"^["'] (?:not )?in (?:os\.environ|process\.env)|\} from ["'](?:\$env/|astro:env)"#)
            .is_match(mention.after)
    };
    !is_assigned(mention) && !is_passed_on && (reader.is_match(before) || is_looked_for())
}

/// Where a test reads `name`. One that sets it as well does so for the code, and only looks in order to put it back.
pub(crate) fn read_by_tests<'a>(project: &'a Project, name: &str) -> Option<Mention<'a>> {
    let is_set = |it: Mention| {
        is_assigned(it) || regex!(r#"(?i-u:(?:set|stub)_?(?:env|var))\(["']$"#).is_match(it.before)
    };
    let uses: Vec<Mention> = project.mentions_anywhere(name).filter(|it| it.file.is_test).collect();
    uses.iter().copied().find(|&it| is_read_at(it)).filter(|_| !uses.iter().copied().any(is_set))
}

fn is_assigned(mention: Mention) -> bool {
    regex!(r#"^["']?\]? *=[^=]"#).is_match(mention.after)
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
            let keys = regex!(r"([A-Z][A-Z0-9_]+): *(?:z|[jJ]oi)\s*\.").captures_iter(&file.text);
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
            let lists = regex!(r"#\[(?:arg|clap)\(").find_iter(&file.text);
            let lists = lists.filter_map(|start| brackets::group(&file.text[start.end() - 1..]));
            let field = regex!(r"^\](?:\s*(?://|#\[).*)*\s*(?:pub(?:\([a-z]+\))? )?([0-9a-z_]+):");
            for (_, rest) in lists.filter(|(list, _)| brackets::split(list, ',').contains(&"env")) {
                let name = field.captures(rest).and_then(|it| it.get(1));
                reads.extend(
                    name.map(|it| {
                        read(it.as_str().to_uppercase(), file.text.len() - rest.len() + it.start())
                    }),
                );
            }
        }
        Role::Source(Language::Python) if file.text.contains("BaseSettings") || extends_settings(file) => {
            reads.extend(settings_fields(&file.text).into_iter().map(|(name, offset)| read(name, offset)));
        }
        _ => {}
    }
    reads
}

/// Whether a file has a class that extends the settings of another.
fn extends_settings(file: &File) -> bool {
    regex!(r"(?m)^class [0-9A-Za-z_]+\([0-9A-Za-z_]*Settings\):").is_match(&file.text)
        && !file.text.contains("BaseSettings")
}

/// The variable behind each field of a pydantic `BaseSettings` class.
fn settings_fields(text: &str) -> Vec<(String, usize)> {
    let mut fields = Vec::new();
    // A class inherits the prefix of its base.
    let mut prefixes: HashMap<&str, String> = HashMap::new();
    let classes = regex!(r"(?m)^class ([0-9A-Za-z_]+)\(([0-9A-Za-z_.]*).*\):.*\n((?:[ \t].*\n?|\n)*)");
    for class in classes.captures_iter(text) {
        let (Some(body), (whole, [name, base, _])) = (class.get(3), class.extract()) else { continue };
        let inherited = prefixes.get(base).cloned();
        if inherited.is_none() && !whole.lines().next().is_some_and(|head| head.contains("Settings")) {
            continue;
        }
        let own = regex!(r#"env_prefix["']? *[=:] *["']([^"']*)"#).captures(whole).map(|it| it[1].to_owned());
        let prefix = own.or(inherited).unwrap_or_default();
        prefixes.insert(name, prefix.clone());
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
        let key = mention.before.trim_start_matches([' ', '-', '"']).trim_start_matches("ENV ");
        let is_handed_on =
            (file.role == Role::Config || file.path.contains("Dockerfile")) && key.starts_with(name.as_str());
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
