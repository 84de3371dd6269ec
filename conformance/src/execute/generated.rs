//! The files of the generated suite. One comparison serves both writing them and checking them.

use std::fs;
use std::path::{Path, PathBuf};

use spec_codegen::contract::Contract;
use spec_codegen::diagnostic::Diagnostic;
use spec_codegen::emit;
use spec_codegen::fingerprint::Fingerprint;
use spec_codegen::inputs::{self, relative};

use crate::answer::Refusal;
use crate::files;
use crate::project::Project;
use crate::project::config::Rust;

const MAIN: &str =
    "//! The conformance suite. `generated` comes from the specs, and `bindings` is written by hand.

mod bindings;
#[rustfmt::skip]
mod generated;

fn main() -> std::process::ExitCode {
    conformance::suite::main(&generated::SUITE)
}
";
const BINDINGS: &str =
    "//! Rust phrases for every spec. A module named after a capability serves that spec alone.\n";

/// The suite's place in a Cargo package.
pub(crate) struct Target {
    pub(crate) package: PathBuf,
    folder: PathBuf,
    /// The package's binaries that have `required-features`, with those.
    gated: Vec<(String, Vec<String>)>,
}

/// A file that differs from what the specs give. With no text, it is to be removed.
type Difference = (PathBuf, Option<String>);

/// Brings the generated files up to date, and starts the hand-written ones if they are missing.
pub(super) fn write(project: &Project, rust: &Rust, contract: &Contract) -> Result<(), Refusal> {
    let target = Target::find(project, rust)?;
    let mut differences = target.differences(project, rust, contract);
    if !target.folder.join("main.rs").exists() {
        let has_bindings =
            ["bindings.rs", "bindings/mod.rs"].iter().any(|name| target.folder.join(name).exists());
        differences.extend(
            (!has_bindings).then(|| (target.folder.join("bindings/mod.rs"), Some(BINDINGS.to_owned()))),
        );
        differences.push((target.folder.join("main.rs"), Some(MAIN.to_owned())));
    }
    differences.into_iter().try_for_each(|(path, text)| {
        let done = text.map_or_else(|| fs::remove_file(&path), |text| files::replace(&path, text.as_bytes()));
        done.map_err(|error| Refusal::cannot_write(relative(project.root(), &path), &error))
    })
}

pub(super) fn check(project: &Project, rust: &Rust, contract: &Contract) -> Result<(), Refusal> {
    let differences = Target::find(project, rust)?.differences(project, rust, contract);
    let Some((path, _)) = differences.first() else { return Ok(()) };
    let message =
        format!("the generated suite is stale: {} differs from the specs", relative(project.root(), path));
    Err(Refusal::failure("stale_suite", message).with_hint(&rust.command, "regenerates it"))
}

/// Whether the suite was made from the present inputs. This is quick, and misses edits to the generated files.
pub(crate) fn has_present_digest(project: &Project, rust: &Rust) -> bool {
    let index = fs::read_to_string(project.root().join(&rust.suite).join("generated/mod.rs"));
    index.is_ok_and(|index| index.contains(&format!("digest: \"{}\"", digest(project, rust))))
}

fn digest(project: &Project, rust: &Rust) -> Fingerprint {
    inputs::suite_digest(project.root(), &project.spec_folders(), &project.setting_files(), &rust.suite)
}

/// A dependency's feature, such as `serde/std`, cannot be asked about in the package's own code.
fn gated(binary: &toml::Value) -> Option<(String, Vec<String>)> {
    let features = binary.get("required-features")?.as_array()?.iter().filter_map(toml::Value::as_str);
    let own = features.filter(|feature| !feature.contains('/')).map(str::to_owned);
    Some((binary.get("name")?.as_str()?.to_owned(), own.collect()))
}

