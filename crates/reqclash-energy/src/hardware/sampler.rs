//! Keeps a running total of a meter, sampling in the background so that a long span of work
//! misses no wrap of a counter.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::Meter;
use crate::Joules;

/// Far shorter than a counter takes to wrap, and short enough to follow a card's power.
const INTERVAL: Duration = Duration::from_millis(500);

pub(crate) struct Sampler {
    state: Arc<Mutex<State>>,
    /// Dropping this ends the sampling thread.
    _stop: mpsc::Sender<()>,
}

struct State {
    meter: Box<dyn Meter>,
    total: Total,
}

/// The energy of an unbroken series of samples.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Total {
    began: Instant,
    energy: Joules,
}

impl Sampler {
    pub(crate) fn new(meter: impl Meter + 'static) -> Self {
        let total = Total::starting(Instant::now());
        let state = Arc::new(Mutex::new(State { meter: Box::new(meter), total }));
        let (stop, stopped) = mpsc::channel();
        let shared = Arc::clone(&state);
        // If the thread cannot start, a meter gives no figure for a span that is too long for one sample.
        let _ = thread::Builder::new().name("energy sampler".to_owned()).spawn(move || {
            while stopped.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                sample(&shared);
            }
        });
        Self { state, _stop: stop }
    }

    pub(crate) fn total(&self) -> Total {
        sample(&self.state)
    }

    /// The energy used since `earlier`, unless some of it is unknown.
    pub(crate) fn since(&self, earlier: Option<Total>) -> Option<Joules> {
        let (earlier, now) = (earlier?, self.total());
        (now.began == earlier.began).then_some(Joules(now.energy.0 - earlier.energy.0))
    }
}

impl Total {
    fn starting(began: Instant) -> Self {
        Self { began, energy: Joules(0.0) }
    }
}

fn sample(state: &Mutex<State>) -> Total {
    let mut state = state.lock().unwrap_or_else(PoisonError::into_inner);
    let now = Instant::now();
    state.total = match state.meter.sample(now) {
        Some(used) => Total { energy: state.total.energy + used, ..state.total },
        None => Total::starting(now),
    };
    state.total
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Reports one joule for each sample, and sends a message for it.
    impl Meter for mpsc::Sender<()> {
        fn sample(&mut self, _: Instant) -> Option<Joules> {
            self.send(()).ok().map(|()| Joules(1.0))
        }
    }

    #[test]
    fn sampling_goes_on_in_the_background_until_the_sampler_is_dropped() {
        let (meter, samples) = mpsc::channel();
        let sampler = Sampler::new(meter);
        samples.recv().unwrap();
        let total = sampler.total();
        drop(sampler);
        assert!(total.energy >= Joules(2.0));
        // The iterator ends only once the thread has dropped the meter.
        assert!(samples.iter().count() >= 1);
    }
}
