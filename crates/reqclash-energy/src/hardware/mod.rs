//! The hardware counters of energy. A new kind needs a [`Meter`] here, and a sampler in `Meters`.

pub(crate) mod nvml;
pub(crate) mod rapl;
mod sampler;

use std::time::Instant;

use crate::Joules;
pub(crate) use sampler::{Sampler, Total};

/// A source of energy readings.
pub(crate) trait Meter: Send {
    /// The energy used since the previous call, or `None` if any of it may be missing: on the first
    /// call, on a failed read and the call after it, and after too long a wait. Never negative.
    fn sample(&mut self, now: Instant) -> Option<Joules>;
}

/// The sum of several meters, which is `None` if any of their readings is.
impl<M: Meter> Meter for Vec<M> {
    fn sample(&mut self, now: Instant) -> Option<Joules> {
        // Every meter is sampled even if one fails, so that their next samples cover the same time.
        let parts: Vec<_> = self.iter_mut().map(|meter| meter.sample(now)).collect();
        parts.into_iter().sum()
    }
}
