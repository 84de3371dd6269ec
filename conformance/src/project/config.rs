//! `conformance.toml`, as it is written.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use spec_codegen::diagnostic::Diagnostic;
use spec_codegen::source::{Arena, Source};

use crate::evidence::TestCommand;

pub(crate) const FILE: &str = spec_codegen::inputs::CONFIG_FILE;

/// Every key is optional. Paths are relative to the project root.
#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Config {
    pub(crate) specs: Option<Vec<String>>,
    pub(crate) steps: Option<Vec<String>>,
    pub(crate) fixtures: String,
    #[serde(deserialize_with = "timeout")]
    pub(crate) timeout: Duration,
    pub(crate) build: Option<String>,
    #[serde(deserialize_with = "variable_names")]
    pub(crate) pass_env: Vec<String>,
    pub(crate) programs: BTreeMap<String, String>,
    #[serde(deserialize_with = "test_commands")]
    pub(crate) tests: Vec<TestCommand>,
    pub(crate) rust: Option<Rust>,
}

/// The `[rust]` table.
#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Rust {
    /// The folder of the test target, whose last part is the target's name.
    pub(crate) suite: String,
    pub(crate) cargo_args: Vec<String>,
    /// The command that messages tell people to run.
    pub(crate) command: String,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            specs: None,
            steps: None,
            fixtures: "openspec/fixtures".to_owned(),
            timeout: Duration::from_secs(30),
            build: None,
            pass_env: Vec::new(),
            programs: BTreeMap::new(),
            tests: Vec::new(),
            rust: None,
        }
    }
}

impl Default for Rust {
    fn default() -> Self {
        Self {
            suite: "tests/conformance".to_owned(),
            cargo_args: Vec::new(),
            command: "spk conformance".to_owned(),
        }
    }
}

impl Config {
    /// A project with no config has the defaults. `must_exist` picks among the listed specs and steps.
    pub(crate) fn read(root: &Path, must_exist: fn(&str) -> bool) -> Result<Self, Diagnostic> {
        if root.join(FILE).symlink_metadata().is_err() {
            return Ok(Self::default());
        }
        let arena = Arena::new();
        let source = Source::load(&arena, root, FILE)?;
        let config = Self::parse(source)?;
        let mut listed = config.specs.iter().chain(&config.steps).flatten();
        match listed.find(|path| must_exist(path) && !root.join(path).exists()) {
            None => Ok(config),
            Some(path) => {
                let at = source.text.find(&format!("{path}\"")).map(|at| &source.text[at..at + path.len()]);
                let message = format!("`{path}` does not exist under the project root");
                Err(Diagnostic::error("config", source, at.unwrap_or_default(), message))
            }
        }
    }

    fn parse(source: &Source) -> Result<Self, Diagnostic> {
        toml::from_str(source.text).map_err(|error| {
            let at = error.span().and_then(|span| source.text.get(span)).unwrap_or_default();
            let fault = Diagnostic::error("config", source, at, error.message());
            let line = source.line(fault.line);
            match line.chars().find(|character| "“”‘’＝，［］\u{a0}\u{3000}".contains(*character))
            {
                Some(odd) => {
                    fault.with_help(format!("this line has {odd:?}, where TOML needs its ASCII form"))
                }
                None => fault,
            }
        })
    }
}

fn timeout<'de, D: Deserializer<'de>>(from: D) -> Result<Duration, D::Error> {
    let text = String::deserialize(from).ok();
    let duration = text.and_then(|text| humantime::parse_duration(&text).ok());
    duration.filter(|duration| duration.as_millis() > 0).ok_or_else(|| {
        D::Error::custom("`timeout` needs a time above zero with its unit, such as \"30s\" or \"2m\"")
    })
}

fn variable_names<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    let names = Vec::<String>::deserialize(from)?;
    match names.iter().find(|name| name.is_empty() || name.contains(['=', '$', '*', ' '])) {
        Some(name) => {
            Err(D::Error::custom(format!("`pass-env` lists names of variables, and `{name}` is none")))
        }
        None => Ok(names),
    }
}

fn test_commands<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<TestCommand>, D::Error> {
    let commands = Vec::<TestCommand>::deserialize(from)?;
    commands
        .iter()
        .find_map(TestCommand::problem)
        .map_or(Ok(commands), |problem| Err(D::Error::custom(problem)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Config, Diagnostic> {
        Config::parse(Source::new(&Arena::new(), FILE, text))
    }

    fn refuse(text: &str, line: u32, cause: &str) {
        let fault = parse(text).unwrap_err();
        assert_eq!(fault.line, line, "{fault:?}");
        assert!(format!("{} {:?}", fault.message, fault.help).contains(cause), "{fault:?}");
    }

    /// Every key of the first released format. Later releases have to read this.
    #[test]
    fn every_key_is_read_as_windows_saves_it() {
        let text = "\u{feff}specs = ['a']\nsteps = ['b.md']\nfixtures = 'c'\ntimeout = '1m 30s'\nbuild = 'make'\n\
            pass-env = ['D']\n[programs]\ntodo = './todo'\n[[tests]]\nrun = 'go test'\nformat = 'go-json'\n\
            [[tests]]\nrun = 'mvn'\nreport = '*.xml'\n[rust]\nsuite = 'e'\ncargo-args = ['-q']\ncommand = 'f'\n";
        let config = parse(&text.replace('\n', "\r\n")).unwrap();
        assert_eq!(format!("{config:?}"), format!("{:?}", parse(&text[3..]).unwrap()));
        assert_eq!((config.timeout.as_secs(), config.tests.len()), (90, 2));
        assert_eq!(config.rust.unwrap().cargo_args, ["-q"]);
    }

    #[test]
    fn a_fault_is_named_at_its_line() {
        refuse("\ntimout = '1s'", 2, "timout");
        refuse("pass-env = ['A=B']", 1, "`A=B`");
        refuse("timeout = 30", 1, "\"30s\"");
        refuse("timeout = '0s'", 1, "above zero");
        refuse("\n\nbuild = “make”", 3, "ASCII");
        refuse("[rust]\nsuit = 'a'", 2, "suit");
        refuse("[[tests]]\nrun = 'pytest'", 1, "{report}");
    }
}
