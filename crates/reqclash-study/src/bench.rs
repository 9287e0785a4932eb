//! Meters work, and repeats what is too short to meter.

use reqclash_core::cost::ServerLocation;
use reqclash_energy::{Intensity, Meters};

use crate::Error;
use crate::cost::Cost;

/// A span this long is far above the resolution of the clocks and the energy counters.
const LONG_ENOUGH_SECONDS: f64 = 0.25;

pub(crate) struct Bench {
    pub meters: Meters,
    pub grid: Intensity,
}

impl Bench {
    /// The outcome of `work`, and the mean cost of one pass.
    pub(crate) fn repeat<T>(&self, mut work: impl FnMut() -> Result<T, Error>) -> Result<(T, Cost), Error> {
        let (start, mut passes) = (self.meters.start(), 0.0);
        loop {
            let outcome = std::hint::black_box(work()?);
            passes += 1.0;
            let usage = self.meters.since(&start);
            if usage.seconds >= LONG_ENOUGH_SECONDS {
                return Ok((outcome, Cost::of(usage, &self.grid) * (1.0 / passes)));
            }
        }
    }

    /// The outcome and the cost of work that cannot be repeated.
    pub(crate) fn once<T>(&self, work: impl FnOnce() -> Result<T, Error>) -> Result<(T, Cost), Error> {
        let start = self.meters.start();
        Ok((work()?, Cost::of(self.meters.since(&start), &self.grid)))
    }

    /// What the figures rest on, one sentence each.
    pub(crate) fn assumptions(&self, stores: Option<ServerLocation>) -> Vec<String> {
        let mut sentences = self.meters.assumptions();
        let method = self.meters.since(&self.meters.start()).method;
        sentences.extend(stores.map(|site| site.assumption(method).to_owned()));
        sentences.push(format!(
            "Carbon assumes {:.0} gCO₂e/kWh ({}).",
            self.grid.g_per_kwh(),
            self.grid.source()
        ));
        sentences
    }
}
