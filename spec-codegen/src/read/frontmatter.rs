//! YAML frontmatter, and the specodelic intent that it may declare.

use std::path::Path;

use serde::Deserialize;

use super::markdown::line;
use crate::diagnostic::Diagnostic;
use crate::source::Source;

const FIELDS: [&str; 3] = ["id", "kind", "statement"];

/// What a specodelic file declares about itself.
pub(super) struct Intent<'a> {
    pub source: &'a Source<'a>,
    /// The name by which references reach the file.
    pub id: String,
    /// Raw: the line that gives the id.
    pub place: &'a str,
    /// Whether the file is a pack, which `uses` may name.
    pub is_profile: bool,
}

#[derive(Deserialize)]
struct Fields {
    id: Option<String>,
    kind: Option<String>,
    statement: Option<String>,
}

/// The YAML that opens `text`, if any, and the Markdown after it.
pub(super) fn split(text: &str) -> (Option<&str>, &str) {
    let (first, inside) = line::first_line(text.trim_start_matches(line::is_blank));
    let is_field = |line: &str| line.split_once(':').is_some_and(|(key, _)| !key.contains([' ', '*']));
    let first_entry = inside.lines().find(|line| !line.trim().is_empty() && !line.starts_with('#'));
    if line::trim(first) != "---" || !first_entry.is_some_and(is_field) {
        return (None, text);
    }
    let mut rest = inside;
    loop {
        let (line, after) = line::first_line(rest);
        let yaml = Some(&inside[..inside.len() - rest.len()]);
        match line.trim_end() {
            "---" | "..." => return (yaml, after),
            // With no closing line, a later rule would pass for one and hide all that lies between.
            line if rest.is_empty() || line.starts_with("##") || line.starts_with(['*', '|']) => {
                return (yaml, rest);
            }
            _ => rest = after,
        }
    }
}

impl<'a> Intent<'a> {
    /// Reads and checks `yaml`, if it is specodelic's. Static site generators also use `id` and `kind`.
    pub(super) fn read(
        source: &'a Source<'a>,
        yaml: &'a str,
        has_rows: bool,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Self> {
        let [id, kind, statement] = FIELDS.map(|name| field(yaml, name));
        let declared = kind.is_some_and(|line| line.contains("intent") || line.contains("profile"));
        let named = id.is_some() || kind.is_some();
        if !(declared || named && (statement.is_some() || has_rows) || statement.is_some() && has_rows) {
            return None;
        }
        let expected = id_from_path(source.path);
        let mut intent = Self { source, id: expected.clone(), place: id.unwrap_or(yaml), is_profile: false };
        let mut error = |rule, place: Option<&str>, message: String| {
            diagnostics.push(Diagnostic::error(rule, source, place.unwrap_or(yaml), message));
        };
        let fields: Fields = match serde_saphyr::from_str(yaml) {
            Ok(fields) => fields,
            Err(fault) => {
                let place =
                    fault.location().and_then(|at| yaml.lines().nth((at.line() as usize).saturating_sub(1)));
                error(
                    "frontmatter_valid",
                    place,
                    format!("the frontmatter is not valid YAML: {}", fault.without_snippet()),
                );
                return Some(intent);
            }
        };
        let values = [fields.id, fields.kind, fields.statement]
            .map(|value| value.filter(|value| !value.trim().is_empty()));
        for (name, _) in FIELDS.iter().zip(&values).filter(|(_, value)| value.is_none()) {
            error("frontmatter_valid", None, format!("the frontmatter has no `{name}`"));
        }
        let [id_value, kind_value, statement_value] = values;
        if let Some(found) = id_value.filter(|found| *found != expected) {
            error(
                "id_matches_file",
                id,
                format!("the id is `{found}`, but the file's path gives `{expected}`"),
            );
        }
        match kind_value.as_deref() {
            None | Some("intent") => {}
            Some("profile") => intent.is_profile = true,
            Some(other) => error(
                "frontmatter_valid",
                kind,
                format!("the kind is `{other}`, but must be `intent` or `profile`"),
            ),
        }
        if statement_value.is_some_and(|text| !is_ears(&text)) {
            let message = "the statement follows no EARS pattern: write `THE … SHALL …`, after any `WHEN …`, `WHILE …`, `WHERE …` or `IF … THEN`";
            error("ears_statement", statement, message.to_owned());
        }
        Some(intent)
    }
}

/// The id that the specodelic format gives the file at `path`.
pub(super) fn id_from_path(path: &str) -> String {
    let path = Path::new(path);
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let name = match path.parent().and_then(Path::file_name).map(|folder| folder.to_string_lossy()) {
        Some(folder) if stem.eq_ignore_ascii_case("spec") => folder,
        Some(folder) if stem == "layer" => format!("{folder}.layer").into(),
        _ => stem,
    };
    name.replace('-', ".")
}

/// The line that sets the field `name`.
fn field<'a>(yaml: &'a str, name: &str) -> Option<&'a str> {
    yaml.lines().find(|line| {
        line.split_once(':').is_some_and(|(key, _)| key.trim_end().trim_matches(['"', '\'']) == name)
    })
}

fn is_ears(statement: &str) -> bool {
    let words: Vec<_> = statement
        .split_whitespace()
        .map(|word| word.trim_matches(|c: char| c.is_ascii_punctuation()))
        .collect();
    let Some(shall) = words.iter().position(|word| *word == "SHALL").filter(|&at| at + 1 < words.len())
    else {
        return false;
    };
    // Each word must be followed by at least one more before SHALL.
    let find = |name: &str, from: usize| {
        (from..shall.saturating_sub(1)).find(|&at| words[at].eq_ignore_ascii_case(name))
    };
    match &*words[0].to_ascii_uppercase() {
        "THE" => shall > 1,
        "WHEN" | "WHILE" | "WHERE" => find("the", 2).is_some(),
        "IF" => find("then", 2).is_some_and(|then| find("the", then).is_some()),
        _ => false,
    }
}
