//! Finds the script of a `package.json` that starts a runner, as it holds the project's own options.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::script::Runner;
use crate::source::split;

/// A script whose last command starts a runner.
pub(super) struct Script<'m> {
    pub name: &'m str,
    pub text: &'m str,
}

impl<'m> Script<'m> {
    /// The script that runs all of `runner`'s tests once: `test`, or else the one most like it.
    pub(super) fn of(manifest: &'m Value, runner: Runner) -> Option<Self> {
        const PREFERRED: [&str; 5] = ["test", "test:run", "test:ci", "test:all", "test:unit"];
        let scripts = manifest["scripts"].as_object()?;
        let all = scripts.iter().filter_map(|(name, text)| Some(Self { name, text: text.as_str()? }));
        let called_by_test = |name: &str| Self::test(manifest).is_some_and(|test| test.has(name));
        let rank = |script: &Self| {
            let preferred = PREFERRED.iter().position(|name| *name == script.name);
            preferred.or_else(|| called_by_test(script.name).then_some(PREFERRED.len()))
        };
        all.filter(|script| rank(script).is_some() && script.ends_with(runner)).min_by_key(rank)
    }

    /// The script that `npm test` runs.
    pub(super) fn test(manifest: &'m Value) -> Option<Self> {
        Some(Self { name: "test", text: manifest["scripts"]["test"].as_str()? })
    }

    /// Its text, with `options` in place of its reporters. Node takes none after a file.
    pub(super) fn with_node_options(&self, options: &str) -> String {
        static REPORTER: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r" +--test-reporter(?:-destination)?[= ]+\S+").expect("a valid regex")
        });
        let text = format!("{} ", REPORTER.replace_all(self.text, ""));
        let (before, after) = text.rsplit_once(" --test ").unwrap_or((&text, ""));
        format!("{before} --test {options} {after}").trim_end().to_owned()
    }

    /// Whether one of its words is `word`.
    pub(super) fn has(&self, word: &str) -> bool {
        self.text.split(' ').any(|it| it == word)
    }

    /// Whether the last command is `runner`, so that options added to the script reach it.
    fn ends_with(&self, runner: Runner) -> bool {
        let last = self.text.rsplit("&&").next().unwrap_or_default();
        let words = shlex::split(last).unwrap_or_default();
        let has = |name: &str| words.iter().any(|word| split(word).1.trim_end_matches(".js") == name);
        let is_plain =
            !last.contains([';', '|', '>']) && !last.contains("--outputFile") && !self.text.contains("cd ");
        let never_ends = ["watch", "dev", "--watch", "--watchAll", "--ui"]
            .iter()
            .any(|it| words.contains(&(*it).to_owned()));
        is_plain
            && !never_ends
            && match runner {
                Runner::Vitest => has("vitest"),
                Runner::Jest => has("jest") || (has("react-scripts") || has("craco")) && has("test"),
                Runner::Node => has("--test"),
            }
    }
}
