//! Node lists a test that has subtests only through them, so its own skip shows only in its source.

use std::sync::LazyLock;

use doctor::index::Test;
use regex::Regex;

use super::sources::SourceFile;

/// Whether `test` may be marked `todo`, or may call `skip` or `todo` on itself and still run a subtest.
pub(super) fn may_hide_its_skip(file: &SourceFile, test: &Test) -> bool {
    static CONTEXT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"([A-Za-z0-9_]+)(?::[^)]*)?\)? *(?:=>|\{)").expect("a valid regex"));
    static RETURN: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^[^\n]*?\)[; \t\n]*return").expect("a valid regex"));
    let head = &file.text[test.head.clone()];
    let Some(context) = CONTEXT.captures_iter(head).last() else { return false };
    let (mut own, mut from) = (Vec::new(), test.head.end);
    for inner in file.tests_inside(test) {
        own.extend(file.text.get(from..inner.head.start));
        from = from.max(inner.bytes.end);
    }
    own.extend(file.text.get(from..test.bytes.end));
    let calls = ["skip", "todo"].map(|call| format!("{}.{call}(", &context[1]));
    let hides = |(place, code): (usize, &&str)| {
        calls.iter().flat_map(|call| code.match_indices(call.as_str())).any(|(at, _)| {
            let is_own = !code[..at].ends_with(char::is_alphanumeric);
            let returns_first =
                place == 0 && (code[..at].ends_with("return ") || RETURN.is_match(&code[at..]));
            is_own && !returns_first
        })
    };
    ["{ todo: ", "{todo: ", ", todo: "].iter().any(|option| head.contains(option))
        && !head.contains("todo: false")
        || own.iter().enumerate().any(hides)
}
