//! `conformance.lock`: the texts that tests are known to prove, and those that are waived.

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};
use spec_codegen::inputs::{self, Unreadable};

pub(crate) const FILE: &str = "conformance.lock";
const VERSION: u32 = 1;
const HEAD: &str = "# Written by `spk accept`. Commit it, and review its changes as you would the specs'.";

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Lock {
    pub(crate) entries: BTreeSet<Entry>,
}

/// One line of the lock. An id has several while an open change alters its text.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Entry {
    pub(crate) id: String,
    pub(crate) kind: Kind,
    /// The fingerprint of the item's text.
    pub(crate) text: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) reason: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    Pin,
    Waiver,
}

impl Lock {
    /// A project with no lock has an empty one.
    pub(crate) fn read(root: &Path) -> Result<Self, Unreadable> {
        if root.join(FILE).symlink_metadata().is_err() {
            return Ok(Self::default());
        }
        // Its size follows the number of items, which has no limit.
        Self::parse(&inputs::decoded(FILE, std::fs::read(root.join(FILE)))?)
    }

    fn parse(text: &str) -> Result<Self, Unreadable> {
        let mut lines = (1..)
            .zip(text.lines().map(str::trim))
            .filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
        if let Some((number, _)) = lines
            .clone()
            .find(|(_, line)| ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|mark| line.starts_with(mark)))
        {
            return Err(fault(
                number,
                "it has a merge conflict; keep the entries of both sides, and run `spk accept`".into(),
            ));
        }
        let (number, first) = lines.next().unwrap_or((1, ""));
        match first.strip_prefix("version").and_then(|version| version.trim().parse::<u32>().ok()) {
            Some(VERSION) => {}
            Some(later) if later > VERSION => {
                return Err(fault(
                    number,
                    format!("it has format version {later}, and this spk reads up to {VERSION}; upgrade spk"),
                ));
            }
            _ => {
                return Err(fault(
                    number,
                    format!("it does not start with `version {VERSION}`; restore it from version control"),
                ));
            }
        }
        let entry = |(number, line)| {
            serde_json::from_str(line)
                .map_err(|error| fault(number, format!("this is not an entry: {error}")))
        };
        Ok(Self { entries: lines.map(entry).collect::<Result<_, _>>()? })
    }

    /// The entries of one item.
    pub(crate) fn of<'l>(&'l self, id: &'l str) -> impl Iterator<Item = &'l Entry> {
        let least = (!self.entries.is_empty()).then(|| Entry {
            id: id.to_owned(),
            kind: Kind::Pin,
            text: String::new(),
            reason: None,
        });
        least
            .into_iter()
            .flat_map(|least| self.entries.range(least..))
            .take_while(move |entry| entry.id == id)
    }

    /// Whether it holds a waiver, after which each new one needs a reason.
    #[cfg(feature = "cli")]
    pub(crate) fn has_baseline(&self) -> bool {
        self.entries.iter().any(|entry| entry.kind == Kind::Waiver)
    }

    /// Keeps other writers waiting while the result is held. The folder is locked, as the file gets replaced.
    #[cfg(feature = "cli")]
    pub(crate) fn reserve(root: &Path) -> Option<std::fs::File> {
        // NFS locks no folder, which is no reason to refuse.
        std::fs::File::open(root).ok().filter(|folder| folder.lock().is_ok())
    }

    /// Replaces the file in one step, so that a crash or a full disk leaves the old one whole.
    #[cfg(feature = "cli")]
    pub(crate) fn write(&self, root: &Path) -> std::io::Result<()> {
        crate::files::replace(&root.join(FILE), self.to_string().as_bytes())
    }
}

impl fmt::Display for Lock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{HEAD}\nversion {VERSION}")?;
        self.entries
            .iter()
            .try_for_each(|entry| writeln!(f, "{}", serde_json::to_string(entry).map_err(|_| fmt::Error)?))
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::Pin { "pin" } else { "waiver" })
    }
}

fn fault(line: u32, reason: String) -> Unreadable {
    Unreadable { path: FILE.to_owned(), line, reason }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A lock as format version 1 has it. Every later release has to read this.
    const VERSION_1: &str = r#"# Written by `spk accept`. Commit it, and review its changes as you would the specs'.
version 1
{"id":"auth::login::expired","kind":"waiver","text":"00000000000000ff","reason":"needs a \"card\" reader"}
{"id":"auth::login::valid","kind":"pin","text":"0123456789abcdef"}
"#;

    fn refuse(text: &str, line: u32, reason: &str) {
        let fault = Lock::parse(text).unwrap_err();
        assert_eq!(fault.line, line);
        assert!(fault.reason.contains(reason), "{}", fault.reason);
    }

    #[test]
    fn version_1_is_read_whole_and_written_back_the_same() {
        let lock = Lock::parse(VERSION_1).unwrap();
        assert_eq!(
            lock.of("auth::login::expired").next().unwrap().reason.as_deref(),
            Some("needs a \"card\" reader")
        );
        assert_eq!(lock.of("auth::login").count(), 0);
        assert_eq!(lock.to_string(), VERSION_1);
    }

    #[test]
    fn a_damaged_or_later_lock_is_refused_at_its_line() {
        refuse("version 2\nanything\n", 1, "version 2");
        refuse("", 1, "version 1");
        refuse(&format!("{VERSION_1}=======\n"), 5, "merge conflict");
        refuse(&VERSION_1[..VERSION_1.len() - 9], 4, "not an entry");
    }
}
