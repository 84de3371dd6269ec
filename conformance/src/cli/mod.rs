//! The `spk` command: its arguments, and printing its answer.

mod watch;

use std::convert::identity;
use std::ffi::OsString;
use std::io::{ErrorKind, IsTerminal, Write};
use std::process::ExitCode;
use std::time::Instant;

use clap::{CommandFactory, Parser};
use serde::Serialize;

use crate::answer::{Answer, Call, Data, Exit, Refusal};
use crate::project::Place;
use crate::report::text::Text;
use crate::verbs::Verb;

/// Turns Markdown specs into tests and a release gate
#[derive(Debug, Parser)]
#[command(name = "spk", bin_name = "spk", arg_required_else_help = true)]
#[command(
    after_help = "Exit codes: 0 it holds; 1 something failed or is unproven; 2 nothing could be judged"
)]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// Print one JSON envelope, and nothing else
    #[arg(long, global = true, display_order = 100)]
    json: bool,
    /// Print text, even where a pipe would get the envelope
    #[arg(long, global = true, conflicts_with = "json", display_order = 100)]
    human: bool,
    /// Print the version
    #[arg(long, short = 'V')]
    version: bool,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    #[command(flatten)]
    Verb(Box<Verb>),
    /// Serve the verbs that neither run nor write anything, as MCP tools over stdio
    #[cfg(feature = "mcp")]
    #[command(after_help = "Example:\n  spk mcp")]
    Mcp,
    /// Print a script that completes spk's verbs and flags in a shell
    #[command(
        after_help = "Example:\n  spk completions bash > ~/.local/share/bash-completion/completions/spk"
    )]
    Completions { shell: clap_complete::Shell },
}

#[derive(Serialize)]
struct Version {
    version: &'static str,
    format_revision: String,
}

/// Runs `spk` with these arguments, of which the first is the program's name. It may end the process itself.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    let (started, arguments): (_, Vec<_>) = (Instant::now(), arguments.into_iter().collect());
    let call = |wants_json| {
        let here = std::env::current_dir().unwrap_or_else(|_| ".".into());
        Call { place: Place::of(here), wants_json, started, changes: Vec::new(), deliver: identity }
    };
    let cli = match Cli::try_parse_from(&arguments) {
        Ok(cli) => cli,
        Err(error) if error.use_stderr() && arguments.iter().any(|argument| argument == "--json") => {
            return print(&call(true).answer(&usage(&error))).into();
        }
        Err(error) => error.exit(),
    };
    let answer = match cli.command {
        _ if cli.version => call(cli.json).answer(&Version {
            version: env!("CARGO_PKG_VERSION"),
            format_revision: doctor::health::format_revision(),
        }),
        None => call(cli.json)
            .refuse(&Refusal::new("usage", "no verb was given").with_hint("spk --help", "lists them")),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "spk", &mut script);
            Answer::plain(Exit::Holds, String::from_utf8_lossy(&script).into_owned())
        }
        #[cfg(feature = "mcp")]
        Some(Command::Mcp) => match crate::mcp::serve(&call(true).place) {
            Ok(()) => return ExitCode::SUCCESS,
            Err(error) => call(false).refuse(&Refusal::new("mcp", format!("cannot serve: {error}"))),
        },
        Some(Command::Verb(verb)) if verb.is_watched() => watch::repeat(&verb, call(cli.json)),
        Some(Command::Verb(verb)) => {
            let is_piped = !cli.human && verb.pipes_json() && !std::io::stdout().is_terminal();
            let deliver = |answer| std::process::exit(print(&answer).into());
            verb.answer(&Call { deliver, ..call(cli.json || is_piped) })
        }
    };
    print(&answer).into()
}

/// Arguments that do not parse, as a refusal.
pub(crate) fn usage(error: &clap::Error) -> Refusal {
    Refusal::new("usage", error.to_string().trim_start_matches("error: ").trim_end())
}

/// An answer that was lost is no pass, unless its reader chose to stop.
fn print(answer: &Answer) -> u8 {
    match write(answer) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            let _ = writeln!(std::io::stderr(), "error: cannot print the answer: {error}");
            Exit::NothingJudged as u8
        }
        _ => answer.exit as u8,
    }
}

fn write(answer: &Answer) -> std::io::Result<()> {
    let _ = write_styled(std::io::stderr().lock(), &answer.aside);
    write_styled(std::io::stdout().lock(), &answer.output)
}

/// Styles are taken out in one pass, as a stream that strips them would write each piece by itself.
fn write_styled(mut stream: impl anstream::stream::RawStream, text: &str) -> std::io::Result<()> {
    if text.contains('\x1b') && anstream::AutoStream::choice(&stream) == anstream::ColorChoice::Never {
        stream.write_all(anstream::adapter::strip_str(text).to_string().as_bytes())?;
    } else {
        stream.write_all(text.as_bytes())?;
    }
    stream.flush()
}

impl Data for Version {
    fn write(&self, text: &mut Text) {
        text.line(format_args!("spk {} ({})", self.version, self.format_revision));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_verb_has_an_example_that_parses() {
        for verb in Cli::command().get_subcommands() {
            let help = verb.get_after_help().unwrap_or_else(|| panic!("{verb} has no example")).to_string();
            let example = help.lines().nth(1).unwrap().split('>').next().unwrap();
            let words = shlex::split(example).unwrap();
            assert_eq!(words[1], verb.get_name());
            Cli::try_parse_from(words).unwrap();
        }
    }
}
