//! Tells whether a type as §I writes it is the one that the code declares.

use crate::drift::project::is_among;

/// Spellings of one type in the languages and in prose. The first stands for the rest.
const SYNONYMS: [&str; 8] = [
    "string str",
    "int integer",
    "float double",
    "bool boolean",
    "list vec array sequence slice readonlyarray",
    "map dict hashmap btreemap record mapping",
    "none null nil void undefined optional option",
    "func fn fnmut fnonce callable function",
];
/// Words of a type that §I may leave out or put in without meaning another type.
const INCIDENTAL: &str =
    "mut dyn impl const readonly promise awaitable result box arc rc union send sync static";

/// Whether `declared` has every word of `listed`, and is no list or map where that is none.
pub(super) fn agree(listed: &str, declared: &str) -> bool {
    let [listed, declared] = [listed, declared].map(words_of);
    let is_nothing = |words: &[String]| words.iter().all(|word| word == "none");
    if is_nothing(&listed) {
        return listed.is_empty()
            || is_nothing(&declared)
            || declared.iter().any(|word| word.ends_with("error"));
    }
    let is_container = |word: &String| is_among(word, "list map");
    let is_left_out =
        declared.iter().any(is_container) && !listed.iter().any(|it| is_container(it) || it == "func");
    listed.iter().all(|word| declared.iter().any(|own| stands_for(word, own))) && !is_left_out
}

/// Whether the type admits a value or nothing, as `Option<T>` and `T | None` do.
pub(super) fn is_optional(kind: &str) -> bool {
    kind.ends_with('?') || regex!(r"^Option(?:al)?[<\[]|\| *(?:None|null|undefined|nil)$").is_match(kind)
}

/// Whether a word is a type's name, and not the start of a sentence.
pub(super) fn is_name(word: &str) -> bool {
    word.starts_with(char::is_uppercase)
        || is_among(word, "error bytes number")
        || class_of(word).is_some()
        || SYNONYMS.iter().any(|names| is_among(word, names))
}

fn stands_for(listed: &str, declared: &str) -> bool {
    let is_as_number = |a, b| a == "number" && class_of(b).is_some();
    listed == declared
        || [listed, declared].contains(&"self")
        || class_of(declared) == Some(listed)
        || is_as_number(listed, declared)
        || is_as_number(declared, listed)
}

/// `int` or `float` for a number of any width.
fn class_of(word: &str) -> Option<&'static str> {
    let number = regex!("^(?:([iu][0-9]+|[iu]size|u?int[0-9]*)|f32|f64|float[0-9]*)$").captures(word)?;
    Some(if number.get(1).is_some() { "int" } else { "float" })
}

fn words_of(kind: &str) -> Vec<String> {
    // Modules, lifetimes and the names of a callback's parameters or of results are no part of a type.
    let noise = regex!(r"'[a-z_]+|[A-Za-z_][0-9A-Za-z_]*(?:\.|::)|[a-z][0-9A-Za-z_]*\??: ");
    let kind = noise
        .replace_all(&kind.replace("...", " "), "")
        .replace("[]", " list ")
        .replace("&[", " list [")
        .replace("=>", " func ");
    let kind = regex!(r"([(,]) *[a-z][0-9A-Za-z_]* +([*A-Za-z\[])").replace_all(&kind, "$1$2").to_lowercase();
    let words = kind
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty() && !is_among(word, INCIDENTAL));
    let canonical = |word| {
        SYNONYMS
            .iter()
            .find(|names| is_among(word, names))
            .and_then(|names| names.split(' ').next())
            .unwrap_or(word)
    };
    words.map(|word| canonical(word).to_owned()).collect()
}
