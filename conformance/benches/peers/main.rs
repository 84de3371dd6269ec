//! `cargo xtask bench [GROUP…]`: gives spk and each peer the same work, runs them in turns, and prints ratios.
//!
//! Peers come from their registries into `target/tmp/bench`. Some of them contact the network, so the timed
//! part runs in a namespace that has none, which needs Linux.

mod floor;
mod measure;
mod packages;
mod races;
mod verbs;
mod work;

use std::env;
use std::path::Path;
use std::process::Command;

use measure::Race;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Writes a group's work, builds what it needs, and returns its races. A second call needs no network.
type Group = fn(&Path) -> Result<Vec<Race>>;

const GROUPS: [(&str, Group); 7] = [
    ("processes", races::processes),
    ("phrases", races::phrases),
    ("edit", races::edit),
    ("edit-suite", races::edit_suite),
    ("validate", races::validate),
    ("scale", verbs::scale),
    ("verbs", verbs::verbs),
];

fn main() -> Result {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let words: Vec<&str> = arguments.iter().map(String::as_str).filter(|word| *word != "--bench").collect();
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("bench");
    match words[..] {
        ["--floor", count] => floor::run(count.parse()?),
        ["--timed", ref names @ ..] => chosen(names)?
            .iter()
            .try_for_each(|group| group(&folder)?.iter().try_for_each(|race| race.run(&folder))),
        // `cargo test --all-targets` starts this program too, without `--bench`.
        _ if words.len() == arguments.len() => Ok(()),
        _ => {
            chosen(&words)?.iter().try_for_each(|group| group(&folder).map(drop))?;
            let mut timed = Command::new("unshare");
            timed.args(["--map-root-user", "--net"]).arg(env::current_exe()?).arg("--timed").args(words);
            let status = timed.env("CARGO_NET_OFFLINE", "true").status()?;
            if status.success() { Ok(()) } else { Err(format!("the timed part ended with {status}").into()) }
        }
    }
}

fn chosen(names: &[&str]) -> Result<Vec<Group>> {
    let known = GROUPS.map(|(name, _)| name);
    if let Some(name) = names.iter().find(|name| !known.contains(name)) {
        return Err(format!("`{name}` is none of {}", known.join(", ")).into());
    }
    Ok(GROUPS
        .iter()
        .filter(|(name, _)| names.is_empty() || names.contains(name))
        .map(|&(_, group)| group)
        .collect())
}
