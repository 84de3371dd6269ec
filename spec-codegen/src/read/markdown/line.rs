//! The marks at the start of a line: its margin, a bullet, the hashes of a heading.

const TAB_STOP: usize = 4;

/// One line, split after its indentation and blockquote marks.
#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    /// The whole line, without its end.
    pub raw: &'a str,
    /// What follows the margin, trimmed.
    pub text: &'a str,
    /// The margin's width in columns.
    pub indent: usize,
    /// Whether the margin holds a `>`.
    pub quoted: bool,
}

impl<'a> Line<'a> {
    /// The first line of `text`, and the lines after it.
    pub(crate) fn first(text: &'a str) -> (Self, &'a str) {
        let (raw, rest) = first_line(text);
        let (indent, inside) = skip_margin(raw, true, usize::MAX);
        let quoted = raw.as_bytes()[..raw.len() - inside.len()].contains(&b'>');
        (Self { raw, text: after_comments(inside.trim_end_matches(is_blank)), indent, quoted }, rest)
    }
}

/// The first line of `text` without its end, and the lines after it.
pub(crate) fn first_line(text: &str) -> (&str, &str) {
    match memchr::memchr(b'\n', text.as_bytes()) {
        Some(end) => (&text[..end], &text[end + 1..]),
        None => text.split_at(text.len()),
    }
}

/// Skips up to `limit` columns of indentation and, if `quotes`, blockquote marks. Gives their width.
pub(crate) fn skip_margin(line: &str, quotes: bool, limit: usize) -> (usize, &str) {
    let mut width = 0;
    for (at, c) in line.char_indices() {
        width += match c {
            _ if width >= limit => return (width, &line[at..]),
            ' ' => 1,
            '\t' => TAB_STOP - width % TAB_STOP,
            '\u{3000}' => 2,
            '>' if quotes => 1,
            _ if is_invisible(c) => 0,
            _ if c.is_whitespace() => 1,
            _ => return (width, &line[at..]),
        };
    }
    (width, &line[line.len()..])
}

/// What follows a list marker and any task box, if `text` starts with one.
pub(crate) fn after_bullet(text: &str) -> Option<&str> {
    let number = text.bytes().take_while(u8::is_ascii_digit).count();
    let after = match number {
        0 => text.strip_prefix(['-', '*', '+', '•', '◦', '・', '·', '–', '—', '－', '＊'])?,
        1..=9 => text[number..].strip_prefix(['.', ')', '、', '．', '）'])?,
        _ => return None,
    };
    let marker = &text[..text.len() - after.len()];
    let spaced = after.starts_with(char::is_whitespace) || after.is_empty() && number == 0;
    let needs_no_space =
        marker.ends_with(['•', '・', '、', '）']) || marker != "*" && after.starts_with("**");
    let content = (spaced || needs_no_space).then(|| trim(after))?;
    let task = ["[ ] ", "[x] ", "[X] "].iter().find_map(|task| content.strip_prefix(task));
    Some(after_comments(task.map_or(content, trim)))
}

/// `text` without the comments in front of its content. A line of nothing but comments keeps its last.
fn after_comments(mut text: &str) -> &str {
    while let Some((_, after)) = text.strip_prefix("<!--").and_then(|comment| comment.split_once("-->"))
        && !after.is_empty()
    {
        text = after.trim_start_matches(is_blank);
    }
    text
}

/// The hashes that open a line, and the title after them.
pub(crate) struct Hashes<'a> {
    pub level: u8,
    pub title: &'a str,
    /// Whether Markdown takes the line for a heading: one to six `#`, then a space.
    pub well_formed: bool,
}

/// Reads `text` as a heading, however badly it is typed.
pub(crate) fn hashes(text: &str) -> Option<Hashes<'_>> {
    let after = text.strip_prefix(['#', '＃'])?.trim_start_matches(['#', '＃']);
    let marks = &text[..text.len() - after.len()];
    let spaced = after.is_empty() || after.trim_start_matches(is_invisible).starts_with(char::is_whitespace);
    let unclosed = after.trim_end_matches('#');
    Some(Hashes {
        level: marks.chars().take(6).count() as u8,
        title: trim(if unclosed.ends_with(is_blank) { unclosed } else { after }),
        well_formed: spaced && marks.len() <= 6 && marks.is_ascii(),
    })
}

/// Whether `text` is a thematic break, such as `---`.
pub(crate) fn is_rule(text: &str) -> bool {
    let Some(mark @ (b'-' | b'*' | b'_')) = text.bytes().next() else { return false };
    text.bytes().all(|byte| byte == mark || byte == b' ')
        && text.bytes().filter(|&byte| byte == mark).count() >= 3
}

/// `text` without the blanks around it.
pub(crate) fn trim(text: &str) -> &str {
    text.trim_matches(is_blank)
}

/// Whether `c` leaves no ink.
pub(crate) fn is_blank(c: char) -> bool {
    c.is_whitespace() || !c.is_ascii() && is_invisible(c)
}

/// Whether `c` has no width: editors and web pages leave these behind unseen.
pub(crate) fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}' | '\u{feff}')
}

/// Whether `c` belongs to a script that puts no spaces between words.
pub(crate) fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}')
}

/// The part of `whole` from the start of `first` to the end of `last`, which are both slices of it.
pub(crate) fn span<'a>(whole: &'a str, first: &str, last: &str) -> &'a str {
    let offset = |part: &str| part.as_ptr().addr() - whole.as_ptr().addr();
    &whole[offset(first)..offset(last) + last.len()]
}
