//! Loads a file and runs its parser, within limits of size and time. A panic in a parsing library becomes
//! an error of that file.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use crate::{Limit, Problem, limit};

/// The name of the thread that parses a file. A panic on it is reported as a damaged file, so a panic hook
/// has no need to print it.
pub const READER_THREAD: &str = "reqclash-reader";

/// Some libraries recurse. Only the pages that are touched take memory.
const STACK_BYTES: usize = 256 << 20;

/// The path that stands for standard input.
const STDIN: &str = "-";

/// Calls `parse` with the bytes of a file. If it panics or runs out of time, the result is a [`Problem`].
pub(crate) fn parse_file<T: Send + 'static>(
    path: &Path,
    parse: impl FnOnce(&[u8]) -> Result<T, Problem> + Send + 'static,
) -> Result<T, Problem> {
    let bytes = read_bytes(path)?;
    run_isolated(limit::timeout(bytes.len()), move || parse(&bytes))
}

fn read_bytes(path: &Path) -> Result<Vec<u8>, Problem> {
    let problem = |cause: io::Error| match cause.kind() {
        io::ErrorKind::NotFound => Problem::Missing,
        _ => Problem::Unreadable(cause),
    };
    let source: Box<dyn Read> = if path == Path::new(STDIN) {
        Box::new(io::stdin())
    } else if path.metadata().map_err(problem)?.len() > limit::FILE_BYTES {
        return Err(Limit::FileSize.into());
    } else {
        Box::new(File::open(path).map_err(problem)?)
    };
    // The size of a pipe is not known beforehand.
    let mut bytes = Vec::new();
    source.take(limit::FILE_BYTES + 1).read_to_end(&mut bytes).map_err(problem)?;
    if bytes.len() as u64 > limit::FILE_BYTES { Err(Limit::FileSize.into()) } else { Ok(bytes) }
}

/// Runs `parse` on a thread of its own, which is detached if it takes longer than `timeout`.
fn run_isolated<T: Send + 'static>(
    timeout: Duration,
    parse: impl FnOnce() -> Result<T, Problem> + Send + 'static,
) -> Result<T, Problem> {
    let (sender, receiver) = mpsc::channel();
    let builder = thread::Builder::new().name(READER_THREAD.to_owned()).stack_size(STACK_BYTES);
    builder.spawn(move || _ = sender.send(parse())).map_err(Problem::Unreadable)?;
    receiver.recv_timeout(timeout).map_err(|error| match error {
        RecvTimeoutError::Timeout => Problem::from(Limit::Time(timeout.as_secs())),
        RecvTimeoutError::Disconnected => Problem::Unparsable,
    })?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_in_a_parser_becomes_an_error() {
        let outcome = run_isolated::<()>(Duration::from_secs(600), || panic!("inside a library"));
        assert!(matches!(outcome, Err(Problem::Unparsable)));
    }

    #[test]
    fn a_parser_that_never_ends_times_out() {
        let (_never, wait) = mpsc::channel::<()>();
        let outcome = run_isolated(Duration::ZERO, move || Ok(wait.recv()));
        assert!(matches!(outcome, Err(Problem::LimitExceeded { limit: Limit::Time(_), .. })));
    }
}
