//! What `spk` asks of a generated suite, and what comes back.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use spec_codegen::script::Step;

use super::Sampling;
use crate::runtime::Ran;

/// The variable that holds the path of a request.
pub(crate) const VARIABLE: &str = "SPK_REQUEST";

/// Stored as JSON.
#[derive(Serialize, Deserialize)]
pub(crate) struct Request<'a> {
    #[serde(borrow)]
    pub(crate) jobs: Vec<Job<'a>>,
    pub(crate) options: Options,
    /// The file that gets one [`Reply`] a line.
    pub(crate) replies: PathBuf,
}

/// One check to run.
#[derive(Serialize, Deserialize)]
pub(crate) enum Job<'a> {
    /// The own check of the suite's item with this id.
    Item(String),
    /// Steps that the committed suite does not hold: those of a change, or of a mutant.
    Steps(#[serde(borrow)] Vec<Step<'a>>),
}

/// What a command line may change about a run.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Options {
    pub(crate) programs: Vec<(String, String)>,
    pub(crate) keep: bool,
    pub(crate) threads: Option<NonZeroUsize>,
    pub(crate) sampling: Sampling,
}

/// A job's index, and how it ended.
pub(crate) type Reply = (usize, Ran);
