//! The entry point of a generated suite: under `cargo test` and nextest, and when `spk` asks it.

pub mod data;
pub(crate) mod request;
mod standalone;
mod trials;

use std::collections::HashMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;
use std::{env, fs};

use spec_codegen::inputs;
use spec_codegen::script::words;

use data::{Check, Item, Suite};
use request::{Job, Options, Reply, Request};
pub(crate) use trials::Sampling;

use crate::runtime::{Harness, Ran, Result, Settings, guarded, in_parallel};

/// Runs `suite`. This is all that the `main` of its test target does.
///
/// ```ignore
/// fn main() -> std::process::ExitCode {
///     conformance::suite::main(&generated::SUITE)
/// }
/// ```
pub fn main(suite: &'static Suite) -> ExitCode {
    let ran = suite.root().and_then(|root| match env::var_os(request::VARIABLE) {
        Some(request) => serve(suite, &root, Path::new(&request)).map(|()| ExitCode::SUCCESS),
        None => standalone::run(suite, &root),
    });
    ran.unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::FAILURE
    })
}

fn serve(suite: &'static Suite, root: &Path, request: &Path) -> Result {
    suite.ensure_fresh(root)?;
    let text = fs::read_to_string(request)?;
    let Request { jobs, options, replies } = serde_json::from_str(&text).map_err(|error| {
        format!(
            "the suite cannot read spk's request ({error}); use one version of spk and of spk-conformance"
        )
    })?;
    let (harness, replies) =
        (suite.harness(root, &options)?, fs::File::options().append(true).open(replies)?);
    let items: HashMap<_, _> = suite.items().map(|(_, item)| (item.id, item)).collect();
    let written = in_parallel(
        &jobs.iter().enumerate().collect::<Vec<_>>(),
        options.threads,
        |&(index, job)| -> Result {
            let ran = match job {
                Job::Steps(steps) => harness.run(steps),
                Job::Item(id) => items
                    .get(id.as_str())
                    .ok_or_else(|| format!("the suite has no item `{id}`"))?
                    .run(&harness, options.sampling),
            };
            Ok((&replies).write_all((serde_json::to_string::<Reply>(&(index, ran))? + "\n").as_bytes())?)
        },
    );
    written.into_iter().collect()
}

impl Suite {
    fn root(&self) -> Result<PathBuf> {
        // Without Cargo's variables, a namesake on the PATH would be tested in place of the package's program.
        let package =
            env::var_os("CARGO_MANIFEST_DIR").ok_or("run this suite through `cargo test`, nextest or spk")?;
        Ok(Path::new(&package).join(self.root).canonicalize()?)
    }

    fn ensure_fresh(&self, root: &Path) -> Result {
        if inputs::suite_digest(root, self.folders, self.files, self.folder).to_string() == self.digest {
            return Ok(());
        }
        Err(format!("the generated suite is stale: the specs, the steps, the bindings, the config or spk's version changed; run `{}`", self.regenerate).into())
    }

    /// Each item with the path of its spec.
    fn items(&self) -> impl Iterator<Item = (&'static str, &'static Item)> {
        self.specs.iter().flat_map(|spec| spec.parts.iter().copied().flatten().map(|item| (spec.path, item)))
    }

    fn harness(&self, root: &Path, options: &Options) -> Result<Arc<Harness>, String> {
        let configured = self.programs.iter().map(|&(name, command)| (name.to_owned(), command.to_owned()));
        // Cargo names these too, and what stands under the name is from some earlier build.
        let unbuilt = self.gated.iter().filter(|(_, is_built)| !is_built).map(|&(name, _)| {
            let message =
                format!("`{name}` is not built without its required-features; add them to `cargo-args`");
            (name.to_owned(), words::join(["/bin/sh", "-c", "echo \"$0\" >&2; kill -s KILL $$", &message]))
        });
        // nextest's own variables come first: in an archive, only they say where the programs are now.
        let built = ["NEXTEST_BIN_EXE_", "CARGO_BIN_EXE_"].into_iter().flat_map(|prefix| {
            env::vars_os().filter_map(move |(variable, path)| {
                Some((variable.to_str()?.strip_prefix(prefix)?.to_owned(), words::join([path.to_str()?])))
            })
        });
        Harness::new(Settings {
            root: root.to_owned(),
            fixtures: self.fixtures.to_owned(),
            timeout: Duration::from_millis(self.timeout_ms),
            pass_env: self.pass_env.iter().map(|&name| name.to_owned()).collect(),
            programs: options
                .programs
                .iter()
                .cloned()
                .chain(configured)
                .chain(unbuilt)
                .chain(built)
                .collect(),
            keep: options.keep,
            functions: self.functions,
        })
    }
}

impl Item {
    /// Runs its own check, and not those of its properties.
    fn run(&self, harness: &Arc<Harness>, sampling: Sampling) -> Ran {
        match self.check {
            Check::Steps(steps) => harness.run(steps),
            Check::Property(check) => {
                let trials = trials::Trials { harness: Arc::clone(harness), id: self.id, sampling };
                guarded(|| Ok(check(&trials)?))
                    .map_or_else(|error| Ran::failed(self.line, error.to_string()), |()| Ran::default())
            }
            Check::Derived => Ran::failed(self.line, "this item has no check of its own".to_owned()),
            Check::Unbound(line, reason) => Ran::failed(line, format!("unbound: {reason}")),
        }
    }
}
