//! Checks that what each finished task names is really there.

use std::collections::HashSet;

use rayon::prelude::*;
use spec_codegen::diagnostic::Diagnostic;

use super::project::{
    File, Mention, Project, Role, Tracked, extension_of, is_among, looks_like_file, name_of,
};
use super::report::Judgement;
use super::spec::{Spec, Status, Task};
use super::{Finding, Place, SPEC_FILE, Section, Verdict};

pub(super) fn check(spec: &Spec, project: &Project, diagnostics: &mut Vec<Diagnostic>) -> Vec<Finding> {
    let tracked = Tracked::ask(project.root).unwrap_or_else(|complaint| {
        let message = format!("files count as tracked when they are present, as git failed: {complaint}");
        diagnostics
            .push(Diagnostic::at_line("git_failed", SPEC_FILE, spec.tasks[0].line, message).into_warning());
        None
    });
    let names: Vec<Vec<Name>> = spec.tasks.par_iter().map(|task| names_in(task.text)).collect();
    let tree = Tree { project, tracked };
    // What a later task took away is no fault of the one that made it.
    let mut removed = HashSet::new();
    let mut expected = Vec::new();
    for (task, names) in spec.tasks.iter().zip(&names).rev() {
        if task.status != Some(Status::Pending) {
            removed
                .extend(names.iter().filter(|name| name.cue == Cue::Removed).map(|name| name_of(name.text)));
        }
        let stays = |name: &&Name| name.cue != Cue::Removed && !removed.contains(name_of(name.text));
        expected.push((task, names.iter().filter(stays).collect::<Vec<_>>()));
    }
    let judged = expected
        .par_iter()
        .rev()
        .map(|(task, names)| tree.judge(task, names).on(Section::T, &task.id, task.line));
    judged.collect()
}

/// A file or a test, as a task names it.
struct Name<'a> {
    text: &'a str,
    is_test: bool,
    cue: Cue,
}

/// What the words before a name say about it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Cue {
    Made,
    Removed,
    /// It is a source or an example, which may be another project's.
    Cited,
    /// An aside takes it as known, as in "(the `ids.go` set)", so it is no work of this task.
    Mentioned,
}

const REMOVING: &str = "remove removes removed removing removal delete deletes deleted deleting drop drops dropped \
                        dropping move moves moved moving rename renames renamed renaming replace replaces replaced \
                        replacing rm retire retired supersede supersedes superseding migrate convert split merge fold";
const DENYING: &str = "no not without never was formerly old legacy former ⊥";
const MAKING: &str = "add adds added create creates created write writes wrote new";
const CITING: &str = "ref refs see per from like mirror mirrors mirroring upstream cf e.g eg vs against port ← cite \
                      citing cites";

fn names_in(task: &str) -> Vec<Name<'_>> {
    let mut names = Vec::new();
    let (mut cue, mut previous) = (Cue::Made, "");
    for found in regex!(r#"[^ \t\n`"'(),;|=+&→—…⊥←]+|[;|⊥←]"#).find_iter(task) {
        let word = found.as_str().trim_end_matches(['.', ':', '!', '?']);
        let word = word.strip_prefix("**").and_then(|bold| bold.strip_suffix("**")).unwrap_or(word);
        let lower = word.to_lowercase();
        let says_removed_next = || {
            regex!(r"^[`) ]*(?:→|->|(?:is |was )?(?:removed|deleted|dropped|gone))")
                .is_match(&task[found.end()..])
        };
        let mut push = |text, is_test| {
            let is_gone = is_among(&previous.to_lowercase(), DENYING) || says_removed_next();
            let before = &task[..found.start()];
            let is_known = previous == "the"
                && !word.contains('/')
                && before.matches('(').count() > before.matches(')').count();
            let cue = if is_gone {
                Cue::Removed
            } else if is_known {
                Cue::Mentioned
            } else {
                cue
            };
            names.push(Name { text, is_test, cue });
        };
        if (word.contains('.') || word.contains("est"))
            && let Some(parts) =
                regex!(r"^(?:\./)?([^:#]+?)(?::[0-9][0-9-]*|#.*|::?(?:.*::)?([A-Za-z_][0-9A-Za-z_]*))?$")
                    .captures(word)
        {
            let [path, member] = [1, 2].map(|group| parts.get(group).map_or("", |part| part.as_str()));
            if is_project_path(path) {
                // `a.go/b.go` is two files.
                let is_list = path.split('/').all(looks_like_file);
                path.split(|c| is_list && c == '/').for_each(|path| push(path, false));
            }
            for test in path.split('/').chain([member]).filter(|part| is_test_name(part)) {
                if !path.contains('/') || test == member || path.split('/').all(is_test_name) {
                    push(test, true);
                }
            }
        }
        let ends_a_sentence = found.as_str().ends_with('.') && !is_among(&lower, "e.g i.e cf vs");
        if ends_a_sentence {
            cue = Cue::Made;
        } else if is_among(&lower, REMOVING) {
            cue = Cue::Removed;
        } else if is_among(&lower, "; |")
            || (is_among(&lower, MAKING) && !is_among(previous, "with by a the to"))
        {
            cue = Cue::Made;
        } else if is_among(&lower, CITING) && cue == Cue::Made {
            cue = Cue::Cited;
        }
        previous = word;
    }
    names
}

/// Whether `word` is the path of one file that could be in the project: no pattern, route, URL or home path.
fn is_project_path(word: &str) -> bool {
    let is_address = regex!(r"^[0-9a-z.-]+\.(?:com|org|net|io|dev)/").is_match(word);
    looks_like_file(word)
        && !word.starts_with(['/', '~', '$', '@', '-'])
        && !name_of(word).starts_with("_test.")
        && !regex!(r"^\.(?:test|spec|d|min|module|config)\.").is_match(name_of(word))
        && !word.contains(['*', '<', '>', '{', '}', '\\', '$'])
        && !word.contains("..")
        && word.matches('[').count() == word.matches(']').count()
        && !is_address
}

fn is_test_name(word: &str) -> bool {
    regex!(r"^(?:test_[0-9A-Za-z_]*[0-9A-Za-z]|Test[A-Z][0-9A-Za-z_]*)$").is_match(word)
        && !is_among(
            word,
            "TestClient TestCase TestFlight TestNG TestPyPI TestBed TestContainers TestKit TestRail",
        )
}

struct Tree<'a> {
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
        name.cue == Cue::Mentioned
            || self.project.source_of(name.text).is_some()
            || (is_data && is_used())
            || ((name.cue == Cue::Cited || self.project.is_foreign_language(extension)) && is_foreign())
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
