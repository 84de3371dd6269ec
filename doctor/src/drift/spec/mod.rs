//! Reads `SPEC.md` by lines into its sections and their items.

pub(crate) mod markup;

use std::collections::{HashMap, HashSet};

use spec_codegen::diagnostic::Diagnostic;
use spec_codegen::source::Source;

use super::Section;

/// A bare line with more words than this is a sentence that happens to start with `§`.
const MAX_TITLE_WORDS: usize = 8;
/// A bullet has its arrow within this many lines, if it has one.
const MAX_BULLET_LINES: usize = 8;

/// The parts of `SPEC.md` that are checked.
pub(crate) struct Spec<'a> {
    pub(crate) source: &'a Source<'a>,
    pub(crate) invariants: Vec<Invariant<'a>>,
    pub(crate) interfaces: Vec<InterfaceLine<'a>>,
    pub(crate) tasks: Vec<Task<'a>>,
    pub(crate) warnings: Vec<Diagnostic>,
}

pub(crate) struct Invariant<'a> {
    pub(crate) id: String,
    /// Its own line, and all that follow up to the next invariant.
    pub(crate) lines: Vec<&'a str>,
}

/// A line of §I that says something.
pub(crate) struct InterfaceLine<'a> {
    pub(crate) text: &'a str,
    /// The subheading, table header or parent bullet that it stands under, or nothing.
    pub(crate) topic: &'a str,
    /// The bullet that it is the wrapped rest of, up to this line.
    pub(crate) runs_on_from: Vec<&'a str>,
}

pub(crate) struct Task<'a> {
    pub(crate) id: String,
    pub(crate) line: u32,
    pub(crate) status: Option<Status>,
    /// What follows its id, with any indented lines under it.
    pub(crate) text: &'a str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Status {
    Done,
    InProgress,
    Pending,
}

impl<'a> Spec<'a> {
    pub(crate) fn read(source: &'a Source<'a>) -> Self {
        let mut lines: [Vec<&str>; 3] = Default::default();
        let mut current = None;
        for line in source.text.lines() {
            match (section_letter(line), current) {
                (Some(letter), _) => current = letter.parse::<Section>().ok(),
                (None, Some(section)) => lines[section as usize].push(line),
                (None, None) => {}
            }
        }
        let [invariants, interfaces, tasks] = lines;
        let mut spec = Self {
            source,
            invariants: Vec::new(),
            interfaces: interface_lines(&interfaces),
            tasks: Vec::new(),
            warnings: Vec::new(),
        };
        spec.read_invariants(&invariants);
        spec.read_tasks(&tasks);
        spec
    }

    pub(crate) fn count(&self, section: Section) -> usize {
        match section {
            Section::V => self.invariants.len(),
            Section::I => self.interfaces.len(),
            Section::T => self.tasks.len(),
        }
    }

