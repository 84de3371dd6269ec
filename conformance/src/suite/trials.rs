//! How many cases a property gets, and from which seed.

use std::num::NonZeroU32;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::runtime::Harness;

/// What a property is run with.
#[cfg_attr(not(feature = "properties"), expect(dead_code, reason = "only properties read these"))]
pub struct Trials {
    pub(crate) harness: Arc<Harness>,
    pub(crate) id: &'static str,
    pub(crate) sampling: Sampling,
}

/// The same sampling gives an item the same cases.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Sampling {
    pub(crate) seed: u64,
    pub(crate) cases: NonZeroU32,
}

impl Sampling {
    pub(crate) const DEFAULT: Self = Self { seed: 0, cases: NonZeroU32::new(32).unwrap() };

    /// The default, unless `SPK_SEED` or `SPK_CASES` says otherwise.
    pub(crate) fn from_env() -> Result<Self, String> {
        fn read<T: std::str::FromStr>(name: &str, default: T) -> Result<T, String> {
            let Ok(text) = std::env::var(name) else { return Ok(default) };
            text.parse().map_err(|_| format!("{name} is `{text}`, which is not a number that it can take"))
        }
        Ok(Self {
            seed: read("SPK_SEED", Self::DEFAULT.seed)?,
            cases: read("SPK_CASES", Self::DEFAULT.cases)?,
        })
    }
}
