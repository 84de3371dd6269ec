//! `spk steps`: every phrase, with where it is defined.

use serde::Serialize;
use spec_codegen::diagnostic::Diagnostic;
use spec_codegen::source::Arena;
use spec_codegen::spec::Keyword;

use crate::answer::{Answer, Call, Data, Exit, Refusal, Warning};
use crate::project::Project;
use crate::project::survey::Changes;
use crate::report::text::{FAINT, STRONG, Text};

/// List the phrases that steps can use
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  spk steps --synonyms")]
pub(crate) struct Args {
    #[command(flatten)]
    pub(super) changes: Changes,
    /// Show every spelling of the built-in phrases; (a|b|) is a choice, and SHALL may be MUST, should or will
    #[arg(long)]
    synonyms: bool,
}

#[derive(Serialize)]
struct Vocabulary<'v> {
    phrases: Vec<Listed<'v>>,
    diagnostics: Vec<Diagnostic>,
}

/// A built-in phrase has no place, and one for any step no keyword.
#[derive(Serialize)]
struct Listed<'v> {
    keyword: Option<Keyword>,
    text: &'v str,
    path: Option<&'v str>,
    line: Option<u32>,
}

impl Args {
    pub(super) fn run(&self, call: &Call) -> Result<Answer, Refusal> {
        let (project, arena) = (Project::open(&call.place)?, Arena::new());
        let contract = project.contract_alone(&arena, project.spec_folders(), &self.changes.change)?;
        let listed = contract.phrases().iter().map(|phrase| {
            let (path, line) = phrase.place().unzip();
            let text = phrase.synonyms().filter(|_| self.synonyms).unwrap_or(phrase.text);
            Listed { keyword: phrase.keyword, text, path, line }
        });
        let mut phrases: Vec<Listed> = listed.collect();
        // A bounded answer should keep the project's own phrases, which no manual lists.
        phrases.sort_by_key(|phrase| {
            (phrase.path.is_none(), phrase.path, phrase.line, phrase.keyword.is_none(), phrase.keyword)
        });
        let specs: std::collections::HashSet<_> =
            contract.specs.iter().map(|spec| spec.source.path).collect();
        let diagnostics =
            contract.diagnostics.iter().filter(|found| !specs.contains(&*found.path)).cloned().collect();
        Ok(call.answer(&Vocabulary { phrases, diagnostics }))
    }
}

impl Data for Vocabulary<'_> {
    fn exit(&self) -> Exit {
        Exit::of(!self.diagnostics.iter().any(Diagnostic::is_error))
    }

    fn write(&self, text: &mut Text) {
        for phrases in self.phrases.chunk_by(|a, b| a.path == b.path).rev() {
            text.gap();
            text.line(format_args!("{STRONG}{}{STRONG:#}", phrases[0].path.unwrap_or("built in")));
            for Listed { keyword, text: words, path, line } in phrases {
                let keyword = keyword.map_or("any".to_owned(), |keyword| keyword.to_string());
                let place = path.zip(*line).map(|(path, line)| format!("  {FAINT}{path}:{line}{FAINT:#}"));
                text.line(format_args!("  {keyword:5} {words}{}", place.unwrap_or_default()));
            }
        }
        text.diagnostics(&self.diagnostics);
    }

    fn warnings(&self) -> Vec<Warning> {
        Warning::all(&self.diagnostics)
    }
}
