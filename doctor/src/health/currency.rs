//! Compares the revision of a workspace's format spec with the one that this binary knows.

use std::path::Path;

use serde::{Serialize, Serializer};
use spec_codegen::{FORMAT_REVISION, inputs, read};

use super::{Check, Problem};

const NAME: &str = "currency";

/// The outcome of that comparison.
#[derive(Debug, Serialize)]
pub struct Currency {
    /// How it ended.
    pub status: Status,
    /// The workspace's revision, as digits with no leading zero. It may be too large for any integer.
    #[serde(serialize_with = "as_number")]
    pub corpus: Option<String>,
    /// This binary's revision.
    pub embedded: u32,
}

/// How this binary stands to the workspace's format spec.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// The spec is not newer.
    Current,
    /// The spec is newer.
    Lagging,
    /// The spec cannot be read, or states no revision.
    Skipped,
    /// There is no such spec.
    Absent,
}

/// The outcome, its check, and a note if it was skipped.
pub(super) fn check(root: &Path, core_spec: Option<&str>) -> (Currency, Check, Option<String>) {
    let currency = |status, corpus| Currency { status, corpus, embedded: FORMAT_REVISION };
    let Some(path) = core_spec else {
        return (currency(Status::Absent, None), Check::fine(NAME, "absent"), None);
    };
    let skipped = |why: String| format!("the currency check was skipped: {path} {why}");
    match inputs::read_text(root, path).map(|text| latest_revision(&text)) {
        Err(fault) => {
            let message = skipped(format!("cannot be read ({})", fault.reason));
            let (command, effect) = (format!("git checkout -- {path}"), "restores it from version control");
            let problem = Problem { rule: "unreadable_corpus", message: message.clone(), command, effect };
            (currency(Status::Skipped, None), Check::failing(NAME, problem), Some(message))
        }
        Ok(None) => {
            let note = skipped("has no `Revision N` heading".to_owned());
            (currency(Status::Skipped, None), Check::fine(NAME, "skipped"), Some(note))
        }
        Ok(Some(corpus)) if by_value(&corpus) > by_value(&FORMAT_REVISION.to_string()) => {
            let message =
                format!("{path} is at Revision {corpus}, and this spk knows Revision {FORMAT_REVISION}");
            let (command, effect) = ("cargo install spk-conformance".to_owned(), "installs the latest spk");
            let problem = Problem { rule: "knowledge_currency", message, command, effect };
            (currency(Status::Lagging, Some(corpus)), Check::failing(NAME, problem), None)
        }
        Ok(Some(corpus)) => {
            let check = Check::fine(NAME, format!("ok (the corpus is at Revision {corpus})"));
            (currency(Status::Current, Some(corpus)), check, None)
        }
    }
}

fn latest_revision(text: &str) -> Option<String> {
    let headings = read::headings(text);
    headings
        .iter()
        .filter_map(|heading| revision(heading))
        .max_by_key(|digits| by_value(digits))
        .map(str::to_owned)
}

/// The number of a heading that starts with `Revision N`.
fn revision(heading: &str) -> Option<&str> {
    let rest = heading.strip_prefix("Revision")?.strip_prefix(char::is_whitespace)?.trim_start();
    let digits = rest
        .split(|character: char| !character.is_ascii_digit())
        .next()
        .filter(|digits| !digits.is_empty())?;
    Some(Some(digits.trim_start_matches('0')).filter(|digits| !digits.is_empty()).unwrap_or("0"))
}

/// Orders numbers of any size that have no leading zero.
fn by_value(digits: &str) -> (usize, &str) {
    (digits.len(), digits)
}

/// One that no integer holds stays text.
fn as_number<S: Serializer>(digits: &Option<String>, to: S) -> Result<S::Ok, S::Error> {
    match digits.as_deref().map(str::parse::<u64>) {
        Some(Ok(number)) => number.serialize(to),
        _ => digits.serialize(to),
    }
}
