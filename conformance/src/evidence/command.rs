//! One `[[tests]]` table: a command that runs a project's tests, and where its results turn up.

use std::path::Path;

use serde::Deserialize;

const REPORT: &str = "{report}";

/// One `[[tests]]` table of `conformance.toml`.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct TestCommand {
    /// For `sh -c`. `{report}` stands for a file that it writes its results to.
    pub run: String,
    /// A glob of the files that it writes its results to, where it cannot be told.
    pub report: Option<String>,
    /// How the results are written.
    #[serde(default)]
    pub format: Format,
}

/// How a runner writes its results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Format {
    /// JUnit XML.
    #[default]
    Junit,
    /// What `cargo test` prints.
    Libtest,
    /// What `go test -json` prints.
    GoJson,
    /// What `jest --json` writes.
    JestJson,
}

impl TestCommand {
    /// Why this table can never give results, if so.
    pub(crate) fn problem(&self) -> Option<String> {
        let run = &self.run;
        if run.trim().is_empty() {
            return Some("`run` is empty".to_owned());
        }
        match &self.report {
            Some(glob) => glob::Pattern::new(glob)
                .err()
                .map(|error| format!("`report = \"{glob}\"` is no glob: {}", error.msg)),
            None => (self.format == Format::Junit && !self.names_report()).then(|| {
                format!(
                    "nothing says where `{run}` leaves its results: have it write JUnit XML to `{REPORT}`, \
                     or set `report = \"GLOB\"`, `format = \"libtest\"` or `format = \"go-json\"`"
                )
            }),
        }
    }

    pub(super) fn names_report(&self) -> bool {
        self.run.contains(REPORT)
    }

    /// The command with `report` for each `{report}`, as one word whatever quotes stand around it.
    pub(super) fn script(&self, report: &Path) -> String {
        let path = report.to_string_lossy();
        let is_plain =
            path.chars().all(|character| character.is_alphanumeric() || "/._-".contains(character));
        let quoted = format!("'{}'", path.replace('\'', r"'\''"));
        let mut script = String::new();
        let mut open_quote = None;
        for (index, piece) in self.run.split(REPORT).enumerate() {
            match open_quote {
                _ if index == 0 => {}
                _ if is_plain => script += &path,
                Some(quote) => script += &format!("{quote}{quoted}{quote}"),
                None => script += &quoted,
            }
            script += piece;
            open_quote = quote_after(piece, open_quote);
        }
        script
    }

    /// The folder that the command moves into first, as in `cd web && npm test`.
    pub(super) fn folder(&self) -> Option<String> {
        let (first, rest) = self.run.split_once("&&")?;
        let [verb, folder] = <[String; 2]>::try_from(shlex::split(first)?).ok()?;
        (verb == "cd" && !rest.contains("cd ")).then_some(folder)
    }
}

/// The quote that is open after `text`, given the one that was open before it.
fn quote_after(text: &str, mut open: Option<char>) -> Option<char> {
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        match (character, open) {
            ('\\', None | Some('"')) => drop(characters.next()),
            ('\'' | '"', None) => open = Some(character),
            _ if open == Some(character) => open = None,
            _ => {}
        }
    }
    open
}

#[cfg(test)]
mod tests {
    use super::*;

    fn command(run: &str) -> TestCommand {
        TestCommand { run: run.to_owned(), report: None, format: Format::Junit }
    }

    #[test]
    fn the_report_is_one_word_in_any_quotes() {
        let path = "/tmp/it's $a \"b\"/r.xml";
        for run in ["t --to={report}", "t '--to={report}'", "t \"--to={report}\"", "t --to=\"{report}\""] {
            let script = command(run).script(Path::new(path));
            assert_eq!(shlex::split(&script).unwrap(), ["t".to_owned(), format!("--to={path}")], "{run}");
        }
    }

    #[test]
    fn junit_needs_a_place_for_its_report() {
        assert!(command("pytest").problem().unwrap().contains("{report}"));
        assert_eq!(command("pytest --junitxml={report}").problem(), None);
        assert_eq!(TestCommand { format: Format::Libtest, ..command("cargo test") }.problem(), None);
        assert!(TestCommand { report: Some("a/***".to_owned()), ..command("t") }.problem().is_some());
    }

    #[test]
    fn only_a_single_leading_cd_names_a_folder() {
        assert_eq!(command("cd 'my web' && npm test").folder().as_deref(), Some("my web"));
        assert_eq!(command("cd a && t && cd ../b && t").folder(), None);
        assert_eq!(command("npm ci && npm test").folder(), None);
    }
}
