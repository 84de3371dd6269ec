//! Vitest, Jest and Node's runner: one command for each package that runs tests itself.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::npm_script::Script;
use super::tree::{Tree, inside, upward};
use super::{Found, Suite, place, word};
use crate::source::{Language, split};

const MANIFEST: &str = "package.json";
const NODE_REPORTER: &str = "--test-reporter=junit --test-reporter-destination={report}";
/// Each package manager other than npm, after its lock file.
const MANAGERS: [(&str, &str); 4] =
    [("pnpm-lock.yaml", "pnpm"), ("yarn.lock", "yarn"), ("bun.lock", "bun"), ("bun.lockb", "bun")];
/// What the tests of other runners import.
const OTHER_RUNNERS: [&str; 4] = ["@playwright/test", "bun:test", "ava", "tap"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Runner {
    Vitest,
    Jest,
    Node,
}

/// A folder, and a runner that is started there.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Start<'t> {
    folder: &'t str,
    runner: Runner,
}

pub(super) fn recognise(tree: &Tree, found: &mut Found) {
    static CALL: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?m)^[ \t]*(?:it|test|describe)[.(]").expect("a valid regex"));
    let mut packages: BTreeMap<(&str, Option<Runner>), Vec<&str>> = BTreeMap::new();
    for path in tree.files().filter(|path| may_be_test(path)) {
        let text = tree.text("", path);
        let imports =
            |name: &str| ['"', '\''].iter().any(|quote| text.contains(&format!("{quote}{name}{quote}")));
        let imported = Runner::ALL.into_iter().find(|runner| imports(runner.module()));
        let package = tree.package_of(path, &[MANIFEST]).unwrap_or_default();
        if imported.is_none() && OTHER_RUNNERS.into_iter().any(imports) {
            found.notes.push(unrecognised(package));
        } else if imported.is_some() || CALL.is_match(&text) {
            packages.entry((package, imported)).or_default().push(path);
        }
    }
    let mut starts: BTreeMap<Start, Vec<&str>> = BTreeMap::new();
    for ((package, imported), tests) in packages {
        match start_of(tree, package, imported) {
            Some(start) => starts.entry(start).or_default().extend(tests),
            None => found.notes.push(unrecognised(package)),
        }
    }
    for (start, tests) in &starts {
        let nested = starts.keys().filter_map(|other| inside(start.folder, other.folder)).collect();
        let manifest = start.manifest(tree);
        let scripts = Script::of(&manifest, start.runner);
        let scripts = scripts.iter().copied().map(Some).chain(scripts.is_empty().then_some(None));
        found.suites.extend(scripts.map(|script| start.suite(tree, &manifest, script, tests, &nested)));
        found.notes.extend(start.missing_packages(tree));
    }
}

fn unrecognised(package: &str) -> String {
    format!("some tests in {} use another runner; to link them, add a `[[tests]]` table", place(package))
}

fn may_be_test(path: &str) -> bool {
    let (folder, name) = split(path);
    let is_named = name.split(['.', '-', '_']).any(|part| matches!(part, "test" | "spec"));
    let is_placed = folder.split('/').any(|name| matches!(name, "test" | "tests" | "__tests__"));
    Language::of(path) == Some(Language::Script) && (is_named || is_placed) && !name.contains(".config.")
}

/// Where the tests of `package` are run from. Those that import no runner use the globals of one.
fn start_of<'t>(tree: &Tree, package: &'t str, imported: Option<Runner>) -> Option<Start<'t>> {
    let runners = imported.map_or(vec![Runner::Vitest, Runner::Jest], |runner| vec![runner]);
    let starts =
        || upward(package).flat_map(|folder| runners.iter().map(move |&runner| Start { folder, runner }));
    let nearest = starts()
        .find(|start| start.is_set_up(tree))
        .or_else(|| {
            starts().find(|start| start.is_dependency(tree)).map(|start| Start { folder: package, ..start })
        })
        .or(imported.map(|runner| Start { folder: package, runner }))?;
    let gathering = starts().filter(|start| start.runner == nearest.runner && start.gathers_packages(tree));
    Some(gathering.last().unwrap_or(nearest))
}

impl Runner {
    const ALL: [Self; 3] = [Self::Node, Self::Vitest, Self::Jest];

