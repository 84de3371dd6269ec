//! Finds the script of a `package.json` that starts a runner, as it holds the project's own options.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::script::Runner;
use crate::source::split;

/// A script whose last command starts a runner.
#[derive(Clone, Copy)]
pub(super) struct Script<'m> {
    pub name: &'m str,
    pub text: &'m str,
}

impl<'m> Script<'m> {
    /// The scripts that together run all of `runner`'s tests once: `test`, those that it calls, or the one most
    /// like it.
    pub(super) fn of(manifest: &'m Value, runner: Runner) -> Vec<Self> {
        const PREFERRED: [&str; 5] = ["test", "test:run", "test:ci", "test:all", "test:unit"];
        let scripts = manifest["scripts"].as_object().into_iter().flatten();
        let all = scripts.filter_map(|(name, text)| Some(Self { name, text: text.as_str()? }));
        let mut runs: Vec<Self> = all.flat_map(|script| script.runs_of(runner)).collect();
        let has = |name: &str| runs.iter().any(|script| script.name == name);
        let is_called = |script: &Self| Self::test(manifest).is_some_and(|test| test.calls(script.name));
        let preferred = PREFERRED.into_iter().find(|name| has(name));
        match preferred.filter(|name| *name == "test" || !runs.iter().any(is_called)) {
            Some(name) => runs.retain(|script| script.name == name),
            None => runs.retain(is_called),
        }
        runs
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

    /// Whether it names the script `name`, also as npm-run-all's `test:*`.
    fn calls(&self, name: &str) -> bool {
        let mut patterns = self.text.split([' ', '"', '\'']).filter_map(|word| word.strip_suffix(":*"));
        self.has(name) || patterns.any(|group| name.rsplit_once(':').is_some_and(|(own, _)| own == group))
    }

    /// Its parts that end with `runner`. Only Node's commands are copied out, so only those can be cut apart.
    fn runs_of(self, runner: Runner) -> Vec<Self> {
        let cuts = self.text.match_indices("&&").map(|(at, _)| at).filter(|_| runner == Runner::Node);
        let mut start = 0;
        let run_to = |end: usize| {
            let part = Self { text: self.text[start..end].trim(), ..self };
            part.ends_with(runner).then(|| start = end + "&&".len()).map(|()| part)
        };
        cuts.chain([self.text.len()]).filter_map(run_to).collect()
    }

    /// Whether the last command is `runner`, so that options added to the script reach it.
    fn ends_with(&self, runner: Runner) -> bool {
        let last = self.text.rsplit("&&").next().unwrap_or_default();
        let words = shlex::split(last).unwrap_or_default();
        let has = |name: &str| words.iter().any(|word| split(word).1.trim_end_matches(".js") == name);
        // After its own `--`, Jest takes options for paths.
        let takes_options = runner != Runner::Jest || !last.contains(" -- ");
        let is_plain =
            !last.contains([';', '|', '>']) && !last.contains("--outputFile") && !self.text.contains("cd ");
        let never_ends = ["watch", "dev", "--watch", "--watchAll", "--ui"]
            .iter()
            .any(|it| words.contains(&(*it).to_owned()));
        is_plain
            && takes_options
            && !never_ends
            && match runner {
                Runner::Vitest => has("vitest"),
                Runner::Jest => has("jest") || (has("react-scripts") || has("craco")) && has("test"),
                Runner::Node => has("--test"),
            }
    }
}
