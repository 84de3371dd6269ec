//! The texts by which a link may name an item.

use std::collections::{HashMap, HashSet};

use spec_codegen::spec::{Entry, Kind};

/// Finds entries by the text of a link.
pub(super) struct Ids<'a> {
    /// By id. The id of a scenario with Examples gives all its rows.
    whole: HashMap<&'a str, Vec<usize>>,
    /// By id less its requirement.
    short: HashMap<String, Vec<usize>>,
}

/// For each entry, the shortest text that links to it alone: `capability::scenario` where that is
/// unique. Rows of an Examples table get the text that links to all of them.
pub(crate) fn shortest_links(entries: &[&Entry]) -> Vec<String> {
    let ids = Ids::new(entries);
    let shortest = |entry: &&Entry| {
        let whole = scenario_id(entry);
        // Rows stand together, so the first and the last tell whether all are one scenario's.
        let is_unique = |short: &String| {
            let found = ids.find(short);
            [found.first(), found.last()]
                .iter()
                .all(|at| at.is_some_and(|&at| scenario_id(entries[at]) == whole))
        };
        without_requirement(whole).filter(is_unique).unwrap_or_else(|| whole.to_owned())
    };
    entries.iter().map(shortest).collect()
}

impl<'a> Ids<'a> {
    pub(super) fn new(entries: &[&Entry<'a>]) -> Self {
        let mut ids = Self {
            whole: HashMap::with_capacity(entries.len()),
            short: HashMap::with_capacity(entries.len()),
        };
        for (index, entry) in entries.iter().enumerate() {
            let scenario = scenario_id(entry);
            let row = &entry.id[scenario.len()..];
            let short = without_requirement(scenario).filter(|_| entry.kind == Kind::Scenario);
            for suffix in [""].into_iter().chain(Some(row).filter(|row| !row.is_empty())) {
                ids.whole.entry(&entry.id[..scenario.len() + suffix.len()]).or_default().push(index);
                if let Some(short) = &short {
                    ids.short.entry(format!("{short}{suffix}")).or_default().push(index);
                }
            }
        }
        ids
    }

    /// The entries that `link` may mean. A whole id goes before one that leaves its requirement out.
    pub(super) fn find(&self, link: &str) -> &[usize] {
        self.whole.get(link).or_else(|| self.short.get(link)).map_or(&[], Vec::as_slice)
    }
}

/// Every text that links to one of `ids`.
pub(super) fn links_to(ids: &[&str]) -> HashSet<String> {
    let mut links = HashSet::new();
    for id in ids {
        let row = id.rsplit_once("::").filter(|(_, last)| last.bytes().all(|byte| byte.is_ascii_digit()));
        for id in [*id].into_iter().chain(row.map(|(scenario, _)| scenario)) {
            links.extend([id.to_owned()].into_iter().chain(without_requirement(id)));
        }
    }
    links
}

/// An entry's id, less the number of its Examples row.
pub(super) fn scenario_id<'a>(entry: &Entry<'a>) -> &'a str {
    let is_row = entry.extras.as_ref().is_some_and(|extras| extras.example.is_some());
    entry.id.rsplit_once("::").filter(|_| is_row).map_or(entry.id, |(scenario, _)| scenario)
}

fn without_requirement(id: &str) -> Option<String> {
    let (capability, rest) = id.split_once("::")?;
    Some(format!("{capability}::{}", rest.split_once("::")?.1))
}
