//! What every verb gives back: an exit code, and text or one JSON envelope.

use std::time::Instant;

use serde::Serialize;
use spec_codegen::diagnostic::Diagnostic;
use spec_codegen::script::words;

use crate::judgement::Judged;
use crate::project::Place;
use crate::report::github;
use crate::report::text::Text;

/// How a command ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    Holds = 0,
    /// Something failed or is unproven, or a spec has an error.
    Fails = 1,
    NothingJudged = 2,
}

/// The circumstances of one call of a verb.
pub(crate) struct Call {
    pub(crate) place: Place,
    pub(crate) wants_json: bool,
    pub(crate) started: Instant,
    /// Gets each answer while its verb still holds the contract. A process that ends here saves freeing that.
    pub(crate) deliver: fn(Answer) -> Answer,
    /// The open changes that the verb was given, which its hints keep.
    pub(crate) changes: Vec<String>,
}

/// A verb's result, ready to print.
pub(crate) struct Answer {
    pub(crate) exit: Exit,
    /// The envelope, or text with ANSI styles.
    pub(crate) output: String,
    /// What goes to stderr.
    pub(crate) aside: String,
}

/// The `data` of an envelope.
pub(crate) trait Data: Serialize {
    fn exit(&self) -> Exit {
        Exit::Holds
    }

    /// The same facts, for a person.
    fn write(&self, text: &mut Text);

    fn warnings(&self) -> Vec<Warning> {
        Vec::new()
    }

    /// What may fail it at a place in a file, for annotations.
    fn faults(&self) -> (&[Diagnostic], &[Judged<'_>]) {
        (&[], &[])
    }

    /// What to do next.
    fn hints(&self) -> Vec<Hint> {
        Vec::new()
    }
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Warning {
    pub(crate) rule_name: String,
    pub(crate) message: String,
}

/// A command to run next.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Hint {
    pub(crate) command: String,
    pub(crate) description: String,
}

/// Why a verb gave no verdict. A first diagnostic with no path is about the call as a whole.
#[derive(Debug)]
pub(crate) struct Refusal {
    pub(crate) exit: Exit,
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) hints: Vec<Hint>,
}

/// The shape is specodelic's.
#[derive(Serialize)]
struct Envelope<'e, D> {
    ok: bool,
    envelope_version: &'static str,
    cli_version: &'static str,
    envelope_kind: &'static str,
    data: &'e D,
    warnings: Vec<Warning>,
    hints: Vec<Hint>,
    meta: Meta,
}

#[derive(Serialize)]
struct Meta {
    duration_ms: u128,
}

impl Call {
    pub(crate) fn answer(&self, data: &impl Data) -> Answer {
        (self.deliver)(self.annotated(data))
    }

    fn annotated(&self, data: &impl Data) -> Answer {
        let answer = self.render(data);
        if !crate::workflow::is_running() {
            return answer;
        }
        let (diagnostics, results) = data.faults();
        let annotations = github::annotations(&self.place.root, diagnostics, results);
        if self.wants_json {
            Answer { output: github::inert_json(&answer.output), aside: annotations, ..answer }
        } else {
            Answer { output: annotations + &github::inert_text(&answer.output), ..answer }
        }
    }

    /// As text it goes to stderr, where it is seen even when stdout is stored.
    pub(crate) fn refuse(&self, refusal: &Refusal) -> Answer {
        let answer = self.annotated(refusal);
        if self.wants_json {
            answer
        } else {
            Answer { output: String::new(), aside: answer.output, ..answer }
        }
    }

    fn render(&self, data: &impl Data) -> Answer {
        let exit = data.exit();
        let hints: Vec<_> = data.hints().into_iter().map(|hint| hint.under(&self.changes)).collect();
        if !self.wants_json {
            let mut text = Text::default();
            data.write(&mut text);
            text.hints(&hints);
            return Answer::plain(exit, text.into());
        }
        let envelope = Envelope {
            ok: exit == Exit::Holds,
            envelope_version: "0.1",
            cli_version: env!("CARGO_PKG_VERSION"),
            envelope_kind: if exit == Exit::Holds { "ok" } else { "error" },
            data,
            warnings: data.warnings(),
            hints,
            meta: Meta { duration_ms: self.started.elapsed().as_millis() },
        };
        Answer::plain(exit, serde_json::to_string(&envelope).expect("every key is a string") + "\n")
    }
}