    fn read_invariants(&mut self, lines: &[&'a str]) {
        let spelled = |line| leading_id(line, 'V').map(|(id, _)| id);
        let spelled_ids: HashSet<String> = lines.iter().copied().filter_map(spelled).collect();
        let numbered = |line| {
            let number = regex!(r"^ ?([0-9]+)[.)] ").captures(line)?;
            Some(format!("V{}", &number[1])).filter(|id| !spelled_ids.contains(id))
        };
        let mut positions = HashMap::new();
        let mut current = None;
        for &line in lines {
            if let Some(id) = spelled(line).or_else(|| numbered(line)) {
                let position = *positions.entry(id.clone()).or_insert(self.invariants.len());
                if position == self.invariants.len() {
                    self.invariants.push(Invariant { id, lines: Vec::new() });
                } else if markup::indent(line) == 0 {
                    self.warn_of_repeat(&id, line);
                } else {
                    // An indented line that starts by citing an earlier invariant is a wrapped sentence.
                    self.invariants[current.unwrap_or(position)].lines.push(line);
                    continue;
                }
                current = Some(position);
            }
            if let Some(position) = current {
                self.invariants[position].lines.push(line);
            }
        }
    }

    fn read_tasks(&mut self, lines: &[&'a str]) {
        let mut seen = HashSet::new();
        for (index, &line) in lines.iter().enumerate() {
            let Some((id, rest)) = leading_id(line, 'T') else { continue };
            let status = status_in(&line[..line.len() - rest.len()], rest);
            if !seen.insert(id.clone()) {
                if status.is_none() {
                    continue;
                }
                self.warn_of_repeat(&id, line);
            }
            let continues =
                |next: &&&str| markup::indent(next) > markup::indent(line) && leading_id(next, 'T').is_none();
            let last = lines[index + 1..].iter().take_while(continues).last().unwrap_or(&line);
            let number = self.source.line_of(line);
            let text = &self.source.lines(number, self.source.line_of(last))[line.len() - rest.len()..];
            self.tasks.push(Task { id, line: number, status, text });
        }
    }

    fn warn_of_repeat(&mut self, id: &str, line: &str) {
        let warning = Diagnostic::warning("repeated_id", self.source, line, format!("{id} is used twice"));
        self.warnings.push(warning.with_help("give one of them a new number"));
    }
}

/// The letter of the section that `line` opens.
fn section_letter(line: &str) -> Option<&str> {
    let (before, after) = line.split_once('§')?;
    let after = after.trim_start();
    let (letter, title) =
        after.split_at(after.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(after.len()));
    let is_heading = before.trim_start().starts_with('#');
    let opens = if is_heading {
        let names_itself = |section: Section| before.to_lowercase().contains(&section.title().to_lowercase());
        !before.contains(char::is_alphabetic) || letter.parse().is_ok_and(names_itself)
    } else {
        let cites_an_item = regex!(r"^([.']?[0-9]|[.'][a-zA-Z]|[,;)])").is_match(title);
        before.trim_matches(['*', '_']).is_empty()
            && !cites_an_item
            && title.split_whitespace().count() <= MAX_TITLE_WORDS
    };
    (opens && !letter.is_empty()).then_some(letter)
}

/// The id that leads a line, bullet or row, and the text after it.
fn leading_id(line: &str, letter: char) -> Option<(String, &str)> {
    let found = regex!(
        r"^[ \t>]*(?:[-*+] +|#+ +|[0-9]+[.)] +)?"
        r"(?:\[.?\] *|[x~.] +|\|? *[^|]{1,13}?\| *|\| *)??"
        r"[*_`\[]*§?([VT])[.-]?([0-9][0-9a-z]*(?:\.[0-9a-z]+)*)[*_`\]]*"
    )
    .captures(line)?;
    let whole = found.get(0)?;
    let rest = &line[whole.end()..];
    // `V1-V5`, `T2, T3` and `V4)` are citations.
    let is_cited = regex!(r"^(?:[A-Z,;)'/]|(?:-|–|\.\.)[VT]?[0-9])").is_match(rest);
    let first_cell = whole.as_str().rsplit_once('|').map_or("", |(cell, _)| cell.trim_matches(['|', ' ']));
    let follows_a_status =
        first_cell.is_empty() || (letter == 'T' && !first_cell.contains(|c: char| c.is_ascii_digit()));
    (found[1].starts_with(letter) && !is_cited && follows_a_status)
        .then(|| (format!("{letter}{}", &found[2]), rest))
}

/// The status in the cell or word after a task's id or before it, or else in a cell of its own.
fn status_in(up_to_id: &str, after_id: &str) -> Option<Status> {
    let before = up_to_id[..up_to_id.rfind('T')?].trim_start_matches([' ', '\t', '-', '*', '+', '|']);
    let before = if before.starts_with("` `") {
        "[]"
    } else {
        before.trim_end_matches([' ', '*', '_', '`', '|', '§'])
    };
    let after = after_id.trim_start_matches([':', ' ', '\t']);
    if after.contains('|') && markup::is_row(after_id) {
        let cells = markup::cells(after);
        return cells.iter().take(1).chain([&before]).chain(&cells).find_map(|cell| status_named(cell));
    }
    let mark = regex!(r"^(?:\[.?\]|\([^)]+\)|[^ |]+)").find(after).map_or("", |mark| mark.as_str());
    // In `T1. Add it` the full stop is no status.
    let is_punctuation = after_id.starts_with('.');
    status_named(before).or_else(|| status_named(mark).filter(|_| !is_punctuation))
}

fn status_named(cell: &str) -> Option<Status> {
    if cell.contains("[ ]") || cell == "[]" || cell == "` `" {
        return Some(Status::Pending);
    }
    match cell.trim_matches([' ', '`', '*', '[', ']', '(', ')', '\u{fe0f}']).to_lowercase().as_str() {
        "x" | "done" | "✓" | "✔" | "✅" => Some(Status::Done),
        "~" | ">" | "wip" | "doing" | "in progress" | "in-progress" | "in_progress" => {
            Some(Status::InProgress)
        }
        "." | "·" | "todo" | "open" | "pending" => Some(Status::Pending),
        _ => None,
    }
}

fn interface_lines<'a>(lines: &[&'a str]) -> Vec<InterfaceLine<'a>> {
    let is_rule = |line: &str| line.contains('-') && line.chars().all(|c| "|-: ".contains(c));
    let (mut heading, mut header, mut parent) = ("", "", "");
    let mut bullet: Vec<&str> = Vec::new();
    let mut found = Vec::new();
    for (index, &line) in lines.iter().enumerate() {
        let text = line.trim();
        let is_header = text.contains('|')
            && (text.starts_with("id|")
                || lines.get(index + 1).is_some_and(|next| is_rule(next) && next.contains('|')));
        let is_bullet = regex!(r"^(?:[-*+]|[0-9]+[.)]) ").is_match(text);
        if is_bullet || text.is_empty() || markup::indent(line) == 0 {
            bullet.clear();
        }
        let runs_on_from = bullet.clone();
        if (is_bullet || !bullet.is_empty()) && bullet.len() < MAX_BULLET_LINES {
            bullet.push(text);
        }
        if text.is_empty() {
            header = "";
        } else if text.starts_with('#') {
            let title = text.trim_start_matches(['#', ' ']);
            if regex!("^`?(?:GET|POST|PUT|PATCH|DELETE) `?/").is_match(title) {
                found.push(InterfaceLine { text: title, topic: "", runs_on_from });
            }
            (heading, parent) = (text, "");
        } else if is_header {
            header = text;
        } else if text.contains(char::is_alphanumeric)
            && !["```", "~~~", "<!--"].iter().any(|mark| text.starts_with(mark))
        {
            let is_child = markup::indent(line) > markup::indent(parent) && !parent.is_empty();
            let topics = [if is_child { parent } else { "" }, heading, header];
            found.push(InterfaceLine {
                text,
                topic: topics.into_iter().find(|it| !it.is_empty()).unwrap_or(""),
                runs_on_from,
            });
            if !is_child {
                parent = line;
            }
        }
    }
    found
}
