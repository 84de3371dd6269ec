//! The doctor's checks of the harness's own set-up. They look, and run nothing.

use std::path::Path;

use doctor::health::{Check, Problem};
use spec_codegen::diagnostic::Diagnostic;
use spec_codegen::inputs::markdown_files;
use spec_codegen::script::words;

use crate::answer::Refusal;
use crate::execute::generated::{Target, has_present_digest};
use crate::lock::{self, Lock};
use crate::project::Project;
use crate::project::config::{self, Rust};
use crate::runtime::{find_on_path, resolve_program};

/// Words that the shell runs itself, and that leave the `PATH` as it is.
const BUILT_INS: [&str; 9] = [":", "cd", "echo", "exit", "false", "printf", "set", "test", "true"];

pub(super) fn checks(project: &Result<Project, Refusal>) -> Vec<Check> {
    let project = match project {
        Ok(project) => project,
        Err(refusal) => return vec![Check::failing("config", in_file("config", &refusal.diagnostics[0]))],
    };
    let (root, config) = (project.root(), &project.config);
    let has_config = root.join(config::FILE).exists();
    let mut checks = vec![
        Check::fine(
            "config",
            if has_config { "ok (conformance.toml)" } else { "absent (the defaults apply)" },
        ),
        specs(project),
    ];
    for (name, line) in &config.programs {
        let found = resolve_program(root, line).map(|command| command[0].clone());
        checks.push(command(project, format!("program {name}"), found, config.build.as_deref()));
    }
    checks.extend(
        config
            .build
            .iter()
            .map(|build| command(project, "build".to_owned(), first_program(root, build), None)),
    );
    for (number, tests) in (1..).zip(&config.tests) {
        let name = format!("test command {number}");
        checks.push(command(project, name, first_program(root, &tests.run), config.build.as_deref()));
    }
    checks.extend(config.rust.iter().map(|rust| suite(project, rust)));
    checks.push(match Lock::read(root) {
        Ok(_) if !root.join(lock::FILE).exists() => Check::fine("lock", "absent"),
        Ok(lock) => Check::fine("lock", format!("ok (entries: {})", lock.entries.len())),
        Err(fault) => Check::failing("lock", in_file("lock", &fault.into())),
    });
    checks
}

/// The first file is enough, and keeps the doctor quick on any number of specs.
fn specs(project: &Project) -> Check {
    let has_markdown = |folder: &String| markdown_files(project.root(), folder).any(|file| file.is_ok());
    let folders: Vec<String> = project.spec_folders().into_iter().filter(has_markdown).collect();
    let detail =
        if folders.is_empty() { "none yet".to_owned() } else { format!("ok (in {})", folders.join(", ")) };
    Check::fine("specs", detail)
}

fn suite(project: &Project, rust: &Rust) -> Check {
    match Target::find(project, rust) {
        Ok(_) if has_present_digest(project, rust) => Check::fine("generated suite", "ok (fresh)"),
        found => {
            let message = found.err().map_or("the generated suite is stale".into(), |refusal| {
                refusal.diagnostics[0].message.to_string()
            });
            let effect = "regenerates the suite, or says what its package lacks";
            Check::failing(
                "generated suite",
                Problem { rule: "stale_suite", message, command: rust.command.clone(), effect },
            )
        }
    }
}

/// `build` may be what makes or installs a program that is not there yet.
fn command(project: &Project, name: String, found: Result<String, String>, build: Option<&str>) -> Check {
    match found {
        Ok(program) => Check::fine(
            name,
            format!("ok ({})", spec_codegen::inputs::relative(project.root(), Path::new(&program))),
        ),
        Err(reason) => {
            let (command, effect) = match build {
                Some(build) => {
                    (build.to_owned(), "is the build, which may provide it; if not, correct conformance.toml")
                }
                None => (edit(config::FILE), "lets you correct the command, unless you install its program"),
            };
            Check::failing(
                name.clone(),
                Problem { rule: "missing_program", message: format!("{name}: {reason}"), command, effect },
            )
        }
    }
}

/// The program of a shell line's first command, as far as that can be told without running it.
fn first_program(root: &Path, script: &str) -> Result<String, String> {
    let mut folder = root.to_owned();
    let script = script.replace(">&", ">").replace("&>", ">");
    let lines = script.lines().filter(|line| !line.trim_start().starts_with('#'));
    for part in lines.flat_map(|line| line.split(['&', ';', '|'])) {
        let words = shlex::split(part.trim_start_matches([' ', '('])).unwrap_or_default();
        let changes_path = words.iter().any(|word| word.starts_with("PATH="));
        let mut words = words.iter().skip_while(|word| word.contains('=')).map(String::as_str);
        match (words.next(), words.next()) {
            (Some("cd"), Some(into)) if !into.contains(['$', '~']) => folder.push(into),
            (None, _) if !changes_path => {}
            (Some(name), _) if name != "cd" && BUILT_INS.contains(&name) => {}
            (Some(name), _) if !changes_path && !is_the_shells(name) => {
                let path = std::env::var_os("PATH").unwrap_or_default();
                return find_on_path(name, &path, &folder).map(|program| program.display().to_string());
            }
            _ => break,
        }
    }
    Ok("left to the shell".to_owned())
}

/// Whether only the shell can tell what the word runs.
fn is_the_shells(word: &str) -> bool {
    word.contains(['$', '~', '`', '{', '[', '!', '<', '>'])
        || [
            ".", "case", "cd", "command", "eval", "exec", "export", "for", "if", "source", "trap", "ulimit",
            "umask", "unset", "while",
        ]
        .contains(&word)
}

fn in_file(rule: &'static str, fault: &Diagnostic) -> Problem {
    let message = format!("{}:{}: {}", fault.path, fault.line, fault.message);
    Problem { rule, message, command: edit(&fault.path), effect: "opens it, to mend that line" }
}

fn edit(path: &str) -> String {
    format!("${{EDITOR:-vi}} {}", words::join([path]))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(script: &str, expected: Result<&str, &str>) {
        match (first_program(Path::new("/"), script), expected) {
            (Ok(found), Ok(end)) => assert!(found.ends_with(end), "{script}: {found}"),
            (Err(reason), Err(name)) => assert!(reason.contains(name), "{script}: {reason}"),
            (found, _) => panic!("{script}: {found:?}"),
        }
    }

    #[test]
    fn the_first_program_is_found_behind_the_shells_own_words() {
        check("A=1 sh -c 'x'", Ok("/sh"));
        check("cd bin && ./sh t", Ok("/sh"));
        check("# first; then\ncd bin >/dev/null 2>&1 && ./sh t", Ok("/sh"));
        check("set -e; (cd bin && no-such-runner)", Err("no-such-runner"));
        check(". venv/bin/activate && no-such-runner", Ok("left to the shell"));
        check("PATH=bin no-such-runner", Ok("left to the shell"));
        check("$RUNNER t", Ok("left to the shell"));
    }
}
