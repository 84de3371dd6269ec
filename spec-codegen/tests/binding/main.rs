//! The phrase language, through the contract's public API.

mod built_in;
mod limits;
mod phrases;
mod properties;
mod scenarios;
mod support;
mod values;
