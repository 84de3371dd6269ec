//! The least that one process a scenario can cost: a folder, a file, a process and a clean-up, on every core.

use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{env, fs, io, thread};

use crate::Result;

pub(crate) fn run(count: usize) -> Result {
    let (scratch, next) = (tempfile::tempdir()?, AtomicUsize::new(0));
    let path = env::var_os("PATH").unwrap_or_default();
    let cat = env::split_paths(&path)
        .map(|folder| folder.join("cat"))
        .find(|file| file.exists())
        .ok_or("no cat")?;
    let work = || -> io::Result<usize> {
        let mut passed = 0;
        for number in
            std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|&at| at < count)
        {
            let (folder, value) = (scratch.path().join(number.to_string()), format!("value {number}"));
            fs::create_dir(&folder)?;
            fs::write(folder.join("in.txt"), &value)?;
            // With spk's locale and no other variable, `cat` has the same work to do in both.
            let mut command = Command::new(&cat);
            command
                .arg("in.txt")
                .current_dir(&folder)
                .env_clear()
                .env("LANG", "C.UTF-8")
                .stdin(Stdio::null());
            passed += usize::from(command.output()?.stdout == value.as_bytes());
            fs::remove_dir_all(&folder)?;
        }
        Ok(passed)
    };
    let cores = thread::available_parallelism()?.get();
    let passed: io::Result<usize> = thread::scope(|scope| {
        let workers: Vec<_> = (0..cores).map(|_| scope.spawn(work)).collect();
        workers.into_iter().map(|worker| worker.join().expect("the loop does not panic")).sum()
    });
    println!("{} passed", passed?);
    Ok(())
}
