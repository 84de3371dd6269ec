//! What scenarios cannot prove about `spk`: builds by Cargo, signals, sequences of edits, and the manual.

mod bindings;
mod inputs;
mod interruptions;
mod lock;
mod manual;
mod plans;
mod project;
mod suite;
mod watch;
