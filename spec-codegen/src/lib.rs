//! Reads Markdown specs into a contract, binds their steps and emits a Rust test suite.
//!
//! Data flows one way: text → [`spec`] → contract → generated code. Nothing here starts a process.
//! Without the `compiler` feature, only the data that a generated suite needs is left.

pub mod fingerprint;
pub mod inputs;
pub mod script;

#[cfg(feature = "compiler")]
mod bind;
#[cfg(feature = "compiler")]
mod bindings;
#[cfg(feature = "compiler")]
pub mod contract;
#[cfg(feature = "compiler")]
pub mod diagnostic;
#[cfg(feature = "compiler")]
pub mod emit;
#[cfg(feature = "compiler")]
pub mod predicate;
#[cfg(feature = "compiler")]
pub mod read;
#[cfg(feature = "compiler")]
pub mod source;
#[cfg(feature = "compiler")]
pub mod spec;

/// The revision of the specodelic format that specs are checked against.
pub const FORMAT_REVISION: u32 = 19;
