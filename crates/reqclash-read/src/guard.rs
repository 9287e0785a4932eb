//! Keeps a fault inside a parsing library from taking the program with it.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use crate::{Limit, Problem};

/// The name of the thread that parses a file. A panic on it is reported as a damaged file, so a panic hook
/// has no need to print it.
pub const READER_THREAD: &str = "reqclash-reader";

/// Some libraries recurse. Only the pages that are touched take memory.
const STACK_BYTES: usize = 256 << 20;

/// Runs `parse` on a thread of its own, which is left behind if it outlasts `patience`.
pub(crate) fn run<T: Send + 'static>(
    patience: Duration,
    parse: impl FnOnce() -> Result<T, Problem> + Send + 'static,
) -> Result<T, Problem> {
    let (sender, receiver) = mpsc::channel();
    let builder = thread::Builder::new().name(READER_THREAD.to_owned()).stack_size(STACK_BYTES);
    builder.spawn(move || _ = sender.send(parse())).map_err(Problem::Unreadable)?;
    receiver.recv_timeout(patience).map_err(|error| match error {
        RecvTimeoutError::Timeout => Problem::from(Limit::Time(patience.as_secs())),
        RecvTimeoutError::Disconnected => Problem::Unparsable,
    })?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_a_problem_of_the_file() {
        let outcome = run::<()>(Duration::from_secs(600), || panic!("inside a library"));
        assert!(matches!(outcome, Err(Problem::Unparsable)));
    }

    #[test]
    fn a_parser_that_never_ends_is_given_up() {
        let (_never, wait) = mpsc::channel::<()>();
        let outcome = run(Duration::ZERO, move || Ok(wait.recv()));
        assert!(matches!(outcome, Err(Problem::Beyond { limit: Limit::Time(_), .. })));
    }
}
