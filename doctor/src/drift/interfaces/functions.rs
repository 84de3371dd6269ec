//! Compares the functions that §I lists with their definitions.
//!
//! A signature is one run of text in every language, so definitions are found by their names, and no file is parsed.

use super::claims::Claim;
use super::signature::Signature;
use crate::drift::project::{Mention, Project, Role, without_comments};
use crate::drift::report::Judgement;
use crate::drift::spec::markup::indent;
use crate::drift::{Verdict, brackets};
use crate::source::Language;

/// No signature is longer.
const MAX_SIGNATURE_BYTES: usize = 8192;

struct Definition<'a> {
    at: Mention<'a>,
    /// The code from its parameters on, without comments. Empty for a class or a value.
    code: String,
}

impl Definition<'_> {
    fn signature(&self) -> Option<Signature<'_>> {
        Signature::after_name("", &self.code)
    }
}

pub(super) fn judge(project: &Project, listed: &Signature, claim: &Claim) -> Judgement {
    let mentions: Vec<Mention> = project
        .mentions(listed.name)
        .filter(|it| it.file.role.is_source() || it.file.role == Role::Shell)
        .collect();
    let mut definitions: Vec<Definition> =
        mentions.iter().filter_map(|&at| definition_at(at, listed.name)).collect();
    let is_owned = |definition: &Definition| belongs_to(definition.at, listed.owner);
    let is_certain = listed.owner.is_empty() || definitions.iter().any(is_owned);
    definitions.retain(|definition| !is_certain || listed.owner.is_empty() || is_owned(definition));
    let differences = |definition: &Definition| {
        let is_go = definition.at.file.role == Role::Source(Language::Go);
        definition.signature().map(|actual| listed.differences(&actual, is_go)).unwrap_or_default()
    };
    let compared = definitions.iter().map(|definition| (differences(definition), definition));
    let Some((differences, nearest)) =
        compared.min_by_key(|(differences, it)| (it.signature().is_none(), differences.len()))
    else {
        return judge_absent(project, listed, claim, &mentions);
    };
    let judgement = match (differences.is_empty(), is_certain) {
        (true, _) if nearest.signature().is_none() => {
            Verdict::Match.because("it is defined; its parameters were not compared")
        }
        (true, _) => Verdict::Match.because("it is defined as listed"),
        (false, true) => Verdict::Drift.because(format!("it {}", differences.join(", and "))),
        (false, false) => Verdict::Unchecked
            .because(format!("a function of this name differs, but may not be `{}`'s", listed.owner)),
    };
    judgement.at([nearest.at.place()])
}

fn judge_absent(project: &Project, listed: &Signature, claim: &Claim, mentions: &[Mention]) -> Judgement {
    let unchecked = |why: &str| Verdict::Unchecked.because(why);
    let is_declared_so = listed.is_declaration || claim.is_labelled;
    // A call of a function that §I declares is no definition, but any other use of the name may be one.
    let is_only_a_call = |it: &&Mention| {
        is_declared_so && it.after.starts_with('(') && matches!(it.file.role, Role::Source(_))
    };
    let is_ours = |owner: &str| {
        project.mentions(owner).any(|it| is_definer(it.before))
            || project.files.iter().any(|file| is_in_module(&file.path, owner))
    };
    if let Some(mention) = mentions.iter().find(|it| !is_only_a_call(it)) {
        unchecked("the code uses this name, but no definition of it is seen").at([mention.place()])
    } else if !project.files.iter().any(|file| matches!(file.role, Role::Source(_))) {
        unchecked("the project has no Rust, Python, TypeScript, JavaScript or Go source")
    } else if !listed.owner.is_empty() && !is_ours(listed.owner) {
        unchecked(&format!("`{}` is not a type or module of the project", listed.owner))
    } else {
        Verdict::Missing.because("no function has this name")
    }
}

/// Whether the name that follows `before` is that of a type or a module.
fn is_definer(before: &str) -> bool {
    regex!(r"(?-u:\b)(?:class|struct|enum|type|trait|interface|mod|package) +$").is_match(before)
}

fn definition_at<'a>(at: Mention<'a>, name: &'a str) -> Option<Definition<'a>> {
    let Role::Source(language) = at.file.role else { return None };
    let start = at.offset + name.len();
    let rest = &at.file.text[start..at.file.text.floor_char_boundary(start + MAX_SIGNATURE_BYTES)];
    let found = |text| Some(Definition { at, code: without_comments(&at.file.path, text) });
    let is_first =
        regex!(r"^[ \t]*(?:(?:public|private|protected|static|async|override|abstract|readonly|get) )*$")
            .is_match(at.before);
    if regex!(r#"^[^"'`]*(?:(?-u:\b)(?:fn|def|func|function\*?) +|^func \([^)]*\) )$"#).is_match(at.before) {
        return found(rest.trim_start());
    } else if is_definer(at.before) {
        return found("");
    }
    let is_declared = regex!(r"(?:(?-u:\b)(?:const|let|var) +|exports\.)$").is_match(at.before);
    let value = regex!(r"^\??(?:(?:: *[^=\n(]+)? *=|:) *(?:useCallback\(\s*)?(?:async +)?(function[ *]*[0-9A-Za-z_]*|func)? *").captures(rest);
    let is_followed_by = |text: &str, marks: &[&str]| {
        let parameters = text
            .find('(')
            .filter(|&open| open == 0 || text.starts_with('<'))
            .and_then(|open| brackets::group(&text[open..]));
        parameters.is_some_and(|(_, after)| {
            marks.iter().any(|mark| after.trim_start_matches(' ').starts_with(mark))
        })
    };
    match (language, value) {
        (Language::Script | Language::Go, Some(value)) if is_declared || is_first => {
            let text = &rest[value[0].len()..];
            let is_function = value.get(1).is_some() || is_followed_by(text, &["=>", ":"]);
            let is_exported = at.before.contains("export") || at.before.starts_with("var ");
            if is_function { found(text) } else { is_exported.then(|| found(""))? }
        }
        (Language::Script, None) if is_first && is_followed_by(rest, &["{", ":"]) => found(rest),
        (Language::Go, None)
            if is_first
                && rest.starts_with('(')
                && enclosing_line(at).is_some_and(|line| line.contains("interface {")) =>
        {
            found(rest)
        }
        (Language::Python, Some(_)) if at.before.is_empty() => found(""),
        _ => None,
    }
}

/// Whether a definition is a method of the type `owner`, or stands in a module of that name.
fn belongs_to(at: Mention, owner: &str) -> bool {
    let names_it = |text: &str| {
        text.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word.eq_ignore_ascii_case(owner))
    };
    let is_method = at.before.starts_with("func (") || enclosing_line(at).is_some();
    (at.before.starts_with("func (") && names_it(at.before))
        || enclosing_line(at).is_some_and(names_it)
        || (is_in_module(&at.file.path, owner) && !(is_method && owner.starts_with(char::is_uppercase)))
}

fn is_in_module(path: &str, module: &str) -> bool {
    path.split(['/', '.']).any(|part| part.replace('-', "_") == module)
}

/// The line that opens the block which an indented definition stands in.
fn enclosing_line(at: Mention<'_>) -> Option<&str> {
    let depth = indent(at.before);
    let earlier = at.file.text[..at.offset].lines().rev().skip(1).take_while(|_| depth > 0);
    earlier
        .filter(|line| line.trim_start().starts_with(char::is_alphabetic) && !line.starts_with("where"))
        .find(|line| indent(line) < depth)
}
