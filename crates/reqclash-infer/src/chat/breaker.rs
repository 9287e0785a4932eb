//! Stops sending to a server that keeps failing.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::Fault;

/// After this many failed prompts in a row, the server is taken to be down.
const FAILURES_IN_A_ROW: usize = 5;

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
