//! Text for a terminal. It always holds styles, which the stream that prints it takes out where they do not belong.

use std::collections::HashMap;
use std::fmt::{Display, Write};

use annotate_snippets::renderer::{AnsiColor, Style};
use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use spec_codegen::diagnostic::Diagnostic;

use crate::answer::Hint;

pub(crate) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(crate) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(crate) const UNSURE: Style = AnsiColor::Yellow.on_default().bold();
pub(crate) const STRONG: Style = Style::new().bold();
pub(crate) const FAINT: Style = Style::new().dimmed();

/// More of one kind would bury the other kinds.
const MOST_ERRORS_OF_A_RULE: usize = 20;
const MOST_WARNINGS_OF_A_RULE: usize = 5;

#[derive(Default)]
pub(crate) struct Text(String);

impl Text {
    pub(crate) fn line(&mut self, line: impl Display) {
        let _ = writeln!(self.0, "{line}");
    }

    /// Each line of `lines`, after `indent` spaces.
    pub(crate) fn indented(&mut self, indent: usize, lines: &str) {
        lines.lines().for_each(|line| self.line(format_args!("{:indent$}{line}", "")));
    }

    /// Ends a paragraph, unless none is open.
    pub(crate) fn gap(&mut self) {
        if !self.0.is_empty() && !self.0.ends_with("\n\n") {
            self.0.push('\n');
        }
    }

    /// Warnings first, so that errors stay on the screen.
    pub(crate) fn diagnostics(&mut self, diagnostics: &[Diagnostic]) {
        for (errors, most) in [(false, MOST_WARNINGS_OF_A_RULE), (true, MOST_ERRORS_OF_A_RULE)] {
            let (mut counts, mut left_out) = (HashMap::<&str, usize>::new(), 0);
            for found in diagnostics.iter().filter(|found| found.is_error() == errors) {
                let count = counts.entry(&found.rule).or_default();
                *count += 1;
                if *count <= most { self.diagnostic(found) } else { left_out += 1 }
            }
            self.left_out(left_out, if errors { "more error" } else { "more warning" });
        }
    }

    pub(crate) fn diagnostic(&mut self, found: &Diagnostic) {
        let level = if found.is_error() { Level::ERROR } else { Level::WARNING };
        self.annotated(level.primary_title(&*found.message).id(&*found.rule), found);
    }

    /// The same, with `label` in the place of `error`.
    pub(crate) fn finding(&mut self, label: &str, found: &Diagnostic) {
        self.annotated(Level::WARNING.with_name(label).primary_title(&*found.message), found);
    }

    pub(crate) fn left_out(&mut self, count: usize, what: &str) {
        if count > 0 {
            self.gap();
            self.line(format_args!("{FAINT}… and {}; --json has them all{FAINT:#}", counted(count, what)));
        }
    }

    pub(crate) fn hints(&mut self, hints: &[Hint]) {
        for Hint { command, description } in hints {
            self.line(format_args!("next: {STRONG}`{command}`{STRONG:#} {description}"));
        }
    }

    fn annotated<'t>(&mut self, title: annotate_snippets::Title<'t>, found: &'t Diagnostic) {
        let (path, line) = (&*found.path, found.line as usize);
        let group = match &found.excerpt {
            Some(excerpt) => title.element(
                Snippet::source(&excerpt.text)
                    .path(path)
                    .line_start(line)
                    .annotation(AnnotationKind::Primary.span(excerpt.underline.clone())),
            ),
            None if path.is_empty() => Group::with_title(title),
            None => title.element(Origin::path(path).line(line)),
        };
        let group = group.elements(found.help.iter().map(|help| Level::HELP.message(help)));
        self.gap();
        self.line(Renderer::styled().render(&[group]));
    }
}

impl From<Text> for String {
    fn from(text: Text) -> Self {
        text.0
    }
}

/// The word of a verb's last line.
pub(crate) fn outcome(holds: bool) -> String {
    let (style, word) = if holds { (GOOD, "ok") } else { (BAD, "FAILED") };
    format!("{style}{word}{style:#}")
}

/// `1 spec`, `2 specs`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
