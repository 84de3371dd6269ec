//! A project: its root, its config, and where its specs are.

pub(crate) mod config;
pub(crate) mod filter;
pub(crate) mod survey;

use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::thread;

use spec_codegen::contract::{Contract, Layout};
use spec_codegen::diagnostic::{Diagnostic, nearest};
use spec_codegen::inputs::{markdown_files, relative};
pub(crate) use spec_codegen::read::CHANGES_FOLDER;
use spec_codegen::read::{self, SPEC_FOLDERS, open_changes};
use spec_codegen::source::Arena;
use spec_codegen::spec::Entry;

use crate::answer::Refusal;
use crate::evidence::Sources;
use config::Config;

const STEPS_FILE: &str = "openspec/steps.md";

/// Where a command was given.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    /// The project root.
    pub(crate) root: PathBuf,
    /// The folder that paths on the command line start from.
    pub(crate) here: PathBuf,
}

/// A project whose config reads.
pub(crate) struct Project {
    pub(crate) place: Place,
    pub(crate) config: Config,
    sources: OnceLock<Arc<Sources>>,
}

impl Place {
    /// The root is the nearest folder with a config or `openspec/`, up to the git root.
    pub(crate) fn of(here: PathBuf) -> Self {
        let is_root = |folder: &Path| folder.join(config::FILE).exists() || folder.join("openspec").is_dir();
        let end = here.ancestors().find(|folder| is_root(folder) || folder.join(".git").exists());
        Self { root: end.filter(|folder| is_root(folder)).unwrap_or(&here).to_owned(), here }
    }

    /// A path from the command line, relative to the root. Messages print those, so they are taken too.
    fn locate(&self, path: &str) -> Option<String> {
        let file =
            [&self.here, &self.root].into_iter().map(|base| base.join(path)).find(|file| file.exists())?;
        // Links inside the project keep their names, as the specs' paths do.
        let is_plain =
            file.starts_with(&self.root) && !file.components().any(|part| part == Component::ParentDir);
        let file = if is_plain { file.components().collect() } else { file.canonicalize().ok()? };
        Some(relative(&self.root, &file))
    }

    /// A glob from the command line, as one that starts at the root.
    pub(crate) fn glob(&self, glob: &str) -> String {
        let here = glob::Pattern::escape(&relative(&self.root, &self.here));
        Path::new(&here).join(glob).to_string_lossy().into_owned()
    }
}

impl Project {
    /// The usual file of steps may be absent, whether or not the config spells that default out.
    pub(crate) fn open(place: &Place) -> Result<Self, Refusal> {
        Ok(Self::new(place, Config::read(&place.root, |path| path != STEPS_FILE)?))
    }

    /// The same, but nothing that the config lists has to exist yet.
    pub(crate) fn unchecked(place: &Place) -> Result<Self, Refusal> {
        Ok(Self::new(place, Config::read(&place.root, |_| false)?))
    }

    fn new(place: &Place, config: Config) -> Self {
        Self { place: place.clone(), config, sources: OnceLock::new() }
    }

    /// Its tests and their links, which are searched for once.
    pub(crate) fn sources(&self) -> &Arc<Sources> {
        self.sources.get_or_init(|| Arc::new(Sources::scan(self.root())))
    }

    /// A path from the command line, spelt as the specs' paths are: through `..`, where the config has that.
    pub(crate) fn locate(&self, path: &str) -> Option<String> {
        let path = self.place.locate(path)?;
        let real = |path: &str| self.root().join(path).canonicalize().ok();
        let respelt = |folder: &String| {
            let file = self.root().join(folder).join(real(&path)?.strip_prefix(real(folder)?).ok()?);
            Some(relative(self.root(), &file))
        };
        self.spec_folders().iter().filter(|folder| folder.contains("..")).find_map(respelt).or(Some(path))
    }

    pub(crate) fn root(&self) -> &Path {
        &self.place.root
    }

    pub(crate) fn has_config(&self) -> bool {
        self.root().join(config::FILE).exists()
    }

    /// The folders that would hold specs, whether or not they exist.
    pub(crate) fn spec_folders(&self) -> Vec<String> {
        self.config.specs.clone().unwrap_or_else(|| SPEC_FOLDERS.map(str::to_owned).into())
    }

    /// The files of shared phrases, whether or not they exist.
    pub(crate) fn steps_files(&self) -> Vec<String> {
        self.config.steps.clone().unwrap_or_else(|| vec![STEPS_FILE.to_owned()])
    }

    /// The files besides specs that decide what a scenario means.
    pub(crate) fn setting_files(&self) -> Vec<String> {
        [self.steps_files(), vec![config::FILE.to_owned()]].concat()
    }

    /// The command that runs the contract, for messages.
    pub(crate) fn command(&self) -> &str {
        self.config.rust.as_ref().map_or("spk conformance", |rust| &rust.command)
    }

