//! Checks that what each finished task names is really there.

mod elsewhere;
mod names;

use std::collections::{HashMap, HashSet};

use rayon::prelude::*;
use spec_codegen::diagnostic::Diagnostic;

use super::project::{
    File, Mention, Project, Role, Tracked, ends_with_path, extension_of, folder_of, is_among, name_of,
};
use super::report::Judgement;
use super::spec::{Spec, Status, Task};
use super::{Finding, Place, SPEC_FILE, Section, Verdict};
use elsewhere::is_elsewhere;
use names::{Cue, Name, names_in};

/// Extensions that are as often the name of a member, as in `auth.service`.
const WORDS: &str = "c h service properties conf cfg";

pub(super) fn check(spec: &Spec, project: &Project, diagnostics: &mut Vec<Diagnostic>) -> Vec<Finding> {
    let tracked = Tracked::ask(project.root).unwrap_or_else(|complaint| {
        let message = format!("files count as tracked when they are present, as git failed: {complaint}");
        diagnostics
            .push(Diagnostic::at_line("git_failed", SPEC_FILE, spec.tasks[0].line, message).into_warning());
        None
    });
    let names: Vec<Vec<Name>> = spec.tasks.par_iter().map(|task| names_in(task.text)).collect();
    let tree = Tree { spec: spec.source.text, project, tracked };
    // What a later task took away is no fault of the one that made it.
    let mut removed: HashMap<&str, HashSet<&str>> = HashMap::new();
    let mut removed_folders = HashSet::new();
    let mut expected = Vec::new();
    for (task, names) in spec.tasks.iter().zip(&names).rev() {
        if task.status != Some(Status::Pending) {
            for name in names.iter().filter(|name| name.cue == Cue::Removed) {
                match name.text.strip_suffix('/') {
                    Some(folder) => {
                        removed_folders.extend(project.under(folder).next().is_none().then_some(folder))
                    }
                    None => _ = removed.entry(name_of(name.text)).or_default().insert(name.text),
                }
            }
        }
        let is_removed = |path: &str| {
            let mut namesakes = removed.get(name_of(path)).into_iter().flatten();
            namesakes.any(|other| ends_with_path(path, other) || ends_with_path(other, path))
                || path.match_indices('/').any(|(at, _)| removed_folders.contains(&path[..at]))
        };
        let stays = |name: &&Name| !matches!(name.cue, Cue::Removed | Cue::Touched) && !is_removed(name.text);
        expected.push((task, names.iter().filter(stays).collect::<Vec<_>>()));
    }
    let judged = expected
        .par_iter()
        .rev()
        .map(|(task, names)| tree.judge(task, names).on(Section::T, &task.id, task.line));
    judged.collect()
}

struct Tree<'a> {
    spec: &'a str,
    project: &'a Project<'a>,
    tracked: Option<Tracked>,
}

/// Where a name was found, nothing if it need not be there, or what is wrong with it.
type Lookup = Result<Option<Place>, &'static str>;

impl Tree<'_> {
    fn judge(&self, task: &Task, names: &[&Name]) -> Judgement {
        match task.status {
            Some(Status::Done) => {}
            Some(Status::InProgress) => return Verdict::InProgress.because("marked `~`"),
            Some(Status::Pending) => return Verdict::Pending.because("marked `.`"),
            None => return Verdict::Unchecked.because("its status is not `x`, `~` or `.`"),
        }
        let (mut places, mut faults) = (Vec::new(), Vec::new());
        for name in names {
            match if name.is_test { self.find_test(name.text) } else { self.find_file(name) } {
                Ok(place) => places.extend(place),
                Err(fault) => faults.push(format!("`{}` {fault}", name.text)),
            }
        }
        faults.dedup();
        if !faults.is_empty() {
            Verdict::Stale.because(format!("marked `x`, but {}", faults.join(" and ")))
        } else if places.is_empty() {
            Verdict::Done.because("marked `x`; it names no file or test to look for")
        } else {
            Verdict::Done.because("marked `x`, and what it names is there")
        }
    }

    fn is_tracked(&self, file: &File) -> bool {
        self.tracked.as_ref().is_none_or(|tracked| tracked.holds(&file.path))
    }

    fn find_file(&self, name: &Name) -> Lookup {
        let path = name.text;
        let present: Vec<&File> = self.project.ending_with(path).collect();
        if let Some(file) = present.iter().find(|file| self.is_tracked(file)) {
            return Ok(Some(file.place(0)));
        }
        let indexed: Vec<&str> = self.tracked.iter().flat_map(|tracked| tracked.ending_with(path)).collect();
        // A tracked file can be ignored as well, and then the walk has not seen it.
        if indexed.iter().any(|path| self.project.root.join(path).exists()) || self.project.ignores(path) {
            Ok(None)
        } else if !present.is_empty() {
            Err("is not tracked in git")
        } else if indexed.is_empty() && self.is_not_ours(name) {
            Ok(None)
        } else {
            Err("is not in the tree")
        }
    }

    /// Whether an absent file is one that the program reads or writes when it runs, or another project's.
    fn is_not_ours(&self, name: &Name) -> bool {
        let extension = extension_of(name.text);
        let is_data = matches!(Role::of_extension(extension), Some(Role::Data | Role::Config));
        // A message that only speaks of the file is no use of it.
        let is_path = |it: &Mention| !it.after.starts_with(' ') || it.file.path.ends_with(".md");
        let is_used =
            || self.project.mentions(name_of(name.text)).any(|it| it.file.role.is_source() && is_path(&it));
        let is_foreign = || match name.text.split_once('/') {
            Some((folder, _)) => self.project.under(folder).next().is_none(),
            None => {
                !self.project.files.iter().any(|file| !file.is_test && extension_of(&file.path) == extension)
            }
        };
        // What the program reads or writes when it runs does not lie among tracked files of its kind, tools' aside.
        let has_siblings = || {
            let mut inside = self.project.under(folder_of(name.text));
            inside.any(|file| {
                extension_of(&file.path) == extension
                    && ends_with_path(folder_of(&file.path), folder_of(name.text))
            })
        };
        let may_be_a_member = !name.text.contains('/') && is_among(extension, WORDS);
        name.cue == Cue::Mentioned
            || self.project.source_of(name.text).is_some()
            || (is_data && (name.text.starts_with('.') || !has_siblings()) && is_used())
            || ((name.cue == Cue::Cited || may_be_a_member || self.project.is_foreign_language(extension))
                && is_foreign())
            || is_elsewhere(name.text, self.spec, self.project)
    }

    /// A task may also mean a file of tests, or a helper or setting whose name is like a test's.
    fn find_test(&self, name: &str) -> Lookup {
        let is_so_named = |file: &&File| file.path.split(['/', '.']).any(|part| part == name);
        let in_code =
            self.project.mentions_anywhere(name).filter(|it| it.file.role.is_source() || it.file.is_test);
        let in_paths = self.project.files.iter().filter(is_so_named).map(|file| (file, 0));
        let mut fault = "is not a test in the tree";
        for (file, offset) in in_code.map(|it| (it.file, it.offset)).chain(in_paths) {
            if self.is_tracked(file) {
                return Ok(Some(file.place(offset)));
            }
            fault = "is in a file that is not tracked in git";
        }
        // `TestLive` also stands for all the tests that `go test -run TestLive` picks.
        let start = format!("func {name}");
        let tests = self.project.files.iter().filter(|file| file.is_test && self.is_tracked(file));
        let mut family = tests.flat_map(|file| file.text.match_indices(&start).map(|(at, _)| file.place(at)));
        family.nth(1).map(Some).ok_or(fault)
    }
}