impl Target {
    /// Fails unless a package declares the target as the suite needs it.
    pub(crate) fn find(project: &Project, rust: &Rust) -> Result<Self, Refusal> {
        let (root, name) = (project.root(), Self::name(rust));
        let folder: PathBuf = root.join(&rust.suite).components().collect();
        let mut above = folder.ancestors().skip(1).take_while(|above| above.starts_with(root));
        let Some(package) = above.find(|above| above.join("Cargo.toml").exists()) else {
            let message = format!("[rust] needs a Cargo package, and there is none above `{}`", rust.suite);
            return Err(Refusal::new("config", message));
        };
        let (path, main) =
            (relative(root, &package.join("Cargo.toml")), relative(package, &folder.join("main.rs")));
        let fault = |message: &str| Diagnostic::at_line("config", &path, 1, message);
        let manifest = inputs::read_text(root, &path).map_err(Diagnostic::from)?;
        let manifest: toml::Table = toml::from_str(&manifest).map_err(|error| fault(error.message()))?;
        let is_suite = |test: &toml::Value| {
            let text = |key| test.get(key).and_then(toml::Value::as_str);
            text("name") == Some(name)
                && text("path")
                    .is_some_and(|path| Path::new(path.trim_start_matches("./")) == Path::new(&main))
                && test.get("harness").and_then(toml::Value::as_bool) == Some(false)
        };
        if !manifest
            .get("test")
            .and_then(toml::Value::as_array)
            .is_some_and(|tests| tests.iter().any(is_suite))
        {
            let entries = format!(
                "add these to it:\n[[test]]\nname = {name:?}\npath = {main:?}\nharness = false\n\n\
                 [dev-dependencies]\nspk-conformance = {{ version = {:?}, default-features = false }}",
                env!("CARGO_PKG_VERSION")
            );
            return Err(fault("this package does not declare the suite's test target")
                .with_help(entries)
                .into());
        }
        let binaries = manifest.get("bin").and_then(toml::Value::as_array).into_iter().flatten();
        Ok(Self { package: package.to_owned(), folder, gated: binaries.filter_map(gated).collect() })
    }

    pub(super) fn name(rust: &Rust) -> &str {
        rust.suite.trim_end_matches('/').rsplit('/').next().unwrap_or_default()
    }

    /// The index, which holds the digest, comes last: a run that is cut off leaves a suite that knows it is stale.
    fn differences(&self, project: &Project, rust: &Rust, contract: &Contract) -> Vec<Difference> {
        let (config, generated) = (&project.config, self.folder.join("generated"));
        let depth = self.package.components().count() - project.root().components().count();
        let settings = emit::Settings {
            root: &format!(".{}", "/..".repeat(depth)),
            folders: &project.spec_folders(),
            files: &project.setting_files(),
            folder: &rust.suite,
            digest: digest(project, rust),
            regenerate: &rust.command,
            fixtures: &config.fixtures,
            timeout_ms: config.timeout.as_millis().try_into().unwrap_or(u64::MAX),
            pass_env: &config.pass_env,
            programs: config
                .programs
                .iter()
                .map(|(name, command)| (name.as_str(), command.as_str()))
                .collect(),
            gated: &self.gated,
        };
        let existing = |name: &str| fs::read_to_string(generated.join(name)).ok().map(inputs::normalised);
        let wanted = emit::suite(contract, &settings, &existing);
        let names: std::collections::HashSet<&str> = wanted.iter().map(|file| file.name.as_str()).collect();
        let present = generated.read_dir().into_iter().flatten().flatten();
        let orphans = present.filter_map(|entry| entry.file_name().into_string().ok()).filter(|name| {
            !names.contains(name.as_str()) && existing(name).is_some_and(|text| text.starts_with(emit::MARK))
        });
        let orphans: Vec<Difference> = orphans.map(|name| (generated.join(name), None)).collect();
        let changed = wanted.into_iter().filter(|file| existing(&file.name).as_ref() != Some(&file.text));
        changed.map(|file| (generated.join(file.name), Some(file.text))).chain(orphans).collect()
    }
}
