//! Shows on a terminal which step is running, and how far it has come.

use std::io::IsTerminal;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

/// Off a terminal it does nothing, and starts no thread.
pub(super) struct Progress(Option<ProgressBar>);

impl Progress {
    pub(super) fn new() -> Self {
        let bar = std::io::stderr().is_terminal().then(ProgressBar::new_spinner);
        bar.iter().for_each(|bar| bar.enable_steady_tick(Duration::from_millis(100)));
        Self(bar)
    }

    pub(super) fn is_shown(&self) -> bool {
        self.0.is_some()
    }

    pub(super) fn begin(&self, label: &'static str) {
        self.restyle("{spinner} {wide_msg} {elapsed}", |bar| bar.set_message(label));
    }

    /// Turns the present step's spinner into a bar.
    pub(super) fn count_to(&self, jobs: usize) {
        self.restyle("{spinner} {msg} {wide_bar} {pos}/{len} {elapsed}", |bar| {
            bar.set_position(0);
            bar.set_length(jobs as u64);
        });
    }

    pub(super) fn advance(&self, jobs: usize) {
        self.0.iter().for_each(|bar| bar.inc(jobs as u64));
    }

    pub(super) fn clear(&self) {
        self.0.iter().for_each(ProgressBar::finish_and_clear);
    }

    fn restyle(&self, template: &str, then: impl Fn(&ProgressBar)) {
        if let Some(bar) = &self.0 {
            bar.set_style(ProgressStyle::with_template(template).expect("the template is valid"));
            then(bar);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.clear();
    }
}
