//! GitHub Actions: its annotations, and output that its runner cannot take for a command.

use std::borrow::Cow;
use std::path::Path;

use spec_codegen::diagnostic::Diagnostic;
use spec_codegen::inputs::relative;

use super::text::counted;
use super::{errors, explained, printable};
use crate::judgement::{Judged, Verdict};
use crate::workflow::inert;

/// GitHub keeps no more than this for a whole job.
const MOST_ANNOTATIONS: usize = 50;

/// An `::error` line for each error, and for each result that does not hold. Failures come first.
pub(crate) fn annotations(root: &Path, diagnostics: &[Diagnostic], results: &[Judged]) -> String {
    let repository = root.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(root);
    let annotation = |path: &str, line: u32, title: &str, message: &str| {
        let file = property(&relative(repository, &root.join(path)));
        let place = if path.is_empty() { String::new() } else { format!("file={file},line={line},") };
        format!("::error {place}title={}::{}\n", property(title), data(message))
    };
    let of_error = |error: &Diagnostic| annotation(&error.path, error.line, &error.rule, &explained(error));
    let of_result = |Judged { id, verdict, path, line, message, .. }: &Judged| {
        annotation(path, *line, &format!("{}: {id}", verdict.name()), message)
    };
    let errors = errors(diagnostics);
    let red = results.iter().filter(|result| !result.verdict.holds());
    let (failed, unproven): (Vec<_>, Vec<_>) = red.partition(|result| result.verdict == Verdict::Failed);
    let left_out = (failed.len() + errors.len() + unproven.len()).saturating_sub(MOST_ANNOTATIONS);
    let (failed, unproven) = (failed.into_iter().map(of_result), unproven.into_iter().map(of_result));
    let all = failed.chain(errors.into_iter().map(of_error)).chain(unproven);
    let mut lines: String = all.take(MOST_ANNOTATIONS).collect();
    if left_out > 0 {
        lines += &format!("::notice::{} got no annotation\n", counted(left_out, "more failure"));
    }
    lines
}

/// Styled text with no command in it. A style could stand inside one, so text that has any loses its styles.
pub(crate) fn inert_text(text: &str) -> String {
    let plain = anstream::adapter::strip_str(text).to_string();
    match (inert(text), inert(&plain)) {
        (Cow::Borrowed(text), Cow::Borrowed(_)) => text.to_owned(),
        (_, plain) => plain.into_owned(),
    }
}

/// The same JSON, spelt without `##[`. No line of JSON starts with a colon.
pub(crate) fn inert_json(json: &str) -> String {
    json.replace("##[", r"##\u005b")
}

fn data(text: &str) -> String {
    printable(text).replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn annotated(errors: &[Diagnostic]) -> String {
        let repository = tempfile::tempdir().unwrap();
        std::fs::write(repository.path().join(".git"), "").unwrap();
        annotations(&repository.path().join("app"), errors, &[])
    }

    #[test]
    fn an_annotation_is_one_line_about_a_file_of_the_repository() {
        let error = Diagnostic::at_line("rule", "a,b:c.md", 3, "100%0A\r\n::warning::x").with_help("mend it");
        assert_eq!(
            annotated(&[
                error.clone(),
                error.into_warning(),
                Diagnostic::at_line("build", "", 1, "it failed")
            ]),
            "::error file=app/a%2Cb%3Ac.md,line=3,title=rule::100%250A%0A::warning::x%0Amend it\n\
             ::error title=build::it failed\n"
        );
    }

    #[test]
    fn annotations_beyond_the_limit_are_counted() {
        let lines = annotated(&vec![Diagnostic::at_line("rule", "a.md", 1, "bad"); MOST_ANNOTATIONS + 2]);
        assert_eq!(lines.matches("::error").count(), MOST_ANNOTATIONS);
        assert!(lines.ends_with("::notice::2 more failures got no annotation\n"), "{lines}");
    }

    #[test]
    fn no_text_is_left_that_starts_a_command() {
        for (text, inert) in [
            ("::add-mask::x", r":\:add-mask::x"),
            ("a\n \t\u{a0}::error::x", "a\n \t\u{a0}:\\:error::x"),
            ("a\r::error::x", "a\r:\\:error::x"),
            ("\x1b[1m:\x1b[0m:error::x", r":\:error::x"),
            ("a\x1b]\n::error::x\x07b", "ab"),
            ("got ###[error]x ##[group]y", r"got ###\[error]x ##\[group]y"),
            ("\x1b[1mauth::login\x1b[0m #[test]", "\x1b[1mauth::login\x1b[0m #[test]"),
        ] {
            assert_eq!(inert_text(text), inert);
        }
    }

    #[test]
    fn inert_json_means_the_same() {
        let value = serde_json::json!({"##[a]": ["\\##[error]x"]});
        let inert = inert_json(&value.to_string());
        assert!(!inert.contains("##["), "{inert}");
        assert_eq!(serde_json::from_str::<serde_json::Value>(&inert).unwrap(), value);
    }
}
