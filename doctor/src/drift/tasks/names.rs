//! Finds the files and tests that a task names, and what its words say about each.

use crate::drift::project::{Role, extension_of, is_among, looks_like_file, name_of};

/// A file or a test, as a task names it, or a folder that it removes, with its last slash.
pub(super) struct Name<'a> {
    pub(super) text: &'a str,
    pub(super) is_test: bool,
    pub(super) cue: Cue,
}

/// What the words before a name say about it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cue {
    Made,
    Removed,
    /// It is where something is removed from or moved to, or the task is superseded: it may be there or not.
    Touched,
    /// It is a source or an example, which may be another project's.
    Cited,
    /// It is no work of this task: something that the program writes, that an aside takes as known, or struck out.
    Mentioned,
}

const REMOVING: &str = "remove removes removed removing removal delete deletes deleted deleting drop drops dropped \
                        dropping move moves moved moving rename renames renamed renaming replace replaces replaced \
                        replacing rm retire retired supersede supersedes superseding";
/// These are as often said of what is in a file, so they count only right before its name.
const DISCARDING: &str = "kill purge prune eliminate untrack gitignore deprecate swap inline archive revert";
/// These take away what they start from, and leave what follows their preposition.
const RESHAPING: &str = "migrate convert split merge fold consolidate";
const PLACING: &str = "in ∈ @ at inside to into with w/";
const DENYING: &str = "no not without never was formerly old legacy former ⊥ than avoid ignore \
                       unused stale dead obsolete";
const MAKING: &str = "add adds added create creates created write writes wrote new";
const CITING: &str = "ref refs see per from like mirror mirrors mirroring upstream cf e.g eg vs against port ← cite \
                      citing cites uses";
/// Right before a name, these say that the work only took after that file.
const MODELLING: &str = "← cf upstream upstream's mirrors mirroring";
const EMITTING: &str = "output outputs emit emits export exports generates produces saves";

pub(super) fn names_in(task: &str) -> Vec<Name<'_>> {
    let mut names = Vec::new();
    let mut reading = Reading { cue: Cue::Made, previous: "", is_reshaping: false };
    for found in regex!(r#"(?:/\([a-z-]+\)|[^ \t\n`"'(),;|=+&→—…⊥←])+|[;|⊥←]"#).find_iter(task)
    {
        let word = found.as_str().trim_end_matches(['.', ':', '!', '?']);
        let word = word.strip_prefix("**").and_then(|bold| bold.strip_suffix("**")).unwrap_or(word);
        let (before, after) = (&task[..found.start()], &task[found.end()..]);
        for (text, is_test) in named_by(word, after) {
            names.push(Name { text, is_test, cue: reading.cue_of(word, before, after) });
        }
        if word.ends_with('/') && reading.cue_of(word, before, after) == Cue::Removed {
            names.push(Name { text: word.trim_start_matches("./"), is_test: false, cue: Cue::Removed });
        }
        let ends_a_sentence = found.as_str().ends_with('.') && !is_among(word, "e.g i.e cf vs");
        reading.pass(if ends_a_sentence { ";" } else { word });
    }
    if regex!(r"^[^(\[]{0,16}[(\[](?i-u:superseded|obsolete|reverted)").is_match(task) {
        names.iter_mut().filter(|name| name.cue != Cue::Removed).for_each(|name| name.cue = Cue::Touched);
    }
    names
}

/// What the words so far say about the next.
struct Reading<'a> {
    cue: Cue,
    previous: &'a str,
    is_reshaping: bool,
}

impl<'a> Reading<'a> {
    fn cue_of(&self, word: &str, before: &str, after: &str) -> Cue {
        let previous = self.previous.to_lowercase();
        // An arrow may also lead to what the file does.
        let is_gone = regex!(
            r"^[`) ]*(?:(?:→|->|=>) *`?[0-9A-Za-z_.-]*(?:/|\.[a-z])"
            r"|(?:is |was )?(?:removed|deleted|dropped|gone|(?:renamed|moved|merged) (?:in)?to |replaced by|no longer needed))"
        )
        .is_match(after);
        let is_a_place =
            is_among(&previous, PLACING) || before.trim_end_matches([' ', '`']).ends_with(['→', '>']);
        let is_output = (previous.starts_with("--") || is_among(&previous, EMITTING))
            && Role::of_extension(extension_of(word)) == Some(Role::Data);
        // As in "(the `ids.go` set)".
        let is_known = previous == "the"
            && !word.contains('/')
            && before.matches('(').count() > before.matches(')').count();
        let is_struck_out = before.matches("~~").count() % 2 == 1 && after.contains("~~");
        let is_given_up = regex!(r"(?:instead of|switch(?:ed)? from) `?$").is_match(before);
        if is_gone || is_given_up || is_among(&previous, DENYING) || is_among(&previous, DISCARDING) {
            Cue::Removed
        } else if self.cue == Cue::Removed {
            if is_a_place { Cue::Touched } else { Cue::Removed }
        } else if is_output
            || is_known
            || is_struck_out
            || is_among(&previous, MODELLING)
            || is_compiled(before)
            || is_in_another_repository(before, after)
        {
            Cue::Mentioned
        } else {
            self.cue
        }
    }

