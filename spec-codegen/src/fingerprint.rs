//! Short digests that tell whether something changed.

use std::fmt;
use std::num::ParseIntError;
use std::str::FromStr;

use xxhash_rust::xxh3::xxh3_64_with_seed;

/// A 64-bit XXH3 digest, written as 16 hex digits. It detects edits, and is no defence against forgery.
///
/// `conformance.lock` stores these, so the way they are computed is part of its format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fingerprint(pub u64);

impl Fingerprint {
    /// The digest of everything so far, followed by `part`.
    #[must_use]
    pub fn and(self, part: impl AsRef<[u8]>) -> Self {
        Self(xxh3_64_with_seed(part.as_ref(), self.0))
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl FromStr for Fingerprint {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        u64::from_str_radix(text, 16).map(Self)
    }
}
