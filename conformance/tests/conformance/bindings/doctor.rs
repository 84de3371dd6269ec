//! Workspaces and corpora for the doctor's properties, and what the real binary makes of them.

use conformance::proptest::prelude::*;
use conformance::proptest::{collection, sample};
use conformance::{Result, World};
use serde_json::Value;

const CORE_SPEC: &str = "openspec/specs/specodelic/spec.md";
/// Files that look like the core spec, or that the doctor looks at for other reasons.
const NEIGHBOURS: [&str; 6] = [
    "specs/specodelic.md",
    "specs/specodelic/spec.md",
    "openspec/specs/specodelic/design.md",
    "openspec/specs/auth/spec.md",
    "vendor/openspec/specs/specodelic/spec.md",
    ".beads/config.yaml",
];
/// Ways to write a heading, with `N` for its number.
const HEADINGS: [&str; 5] = [
    "# Revision N",
    "#### Revision N: 300 fixes",
    "## **Revision 00N**",
    "Revision N\n---",
    "## Revision  N.5",
];
/// Text that states no revision.
const DECOYS: [&str; 6] = [
    "```\n## Revision 500\n```",
    "<!--\n## Revision 501\n-->",
    "Revision 502 is planned.",
    "## Revision history",
    "## Revisions 503",
    "## Before Revision 504",
];

#[derive(Clone, Debug)]
pub(crate) struct CorpusState {
    /// Each real heading, and how far its number lies from the binary's revision.
    headings: Vec<(&'static str, i64)>,
    decoys: Vec<&'static str>,
    is_readable: bool,
}

pub(crate) struct Lifecycle {
    pub(crate) stages: Vec<String>,
}

pub(crate) struct Mode {
    pub(crate) has_core_spec: bool,
    pub(crate) mode: String,
    pub(crate) envelope_data: Vec<String>,
}

pub(crate) struct Currency {
    pub(crate) lag: bool,
    pub(crate) skip: bool,
    pub(crate) latest: Option<i64>,
    pub(crate) reported: Option<i64>,
    pub(crate) status: String,
    pub(crate) warning: bool,
    pub(crate) note: bool,
    pub(crate) failure: bool,
}

pub(crate) fn arbitrary_workspace() -> impl Strategy<Value = Vec<&'static str>> {
    (sample::subsequence(&NEIGHBOURS, 0..=NEIGHBOURS.len()), any::<bool>()).prop_map(
        |(files, has_core_spec)| files.into_iter().chain(has_core_spec.then_some(CORE_SPEC)).collect(),
    )
}

pub(crate) fn arbitrary_corpus_state() -> impl Strategy<Value = CorpusState> {
    let distance = prop_oneof![-1..=1i64, Just(-19), -18..0i64, 80..200i64];
    let headings = collection::vec((sample::select(&HEADINGS), distance), 0..3);
    (headings, sample::subsequence(&DECOYS, 0..=DECOYS.len()), prop::bool::weighted(0.85))
        .prop_map(|(headings, decoys, is_readable)| CorpusState { headings, decoys, is_readable })
}

pub(crate) fn process_lifecycle_checked(state: &CorpusState, world: &mut World) -> Result<Lifecycle> {
    state.write(world)?;
    let envelope = world.run(&["spk", "doctor"])?.json()?;
    Ok(Lifecycle { stages: serde_json::from_value(envelope["data"]["lifecycle"].clone())? })
}

pub(crate) fn p_mode(files: Vec<&str>, world: &mut World) -> Result<Mode> {
    files.iter().try_for_each(|path| world.write(path, "# Title\n"))?;
    let data = &world.run(&["spk", "doctor"])?.json()?["data"];
    Ok(Mode {
        has_core_spec: files.contains(&CORE_SPEC),
        mode: text(&data["mode"]),
        envelope_data: data.as_object().into_iter().flat_map(|fields| fields.keys().cloned()).collect(),
    })
}

pub(crate) fn p_currency(state: &CorpusState, world: &mut World) -> Result<Currency> {
    let embedded = state.write(world)?;
    let distance = state.headings.iter().map(|&(_, distance)| distance).max().filter(|_| state.is_readable);
    let output = world.run(&["spk", "doctor"])?;
    let envelope = output.json()?;
    Ok(Currency {
        lag: distance.is_some_and(|distance| distance > 0),
        skip: distance.is_none(),
        latest: distance.map(|distance| embedded + distance),
        reported: envelope["data"]["currency"]["corpus"].as_i64(),
        status: text(&envelope["data"]["currency"]["status"]),
        warning: envelope["warnings"].as_array().is_some_and(|warnings| !warnings.is_empty()),
        note: envelope["data"]["notes"].to_string().contains("skipped"),
        failure: output.code() != 0,
    })
}

impl CorpusState {
    /// Writes the core spec, and returns the binary's revision.
    fn write(&self, world: &mut World) -> Result<i64> {
        let version = text(&world.run(&["spk", "--version", "--json"])?.json()?["data"]["format_revision"]);
        let embedded: i64 = version.rsplit(' ').next().unwrap_or_default().parse()?;
        let headings = self
            .headings
            .iter()
            .map(|(form, distance)| form.replace('N', &(embedded + distance).to_string()));
        let blocks: Vec<String> = self.decoys.iter().map(|&decoy| decoy.to_owned()).chain(headings).collect();
        let ending: &[u8] = if self.is_readable { b"\n" } else { b"\n\xff" };
        world.write(CORE_SPEC, [blocks.join("\n\n").as_bytes(), ending].concat())?;
        Ok(embedded)
    }
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}
