//! The forms in which a run is told: text, and files for other tools and people.

pub(crate) mod results;
pub(crate) mod text;

use crate::answer::Refusal;
use crate::judgement::Judgement;

/// The files that a run writes besides its answer.
#[derive(Default)]
pub(crate) struct Reports {}

impl Reports {
    pub(crate) fn are_wanted(&self) -> bool {
        false
    }

    pub(crate) fn has_page(&self) -> bool {
        false
    }

    pub(crate) fn write(&self, _judgement: &Judgement) -> Result<(), Refusal> {
        Ok(())
    }
}
