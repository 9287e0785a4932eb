//! Meters work, and repeats what is too short to meter.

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

    /// What the figures rest on, one sentence each.
    pub(crate) fn assumptions(&self) -> Vec<String> {
        let mut sentences = self.meters.assumptions();
        sentences.push(format!(
            "Carbon assumes {:.0} gCO₂e/kWh ({}).",
            self.grid.g_per_kwh(),
            self.grid.source()
        ));
        sentences
    }
}
