//! Picks contract items by a part of an id, by a title, or by `FILE:LINE`.

use spec_codegen::contract::Item;
use spec_codegen::diagnostic::nearest;
use spec_codegen::read::slug;
use spec_codegen::spec::Entry;

use super::Project;
use crate::answer::Refusal;

/// The indices of the items that any filter picks, in order. With no filter, that is all.
pub(crate) fn choose(project: &Project, items: &[Item], filters: &[String]) -> Result<Vec<usize>, Refusal> {
    if filters.is_empty() {
        return Ok((0..items.len()).collect());
    }
    let mut chosen = Vec::new();
    for filter in filters {
        let picked = pick(project, items, filter);
        if picked.is_empty() {
            return Err(no_match(items, filter));
        }
        chosen.extend(picked);
    }
    chosen.sort_unstable();
    chosen.dedup();
    Ok(chosen)
}

/// The first reading of the filter that fits anything counts, so a whole id picks no longer one.
fn pick(project: &Project, items: &[Item], filter: &str) -> Vec<usize> {
    let (file, line) = file_and_line(filter);
    let (file, words) = (project.locate(file), slug(filter));
    let is_in_file = |entry: &Entry| file.as_deref() == Some(entry.source.path);
    let row_line = |entry: &Entry| Some(entry.extras.as_ref()?.example.as_ref()?.line);
    let is_short_link = |entry: &Entry| {
        let parts = filter.split_once("::").zip(entry.id.split_once("::"));
        parts.is_some_and(|(link, id)| {
            link.0 == id.0 && id.1.split_once("::").is_some_and(|rest| names(link.1, rest.1))
        })
    };
    let readings: [&dyn Fn(&Entry) -> bool; 6] = [
        &|entry| filter.contains("::") && names(filter, entry.id),
        &|entry| line.is_some() && is_in_file(entry) && row_line(entry) == line,
        &|entry| is_in_file(entry) && line.is_none_or(|line| (entry.line..=entry.last_line).contains(&line)),
        &|entry| !filter.is_empty() && entry.id.contains(filter),
        &is_short_link,
        &|entry| !words.is_empty() && entry.id.contains(&words),
    ];
    let picks = |fits: &dyn Fn(&Entry) -> bool| {
        (0..items.len()).filter(|&at| fits(items[at].entry)).collect::<Vec<_>>()
    };
    readings.into_iter().map(picks).find(|picked| !picked.is_empty()).unwrap_or_default()
}

/// Whether `name` is `id`, or the whole parts that it starts with.
fn names(name: &str, id: &str) -> bool {
    id.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
}

/// A column after the line is dropped, so a place can be pasted from a diagnostic.
fn file_and_line(filter: &str) -> (&str, Option<u32>) {
    let mut found = (filter, None);
    for _ in ["line", "column"] {
        if let Some((file, Ok(number))) =
            found.0.rsplit_once(':').map(|(file, number)| (file, number.parse()))
        {
            found = (file, Some(number));
        }
    }
    found
}

fn no_match(items: &[Item], filter: &str) -> Refusal {
    let refusal = Refusal::new("no_match", format!("the filter `{filter}` matches no contract item"))
        .with_hint("spk conformance --list", "shows every id");
    let last_parts = items.iter().filter_map(|item| item.entry.id.rsplit("::").next());
    match nearest(&slug(filter.rsplit("::").next().unwrap_or(filter)), last_parts) {
        Some(near) => refusal.with_help(format!("did you mean `{near}`?")),
        None => refusal,
    }
}

#[cfg(test)]
mod tests {
    use spec_codegen::contract::Contract;
    use spec_codegen::source::Arena;

    use super::*;
    use crate::project::Place;

    const SPEC: &str = "### Requirement: Sign-in\n#### Scenario: Case 1\n- WHEN a\n#### Scenario: Case 10\n- WHEN b\n\
        #### Scenario: Rows\n- WHEN <n>\n\nExamples:\n\n| n |\n|---|\n| 1 |\n| 2 |\n";

    fn check(filter: &str, expected: &[usize]) {
        let (root, arena) = (tempfile::tempdir().unwrap(), Arena::new());
        crate::files::create(&root.path().join("demo/spec.md"), b"").unwrap();
        let project =
            Project::open(&Place { root: root.path().into(), here: root.path().join("demo") }).unwrap();
        let chosen = choose(&project, &Contract::of_texts(&arena, SPEC, "").items(), &[filter.to_owned()]);
        assert_eq!(chosen.unwrap_or_default(), expected, "{filter}");
    }

    #[test]
    fn ids_and_titles() {
        check("case_1", &[0, 1]);
        check("demo::sign_in::case_1", &[0]);
        check("demo::case_1", &[0]);
        check("demo::rows", &[2, 3]);
        check("Case 10", &[1]);
        check("Sign-in", &[0, 1, 2, 3]);
        check("", &[]);
        check("?", &[]);
    }

    #[test]
    fn files_and_lines() {
        check("demo/spec.md:3", &[0]);
        check("./spec.md:4:7", &[1]);
        check("../demo/spec.md:7", &[2, 3]);
        check("spec.md:14", &[3]);
        check("spec.md", &[0, 1, 2, 3]);
        check("spec.md:99", &[]);
    }
}
