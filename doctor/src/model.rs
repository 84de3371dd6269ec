//! The execution model: what each verb runs and writes, from the plans that the harness hands over.

use serde::Serialize;

const WIDTH: usize = 80;
const POINTER: &str = "Add --verbose for a line on what each step does.";

/// One verb's plan.
#[derive(Debug, Serialize)]
pub struct Verb {
    /// Its name on the command line.
    pub verb: &'static str,
    /// When people use it.
    pub when: &'static str,
    /// In order.
    pub steps: Vec<Step>,
}

/// One step of a plan.
#[derive(Debug, Serialize)]
pub struct Step {
    /// Its kind, in `snake_case`.
    pub kind: &'static str,
    /// What it does, in a few words.
    pub label: &'static str,
    /// Whose it is.
    pub actor: Actor,
    /// The command that it runs, verbatim, or the place that it works on.
    pub note: Option<String>,
    /// What to know about every step of its kind.
    pub hint: &'static str,
    /// When it is taken, unless that is always.
    pub condition: Option<&'static str>,
}

/// Whose a step is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Actor {
    /// A command from the project's config.
    Project,
    /// The harness's own.
    Spk,
}

/// The whole model, for a terminal of 80 columns.
pub fn render(verbs: &[Verb], with_hints: bool) -> String {
    let pointer = if with_hints { String::new() } else { format!("{POINTER}\n") };
    let plan =
        |verb: &Verb| format!("\nspk {}: {}\n{}", verb.verb, verb.when, sequence(&verb.steps, with_hints));
    format!("Execution model\n{pointer}{}\n{pointer}", verbs.iter().map(plan).collect::<String>())
}

/// Numbered steps. A command is never wrapped, so that it can be copied.
pub fn sequence(steps: &[Step], with_hints: bool) -> String {
    let mut lines = Vec::new();
    for (number, Step { label, actor, note, hint, condition, .. }) in (1..).zip(steps) {
        let lead = format!("{number:>4}  {:9}", if *actor == Actor::Project { "project" } else { "spk" });
        let under = " ".repeat(lead.len() + 2);
        match condition {
            Some(condition) if lead.len() + label.len() + condition.len() + 3 <= WIDTH => {
                lines.push(format!("{lead}{label} ({condition})"));
            }
            _ => {
                lines.push(format!("{lead}{label}"));
                lines.extend(condition.map(|condition| wrapped(&under, &format!("({condition})"))));
            }
        }
        lines.extend(note.iter().flat_map(|note| note.lines()).map(|line| format!("{under}{line}")));
        lines.extend(with_hints.then(|| wrapped(&under, hint)));
    }
    lines.into_iter().map(|line| line + "\n").collect()
}

/// `text` after `lead`, with its further lines indented as far.
pub(crate) fn wrapped(lead: &str, text: &str) -> String {
    let indent = " ".repeat(lead.chars().count());
    let options =
        textwrap::Options::new(WIDTH).initial_indent(lead).subsequent_indent(&indent).break_words(false);
    textwrap::fill(text, options.word_splitter(textwrap::WordSplitter::NoHyphenation))
}
