//! The conformance suite. `generated` comes from the specs, and `bindings` is written by hand.

mod bindings;
#[rustfmt::skip]
mod generated;

fn main() -> std::process::ExitCode {
    conformance::suite::main(&generated::SUITE)
}
