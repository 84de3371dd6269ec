//! A function's name, parameters and return type, read the same way from §I and from code.

use super::types;
use crate::drift::brackets;
use crate::drift::project::is_among;
use crate::source::Language;

pub(super) struct Signature<'a> {
    /// The name as it is spelled, with the type or module in front.
    pub(super) spelled: &'a str,
    pub(super) name: &'a str,
    /// The type or module that it is said to belong to, or nothing.
    pub(super) owner: &'a str,
    /// The owner of the function before it on its line, which it may share, or nothing.
    pub(super) implied_owner: &'a str,
    /// Whether it starts with a keyword such as `func`, and so is no call.
    pub(super) is_declaration: bool,
    parameters: &'a str,
    returns: &'a str,
    /// Whether the return type stands after an arrow, where prose is as likely.
    is_return_loose: bool,
}

impl<'a> Signature<'a> {
    /// The signature that `text` starts with, and its length.
    pub(super) fn read(text: &'a str) -> Option<(Self, usize)> {
        let head = regex!(
            r"^(?:(?:pub|export|async) )*((?:fn|def|func|function) )?(?:\((?:[0-9A-Za-z_]+ )?\*?([0-9A-Za-z_]+)(?:\[[^\]]*\])?\)[ .])?"
            r"((?:([A-Za-z_][0-9A-Za-z_]*)(?:\.|::|#))*([A-Za-z_][0-9A-Za-z_]*))[(<\[]"
        )
        .captures(text)?;
        let part = |group| head.get(group).map_or("", |part| part.as_str());
        let mut signature = Self::after_name(part(5), &text[head.get(3)?.end()..])?;
        (signature.spelled, signature.is_declaration) = (part(3), !part(1).is_empty());
        signature.owner = if part(2).is_empty() { part(4) } else { part(2) };
        let last = if signature.returns.is_empty() { signature.parameters } else { signature.returns };
        let end = last.as_ptr().addr() - text.as_ptr().addr()
            + last.len()
            + usize::from(signature.returns.is_empty());
        // In `-> sum in cents` there is no type.
        if text[end..].starts_with(' ')
            && regex!("^[a-z]+$").is_match(signature.returns)
            && !types::is_name(signature.returns)
        {
            signature.returns = "";
        }
        // `flag(s)` is a plural, and `func(int)` a type.
        let is_prose = (signature.parameters == "s"
            && !signature.is_declaration
            && !signature.name.contains(['_'])
            && signature.name == signature.name.to_lowercase())
            || (signature.parameters == "S" && signature.name == signature.name.to_uppercase())
            || is_among(signature.name, "func fn function require import _");
        (!is_prose).then_some((signature, end))
    }

    /// The signature of `name`, given the text that follows it.
    pub(super) fn after_name(name: &'a str, text: &'a str) -> Option<Self> {
        let text = if text.starts_with(['<', '[']) { brackets::group(text)?.1 } else { text };
        let (parameters, rest) = brackets::group(text).filter(|_| text.starts_with('('))?;
        let returns = return_type(rest);
        Some(Self {
            spelled: name,
            name,
            owner: "",
            implied_owner: "",
            is_declaration: false,
            parameters,
            returns,
            is_return_loose: false,
        })
    }

