//! The Cargo packages that hold each contender's harness, and the peers that are programs.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::Result;
use crate::work::write;

pub(crate) const SPK: &str = env!("CARGO_BIN_EXE_spk");
pub(crate) const CARGO: &str = env!("CARGO");
const CUCUMBER: &str = "cucumber = '=0.23.0'\ntokio = { version = '1', features = ['macros', 'process', 'rt-multi-thread'] }\ntempfile = '3'";
const RSTEST_BDD: &str =
    "rstest-bdd = '=0.6.0'\nrstest-bdd-macros = '=0.6.0'\nrstest = '0.26'\ntempfile = '3'";

/// A harness that is a test target called `conformance`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Harness {
    Spk,
    Trycmd,
    Cucumber,
    RstestBdd,
}

impl Harness {
    /// Makes `folder` a package. With `main`, that is its test target.
    pub(crate) fn set_up(self, folder: &Path, main: Option<&str>) -> Result {
        let ours = format!(
            "spk-conformance = {{ path = {:?}, default-features = false }}",
            env!("CARGO_MANIFEST_DIR")
        );
        let dependencies = match self {
            Self::Spk => &ours,
            Self::Trycmd => "trycmd = '=1.2.1'",
            Self::Cucumber => CUCUMBER,
            Self::RstestBdd => RSTEST_BDD,
        };
        let (name, harness) = (folder.file_name().unwrap_or_default(), self == Self::RstestBdd);
        let manifest = format!(
            "[package]\nname = {name:?}\nedition = '2024'\n[workspace]\n[dev-dependencies]\n{dependencies}\n\
             [[test]]\nname = 'conformance'\npath = 'tests/conformance/main.rs'\nharness = {harness}\n"
        );
        write(&folder.join("Cargo.toml"), &manifest)?;
        write(&folder.join(".cargo/config.toml"), "build.target-dir = '../target'\n")?;
        write(&folder.join(".gitignore"), "Cargo.lock\n")?;
        match main {
            Some(main) => write(&folder.join("tests/conformance/main.rs"), main),
            None => {
                write(&folder.join("conformance.toml"), "[rust]\n")?;
                run(folder, SPK, "conformance capability_0::behaves::case_0").map(drop)
            }
        }
    }
}

/// Builds a package's test target, and returns its program.
pub(crate) fn built(folder: &Path, profile: &str) -> Result<PathBuf> {
    let messages = run(
        folder,
        CARGO,
        &format!(
            "test --test conformance --no-run --message-format json-render-diagnostics --profile {profile}"
        ),
    )?;
    let messages = messages.lines().filter_map(|line| serde_json::from_str::<serde_json::Value>(line).ok());
    let mut programs = messages.filter_map(|message| Some(message["executable"].as_str()?.into()));
    programs.next_back().ok_or_else(|| "Cargo built no program".into())
}

/// How many crates the test target of the package at `folder` needs.
pub(crate) fn crates(folder: &Path) -> Result<usize> {
    let tree = run(folder, CARGO, "tree --prefix none")?;
    let names = tree.lines().skip(1).map(|line| line.split(' ').take(2).collect::<Vec<_>>());
    Ok(names.collect::<HashSet<_>>().len())
}

/// Installs specodelic, and returns its program and a project with its own specs.
pub(crate) fn specodelic(bench: &Path) -> Result<(PathBuf, PathBuf)> {
    let (program, project) = (bench.join("specodelic/bin/specodelic"), bench.join("specodelic-specs"));
    if !program.exists() {
        run(bench, CARGO, "install --locked --root specodelic specodelic@0.12.1")?;
    }
    if !project.join("openspec").exists() {
        write(
            &project.join("Cargo.toml"),
            "[package]\nname = 'specs'\n[lib]\npath = 'lib.rs'\n[workspace]\n[dependencies]\nspecodelic = '=0.12.1'\n",
        )?;
        let metadata: serde_json::Value =
            serde_json::from_str(&run(&project, CARGO, "metadata --format-version 1")?)?;
        let package = metadata["packages"]
            .as_array()
            .into_iter()
            .flatten()
            .find(|package| package["name"] == "specodelic");
        let manifest = package
            .and_then(|package| package["manifest_path"].as_str())
            .ok_or("specodelic has no source")?;
        let specs = Path::new(manifest).with_file_name("openspec");
        Command::new("cp").arg("-R").arg(specs).arg(&project).status()?;
    }
    Ok((program, project))
}

pub(crate) fn openspec(bench: &Path) -> Result<PathBuf> {
    let program = bench.join("openspec-cli/node_modules/.bin/openspec");
    if !program.exists() {
        run(
            bench,
            "npm",
            "install --ignore-scripts --no-audit --no-fund --prefix openspec-cli @fission-ai/openspec@1.13.2",
        )?;
    }
    Ok(program)
}

/// The stdout of a command that has to succeed.
pub(crate) fn run(folder: &Path, program: &str, line: &str) -> Result<String> {
    std::fs::create_dir_all(folder)?;
    let mut command = without_cargos_variables(Command::new(program));
    let output = command.args(line.split(' ')).current_dir(folder).stderr(Stdio::inherit()).output()?;
    let stdout = String::from_utf8(output.stdout)?;
    if output.status.success() {
        Ok(stdout)
    } else {
        Err(format!("`{program} {line}` failed in {}\n{stdout}", folder.display()).into())
    }
}

/// What Cargo sets for this benchmark would slow down every process that inherits it, or misplace a build.
pub(crate) fn without_cargos_variables(mut command: Command) -> Command {
    let is_cargos = |name: &str| {
        name == "LD_LIBRARY_PATH"
            || ["CARGO_PKG_", "CARGO_BIN_", "CARGO_TARGET_"].iter().any(|start| name.starts_with(start))
    };
    std::env::vars().filter(|(name, _)| is_cargos(name)).for_each(|(name, _)| _ = command.env_remove(name));
    command.env("LANG", "C.UTF-8").env("OPENSPEC_TELEMETRY", "0");
    command
}
