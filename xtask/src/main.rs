//! `cargo xtask VERB`: this checkout's own `spk`, with nothing to install.

fn main() -> std::process::ExitCode {
    conformance::cli::main(std::env::args_os())
}