    /// The owner that it has, or else may have.
    pub(super) fn likely_owner(&self) -> &'a str {
        if self.owner.is_empty() { self.implied_owner } else { self.owner }
    }

    /// Takes the return type from what follows the line's arrow, if that is a type and no sentence.
    pub(super) fn read_return(&mut self, tail: &'a str) {
        let tail = tail.split(" //").next().unwrap_or(tail);
        let found = regex!(r"^ *(?:`([^`]+)`|((?:[^ (\[<]|[(\[<].*[)\]>])+)) *(?:$|//|#|—|;)").captures(tail);
        let Some(text) = found.and_then(|found| found.get(1).or(found.get(2))).map(|text| text.as_str())
        else {
            return;
        };
        let first = regex!("[A-Za-z_][0-9A-Za-z_]*")
            .find_iter(text)
            .find(|word| !text[word.end()..].starts_with(['.', ':']));
        if self.returns.is_empty()
            && first.is_some_and(|word| types::is_name(word.as_str()))
            && !text.contains(['{', '"', '\''])
        {
            (self.returns, self.is_return_loose) = (text.trim_end_matches('.'), true);
        }
    }

    /// How `actual` differs from this, which §I lists.
    pub(super) fn differences(&self, actual: &Self, language: Language) -> Vec<String> {
        let is_go = language == Language::Go;
        let mut differences = Vec::new();
        let [listed, declared] = [self, actual].map(|it| Parameter::list(it.parameters));
        if !self.parameters_fit(&listed, &declared, is_go) {
            let [listed, declared] = [self, actual].map(|it| squeezed(it.parameters));
            differences.push(format!("takes `({declared})`, not `({listed})`"));
        }
        // Where the language needs a return type, none means that nothing is returned.
        let is_stated = !actual.returns.is_empty()
            || (matches!(language, Language::Go | Language::Rust) && !self.is_return_loose);
        let may_lack =
            types::is_optional(actual.returns) && !types::is_optional(self.returns) && !self.is_return_loose;
        if !self.returns.is_empty() && is_stated && (may_lack || !types::agree(self.returns, actual.returns))
        {
            let returns = if actual.returns.is_empty() {
                "nothing".to_owned()
            } else {
                format!("`{}`", squeezed(actual.returns))
            };
            differences.push(format!("returns {returns}, not `{}`", self.returns));
        }
        differences
    }

    fn parameters_fit(&self, listed: &[Parameter], declared: &[Parameter], is_go: bool) -> bool {
        let is_example = listed.iter().any(|it| it.name.is_empty() && it.kind.is_empty())
            || self.parameters.contains("){");
        // `name()` is how people mention a function.
        if is_example
            || (listed.is_empty()
                && !self.is_declaration
                && (self.returns.is_empty() || self.is_return_loose))
        {
            return true;
        }
        let is_abridged = regex!(r"(?:^|[ ,])(?:\.\.\.|…)")
            .find(self.parameters)
            .is_some_and(|dots| dots.end() == self.parameters.trim_end().len());
        let mut rest = declared;
        for parameter in listed {
            let Some(position) = rest.iter().position(|it| parameter.fits(it, is_go)) else {
                // A keyword argument can be passed in any order, or be one of `**kwargs`.
                if declared.iter().any(|it| it.takes_any || (it.is_optional && parameter.fits(it, is_go))) {
                    continue;
                }
                return false;
            };
            if !is_abridged && rest[..position].iter().any(|it| !it.is_optional && !it.is_injected()) {
                return false;
            }
            rest = &rest[position + 1..];
        }
        is_abridged || rest.iter().all(|it| it.is_optional)
    }
}

/// The type in `-> T`, `: T` or Go's `T` at the start of `rest`.
fn return_type(rest: &str) -> &str {
    let marked = ["->", ":"].iter().find_map(|mark| rest.trim_start_matches(' ').strip_prefix(mark));
    let Some(text) = marked.or_else(|| rest.strip_prefix(' ')).map(|text| text.trim_start_matches(' '))
    else {
        return "";
    };
    let ends = |&(at, c): &(usize, char)| match c {
        '{' => {
            (at > 0 || marked.is_none())
                && !text[..at].ends_with("interface")
                && !text[..at].ends_with("struct")
        }
        ':' => !text[at + 1..].starts_with(':') && !text[..at].ends_with(':'),
        // A type has a blank only around a bar, or after a word such as `impl`.
        ' ' => {
            !regex!(r"(?:(?-u:\b)(?:mut|dyn|impl|chan|readonly)|'[a-z_]+|[|+)])$").is_match(&text[..at])
                && !text[at..].starts_with(" |")
        }
        _ => "\n;,=/#`→—".contains(c),
    };
    let text = text[..brackets::top_level(text).find(ends).map_or(text.len(), |(at, _)| at)].trim_end();
    let is_go_type = regex!(
        r"^(?:[*(A-Z]|\[[0-9A-Za-z]*\][*\[A-Za-z]|<-|(?:error|bool|string|byte|rune|any|u?int[0-9]*|float[0-9]+)$|(?:func|map|chan|interface)(?-u:\b)|[a-z0-9]+\.[A-Z])"
    );
    if marked.is_some()
        || (is_go_type.is_match(text) && !regex!(r"^\((?:[VTB][0-9]|[a-z]+ [a-z]+ )").is_match(text))
    {
        text
    } else {
        ""
    }
}

