//! Keeps what a program printed from acting as a workflow command of GitHub Actions.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

/// Whether a runner of GitHub Actions reads this process's output.
pub(crate) fn is_running() -> bool {
    std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}

/// `text` with a backslash in whatever would start a command: `::` first on a line, or `##[` anywhere.
pub(crate) fn inert(text: &str) -> Cow<'_, str> {
    static MARK: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?mR)(^\s*:)(:)|(##)(\[)").expect("a valid regex"));
    MARK.replace_all(text, r"$1$3\$2$4")
}
