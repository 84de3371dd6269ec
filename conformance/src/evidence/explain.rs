//! Tells a person what became of a linked test: the failure's detail, or the likely cause of a gap.

use doctor::index::Outcome;

use super::LinkedTest;
use super::judge::{Finding, Judge};
use super::links::Target;
use super::report::{Case, without_colours};
use super::words::words;

const DETAIL_LINES: usize = 20;
const DETAIL_LINE_CHARS: usize = 300;

/// The rest of a sentence that starts with the linked test's name.
pub(super) fn explain(judge: Judge, linked: &LinkedTest, finding: &Finding) -> String {
    match finding {
        Finding::Ran(cases) if judge.is_doubtful(cases) => {
            "is in a report that cannot be trusted: see the error about the test run".to_owned()
        }
        Finding::Ran(cases) => ran(judge.outcome(finding), cases),
        Finding::LeftOut => {
            "was skipped: the source marks it as skipped, still to do or expected to fail".to_owned()
        }
        Finding::Prevented(case) => {
            format!("did not run, as `{}` {}{}", case.full_name(), verb(case.outcome), detail(case))
        }
        Finding::Absent => absent(judge, linked),
        Finding::TwoResults(first, second) => match (first.full_name(), second.full_name()) {
            (first, second) if first == second => format!(
                "is ambiguous: two results are called `{first}`. If two tests have that name, rename one; \
                 if the test ran twice, run it once"
            ),
            (first, second) => format!(
                "is ambiguous: `{first}` and `{second}` both fit it. Put more of its file, class or module \
                 in front, or rename one"
            ),
        },
        Finding::TwoTests(other) => format!(
            "is ambiguous: the report does not tell it from `{}` ({}:{}). Rename one, or have the runner \
             name each test's file",
            other.full_name(),
            other.path,
            other.line
        ),
        Finding::Member(..) if judge.outcome(finding) == Outcome::Passed => "passed".to_owned(),
        Finding::Member(member, finding) => {
            format!(
                "holds `{}` (line {}), which {}",
                member.name,
                member.line,
                explain(judge, linked, finding)
            )
        }
    }
}

fn ran(outcome: Outcome, cases: &[&Case]) -> String {
    // A Go test fails with its subtest, and only the subtest says why.
    let telling =
        cases.iter().filter(|case| case.outcome == outcome).min_by_key(|case| case.detail.trim().is_empty());
    match (telling, cases.len()) {
        (_, 1) | (None, _) if outcome == Outcome::Passed => "passed".to_owned(),
        (Some(case), 1) => format!("{}{}", verb(outcome), detail(case)),
        (Some(case), _) if outcome != Outcome::Passed => {
            format!("{} in `{}`{}", verb(outcome), case.name, detail(case))
        }
        (_, count) => format!("passed in {count} cases"),
    }
}

fn absent(judge: Judge, linked: &LinkedTest) -> String {
    let run = judge.run;
    if !run.errors().is_empty() {
        return "has no result: see the error about the test run".to_owned();
    }
    if run.reports.is_empty() {
        return "has no result, as no tests ran: add a `[[tests]]` command to conformance.toml, or pass \
                `--test-report`"
            .to_owned();
    }
    let (name, cause) = match &linked.target {
        Target::Declared { file, test } => (
            judge.sources.files[*file].tests()[*test].name.as_str(),
            "The test command may leave out its file, filter it out, or stop at an earlier failure",
        ),
        Target::Named(name) => (
            name.rsplit(['.', ':', '/', '>', '#']).next().unwrap_or(name),
            "The test may be renamed or gone, or the test command may leave it out",
        ),
    };
    let namesakes = run.index.holding(words(name));
    let nearest = namesakes.into_iter().map(|at| &run.cases[at]).min_by_key(|case| case.name.len());
    let hint = nearest.map(|case| format!(". The nearest result is `{}`", case.full_name()));
    format!("is absent from the test results. {cause}{}", hint.unwrap_or_default())
}

fn verb(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Passed => "passed",
        Outcome::Failed => "failed",
        Outcome::Skipped => "was skipped",
    }
}

/// What the runner said about a result, after a colon, and short enough to read.
fn detail(case: &Case) -> String {
    let text = without_colours(&case.detail);
    let lines: Vec<&str> = text.trim().lines().filter(|line| !line.trim().is_empty()).collect();
    // Some runners give the reason first, and some last.
    let lines = match lines.len().saturating_sub(DETAIL_LINES) {
        0 => lines,
        excess => [&lines[..DETAIL_LINES / 2], &["…"], &lines[DETAIL_LINES / 2 + excess..]].concat(),
    };
    let printable = |line: &&str| -> String {
        line.chars().filter(|it| !it.is_control() || *it == '\t').take(DETAIL_LINE_CHARS).collect()
    };
    match lines.iter().map(printable).collect::<Vec<_>>().as_slice() {
        [] => String::new(),
        [line] => format!(": {line}"),
        lines => format!(":\n{}", lines.join("\n")),
    }
}
