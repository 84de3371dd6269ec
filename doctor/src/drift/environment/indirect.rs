//! Variables that are read away from where their name is spelled: through a helper, a constant or a prefix.

use std::collections::HashMap;

use memchr::memmem::Finder;

use crate::drift::Place;
use crate::drift::project::{File, Mention, Project, Role, extension_of, is_among};
use crate::source;

/// A helper that reads a variable does so within this many lines.
const HELPER_LINES: usize = 12;

/// Whether the name at `mention` goes to something that reads it, by itself or in a constant or a loop's variable.
pub(crate) fn is_read_indirectly(project: &Project, mention: Mention) -> bool {
    let is_member = regex!(r"(?-u:\b)[eE]nv[?!]?\.$").is_match(mention.before)
        && !mention.after.trim_start().starts_with("= ");
    let holder = || {
        let constant = regex!(r#"([A-Za-z_][0-9A-Za-z_]*)(?: *:[^=]+| +string)? *:?=\s*["']$"#);
        let each = regex!(r"for \(?(?:const |let |_, )?([0-9A-Za-z_]+) (?:in|of|:= range) ");
        constant.captures(mention.wrapped_before()).or_else(|| each.captures(mention.before))?.get(1)
    };
    // A name in lower case is a local one.
    let is_used_as_key = |holder: &str| match holder.contains(char::is_uppercase) {
        true => project.mentions(holder).any(|it| is_key(project, it)),
        false => mention.file.mentions(&Finder::new(holder)).into_iter().any(|it| is_key(project, it)),
    };
    let is_passed = || is_key(project, mention) || holder().is_some_and(|it| is_used_as_key(it.as_str()));
    mention.file.role.is_source() && (is_member || (mention.is_quoted() && is_passed()))
}

/// Where a file that reads the environment has the rest of `name`, and its prefix in another string.
pub(crate) fn spelled_in_parts<'a>(project: &'a Project, name: &str) -> Option<Mention<'a>> {
    name.match_indices('_').find_map(|(at, _)| {
        let rest = Finder::new(&name[at + 1..]);
        let starts = prefixes(project, &name[..=at]).filter(|it| reads_environment(&it.file.text));
        starts.flat_map(|it| it.file.mentions(&rest)).find(|it| it.is_quoted())
    })
}

/// A place that suggests that `name` is read although it is never spelled out.
pub(crate) fn computed_read<'a>(project: &'a Project, name: &str) -> Option<Mention<'a>> {
    const READERS_OF_ALL: &str = "AutomaticEnv SetEnvPrefix envconfig envPrefix envy:: Environment::with_prefix \
                                  Environment::default Environment::new Env::raw Env::prefixed auto_envvar_prefix env_nested_delimiter from_prefixed_env";
    let in_source = |word: &str| project.mentions(word).find(|it| it.file.role.is_source());
    let last_word = name.rsplit('_').next().unwrap_or(name).to_lowercase();
    let sources = || project.files.iter().filter(|file| file.role.is_source());
    let has_the_word = || sources().any(|file| file.text.to_lowercase().contains(&last_word));
    let reader = READERS_OF_ALL.split(' ').find_map(in_source).filter(|_| has_the_word());
    reader.or_else(|| name.match_indices('_').find_map(|(at, _)| prefixes(project, &name[..=at]).next()))
}

/// The variables that data and templates have a hole for, as in `${PORT}` or `%VITE_TITLE%`, each with a place.
pub(crate) fn templated(project: &Project) -> HashMap<String, Place> {
    let may_have_holes =
        |file: &&File| !file.is_test && is_among(extension_of(&file.path), "json html xml template tmpl tpl");
    let mut names = HashMap::new();
    for file in project.files.iter().filter(may_have_holes).filter(|file| file.role == Role::Data) {
        for (line, text) in (1..).zip(source::read(project.root, &file.path).unwrap_or_default().lines()) {
            for hole in regex!(r"\$\{(?:env[:.])?([A-Z][A-Z0-9_]+)|%([A-Z][A-Z0-9_]+)%").captures_iter(text) {
                // `"KEY": "${KEY}"` hands it on.
                let name = Some(hole.extract::<1>().1[0]).filter(|name| text.matches(name).nth(1).is_none());
                names.extend(name.map(|name| (name.to_owned(), Place { path: file.path.clone(), line })));
            }
        }
    }
    names
}

/// Where a name may be put together from `prefix`, as in `"APP_" + key`, `f"APP_{key}"` or `PREFIX = "APP_"`.
fn prefixes<'a>(project: &'a Project, prefix: &str) -> impl Iterator<Item = Mention<'a>> {
    let is_glued = |it: &Mention| {
        it.before.ends_with(['"', '\'', '`']) && regex!(r#"^(?:["'`]|\$?\{|%s)"#).is_match(it.after)
    };
    // One that is only printed or filtered out is no read, and the fields under pydantic's `env_prefix` are known one by one.
    let may_be_read = |it: &Mention| {
        let is_printed = regex!(r"(?:print|echo|log|out)[^(]*\(").is_match(it.before);
        let is_pydantics = it.before.contains("env_prefix")
            && it.file.text.contains("BaseSettings")
            && !project.files.iter().any(super::extends_settings);
        let is_left_out = regex!(r"(?:not |!)[a-z_.]+\.starts_?[wW]ith\(.$").is_match(it.before);
        !is_pydantics && !is_left_out && (!is_printed || regex!("[eE]nv|ENV").is_match(it.before))
    };
    project.mentions(prefix).filter(is_glued).filter(may_be_read)
}

/// Whether what stands at `mention` is looked up in the environment, or handed to a function that does so.
fn is_key(project: &Project, mention: Mention) -> bool {
    let taker = regex!(
        r#"([0-9A-Za-z_.:]+)(?:(?:<[^()]*>)?\((?:[^()]*,)?\s*|\[| = )&?(?:["']|(?:[0-9A-Za-z_]+(?:\.|::))*)$"#
    );
    let Some(taker) = taker.captures(mention.wrapped_before()) else { return false };
    let is_call = taker[0].contains('(');
    let name = taker[1].trim_end_matches(':');
    let function = name.rsplit(['.', ':']).next().unwrap_or(name);
    let is_no_read = regex!(r"(?i-u:(?:set|put|remove|delete)_?(?:env|var)|\.env(?:_remove)?$|err|missing)")
        .is_match(name);
    let is_named_so = match is_call {
        true => regex!(r"(?:[eE]nv|ENV)[0-9A-Za-z_]*(?:(?:\.|::)[a-z_]+)?$").is_match(name) && !is_no_read,
        false => regex!(r"(?:^|\.)env(?:iron)?$").is_match(name) && !super::is_assigned(mention),
    };
    let is_a_reader = |it: Mention| {
        (regex!(r"(?-u:\b)(?:fn|def|func|function|const) $|^func \(.*\) $").is_match(it.before)
            || it.after.starts_with(" := func"))
            && it.file.text[it.offset..].lines().take(HELPER_LINES).any(reads_by_name)
    };
    is_named_so || (is_call && !is_no_read && project.mentions(function).any(is_a_reader))
}

fn reads_by_name(code: &str) -> bool {
    regex!(r"(?:[gG]etenv|LookupEnv|environ(?:\.get)?|env::var(?:_os)?|\.env)[(\[]&?[a-z_]+[,)\]]")
        .is_match(code)
}

fn reads_environment(code: &str) -> bool {
    regex!(r"[gG]etenv|LookupEnv|environ|env::var|process\.env").is_match(code)
}