    fn name(self) -> &'static str {
        match self {
            Self::Vitest => "vitest",
            Self::Jest => "jest",
            Self::Node => "node",
        }
    }

    /// What its tests import.
    fn module(self) -> &'static str {
        match self {
            Self::Vitest => "vitest",
            Self::Jest => "@jest/globals",
            Self::Node => "node:test",
        }
    }
}

impl Start<'_> {
    fn suite(
        self,
        tree: &Tree,
        manifest: &Value,
        script: Option<Script>,
        tests: &[&str],
        nested: &BTreeSet<&str>,
    ) -> Suite {
        let command = match self.runner {
            Runner::Vitest => {
                let excluded =
                    nested.iter().map(|folder| format!(" --exclude {}", word(&format!("{folder}/**"))));
                // Vitest refuses an option that is given twice.
                let once =
                    if script.as_ref().is_some_and(|script| script.has("--run")) { "" } else { "--run " };
                let options = format!("{once}--reporter=junit --outputFile.junit={{report}}");
                format!("{} {options}{}", self.launcher(tree, script), excluded.collect::<String>())
            }
            Runner::Jest => {
                let ignored =
                    nested.iter().map(|folder| format!(" {}", word(&format!("<rootDir>/{folder}/"))));
                // The option would replace the project's own choice of files.
                let config = self.config(tree);
                let has_chosen = ["testPathIgnorePatterns", "rootDir\"", "rootDir:"]
                    .iter()
                    .any(|key| config.contains(key));
                let ignored = match nested.is_empty() || has_chosen {
                    true => String::new(),
                    false => {
                        format!(" --testPathIgnorePatterns /node_modules/{}", ignored.collect::<String>())
                    }
                };
                let options = "--ci --watchAll=false --json --outputFile={report}";
                format!("{} {options}{ignored}", self.launcher(tree, script))
            }
            Runner::Node => self.node_command(tree, manifest, script, tests),
        };
        let format = (self.runner == Runner::Jest).then_some("jest-json");
        Suite { runner: self.runner.name(), folder: self.folder.to_owned(), command, format }
    }

    /// The start of a command, to which the runner's options are added. It never downloads the runner.
    fn launcher(self, tree: &Tree, script: Option<Script>) -> String {
        let runner = self.runner.name();
        let manager = Some(self.manager(tree)).filter(|manager| (tree.is_installed)(manager));
        match (manager.unwrap_or("npm"), script) {
            ("npm", Some(script)) => format!("npm run {} --", word(script.name)),
            ("npm", None) => format!("npx --no -- {runner}"),
            (manager, Some(script)) => format!("{manager} run {}", word(script.name)),
            ("pnpm", None) => format!("pnpm exec {runner}"),
            ("yarn", None) if self.is_dependency(tree) => format!("yarn run {runner}"),
            (_, None) => format!("npx --no -- {runner}"),
        }
    }

    fn node_command(self, tree: &Tree, manifest: &Value, script: Option<Script>, tests: &[&str]) -> String {
        let Some(script) = script else {
            // The project's own launcher may prepare what the tests need. Options reach through it this way.
            let launcher = Script::test(manifest).and_then(|test| test.text.strip_prefix("node "));
            if launcher.is_some_and(|file| tree.text(self.folder, file).contains("--test")) {
                return format!("NODE_OPTIONS=\"$NODE_OPTIONS {NODE_REPORTER}\" npm test");
            }
            let has_tsx = upward(self.folder).any(|folder| Self { folder, ..self }.depends_on(tree, "tsx"));
            let loader = if has_tsx { " --import tsx" } else { "" };
            return format!("node{loader} --test {NODE_REPORTER}{}", self.node_files(tests));
        };
        let before = format!("pre{}", script.name);
        let before = manifest["scripts"].get(&before).map(|_| format!("npm run {} && ", word(&before)));
        let command = script.with_node_options(NODE_REPORTER);
        let is_only_node = command.starts_with("node ") && !command.contains("&&");
        // A script finds its package's programs on the `PATH`.
        let command = if is_only_node { command } else { format!("npm exec -c {}", word(&command)) };
        before.unwrap_or_default() + &command
    }

    /// Patterns for `tests`, unless Node finds them all by itself.
    fn node_files(self, tests: &[&str]) -> String {
        let tests: Vec<&str> = tests.iter().filter_map(|path| inside(self.folder, path)).collect();
        let is_found = |path: &&str| {
            path.ends_with("js") && (path.contains(".test.") || path.split('/').any(|name| name == "test"))
        };
        let pattern = |path: &&str| match (path.rfind(".test.").or(path.rfind(".spec.")), split(path).0) {
            (None, _) => format!(" {}", word(path)),
            (Some(at), "") => format!(" *{}", word(&path[at..])),
            (Some(at), folder) => format!(" {}/*{}", word(folder), word(&path[at..])),
        };
        match tests.iter().all(is_found) {
            true => String::new(),
            false => tests.iter().map(pattern).collect::<BTreeSet<_>>().into_iter().collect(),
        }
    }

    fn missing_packages(self, tree: &Tree) -> Option<String> {
        let manifest = self.manifest(tree);
        let needs_some = self.runner != Runner::Node
            || ["dependencies", "devDependencies"].iter().any(|key| manifest[key].is_object());
        let runner = if self.runner == Runner::Node { "" } else { self.runner.name() };
        let has_them = upward(self.folder).any(|folder| {
            tree.has(folder, &format!("node_modules/{runner}")) || tree.has(folder, ".pnp.cjs")
        });
        let folder = self.lock(tree).map_or(self.folder, |(folder, _)| folder);
        (needs_some && !has_them).then(|| {
            format!(
                "the tests need their packages: run `{} install` in {}",
                self.manager(tree),
                place(folder)
            )
        })
    }

    /// Whether the folder has a script or a config for the runner.
    fn is_set_up(self, tree: &Tree) -> bool {
        !Script::of(&self.manifest(tree), self.runner).is_empty() || !self.config(tree).is_empty()
    }

    fn is_dependency(self, tree: &Tree) -> bool {
        self.depends_on(tree, self.runner.name())
    }

    /// Whether a run here takes in the packages below, whatever scripts they have.
    fn gathers_packages(self, tree: &Tree) -> bool {
        if self.runner == Runner::Node {
            return Script::of(&self.manifest(tree), self.runner)
                .iter()
                .any(|it| it.text.ends_with("--test"));
        }
        let config = self.config(tree);
        let is_workspace = |end| tree.lists(self.folder, &format!("{}.workspace.{end}", self.runner.name()));
        let has_list = ["projects:", "projects\":", "workspace:"].iter().any(|key| config.contains(key));
        // Projects may also be kinds of test in one package.
        let has_members =
            tree.lists(self.folder, "pnpm-workspace.yaml") || !self.manifest(tree)["workspaces"].is_null();
        has_members && (has_list || ["ts", "mts", "js", "mjs", "json"].into_iter().any(is_workspace))
    }

    /// The text of the runner's settings in the folder.
    fn config(self, tree: &Tree) -> String {
        let name = self.runner.name();
        let files = ["ts", "mts", "cts", "js", "mjs", "cjs", "json"].into_iter().flat_map(|end| {
            let vite = Some(tree.text(self.folder, &format!("vite.config.{end}")));
            let vite = vite.filter(|text| self.runner == Runner::Vitest && text.contains("test:"));
            [tree.text(self.folder, &format!("{name}.config.{end}"))].into_iter().chain(vite)
        });
        files.chain(self.manifest(tree).get(name).map(Value::to_string)).collect()
    }

    fn depends_on(self, tree: &Tree, name: &str) -> bool {
        let manifest = self.manifest(tree);
        ["dependencies", "devDependencies"].iter().any(|key| manifest[key].get(name).is_some())
    }

    fn manifest(self, tree: &Tree) -> Value {
        serde_json::from_str(&tree.text(self.folder, MANIFEST)).unwrap_or_default()
    }

    fn manager(self, tree: &Tree) -> &'static str {
        self.lock(tree).map_or("npm", |(_, manager)| manager)
    }

    /// The folder of the nearest lock file, and its package manager.
    fn lock(&self, tree: &Tree) -> Option<(&str, &'static str)> {
        upward(self.folder).find_map(|folder| {
            let mut locks = MANAGERS.into_iter().chain([("package-lock.json", "npm")]);
            locks.find(|(lock, _)| tree.has(folder, lock)).map(|(_, manager)| (folder, manager))
        })
    }
}
