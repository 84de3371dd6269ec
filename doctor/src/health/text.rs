//! An examination as text.

use std::fmt::{Display, Formatter, Result};

use super::{Check, Examination, Mode};
use crate::model::wrapped;

impl Display for Examination {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        writeln!(f, "Checks")?;
        let width = self.checks.iter().map(|check| check.name.chars().count()).max().unwrap_or(0);
        for Check { name, detail, .. } in &self.checks {
            writeln!(f, "{}", wrapped(&format!("  {name:width$}  "), detail))?;
        }
        writeln!(f)?;
        self.notes.iter().try_for_each(|note| writeln!(f, "{}", wrapped("note: ", note)))?;
        let mode = if self.mode == Mode::SelfHosting { "self_hosting" } else { "consumer" };
        writeln!(
            f,
            "doctor: mode {mode}; checks: {}, warnings: {}",
            self.checks.len(),
            self.problems().count()
        )
    }
}
