//! Runs bound scenarios, each in a world of its own. `spk` and a generated suite share this.

mod files;
mod fill;
mod fixture;
mod guard;
mod json;
mod parallel;
mod programs;
mod scenario;
#[cfg(all(test, feature = "cli"))]
mod tests;
mod text;
mod workspace;
mod world;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub(crate) use guard::guarded;
pub(crate) use parallel::{in_parallel, usual_threads};
#[cfg(feature = "cli")]
pub(crate) use programs::{find_on_path, resolve as resolve_program};
#[cfg(any(feature = "cli", feature = "properties"))]
pub(crate) use text::field;
pub use world::{Output, World};

use programs::Programs;
use workspace::Workspaces;

/// Any error, or a text.
pub type Error = Box<dyn std::error::Error + Send + Sync>;

/// What a Rust phrase or a property's observer returns. An error fails the item, with its message.
pub type Result<T = (), E = Error> = std::result::Result<T, E>;

/// A Rust phrase's function by its name, taking the values of its holes.
pub type Function = (&'static str, fn(&mut World, &[String]) -> Result);

/// How scenarios are run.
pub(crate) struct Settings {
    pub(crate) root: PathBuf,
    /// Relative to the root.
    pub(crate) fixtures: String,
    pub(crate) timeout: Duration,
    pub(crate) pass_env: Vec<String>,
    /// Names and command lines. Of two with one name, the first counts.
    pub(crate) programs: Vec<(String, String)>,
    /// Whether workspaces are left in place.
    pub(crate) keep: bool,
    /// Sorted by name.
    pub(crate) functions: &'static [Function],
}

/// What all the worlds of a run share.
pub(crate) struct Harness {
    settings: Settings,
    workspaces: Workspaces,
    programs: Programs,
    passed_env: Vec<(OsString, OsString)>,
}

/// How one check ended.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Ran {
    pub(crate) failure: Option<Box<Failure>>,
    /// The workspace, where it was kept.
    pub(crate) kept: Option<String>,
}

/// Why a check failed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Failure {
    /// In the item's spec, or 0 for a check whose result was lost.
    pub(crate) line: u32,
    /// The step as the spec has it. Empty for a property.
    pub(crate) step: String,
    /// A headline, and then the details.
    pub(crate) message: String,
}

impl Harness {
    /// Fails when a program is not there.
    pub(crate) fn new(settings: Settings) -> Result<Arc<Self>, String> {
        let workspaces = Workspaces::new(settings.keep).map_err(|error| error.to_string())?;
        let programs = Programs::new(&settings.root, &settings.programs, workspaces.folder())?;
        let passed = settings.pass_env.iter().filter_map(|name| Some((name.into(), std::env::var_os(name)?)));
        Ok(Arc::new(Self { passed_env: passed.collect(), settings, workspaces, programs }))
    }
}

#[cfg(feature = "cli")]
impl Failure {
    /// The message, with the step after its headline.
    pub(crate) fn with_step(&self) -> String {
        let (headline, details) =
            self.message.split_at(self.message.find('\n').unwrap_or(self.message.len()));
        if self.step.is_empty() {
            self.message.clone()
        } else {
            format!("{headline}\n{}{details}", field("step", &self.step))
        }
    }
}

impl Ran {
    pub(crate) fn failed(line: u32, message: String) -> Self {
        Self { failure: Some(Box::new(Failure { line, step: String::new(), message })), kept: None }
    }
}
