//! Everything in spk that runs: workspaces, processes, assertions, evidence, reports and the gate.

#[cfg(feature = "cli")]
pub mod evidence;
pub mod process;
