//! The spec reader, through its public API.

mod changes;
mod definitions;
mod files;
mod fingerprints;
mod formal;
mod manual;
mod properties;
mod scenarios;
mod steps;
mod support;