impl Answer {
    pub(crate) fn plain(exit: Exit, output: String) -> Self {
        Self { exit, output, aside: String::new() }
    }
}

impl Exit {
    pub(crate) fn of(holds: bool) -> Self {
        if holds { Self::Holds } else { Self::Fails }
    }
}

impl Warning {
    /// The warnings among `diagnostics`.
    pub(crate) fn all(diagnostics: &[Diagnostic]) -> Vec<Self> {
        diagnostics.iter().filter(|found| !found.is_error()).map(Self::from).collect()
    }
}

impl From<&Diagnostic> for Warning {
    fn from(found: &Diagnostic) -> Self {
        let place =
            if found.path.is_empty() { String::new() } else { format!("{}:{}: ", found.path, found.line) };
        Self { rule_name: found.rule.to_string(), message: place + &found.message }
    }
}

impl Hint {
    pub(crate) fn new(command: impl Into<String>, description: impl Into<String>) -> Self {
        Self { command: command.into(), description: description.into() }
    }

    /// Without `--change`, the command would be about other specs than the answer was.
    fn under(mut self, changes: &[String]) -> Self {
        const READ_SPECS: [&str; 8] =
            ["accept", "conformance", "explain", "gate", "mutate", "steps", "suggest", "validate"];
        let verb = self.command.strip_prefix("spk ").and_then(|rest| rest.split(' ').next());
        if verb.is_some_and(|verb| READ_SPECS.contains(&verb)) && !self.command.contains("--change") {
            self.command.extend(changes.iter().map(|change| format!(" --change {}", words::join([change]))));
        }
        self
    }
}

impl Refusal {
    pub(crate) fn new(rule: &str, message: impl Into<String>) -> Self {
        Diagnostic::at_line(rule, "", 1, message).into()
    }

    /// Something was tried and failed, which is exit code 1.
    pub(crate) fn failure(rule: &str, message: impl Into<String>) -> Self {
        Self { exit: Exit::Fails, ..Self::new(rule, message) }
    }

    pub(crate) fn cannot_write(path: impl std::fmt::Display, error: &std::io::Error) -> Self {
        Self::new("cannot_write", format!("cannot write {path}: {error}"))
    }

    #[must_use]
    pub(crate) fn with_help(mut self, help: impl Into<String>) -> Self {
        self.diagnostics[0].help.push(help.into());
        self
    }

    #[must_use]
    pub(crate) fn with_hint(mut self, command: impl Into<String>, description: &str) -> Self {
        self.hints.push(Hint::new(command, description));
        self
    }

    /// Adds the errors among `diagnostics`, which may be its cause.
    #[must_use]
    pub(crate) fn because_of(mut self, diagnostics: &[Diagnostic]) -> Self {
        self.diagnostics.extend(diagnostics.iter().filter(|found| found.is_error()).cloned());
        self
    }
}

impl From<Diagnostic> for Refusal {
    fn from(cause: Diagnostic) -> Self {
        Self { exit: Exit::NothingJudged, diagnostics: vec![cause], hints: Vec::new() }
    }
}

impl Serialize for Refusal {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let Diagnostic { rule, message, .. } = &self.diagnostics[0];
        serde_json::json!({"code": rule, "message": message, "diagnostics": self.diagnostics}).serialize(to)
    }
}

impl Data for Refusal {
    fn exit(&self) -> Exit {
        self.exit
    }

    fn write(&self, text: &mut Text) {
        text.diagnostics(&self.diagnostics);
    }

    fn faults(&self) -> (&[Diagnostic], &[Judged<'_>]) {
        (&self.diagnostics, &[])
    }

    fn hints(&self) -> Vec<Hint> {
        self.hints.clone()
    }
}
