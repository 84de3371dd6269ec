//! Calls a project's Rust, so that neither a panic nor an early exit can pass for success.

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use super::Result;

/// Whether the thread is in a project's Rust. `exit` drops the locals of the thread that calls it.
struct Guarding(Cell<bool>);

thread_local! {
    static GUARDING: Guarding = const { Guarding(Cell::new(false)) };
    static CAUGHT: RefCell<String> = const { RefCell::new(String::new()) };
}

/// Turns a panic into an error with its message and place.
pub(crate) fn guarded<T>(call: impl FnOnce() -> Result<T>) -> Result<T> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| match GUARDING.try_with(|guarding| guarding.0.get()) {
            Ok(true) => CAUGHT.set(info.to_string()),
            _ => usual(info),
        }));
    });
    let was_guarding = GUARDING.with(|guarding| guarding.0.replace(true));
    let result = panic::catch_unwind(AssertUnwindSafe(call));
    GUARDING.with(|guarding| guarding.0.set(was_guarding));
    result.unwrap_or_else(|_| Err(format!("the Rust code {}", CAUGHT.take()).into()))
}

impl Drop for Guarding {
    fn drop(&mut self) {
        if self.0.get() {
            eprintln!("error: Rust code under test called `exit`, so the suite cannot finish");
            std::process::abort();
        }
    }
}
