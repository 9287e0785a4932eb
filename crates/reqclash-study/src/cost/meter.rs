//! Measures the cost of work, and repeats work that is too short to measure.

use reqclash_core::cost::ServerLocation;
use reqclash_energy::{Intensity, Meters};

use super::Cost;
use crate::Error;

/// A span this long is far above the resolution of the clocks and the energy counters.
const MIN_SECONDS: f64 = 0.25;

pub(crate) struct CostMeter {
    pub meters: Meters,
    pub grid: Intensity,
}

impl CostMeter {
    /// Repeats `work` until enough time has passed. Returns its last result and the mean cost of one
    /// repetition.
    pub(crate) fn repeat<T>(&self, mut work: impl FnMut() -> Result<T, Error>) -> Result<(T, Cost), Error> {
        let (start, mut repetitions) = (self.meters.start(), 0.0);
        loop {
            let outcome = std::hint::black_box(work()?);
            repetitions += 1.0;
            let usage = self.meters.since(&start);
            if usage.seconds >= MIN_SECONDS {
                return Ok((outcome, Cost::of(usage, &self.grid) * (1.0 / repetitions)));
            }
        }
    }

    /// Returns the result and the cost of work that cannot be repeated.
    pub(crate) fn once<T>(&self, work: impl FnOnce() -> Result<T, Error>) -> Result<(T, Cost), Error> {
        let start = self.meters.start();
        Ok((work()?, Cost::of(self.meters.since(&start), &self.grid)))
    }

    /// The assumptions behind the figures, one sentence each.
    pub(crate) fn assumptions(&self, stores: Option<ServerLocation>) -> Vec<String> {
        let mut sentences = self.meters.assumptions();
        let method = self.meters.since(&self.meters.start()).method;
        sentences.extend(stores.map(|location| location.assumption(method).to_owned()));
        sentences.push(self.grid.assumption());
        sentences
    }
}
