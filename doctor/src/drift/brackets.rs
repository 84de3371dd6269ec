//! Takes text apart at its brackets, for signatures and lists in `SPEC.md` and in code alike.

/// What the bracket that `text` starts with holds, and what follows it.
pub(crate) fn group(text: &str) -> Option<(&str, &str)> {
    text.starts_with(['(', '[', '{', '<']).then_some(())?;
    let (end, _) = top_level(text).nth(1)?;
    Some((&text[1..end], &text[end + 1..]))
}

/// The parts between the separators that no bracket or quote holds, trimmed, less the empty ones.
pub(crate) fn split(text: &str, separator: char) -> Vec<&str> {
    let ends = top_level(text).filter(|&(_, c)| c == separator).map(|(at, _)| at).chain([text.len()]);
    let mut start = 0;
    let parts = ends.map(|end| text[std::mem::replace(&mut start, end + 1)..end].trim());
    parts.filter(|part| !part.is_empty()).collect()
}

/// Each character that no bracket or quote holds, the outermost brackets included.
pub(crate) fn top_level(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut open: Vec<char> = Vec::new();
    let mut quoted_until = 0;
    text.char_indices().filter(move |&(at, c)| {
        if at < quoted_until {
            return false;
        }
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        let follows_a_word = before.ends_with(|c: char| c.is_alphanumeric());
        match c {
            // A lifetime or an apostrophe opens no string.
            '\'' if follows_a_word || before.ends_with(['&', '<']) => {}
            '"' | '\'' => {
                let end = after.match_indices(c).find(|&(end, _)| !after[..end].ends_with('\\'));
                quoted_until = end.map_or(0, |(end, _)| at + end + 2);
            }
            '<' if at > 0 && !follows_a_word && !before.ends_with(':') => {}
            '(' | '[' | '{' | '<' => {
                open.push(c);
                return open.len() == 1;
            }
            '>' if open.last() == Some(&'<') && !before.ends_with(['-', '=']) => _ = open.pop(),
            ')' | ']' | '}' => while open.pop() == Some('<') {},
            _ => {}
        }
        open.is_empty()
    })
}
