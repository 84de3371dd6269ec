//! Flags that no framework declares, and that the code compares with its arguments itself.

use memchr::memmem::Finder;

use crate::drift::Verdict;
use crate::drift::project::{File, Mention, Project, Role};
use crate::drift::report::{Judgement, listed};

/// Where source takes `flag` out of its arguments, past any framework.
pub(super) fn comparison<'p>(project: &'p Project, flag: &str) -> Option<Mention<'p>> {
    let is_compared = |it: &Mention| {
        let before = regex!(
            r#"(?:== *&?|case |(?:[sS]tarts_?[wW]ith|includes|[cC]ontains|indexOf|[pP]refix)\([^(]*)["']$"#
        );
        let after = regex!(r#"^["'] (?:(?:not )?in |=>|\| )"#);
        it.after.starts_with(['"', '\'', '=']) && (before.is_match(it.before) || after.is_match(it.after))
    };
    project.mentions(flag).filter(|it| matches!(it.file.role, Role::Source(_))).find(is_compared)
}

/// Judges the long flags of a shell script that compares its arguments with some.
pub(super) fn judge_script(script: &File, flags: &[&str]) -> Option<Judgement> {
    let is_compared = |it: &Mention| {
        regex!(r#"^[ \t(]*(?:-[^ |]+ *\| *)*["']?$|(?: in|;;) +["']?$| ==? ["']?$"#).is_match(it.before)
            && regex!(r#"^[0-9a-z-]*(?:=\*)?["']?(?: *[|)]| \])"#).is_match(it.after)
    };
    let uses = |flag: &str| {
        let mut uses = script.mentions(&Finder::new(flag));
        uses.retain(|it| flag == "--" || !it.after.starts_with('-'));
        uses
    };
    let first = uses("--")
        .into_iter()
        .find(is_compared)
        .filter(|_| script.role == Role::Shell && !flags.is_empty())?;
    let absent: Vec<&&str> = flags.iter().filter(|flag| !uses(flag).iter().any(is_compared)).collect();
    let hands_on = uses("$@").iter().any(|it| !regex!(r#"(?: in|main) "?$"#).is_match(it.before));
    let judgement = if absent.is_empty() {
        Verdict::Match.because("the script takes it as listed")
    } else if !hands_on && absent.iter().all(|flag| flag.starts_with("--") && **flag != "--help") {
        Verdict::Drift.because(format!("the script has no flag {}", listed(absent)))
    } else {
        return None;
    };
    Some(judgement.at([first.place()]))
}
