//! Reads a route as §I writes it: `GET|POST /auth/{login,logout} → {token}`.

use crate::drift::brackets;
use crate::drift::routes::METHODS;

/// The methods in `GET` or `GET|POST`.
pub(super) fn methods_in(text: &str) -> Option<Vec<&str>> {
    let methods: Vec<&str> =
        text.split(['/', '|', ',', '\\', ' ', '+']).filter(|it| !it.is_empty()).collect();
    (!methods.is_empty() && !text.ends_with(" /") && methods.iter().all(|method| METHODS.contains(method)))
        .then_some(methods)
}

/// The paths in `/auth/{login,logout}` or `/auth/login|logout?next=`, without their query.
pub(super) fn paths_in(address: &str) -> Vec<String> {
    let address = regex!(r"\[?[?#].*$").replace(address, "").replace('\\', "");
    let address = address.trim_end_matches(['.', ',', ';', ':']);
    if let Some((_, [start, optional, end])) =
        regex!(r"^(.*?)\[(/[^\]]*)\](.*)$").captures(address).map(|parts| parts.extract())
    {
        return vec![format!("{start}{end}"), format!("{start}{optional}{end}")];
    }
    let listed = regex!(r"^(.*?)[{(]([^{}()]*[,|][^{}()]*)[})](.*)$").captures(address);
    let parts = listed.or_else(|| regex!(r"^([^|<]*/)([^/|]+(?:\|[^/|]+)+)(/[^|]*|)$").captures(address));
    match parts.map(|parts| parts.extract()) {
        Some((_, [start, choices, end])) => {
            choices.split([',', '|']).map(|choice| format!("{start}{}{end}", choice.trim())).collect()
        }
        None if address.contains("|/") => {
            address.split('|').filter(|path| path.starts_with('/')).map(str::to_owned).collect()
        }
        None => vec![address.to_owned()],
    }
}

/// The paths in a text that others may stand under: those with no method and no `*`, and those of URLs.
pub(super) fn bases_in(text: &str) -> impl Iterator<Item = &str> {
    let paths = regex!(r"(?:([A-Z]+)[ `|]+|://[^/ ]+)?((?:/[0-9A-Za-z_.:{}*-]+)+)").captures_iter(text);
    let paths = paths.filter(|it| it.get(1).is_none_or(|word| !METHODS.contains(&word.as_str())));
    paths
        .filter_map(|it| Some(it.get(2)?.as_str().trim_end_matches(['.', ':'])))
        .filter(|path| !path.contains('*'))
}

/// The keys in the `{a, b}` that a response starts with, less those marked `?`.
pub(super) fn keys_in(tail: &str) -> Vec<&str> {
    let start = regex!(r"^(?:[ `:+]|2[0-9][0-9]|OK|Created|JSON|json|returns?)*\{").find(tail);
    let group = start.and_then(|start| brackets::group(&tail[start.end() - 1..]));
    // `{a, b}[]` is a list, and `{User}` a type.
    let is_keys = |(list, after): &(&str, &str)| {
        !after.starts_with("[]") && !regex!("^[A-Z][a-z][A-Za-z]*$").is_match(list)
    };
    let Some((list, _)) = group.filter(is_keys) else { return Vec::new() };
    let key =
        |entry| regex!(r#"^["']?([A-Za-z_][0-9A-Za-z_-]*)["']? *(?:$|[:\[{=!])"#).captures(entry)?.get(1);
    brackets::split(list, ',')
        .into_iter()
        .filter(|entry| !entry.ends_with('?') && *entry != "etc")
        .filter_map(key)
        .map(|key| key.as_str())
        .collect()
}
