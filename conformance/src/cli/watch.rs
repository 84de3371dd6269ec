//! `--watch`: runs a verb again whenever a file of the project changes.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::Path;
use std::sync::mpsc;
use std::time::{Duration, Instant, SystemTime};

use doctor::source::{Language, read, scan};
use notify::{RecursiveMode, Watcher};
use spec_codegen::emit;
use spec_codegen::fingerprint::Fingerprint;

use crate::answer::{Answer, Call, Refusal};
use crate::verbs::Verb;

/// An editor saves a file in several steps.
const QUIET: Duration = Duration::from_millis(50);

/// Each file that git does not ignore, with the time of its last change.
type Stamps = Vec<(String, Option<SystemTime>)>;

/// Returns only when it cannot go on.
pub(super) fn repeat(verb: &Verb, mut call: Call) -> Answer {
    loop {
        let root = call.place.root.clone();
        let before = written_by_hand(&root);
        let answer = verb.answer(&call);
        if super::write(&answer).is_err() {
            return Answer::plain(answer.exit, String::new());
        }
        if let Err(error) = wait(&root, || written_by_hand(&root) != before) {
            return call.refuse(&Refusal::new("watch", format!("cannot watch the project: {error}")));
        }
        call.started = Instant::now();
    }
}

/// What a run itself writes starts no other run, so during one only edits to specs and source count.
fn wait(root: &Path, was_edited_meanwhile: impl Fn() -> bool) -> notify::Result<()> {
    let (sender, events) = mpsc::channel();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        // Looking at the files is itself an event.
        if !event.is_ok_and(|event| event.kind.is_access()) {
            let _ = sender.send(());
        }
    })?;
    let after = stamps(root);
    let mut watched = BTreeSet::new();
    let mut watch_folders = || -> notify::Result<()> {
        // One by one, so that ignored trees such as `target` use up no watches.
        for folder in doctor::source::folders(root) {
            if watched.insert(folder.clone()) && folder.exists() {
                watcher.watch(&folder, RecursiveMode::NonRecursive)?;
            }
        }
        Ok(())
    };
    watch_folders()?;
    if was_edited_meanwhile() {
        return Ok(());
    }
    let _ = writeln!(std::io::stderr(), "waiting for a change; Ctrl-C stops");
    while stamps(root) == after {
        events.recv().map_err(|_| notify::Error::generic("the watcher stopped"))?;
        let began = Instant::now();
        while events.recv_timeout(QUIET).is_ok() && began.elapsed() < QUIET * 10 {}
        watch_folders()?;
    }
    Ok(())
}

fn stamps(root: &Path) -> Stamps {
    scan(root, |path| Some(root.join(path).metadata().and_then(|file| file.modified()).ok()))
}

fn written_by_hand(root: &Path) -> Vec<(String, Fingerprint)> {
    scan(root, |path| {
        let is_text =
            Language::of(path).is_some() || [".md", ".toml", ".sh"].iter().any(|end| path.ends_with(end));
        let text =
            is_text.then(|| read(root, path)).flatten().filter(|text| !text.starts_with(emit::MARK))?;
        Some(Fingerprint::default().and(text))
    })
}
