//! Everything in spk that runs: workspaces, processes, assertions, evidence, reports and the gate.
//!
//! With no default features this is the light library that a generated suite links. Its hand-written
//! bindings need only [`World`] and [`Result`]:
//!
//! ```
//! use conformance::{Result, World};
//!
//! #[derive(Default)]
//! pub struct Basket(Vec<u32>);
//!
//! /// WHEN an item of `<cents>` is added
//! pub fn add(world: &mut World, cents: u32) {
//!     world.state::<Basket>().0.push(cents);
//! }
//!
//! /// THEN the total is `<cents>`
//! pub fn total(world: &mut World, cents: u32) -> Result {
//!     let total: u32 = world.state::<Basket>().0.iter().sum();
//!     if total == cents { Ok(()) } else { Err(format!("the total is {total}").into()) }
//! }
//! ```

mod lock;
mod process;
#[cfg(feature = "properties")]
pub mod property;
mod runtime;
pub mod suite;
mod workflow;

#[cfg(feature = "cli")]
mod answer;
#[cfg(feature = "cli")]
pub mod cli;
#[cfg(feature = "cli")]
mod evidence;
#[cfg(feature = "cli")]
mod execute;
#[cfg(feature = "cli")]
mod files;
#[cfg(feature = "cli")]
mod judgement;
#[cfg(feature = "mcp")]
mod mcp;
#[cfg(feature = "cli")]
mod plan;
#[cfg(feature = "cli")]
mod project;
#[cfg(feature = "cli")]
mod report;
#[cfg(feature = "cli")]
mod verbs;

#[cfg(feature = "properties")]
pub use proptest;
pub use runtime::{Error, Output, Result, World};
