//! A project in a temporary folder, whose spec is made from the links in its source.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use regex::Regex;
use serde_json::Value;
use tempfile::TempDir;

/// The folders under `target/runners` that hold programs.
const PROGRAMS: [&str; 4] = ["python/bin", "node/node_modules/.bin", "go/bin", "debian/usr/bin"];

pub(crate) struct Project {
    folder: TempDir,
    /// Each scenario's title, with its `TEST` bullet if it has one.
    scenarios: BTreeMap<String, String>,
}

/// What `spk conformance --json` gave.
pub(crate) struct Run(Value);

impl Project {
    pub(crate) fn new() -> Self {
        let folder = tempfile::Builder::new().prefix("project").tempdir().unwrap();
        Self { folder, scenarios: BTreeMap::new() }
    }

    /// Writes a file less its margin, and adds a scenario for each link in it.
    pub(crate) fn file(mut self, path: &str, text: &str) -> Self {
        let lines = text.trim_start_matches('\n');
        let margin = &lines[..lines.len() - lines.trim_start().len()];
        let text: Vec<&str> = lines.lines().map(|line| line.strip_prefix(margin).unwrap_or(line)).collect();
        let text = text.join("\n").trim_end().to_owned() + "\n";
        let links = Regex::new(r"spec: demo::(\w+)").unwrap();
        self.scenarios.extend(links.captures_iter(&text).map(|link| (link[1].to_owned(), String::new())));
        let path = self.folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
        self
    }

    /// Adds a scenario that a `TEST` bullet links to `test`.
    pub(crate) fn bullet(mut self, title: &str, test: &str) -> Self {
        self.scenarios.insert(title.to_owned(), format!("- **TEST** `{test}`\n"));
        self
    }

    /// Runs spk with `tests` as its `[[tests]]` table, and checks each verdict against its title.
    #[track_caller]
    pub(crate) fn judge(self, tests: &str) -> Run {
        self.file("conformance.toml", &format!("[[tests]]\n{tests}")).judge_by_config()
    }

    /// The same, with the config that `spk init` writes.
    #[track_caller]
    pub(crate) fn judge_after_init(self) -> Run {
        assert!(self.spk().arg("init").output().unwrap().status.success());
        self.judge_by_config()
    }

    #[track_caller]
    fn judge_by_config(self) -> Run {
        let mut spec = "# Demo\n\n## Purpose\n\nLinks.\n\n## Requirements\n\n### Requirement: Links\n\nThey SHALL hold.\n".to_owned();
        for (title, bullet) in &self.scenarios {
            spec += &format!(
                "\n#### Scenario: {title}\n- **WHEN** fog rolls in\n- **THEN** horns sound\n{bullet}"
            );
        }
        let project = self.file("openspec/specs/demo/spec.md", &spec);
        let output = project.spk().args(["conformance", "--json"]).output().unwrap();
        let envelope: Value = serde_json::from_slice(&output.stdout).unwrap();
        let results = envelope["data"]["results"].as_array().unwrap_or_else(|| panic!("{envelope:#}"));
        let is_wrong = |result: &&Value| !title_of(result).starts_with(result["verdict"].as_str().unwrap());
        let wrong: Vec<&Value> = results.iter().filter(is_wrong).collect();
        assert!(wrong.is_empty(), "{:#}\n{:#}", serde_json::json!(wrong), envelope["data"]["diagnostics"]);
        assert_eq!(results.len(), project.scenarios.len());
        Run(envelope["data"].clone())
    }

    fn spk(&self) -> Command {
        let mut spk = Command::new(env!("CARGO_BIN_EXE_spk"));
        let path = std::env::var_os("PATH").unwrap();
        let folders =
            PROGRAMS.iter().map(|folder| runners().join(folder)).chain(std::env::split_paths(&path));
        spk.current_dir(self.folder.path()).env("PATH", std::env::join_paths(folders).unwrap());
        // The project's own Cargo and nextest must not take up the settings of those that run this test.
        for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("NEXTEST")) {
            spk.env_remove(name);
        }
        spk.env_remove("CARGO_TARGET_DIR").env("CARGO_NET_OFFLINE", "true");
        spk.env("NODE_PATH", runners().join("node/node_modules"));
        spk.env("GOTOOLCHAIN", "local").env("GOPROXY", "off").env("GOCACHE", runners().join("go-cache"));
        spk
    }
}

impl Run {
    #[track_caller]
    pub(crate) fn says(self, title: &str, part: &str) -> Self {
        let result = self.0["results"].as_array().unwrap().iter().find(|result| title_of(result) == title);
        let message = result.unwrap()["message"].as_str().unwrap();
        assert!(message.contains(part), "{message}");
        self
    }

    #[track_caller]
    pub(crate) fn has_no_error(self) -> Self {
        assert_eq!(self.errors(), "");
        self
    }

    /// Checks that the run's errors, with their help, hold `part`. A missing runner does not.
    #[track_caller]
    pub(crate) fn has_error(self, part: &str) -> Self {
        assert!(self.errors().contains(part), "{}", self.errors());
        self
    }

    fn errors(&self) -> String {
        let diagnostics = self.0["diagnostics"].as_array().unwrap().iter();
        diagnostics.filter(|found| found["severity"] == "error").map(|error| format!("{error:#}")).collect()
    }
}

fn title_of(result: &Value) -> &str {
    result["id"].as_str().unwrap().rsplit("::").next().unwrap()
}

pub(crate) fn runners() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../target/runners")
}
