//! Child processes and temporary folders, none of which outlives spk.

mod capture;
mod group;
#[cfg(feature = "cli")]
pub(crate) mod project;
mod scratch;
mod supervisor;

pub(crate) use capture::{Captured, capture};
pub(crate) use group::{Ending, Group};
pub(crate) use scratch::{Scratch, remove_tree};

/// Holds the project root while a project's own command runs, so that its generated suite stands aside.
pub(crate) const STARTED_BY_SPK: &str = "SPK_RUNS_PROJECT";