#[derive(Default)]
struct Parameter<'a> {
    name: &'a str,
    /// Its type, or nothing.
    kind: &'a str,
    is_optional: bool,
    /// Whether it is `**kwargs`, or an object whose keys are not spelled out.
    takes_any: bool,
}

impl<'a> Parameter<'a> {
    fn list(text: &'a str) -> Vec<Self> {
        let is_own = |part: &&str| {
            regex!(r"^(?:(?:&(?:'[a-z]+ )?)?(?:mut )?(?:self|cls|this)(?::.*)?|[*/]|\.\.\.|…)$")
                .is_match(part)
        };
        let mut parameters = Vec::new();
        for part in brackets::split(text, ',').into_iter().filter(|part| !is_own(part)) {
            match brackets::group(part).filter(|_| part.starts_with('{')) {
                Some((keys, _)) => {
                    let keys = brackets::split(keys, ',').into_iter().map(Self::read);
                    parameters.extend(keys.map(|key| Self { is_optional: true, kind: "", ..key }));
                }
                None => parameters.push(Self::read(part)),
            }
        }
        parameters
    }

    fn read(text: &'a str) -> Self {
        let declaration = brackets::top_level(text)
            .find(|&(at, c)| c == '=' && !text[at..].starts_with("=>"))
            .map_or(text, |(at, _)| text[..at].trim_end());
        let form = regex!(
            r"(?s)^(?:(?:mut|private|public|readonly) )*\[?(\*\*|\*|\.\.\.|&)?([A-Za-z_$][0-9A-Za-z_]*)\]?(\?|\.\.\.|\[\])?(?: *: *([^:].*)| +(.+))?$"
        );
        let Some(parts) = form.captures(declaration) else {
            let is_type = regex!(r"^[*&\[]*[\]A-Za-z_]").is_match(declaration);
            return Self { kind: if is_type { declaration } else { "" }, ..Self::default() };
        };
        let part = |group| parts.get(group).map_or("", |part| part.as_str());
        let kind = if part(4).is_empty() { part(5) } else { part(4) };
        let is_variadic =
            matches!(part(1), "*" | "**" | "...") || part(3) == "..." || kind.starts_with("...");
        let is_optional =
            is_variadic || part(3) == "?" || declaration.len() < text.len() || text.starts_with('[');
        let takes_any =
            part(1) == "**" || (kind.is_empty() && is_among(part(2), "options opts props config params"));
        Self { name: part(2), kind, is_optional, takes_any }
    }

    /// Whether this, as §I lists it, can be `declared`. A lone word may be the name or the type.
    fn fits(&self, declared: &Self, is_go: bool) -> bool {
        let types_fit =
            self.kind.is_empty() || declared.kind.is_empty() || types::agree(self.kind, declared.kind);
        let is_unnamed = self.name.is_empty() || declared.name.is_empty() || declared.name == "_";
        let is_its_type = self.kind.is_empty() && types::agree(self.name, declared.kind);
        // No caller of a Go function sees the names, so with the same type they are the same parameter.
        let is_positional = is_go && self.name.len() == 1;
        is_its_type || (types_fit && (is_unnamed || is_positional || names_agree(self.name, declared.name)))
    }

    /// Whether it is plumbing that a framework hands in, which §I commonly leaves out.
    fn is_injected(&self) -> bool {
        regex!(r"(?:Context|Client|Connection|Session|Deps|Pool)(?:[\[<].*)?$").is_match(self.kind)
    }
}

/// Whether two names are the same but for case, or one is short for the other, as `pw` is for `password`
/// and `loc` for `backupLocation`.
fn names_agree(a: &str, b: &str) -> bool {
    let starts_a_word = |short: &str, long: &str| {
        let mut words = regex!("[A-Z]?[a-z]+").find_iter(long).map(|word| word.as_str().to_lowercase());
        short.len() > 2 && words.any(|word| word != short && word.starts_with(short))
    };
    let mut pair = [a, b].map(|name| name.to_lowercase().replace('_', ""));
    pair.sort_by_key(String::len);
    let [short, long] = pair;
    let mut letters = long.chars();
    let is_contraction = short.len() <= 4
        && short.get(..1) == long.get(..1)
        && short.chars().all(|c| letters.any(|other| other == c));
    short == long || is_contraction || (short.len() <= 4 && starts_a_word(a, b))
}

fn squeezed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").trim_end_matches(',').to_owned()
}
