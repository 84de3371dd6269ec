//! The state of a workspace: its mode, its parts, and whether this binary knows its format.

mod currency;
mod text;

use std::path::Path;

use serde::{Serialize, Serializer};
use spec_codegen::FORMAT_REVISION;
use spec_codegen::read::SPEC_FOLDERS;

pub use currency::{Currency, Status};

/// The format's own spec. A workspace that holds it hosts the format, or has vendored it.
const CORE_SPEC: &str = "openspec/specs/specodelic/spec.md";
const BEADS_CONFIG: &str = ".beads/config.yaml";

/// What the doctor found. `Display` gives the checks and the summary.
#[derive(Debug, Serialize)]
pub struct Examination {
    /// Whether the workspace hosts the format.
    pub mode: Mode,
    /// The revision of the format that this binary knows.
    pub format_revision: String,
    /// The workspace's own, and then those that were handed in.
    pub checks: Vec<Check>,
    /// Facts that call for no action.
    pub notes: Vec<String>,
    /// That revision against the workspace's.
    pub currency: Currency,
    /// The stages that the examination passed.
    pub lifecycle: Vec<Stage>,
}

/// How a workspace stands to the format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    /// It holds the format's own spec.
    SelfHosting,
    /// It only uses the format.
    Consumer,
}

/// A stage of an examination.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    /// The workspace's parts were looked for.
    Probed,
    /// Its mode is known.
    Classified,
    /// Its revision was compared, or that was skipped.
    CurrencyChecked,
}

/// One thing that was looked at. In JSON it is the pair of its name and detail.
#[derive(Debug)]
pub struct Check {
    name: String,
    detail: String,
    problem: Option<Problem>,
}

/// Something that calls for action, with the command that mends it.
#[derive(Debug)]
pub struct Problem {
    /// Its kind, in `snake_case`.
    pub rule: &'static str,
    /// What is wrong.
    pub message: String,
    /// A shell command.
    pub command: String,
    /// What that command does.
    pub effect: &'static str,
}

/// The revision of the format that this binary knows, as specodelic names it.
pub fn format_revision() -> String {
    format!("specodelic.md Revision {FORMAT_REVISION}")
}

impl Examination {
    /// Looks at the workspace in `root`. `set_up` holds the checks that need knowledge of the harness.
    pub fn of(root: &Path, set_up: Vec<Check>) -> Self {
        let spec_folder = SPEC_FOLDERS.into_iter().find(|folder| root.join(folder).is_dir());
        let present = |path| root.join(path).exists().then_some(path);
        let (core_spec, beads) = (present(CORE_SPEC), present(BEADS_CONFIG));
        let mut lifecycle = vec![Stage::Probed];

        let mode = if core_spec.is_some() { Mode::SelfHosting } else { Mode::Consumer };
        lifecycle.push(Stage::Classified);

        let (currency, currency_check, skip) = currency::check(root, core_spec);
        lifecycle.push(Stage::CurrencyChecked);

        let parts = [("specs/ directory", spec_folder), ("core format spec", core_spec), ("beads", beads)];
        let parts = parts.map(|(name, path)| {
            Check::fine(name, path.map_or("absent".to_owned(), |path| format!("ok ({path})")))
        });
        let revision = Check::fine("format_revision", format!("ok ({})", format_revision()));
        let start = spec_folder
            .is_none()
            .then(|| "there is no specs/ or openspec/specs/; `spk new ID` starts a corpus".to_owned());
        Self {
            mode,
            format_revision: format_revision(),
            checks: parts.into_iter().chain([revision, currency_check]).chain(set_up).collect(),
            notes: start.into_iter().chain(skip).collect(),
            currency,
            lifecycle,
        }
    }

    /// The problems of its checks.
    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.checks.iter().filter_map(|check| check.problem.as_ref())
    }
}

impl Check {
    /// A check that calls for no action. Something optional that is absent is one.
    pub fn fine(name: impl Into<String>, detail: impl Into<String>) -> Self {
        Self { name: name.into(), detail: detail.into(), problem: None }
    }

    /// A check that found a problem.
    pub fn failing(name: impl Into<String>, problem: Problem) -> Self {
        Self { name: name.into(), detail: format!("warning: {}", problem.message), problem: Some(problem) }
    }
}

impl Serialize for Check {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        (&self.name, &self.detail).serialize(to)
    }
}