    fn pass(&mut self, word: &'a str) {
        let lower = word.to_lowercase();
        let is_making = is_among(&lower, MAKING) && !is_among(self.previous, "with by a the to");
        // In capitals it is a route's method, and in "add delete button" a feature.
        let is_a_name = word == "DELETE" || is_among(&self.previous.to_lowercase(), "add adds drag");
        let starts_a_list = is_among(self.previous, DISCARDING) && looks_like_file(word);
        if (is_among(&lower, REMOVING) && !is_a_name) || starts_a_list {
            (self.cue, self.is_reshaping) = (Cue::Removed, false);
        } else if is_among(&lower, RESHAPING) && self.cue != Cue::Removed {
            (self.cue, self.is_reshaping) = (Cue::Removed, true);
        } else if is_making || is_among(word, "; |") || (self.is_reshaping && is_among(word, "to into in")) {
            (self.cue, self.is_reshaping) = (Cue::Made, false);
        } else if is_among(&lower, CITING) && self.cue == Cue::Made {
            self.cue = Cue::Cited;
        }
        self.previous = word;
    }
}

/// As in "bundle the client into `app.js`".
fn is_compiled(before: &str) -> bool {
    regex!(r"(?i-u:\b(?:compile|transpile|bundle|minifie)[sd]?)(?: [^ ;|]+){0,3} (?:in)?to `?$")
        .is_match(before)
}

/// As in "`main.tf` in the infra repo", or "in the infra repo, add `main.tf`".
fn is_in_another_repository(before: &str, after: &str) -> bool {
    let clause = before.rsplit([';', '|']).next().unwrap_or(before);
    let leading = regex!(r"^ *(?:[Ii]n )?(?:the )?([^ ]+) repo(?:sitory)?[,:]|([^ ]+) repo(?:sitory)?'s `?$");
    let trailing = regex!(r"^`? \(?(?:in|of|to) (?:the )?([^ ]+) repo(?:sitory)?(?:$|[,.;|)])");
    let said = leading.captures(clause).or_else(|| trailing.captures(after));
    said.and_then(|it| it.get(1).or(it.get(2))).is_some_and(|name| {
        !is_among(
            &name.as_str().to_lowercase(),
            "in the this our own same git main init scaffold bootstrap create setup",
        )
    })
}

/// The names in a word such as `a.py:12` or `a.py::test_b`, and whether each is a test's.
fn named_by<'a>(word: &'a str, after: &str) -> Vec<(&'a str, bool)> {
    let form = regex!(r"^(?:\./)?([^:#]+?)(?::[0-9][0-9-]*|#.*|::?(?:.*::)?([A-Za-z_][0-9A-Za-z_]*))?$");
    let could_name = word.contains('.') || word.contains("est");
    let Some(parts) = could_name.then(|| form.captures(word)).flatten() else { return Vec::new() };
    let [path, member] = [1, 2].map(|group| parts.get(group).map_or("", |part| part.as_str()));
    let is_code = after.starts_with("()")
        || regex!(r"^(?:res|req|ctx|self|this|express)\.json$|^(?:self|this)\.").is_match(path);
    // `a.go/b.go` is two files, and so are `a.pdf/a.txt` and `README/NEWS.md`.
    let is_no_folder =
        regex!(r"\.(?:pdf|jpe?g|gif|ico|webp|zip|wasm)$|^(?:README|CHANGELOG|SPEC|LICENSE|[A-Z][a-z]+file)$");
    let is_list = path.split('/').all(|part| looks_like_file(part) || is_no_folder.is_match(part));
    let files = path.split(|c| is_list && c == '/').filter(|file| looks_like_file(file));
    let files = files.filter(|_| is_project_path(path) && !is_code);
    let are_tests = path.split('/').all(is_test_name);
    let tests = path.split('/').filter(|_| are_tests).chain(is_test_name(member).then_some(member));
    files.map(|file| (file, false)).chain(tests.map(|test| (test, true))).collect()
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
