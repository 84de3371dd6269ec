//! A project's own tests as evidence for contract items.
//!
//! [`Links`] says which tests prove which item, from `spec:` comments and `TEST` bullets. A [`TestRun`]
//! holds what the project's runners reported, and judges an item by its links.

mod bullet;
mod command;
mod explain;
mod fit;
mod ids;
mod judge;
mod links;
mod node_skip;
mod packages;
mod report;
mod run;
mod sources;
mod words;

#[cfg(test)]
mod tests;

pub(crate) use command::{Format, TestCommand};
pub(crate) use doctor::index::Outcome;
pub(crate) use ids::shortest_links;
pub(crate) use links::{LinkedTest, Links};
pub(crate) use run::TestRun;
pub(crate) use sources::Sources;
