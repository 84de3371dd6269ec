//! Takes the results of a run from the JSON that its shards printed.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use serde::Deserialize;
use spec_codegen::diagnostic::Diagnostic;
use spec_codegen::inputs::normalised;

use super::Run;
use super::record::Record;
use crate::answer::Refusal;
use crate::judgement::{Judged, Verdict};

#[derive(Deserialize)]
struct Stored<D> {
    data: D,
}

/// What a run prints that gave no verdict, as when its build failed.
#[derive(Deserialize)]
struct Refused {
    message: String,
}

#[derive(Deserialize)]
struct Shard {
    results: Vec<Judged<'static>>,
    diagnostics: Vec<Diagnostic>,
    failed_tests: Vec<String>,
    #[serde(flatten)]
    record: Option<Record>,
}

impl Run<'_> {
    pub(super) fn read_shards(&mut self) -> Result<(), Refusal> {
        let found = &mut self.found;
        let places: HashMap<&str, usize> =
            found.survey.items.iter().map(|item| item.entry.id).zip(0..).collect();
        let mut results: Vec<Option<Judged>> = vec![None; places.len()];
        let key = |found: &Diagnostic| (found.path.clone(), found.line, found.message.clone());
        let mut errors: HashSet<_> = found.diagnostics.iter().filter(|own| own.is_error()).map(key).collect();
        for file in &self.order.results {
            let refuse = |problem: String| refusal(format!("{} {problem}", file.display()));
            let shard = read(file).map_err(refuse)?;
            mismatch(shard.record.as_ref(), found.record.as_ref())
                .map_or(Ok(()), |problem| Err(refuse(problem)))?;
            for result in shard.results {
                let id = &*result.id;
                let &at =
                    places.get(id).ok_or_else(|| refuse(format!("has `{id}`, which is no item here")))?;
                if results[at].is_some() {
                    return Err(refuse(format!("has `{id}`, which already has a result")));
                }
                // Whether it is waived is for this checkout's lock to say.
                let verdict =
                    if result.verdict == Verdict::Waived { Verdict::Unbound } else { result.verdict };
                results[at] = Some(Judged { at, verdict, ..result });
            }
            found.failed_tests.extend(shard.failed_tests);
            let theirs = shard.diagnostics.into_iter();
            found.diagnostics.extend(theirs.filter(|their| their.is_error() && errors.insert(key(their))));
        }
        if let Some(at) = results.iter().position(Option::is_none) {
            let (id, count) =
                (found.survey.items[at].entry.id, results.iter().filter(|result| result.is_none()).count());
            return Err(refusal(format!(
                "a shard is missing: {count} of the items have no result, such as `{id}`"
            )));
        }
        if found.record.as_ref().is_some_and(|record| record.commit.is_none()) {
            let message = "outside git, nothing ties these results to the code as it is now";
            found.diagnostics.push(Diagnostic::at_line("no_commit", "", 1, message).into_warning());
        }
        found.results = results.into_iter().flatten().collect();
        Ok(())
    }
}

fn read(file: &Path) -> Result<Shard, String> {
    let text = std::fs::read_to_string(file).map_err(|error| format!("cannot be read: {error}"))?;
    let text = normalised(text);
    let stored = serde_json::from_str::<Stored<Shard>>(&text);
    stored.map(|stored| stored.data).map_err(|error| match serde_json::from_str::<Stored<Refused>>(&text) {
        Ok(refused) => format!("is from a run that gave no verdict: {}", refused.data.message),
        Err(_) => format!("is not the JSON of a finished run: {error}"),
    })
}

/// Why a shard's results say nothing about this checkout, if so.
fn mismatch(theirs: Option<&Record>, ours: Option<&Record>) -> Option<String> {
    let Some((theirs, ours)) = theirs.zip(ours) else {
        return Some("is from a run with a filter".to_owned());
    };
    let commit = |record: &Record| record.commit.clone().unwrap_or_else(|| "no commit".to_owned());
    Some(if [theirs, ours].iter().any(|record| record.commit.is_none() && record.modified) {
        "cannot be tied to a commit: `git status` fails here, or failed where it was made".to_owned()
    } else if theirs.commit != ours.commit {
        format!("is from {}, and this checkout is at {}", commit(theirs), commit(ours))
    } else if theirs.digest != ours.digest {
        "is from other specs, changes, steps, fixtures or config, or from another version of spk".to_owned()
    } else if theirs.modified {
        "is from a checkout with modified files".to_owned()
    } else if ours.modified {
        "does not cover the modified files of this checkout".to_owned()
    } else {
        format!("is from a run that replaced `{}` with --program", theirs.programs.first()?)
    })
}

fn refusal(message: String) -> Refusal {
    Refusal::new("bad_results", message).with_hint(
        "spk conformance --shard I/N --json",
        "gives one shard's results; run it for each I on this commit",
    )
}
