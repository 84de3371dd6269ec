//! The forms in which a run is told: text, and files for other tools and people.

pub(crate) mod github;
mod html;
mod junit;
pub(crate) mod results;
pub(crate) mod text;

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use spec_codegen::diagnostic::Diagnostic;

use crate::answer::Refusal;
use crate::judgement::Judgement;

/// The files that a run writes besides its answer.
#[derive(Debug, Default, clap::Args)]
pub(crate) struct Reports {
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Also write the results as one self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

/// What a run came to.
struct Conclusion<'c> {
    verb: &'static str,
    root: &'c Path,
    /// Nothing, for a run that was refused.
    judgement: Option<&'c Judgement<'c>>,
    diagnostics: &'c [Diagnostic],
}

type Render = fn(&Conclusion) -> String;

impl Reports {
    pub(crate) fn are_wanted(&self) -> bool {
        self.paths().next().is_some()
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files().map(|(path, _)| path)
    }

    pub(crate) fn has_page(&self) -> bool {
        self.html.is_some()
    }

    /// Takes out the verdict of an earlier run, and finds a file that cannot be written before anything runs.
    pub(crate) fn empty(&self) -> Result<(), Refusal> {
        let whole = |path: &Option<PathBuf>| std::path::absolute(path.as_ref()?).ok();
        if self.junit.is_some() && whole(&self.junit) == whole(&self.html) {
            return Err(Refusal::new("usage", "--junit and --html name the same file"));
        }
        self.save(|_| String::new())
    }

    pub(crate) fn write(&self, root: &Path, judgement: &Judgement) -> Result<(), Refusal> {
        let Judgement { verb, diagnostics, .. } = *judgement;
        self.save(|render| render(&Conclusion { verb, root, judgement: Some(judgement), diagnostics }))
    }

    /// The refusal is the answer, whether or not the files can say so too.
    pub(crate) fn write_refusal(&self, root: &Path, verb: &'static str, refusal: &Refusal) {
        let conclusion = Conclusion { verb, root, judgement: None, diagnostics: &refusal.diagnostics };
        let _ = self.save(|render| render(&conclusion));
    }

    /// Tries every file, so that none keeps a verdict because another failed.
    fn save(&self, content: impl Fn(Render) -> String) -> Result<(), Refusal> {
        let save = |(path, render): (&Path, Render)| {
            let folder = path.parent().map_or(Ok(()), std::fs::create_dir_all);
            let saved = folder.and_then(|()| std::fs::write(path, content(render)));
            saved.map_err(|error| Refusal::cannot_write(path.display(), &error))
        };
        self.files().map(save).fold(Ok(()), Result::and)
    }

    fn files(&self) -> impl Iterator<Item = (&Path, Render)> {
        let files: [(_, Render); 2] = [(&self.junit, junit::document), (&self.html, html::document)];
        files.into_iter().filter_map(|(path, render)| Some((path.as_deref()?, render)))
    }
}

/// The errors among `diagnostics`. Those of a rare kind come first, so that a flood of another buries none.
fn errors(diagnostics: &[Diagnostic]) -> Vec<&Diagnostic> {
    let mut errors: Vec<_> = diagnostics.iter().filter(|found| found.is_error()).collect();
    let mut counts: HashMap<&str, usize> = HashMap::new();
    errors.iter().for_each(|error| *counts.entry(&error.rule).or_default() += 1);
    errors.sort_by_key(|error| counts[&*error.rule]);
    errors
}

/// A diagnostic's message, and then its help.
fn explained(found: &Diagnostic) -> String {
    found.help.iter().fold(found.message.to_string(), |text, help| text + "\n" + help)
}

/// `text` with a visible sign for each character that XML or HTML forbids, or that would move the cursor.
fn printable(text: &str) -> Cow<'_, str> {
    const CONTROL_PICTURES: u32 = 0x2400;
    let sign = |character: char| match character {
        '\t' | '\n' => None,
        ..' ' => char::from_u32(CONTROL_PICTURES + character as u32),
        '\x7f'..='\u{9f}' | '\u{fffe}' | '\u{ffff}' => Some(char::REPLACEMENT_CHARACTER),
        _ => None,
    };
    if text.chars().all(|character| sign(character).is_none()) {
        return Cow::Borrowed(text);
    }
    text.replace("\r\n", "\n").chars().map(|character| sign(character).unwrap_or(character)).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn forbidden_characters_become_signs() {
        assert_eq!(super::printable("a\tb\r\n\0\x1b[1m\r\u{85}\u{ffff}é"), "a\tb\n␀␛[1m␍��é");
    }
}
