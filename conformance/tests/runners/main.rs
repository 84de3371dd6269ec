//! Links against real test runners, through the `spk` binary.
//!
//! Each scenario's title starts with the verdict that it must get. Tests that need more than Rust are
//! ignored by default: the header of `.ci/install-runners` says how to run them.
#![cfg(feature = "cli")]

mod go;
mod init;
mod page;
mod project;
mod python;
mod rust;
mod script;
