//! What scenarios cannot prove about `spk`: builds by Cargo, signals, terminals, and the manual.

mod interruptions;
mod manual;
mod plans;
mod project;
mod suite;
mod watch;
