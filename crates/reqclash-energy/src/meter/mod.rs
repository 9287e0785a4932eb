//! The hardware that can say how much energy it used.

pub(crate) mod nvml;
pub(crate) mod rapl;

use std::time::Instant;

use crate::Joules;

/// A source of energy readings.
pub(crate) trait Meter: Send {
    /// The energy used since the previous call, or `None` if any of it may be missing: on the first
    /// call, on a failed read and the call after it, and after too long a wait. Never negative.
    fn sample(&mut self, now: Instant) -> Option<Joules>;
}

/// Several meters as one, which knows its total only if each of them knows its part.
impl<M: Meter> Meter for Vec<M> {
    fn sample(&mut self, now: Instant) -> Option<Joules> {
        // No short circuit: the others must move on even when one fails.
        let parts: Vec<_> = self.iter_mut().map(|meter| meter.sample(now)).collect();
        parts.into_iter().sum()
    }
}
