//! When to retry a request, and when to stop sending to a server that keeps failing.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use super::Fault;

const MAX_RETRIES: u32 = 3;
/// The pause doubles with each retry.
const FIRST_PAUSE: Duration = Duration::from_millis(500);
/// A longer `Retry-After` is cut to this, so that a server cannot stall a run.
const MAX_PAUSE: Duration = Duration::from_secs(30);
/// After this many failed prompts in a row, the server is taken to be down.
const FAILURES_IN_A_ROW: usize = 5;

/// How long to wait before a retry, or `None` if there is to be none. A time-out is not retried, since
/// the server may still be working on the first request.
pub(super) fn pause(fault: &Fault, retries: u32) -> Option<Duration> {
    let asked = match fault {
        Fault::Busy { retry_after, .. } => *retry_after,
        Fault::Dropped => None,
        _ => return None,
    };
    (retries < MAX_RETRIES).then(|| asked.unwrap_or(FIRST_PAUSE * (1 << retries)).min(MAX_PAUSE))
}

/// Reads a `Retry-After` header, which holds seconds or a date.
pub(super) fn retry_after(value: &str, now: SystemTime) -> Option<Duration> {
    let until = || Some(httpdate::parse_http_date(value).ok()?.duration_since(now).unwrap_or_default());
    value.parse().ok().map(Duration::from_secs).or_else(until)
}

/// Holds the faults since the last success. It opens at [`FAILURES_IN_A_ROW`], and never closes again.
#[derive(Default)]
pub(super) struct CircuitBreaker(Mutex<Vec<Fault>>);

impl CircuitBreaker {
    /// Records how a prompt ended. Refusing a prompt as too long shows that the server works.
    pub(super) fn record(&self, fault: Option<&Fault>) {
        let mut faults = self.faults();
        match fault {
            _ if faults.len() == FAILURES_IN_A_ROW => {}
            None | Some(Fault::TooLong) => faults.clear(),
            Some(fault) => faults.push(fault.clone()),
        }
    }

    /// If the breaker is open, the fault to report for each prompt that is not sent.
    pub(super) fn open_fault(&self) -> Option<Fault> {
        self.faults().get(FAILURES_IN_A_ROW - 1).map(|last| Fault::CircuitOpen(Box::new(last.clone())))
    }

    fn faults(&self) -> MutexGuard<'_, Vec<Fault>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn busy(retry_after: Option<u64>) -> Fault {
        Fault::Busy { status: 503, message: String::new(), retry_after: retry_after.map(Duration::from_secs) }
    }

    #[test]
    fn pauses_double_and_then_end() {
        let pauses = [0, 1, 2, 3].map(|retries| pause(&busy(None), retries).map(|it| it.as_millis()));
        assert_eq!(pauses, [Some(500), Some(1000), Some(2000), None]);
    }

    #[test]
    fn retry_after_is_honoured_up_to_a_cap() {
        assert_eq!(pause(&busy(Some(7)), 0), Some(Duration::from_secs(7)));
        assert_eq!(pause(&busy(Some(u64::MAX)), 0), Some(MAX_PAUSE));
    }

    #[test]
    fn retry_after_is_seconds_or_a_date() {
        let now = SystemTime::UNIX_EPOCH + Duration::from_secs(60);
        let values = ["12", "Thu, 01 Jan 1970 00:01:09 GMT", "Thu, 01 Jan 1970 00:00:01 GMT", "-1", "soon"];
        let seconds = values.map(|value| retry_after(value, now).map(|it| it.as_secs()));
        assert_eq!(seconds, [Some(12), Some(9), Some(0), None, None]);
    }

    #[test]
    fn only_consecutive_failures_open_the_breaker_and_it_stays_open() {
        let breaker = CircuitBreaker::default();
        let fail = |times| (0..times).for_each(|_| breaker.record(Some(&Fault::Malformed)));
        for success in [None, Some(&Fault::TooLong)] {
            fail(FAILURES_IN_A_ROW - 1);
            breaker.record(success);
        }
        assert_eq!(breaker.open_fault(), None);
        fail(FAILURES_IN_A_ROW);
        breaker.record(None);
        assert_eq!(breaker.open_fault(), Some(Fault::CircuitOpen(Box::new(Fault::Malformed))));
    }
}
