//! Looks at a workspace without running it, and without writing to it.

pub mod drift;
pub mod health;
pub mod index;
pub mod model;
pub mod runners;
pub mod source;
pub mod suggest;
