//! Runs contenders in turns, and prints each one's median beside that of the first.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant, SystemTime};

use wait4::Wait4;

use crate::Result;
use crate::packages::without_cargos_variables;

/// Rounds go on for this long, within these numbers.
const PATIENCE: Duration = Duration::from_secs(20);
const ROUNDS: std::ops::RangeInclusive<usize> = 5..=51;

/// The same work, done by several.
pub(crate) struct Race {
    pub(crate) title: String,
    pub(crate) contenders: Vec<Contender>,
}

/// One command. It has to print `proof`, so that doing nothing cannot win.
pub(crate) struct Contender {
    name: String,
    folder: PathBuf,
    words: Vec<OsString>,
    proof: String,
    input: Option<PathBuf>,
    /// Files in which the edited scenario's value changes before each run.
    edits: Vec<PathBuf>,
}

impl Contender {
    pub(crate) fn new(
        name: &str,
        folder: &Path,
        program: impl AsRef<OsStr>,
        line: &str,
        proof: &str,
    ) -> Self {
        let words = [program.as_ref()]
            .into_iter()
            .chain(line.split_whitespace().map(OsStr::new))
            .map(OsStr::to_owned);
        let (name, folder, proof) = (name.to_owned(), folder.to_owned(), proof.to_owned());
        Self { name, folder, words: words.collect(), proof, input: None, edits: Vec::new() }
    }

    pub(crate) fn editing(self, files: &[&str]) -> Self {
        Self { edits: files.iter().map(|file| self.folder.join(file)).collect(), ..self }
    }

    pub(crate) fn reading(self, file: &str) -> Self {
        Self { input: Some(self.folder.join(file)), ..self }
    }

    /// Its wall time, and its peak memory in bytes.
    fn time(&self, log: &Path) -> Result<(Duration, u64)> {
        let value = format!("{} {}", crate::work::EDITED_VALUE, SystemTime::UNIX_EPOCH.elapsed()?.as_nanos());
        for file in &self.edits {
            let old = regex::Regex::new(&format!(r"{}\b( \d+)?", crate::work::EDITED_VALUE))?;
            fs::write(file, &*old.replace_all(&fs::read_to_string(file)?, &value))?;
        }
        let (mut command, output) =
            (without_cargos_variables(Command::new(&self.words[0])), File::create(log)?);
        command.args(&self.words[1..]).current_dir(&self.folder).env("CARGO_MANIFEST_DIR", &self.folder);
        command.stdin(self.input.as_ref().map(File::open).transpose()?.map_or(Stdio::null(), Stdio::from));
        command.stdout(output.try_clone()?).stderr(output);
        let started = Instant::now();
        let used = command.spawn()?.wait4()?;
        let elapsed = started.elapsed();
        // A child's peak memory starts at this program's own, so a long log is not read in here.
        if !Command::new("grep").args(["-qF", "--", &self.proof]).arg(log).status()?.success() {
            return Err(format!("{} did not print `{}`; see {}", self.name, self.proof, log.display()).into());
        }
        Ok((elapsed, used.rusage.maxrss))
    }
}

impl Race {
    pub(crate) fn run(&self, folder: &Path) -> Result {
        let round = || -> Result<Vec<(Duration, u64)>> {
            self.contenders.iter().map(|contender| contender.time(&folder.join("log"))).collect()
        };
        // The first round fills caches, and is not counted.
        round()?;
        let (mut rounds, started) = (Vec::new(), Instant::now());
        while rounds.len() < *ROUNDS.start() || rounds.len() < *ROUNDS.end() && started.elapsed() < PATIENCE {
            rounds.push(round()?);
        }
        let medians = |at: usize| {
            (median(rounds.iter().map(|round| round[at].0)), median(rounds.iter().map(|round| round[at].1)))
        };
        println!("\n{} (median of {})", self.title, rounds.len());
        for (at, Contender { name, .. }) in self.contenders.iter().enumerate() {
            let (time, memory) = medians(at);
            let (ratio, megabytes) = (time.div_duration_f64(medians(0).0), memory as f64 / 1e6);
            println!("  {name:44} {:10.1} ms {ratio:8.2}x {megabytes:7.1} MB", time.as_secs_f64() * 1e3);
        }
        Ok(())
    }
}

fn median<T: Ord>(values: impl Iterator<Item = T>) -> T {
    let mut values: Vec<T> = values.collect();
    values.sort();
    values.swap_remove(values.len() / 2)
}
