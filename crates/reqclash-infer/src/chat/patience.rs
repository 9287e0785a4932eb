//! When to try again, and when to give a server up.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use super::Fault;

const RETRIES: u32 = 3;
/// It doubles with each retry.
const FIRST_PAUSE: Duration = Duration::from_millis(500);
/// However long the server asks for.
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
const FAILURES_IN_A_ROW: usize = 5;

/// How long to wait before another try, if one is worth it. After a time-out none is: the server may
/// still be working on the first.
pub(super) fn pause(fault: &Fault, retries: u32) -> Option<Duration> {
    let asked = match fault {
        Fault::Busy { retry_after, .. } => *retry_after,
        Fault::Dropped => None,
        _ => return None,
    };
    (retries < RETRIES).then(|| asked.unwrap_or(FIRST_PAUSE * (1 << retries)).min(LONGEST_PAUSE))
}

/// Reads a `Retry-After` header, which holds seconds or a date.
pub(super) fn retry_after(value: &str, now: SystemTime) -> Option<Duration> {
    let until = || Some(httpdate::parse_http_date(value).ok()?.duration_since(now).unwrap_or_default());
    value.parse().ok().map(Duration::from_secs).or_else(until)
}

/// The faults since the server last worked. A streak that has grown too long never ends.
#[derive(Default)]
pub(super) struct Streak(Mutex<Vec<Fault>>);

impl Streak {
    /// Notes how a prompt ended. One that is too long says nothing against the server.
    pub(super) fn record(&self, fault: Option<&Fault>) {
        let mut faults = self.faults();
        match fault {
            _ if faults.len() == FAILURES_IN_A_ROW => {}
            None | Some(Fault::TooLong) => faults.clear(),
            Some(fault) => faults.push(fault.clone()),
        }
    }

    pub(super) fn given_up(&self) -> Option<Fault> {
        self.faults().get(FAILURES_IN_A_ROW - 1).map(|last| Fault::GivenUp(Box::new(last.clone())))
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
    fn the_server_s_wish_is_honoured_up_to_a_cap() {
        assert_eq!(pause(&busy(Some(7)), 0), Some(Duration::from_secs(7)));
        assert_eq!(pause(&busy(Some(u64::MAX)), 0), Some(LONGEST_PAUSE));
    }

    #[test]
    fn retry_after_is_seconds_or_a_date() {
        let now = SystemTime::UNIX_EPOCH + Duration::from_secs(60);
        let values = ["12", "Thu, 01 Jan 1970 00:01:09 GMT", "Thu, 01 Jan 1970 00:00:01 GMT", "-1", "soon"];
        let seconds = values.map(|value| retry_after(value, now).map(|it| it.as_secs()));
        assert_eq!(seconds, [Some(12), Some(9), Some(0), None, None]);
    }

    #[test]
    fn only_an_unbroken_streak_gives_the_server_up() {
        let streak = Streak::default();
        let fail = |times| (0..times).for_each(|_| streak.record(Some(&Fault::Malformed)));
        for sign_of_life in [None, Some(&Fault::TooLong)] {
            fail(FAILURES_IN_A_ROW - 1);
            streak.record(sign_of_life);
        }
        assert_eq!(streak.given_up(), None);
        fail(FAILURES_IN_A_ROW);
        streak.record(None);
        assert_eq!(streak.given_up(), Some(Fault::GivenUp(Box::new(Fault::Malformed))));
    }
}