    /// Reads the specs with `changes` laid over them.
    pub(crate) fn contract<'a>(&self, arena: &'a Arena, changes: &[String]) -> Result<Contract<'a>, Refusal> {
        self.contract_of(arena, self.spec_folders(), changes)
    }

    /// The same, from these folders of specs. The search for links, which comes next, goes on meanwhile.
    pub(crate) fn contract_of<'a>(
        &self,
        arena: &'a Arena,
        folders: Vec<String>,
        changes: &[String],
    ) -> Result<Contract<'a>, Refusal> {
        thread::scope(|scope| {
            scope.spawn(|| self.sources());
            self.contract_alone(arena, folders, changes)
        })
    }

    /// The same, for a verb that has no use for links.
    pub(crate) fn contract_alone<'a>(
        &self,
        arena: &'a Arena,
        folders: Vec<String>,
        changes: &[String],
    ) -> Result<Contract<'a>, Refusal> {
        self.require_changes(changes)?;
        let layout = Layout {
            root: self.root(),
            specs: &self.existing(folders),
            steps: &self.existing(self.steps_files()),
            changes,
            suite: self.config.rust.as_ref().map(|rust| rust.suite.trim_end_matches('/')),
        };
        let mut contract = Contract::load(arena, layout);
        contract.diagnostics.extend(changes.iter().filter_map(|change| self.lack_of_deltas(change)));
        Ok(contract)
    }

    /// The Markdown files that `change` lays over the specs.
    pub(crate) fn deltas(&self, change: &str) -> impl Iterator<Item = String> + use<'_> {
        markdown_files(self.root(), &format!("{CHANGES_FOLDER}/{change}/specs")).flatten()
    }

    /// The items that open changes would add or alter.
    pub(crate) fn pending_entries<'a>(&self, arena: &'a Arena) -> Vec<Entry<'a>> {
        read::pending(arena, self.root(), &self.existing(self.spec_folders()))
    }

    /// The items as they are without `changes`. With no change there is no such second view.
    pub(crate) fn unchanged_entries<'a>(&self, arena: &'a Arena, changes: &[String]) -> Vec<Entry<'a>> {
        let folders = if changes.is_empty() { Vec::new() } else { self.existing(self.spec_folders()) };
        read::specs(arena, self.root(), &folders, &[])
            .specs
            .into_iter()
            .flat_map(|spec| spec.entries)
            .collect()
    }

    /// A link that leads nowhere counts, so that reading it is an error.
    pub(crate) fn existing(&self, mut paths: Vec<String>) -> Vec<String> {
        paths.retain(|path| self.root().join(path).symlink_metadata().is_ok());
        paths
    }

    /// A change need not touch the specs, but one whose spec is in the wrong folder would pass unread.
    fn lack_of_deltas(&self, change: &str) -> Option<Diagnostic> {
        if self.deltas(change).next().is_some() {
            return None;
        }
        let folder = format!("{CHANGES_FOLDER}/{change}");
        let is_spec = |path: &String| path.to_lowercase().ends_with("/spec.md");
        Some(match markdown_files(self.root(), &folder).flatten().find(is_spec) {
            Some(stray) => {
                Diagnostic::at_line("no_deltas", &stray, 1, "a change's spec is not read from here")
                    .with_help(format!("move it to {folder}/specs/CAPABILITY/spec.md"))
            }
            None => Diagnostic::at_line("no_deltas", "", 1, format!("the change `{change}` alters no spec"))
                .into_warning(),
        })
    }

    /// Refuses the first of `changes` that is not open.
    pub(crate) fn require_changes(&self, changes: &[String]) -> Result<(), Refusal> {
        changes.iter().try_for_each(|change| self.require_change(change))
    }

    fn require_change(&self, change: &str) -> Result<(), Refusal> {
        let open = open_changes(self.root());
        if open.iter().any(|name| name == change) {
            return Ok(());
        }
        let refusal =
            Refusal::new("no_such_change", format!("{CHANGES_FOLDER} has no open change `{change}`"));
        Err(match nearest(change, open.iter().map(String::as_str)) {
            Some(near) => refusal.with_help(format!("did you mean `{near}`?")),
            None => refusal,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn root_of(folders: &[&str], here: &str) -> String {
        let top = tempfile::tempdir().unwrap();
        folders.iter().for_each(|folder| std::fs::create_dir_all(top.path().join(folder)).unwrap());
        relative(top.path(), &Place::of(top.path().join(here)).root)
    }

    #[test]
    fn the_root_is_the_nearest_marked_folder_inside_the_repository() {
        assert_eq!(root_of(&["openspec", "a/openspec", "a/b/c"], "a/b/c"), "a");
        assert_eq!(root_of(&["a/.git", "a/openspec", "a/b"], "a/b"), "a");
        assert_eq!(root_of(&["openspec", "a/.git", "a/b"], "a/b"), "a/b");
    }
}
