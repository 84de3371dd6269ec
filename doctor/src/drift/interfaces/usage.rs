//! Reads a command line as §I writes it: `limiter serve [--port <n>] <file>`.

use crate::drift::project::{is_among, name_of};

/// Words that only start the program which follows them.
const LAUNCHERS: [&str; 16] = [
    "$",
    "sudo",
    "uv run",
    "poetry run",
    "pipenv run",
    "uvx",
    "npx",
    "bunx",
    "pnpm exec",
    "pnpm dlx",
    "python -m",
    "python3 -m",
    "python",
    "python3",
    "node",
    "go run",
];
const PLACEHOLDERS: &str = "command subcommand options flags args";
/// A line with more alternatives than this is read up to there.
const MAX_ALTERNATIVES: usize = 64;

#[derive(Clone)]
pub(super) struct Usage<'a> {
    /// The program as it is spelled, with whatever launches it.
    pub(super) spelled: &'a str,
    /// The program's own name or path.
    pub(super) program: &'a str,
    pub(super) words: Vec<Word<'a>>,
    /// Each flag, and how many words stand before it.
    pub(super) flags: Vec<(&'a str, usize)>,
    /// Whether a placeholder such as `<verb>` stands where a subcommand could.
    pub(super) has_placeholder: bool,
}

/// A bare word, which is a subcommand or an argument.
#[derive(Clone, Copy)]
pub(super) struct Word<'a> {
    pub(super) text: &'a str,
    /// Whether it may as well be the value of the flag before it.
    pub(super) follows_a_flag: bool,
}

impl<'a> Usage<'a> {
    /// One for each choice in `tenant list|create`, and none if `text` is no command line.
    pub(super) fn read(text: &'a str) -> Vec<Self> {
        let mut rest = text.trim();
        while let Some(after) = without_launcher(rest) {
            rest = after.trim_start();
        }
        let Some(program) = regex!(r"^[.~]*/?[A-Za-z][0-9A-Za-z_./-]*(?: |$)").find(rest) else {
            return Vec::new();
        };
        let start = text.trim().trim_start_matches("$ ");
        let spelled = start[..start.len() - rest.len() + program.end()].trim_end();
        let mut usages = vec![Self {
            spelled,
            program: program.as_str().trim_end(),
            words: Vec::new(),
            flags: Vec::new(),
            has_placeholder: false,
        }];
        let arguments = regex!(r" (?:--|&&|\|\||>>?|<|#|2>&1|\(?(?:no|not|⊥))(?: |$)|;")
            .split(&rest[program.end()..])
            .next()
            .unwrap_or_default();
        let (mut depth, mut follows_a_flag, mut takes_words) = (0, false, true);
        let tokens = regex!(r#"(?:"[^"]*"|'[^']*'|\{[^}]*\}|<[^>]*>|[^ ])+"#).find_iter(arguments);
        for (token, after) in tokens.map(|token| (token.as_str(), &arguments[token.end()..])) {
            let flags = Self::flags_in(token);
            // Before flags, `<a|b>` is no choice of subcommands, as not each need take them all.
            let token =
                if after.is_empty() && token.contains('|') { token.trim_matches(['<', '>']) } else { token };
            let choices = if depth == 0 && takes_words { choices_in(token) } else { Vec::new() };
            if depth == 0 && matches!(token, "|" | "\\|") && !after.starts_with(" -") {
                break;
            }
            let with = |usage: &Self, text| Self {
                words: [&usage.words[..], &[Word { text, follows_a_flag }]].concat(),
                ..usage.clone()
            };
            if !choices.is_empty() && (!follows_a_flag || choices.len() == 1) {
                usages = usages
                    .iter()
                    .flat_map(|usage| choices.iter().map(|&text| with(usage, text)))
                    .take(MAX_ALTERNATIVES)
                    .collect();
            }
            takes_words &= depth > 0
                || follows_a_flag
                || !choices.is_empty()
                || !flags.is_empty()
                || token.starts_with('[');
            depth =
                (depth + token.matches(['[', '(']).count()).saturating_sub(token.matches([']', ')']).count());
            follows_a_flag = !flags.is_empty() && !token.contains('=') && !token.ends_with(']');
            usages.iter_mut().for_each(|usage| usage.add_flags(flags.iter().copied()));
        }
        usages.iter_mut().for_each(|usage| usage.has_placeholder = !takes_words);
        usages
    }

    /// The flags in `[--check|--format=json]`, less those marked `?`.
    pub(super) fn flags_in(text: &str) -> Vec<&str> {
        let flags =
            regex!(r"(?:^|[ \[(|,/])(--[A-Za-z][0-9A-Za-z_-]*|-[A-Za-z](?-u:\b))([?*]?)").captures_iter(text);
        flags
            .map(|parts| parts.extract())
            .filter(|(_, [flag, mark])| mark.is_empty() && !flag.ends_with('-'))
            .map(|(_, [flag, _])| flag)
            .collect()
    }

    pub(super) fn add_flags(&mut self, flags: impl IntoIterator<Item = &'a str>) {
        self.flags.extend(flags.into_iter().map(|flag| (flag, self.words.len())));
    }

    /// The program's name, without its folder.
    pub(super) fn name(&self) -> &'a str {
        name_of(self.program)
    }

    /// Whether the program is one that everybody has, so that no likeness makes it the project's.
    pub(super) fn is_common_tool(&self) -> bool {
        const TOOLS: &str = "git gh npm pnpm yarn bun deno cargo go pip pipx uv poetry make just mise task nix docker \
                             docker-compose podman kubectl helm terraform curl wget ssh bash sh pytest tox ruff mypy \
                             uvicorn gunicorn flask alembic celery next vite tsx tsc eslint brew apt systemctl psql \
                             sqlite3 aws gcloud az cd ls cat echo export claude codex mvn gradle dotnet java";
        is_among(self.program, TOOLS)
    }

    /// The program and some words after it.
    pub(super) fn id(&self, words: &[&str]) -> String {
        [&[self.spelled], words].concat().join(" ")
    }
}

fn without_launcher(text: &str) -> Option<&str> {
    let assignment = || regex!(r"^[A-Z_][A-Z0-9_]*=[^ ]* ").find(text).map(|found| &text[found.end()..]);
    LAUNCHERS.iter().find_map(|launcher| text.strip_prefix(launcher)?.strip_prefix(' ')).or_else(assignment)
}

/// The words in `list`, `list|create` or `{list,create}`.
fn choices_in(token: &str) -> Vec<&str> {
    let is_list = token.contains([',', '|']);
    let inner = if is_list { token.trim_matches(['{', '}', '(', ')', '<', '>']) } else { token };
    let choices: Vec<&str> = inner.split(['|', ',']).map(|choice| choice.trim_matches([' ', '\\'])).collect();
    let is_word = |choice: &&str| regex!(r"^[a-z_][0-9a-z_:-]*$").is_match(choice);
    let is_placeholder = (is_list && token.starts_with('<')) || is_among(token, PLACEHOLDERS);
    if choices.iter().all(is_word) && !is_placeholder { choices } else { Vec::new() }
}
