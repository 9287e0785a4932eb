//! Ctrl-C asks for the findings so far. A second one ends the program at once.

use std::process;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::terminal;

/// What a shell reports for a program that Ctrl-C has ended.
const INTERRUPTED: i32 = 130;

/// A flag that the first Ctrl-C sets.
pub(crate) fn on_ctrl_c() -> Arc<AtomicBool> {
    let flag = Arc::<AtomicBool>::default();
    let own = Arc::clone(&flag);
    // Without a handler Ctrl-C still ends the program, and the cache still holds what is done.
    _ = ctrlc::set_handler(move || {
        if own.swap(true, Ordering::Relaxed) {
            process::exit(INTERRUPTED);
        }
        terminal::tell(
            "stopping",
            terminal::YELLOW,
            "after this step, with the findings so far; Ctrl-C again ends at once",
        );
    });
    flag
}
