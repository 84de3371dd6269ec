//! `cargo xtask VERB`: this checkout's own `spk`, with nothing to install. `cargo xtask bench` runs the benchmark.

use std::env;
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};

fn main() -> ExitCode {
    if env::args_os().nth(1).is_none_or(|verb| verb != "bench") {
        return conformance::cli::main(env::args_os());
    }
    let bench = ["bench", "--package", "spk-conformance", "--bench", "peers", "--"];
    let error = Command::new(env!("CARGO")).args(bench).args(env::args_os().skip(2)).exec();
    eprintln!("error: cannot run Cargo: {error}");
    ExitCode::FAILURE
}
