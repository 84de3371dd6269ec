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
const MAX_SIGNATURE_BYTES: usize = 2048;
const AS_LISTED: &str = "it is defined as listed";

struct Definition<'a> {
    at: Mention<'a>,
    language: Language,
    /// The code from its parameters on, without comments. Empty for a class or a value.
    code: String,
}

impl Definition<'_> {
    fn signature(&self) -> Option<Signature<'_>> {
        Signature::after_name("", &self.code)
    }
}

pub(super) fn judge(project: &Project, listed: &Signature, claim: &Claim) -> Judgement {
    // The listed owner's come first, then those with a signature, then the least different.
    let mut nearest: Option<(_, Vec<String>, Mention)> = None;
    for definition in mentions(project, listed).filter_map(|at| definition_at(at, listed.name)) {
        let at = definition.at;
        let differences =
            definition.signature().map(|actual| listed.differences(&actual, definition.language));
        let is_anothers = !listed.owner.is_empty() && !belongs_to(at, listed.owner);
        let rank = (is_anothers, differences.is_none(), differences.as_ref().map_or(0, Vec::len));
        if rank == (false, false, 0) {
            return Verdict::Match.because(AS_LISTED).at([at.place()]);
        } else if nearest.as_ref().is_none_or(|(best, ..)| rank < *best) {
            nearest = Some((rank, differences.unwrap_or_default(), at));
        }
    }
    let Some((rank, differences, at)) = nearest else { return judge_absent(project, listed, claim) };
    let judgement = match rank {
        (_, true, _) => Verdict::Match.because("it is defined; its parameters were not compared"),
        (_, _, 0) => Verdict::Match.because(AS_LISTED),
        (false, ..) => Verdict::Drift.because(format!("it {}", differences.join(", and "))),
        (true, ..) => Verdict::Unchecked
            .because(format!("a function of this name differs, but may not be `{}`'s", listed.owner)),
    };
    judgement.at([at.place()])
}

fn mentions<'p>(project: &'p Project, listed: &Signature) -> impl Iterator<Item = Mention<'p>> {
    project.mentions(listed.name).filter(|it| it.file.role.is_source() || it.file.role == Role::Shell)
}

fn judge_absent(project: &Project, listed: &Signature, claim: &Claim) -> Judgement {
    let unchecked = |why: &str| Verdict::Unchecked.because(why);
    let owner = listed.likely_owner();
    let is_declared_so = listed.is_declaration || claim.is_labelled;
    // A call of a function that §I declares is no definition, but any other use of the name may be one.
    let is_only_a_call =
        |it: &Mention| is_declared_so && it.after.starts_with('(') && matches!(it.file.role, Role::Source(_));
    let is_ours = |owner: &str| {
        project.mentions(owner).any(|it| is_definer(it.before))
            || project.files.iter().any(|file| is_in_module(&file.path, owner))
    };
    if let Some(mention) = mentions(project, listed).find(|it| !is_only_a_call(it)) {
        unchecked("the code uses this name, but no definition of it is seen").at([mention.place()])
    } else if !project.files.iter().any(|file| matches!(file.role, Role::Source(_))) {
        unchecked("the project has no Rust, Python, TypeScript, JavaScript or Go source")
    } else if !owner.is_empty() && !is_ours(owner) {
        unchecked(&format!("`{owner}` is not a type or module of the project"))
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
    let found = |text| Some(Definition { at, language, code: without_comments(&at.file.path, text) });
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
