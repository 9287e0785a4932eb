//! The energy of NVIDIA cards, through the driver's management library if the machine has it.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use nvml_wrapper::{Device, Nvml};

use super::Meter;
use crate::{Joules, Watts};

/// Two readings of power further apart than this say too little about the time between.
const MAX_POWER_INTERVAL: Duration = Duration::from_secs(5);

/// Loaded once, as starting the library is slow. Most machines do not have it.
static LIBRARY: LazyLock<Option<Nvml>> = LazyLock::new(|| Nvml::init().ok());

pub(crate) struct Card {
    device: Device<'static>,
    read: fn(&Device) -> Option<Reading>,
    previous: Option<(Instant, Reading)>,
}

#[derive(Clone, Copy)]
enum Reading {
    /// Millijoules since the driver was loaded; Volta and later.
    Total(u64),
    Power(Watts),
}

/// The cards that report their energy or, failing that, their power.
pub(crate) fn cards() -> Vec<Card> {
    let Some(library) = LIBRARY.as_ref() else { return Vec::new() };
    let card = |index| {
        let device = library.device_by_index(index).ok()?;
        let read = [total, power].into_iter().find(|read| read(&device).is_some())?;
        Some(Card { device, read, previous: None })
    };
    (0..library.device_count().unwrap_or(0)).filter_map(card).collect()
}

fn total(device: &Device) -> Option<Reading> {
    device.total_energy_consumption().ok().map(Reading::Total)
}

fn power(device: &Device) -> Option<Reading> {
    device.power_usage().ok().map(|milliwatts| Reading::Power(Watts(f64::from(milliwatts) / 1e3)))
}

fn energy_between(before: Reading, after: Reading, elapsed: Duration) -> Option<Joules> {
    match (before, after) {
        (Reading::Total(before), Reading::Total(after)) => {
            Some(Joules(after.checked_sub(before)? as f64 / 1e3))
        }
        (Reading::Power(before), Reading::Power(after)) if elapsed <= MAX_POWER_INTERVAL => {
            Some(Watts(before.0.midpoint(after.0)).for_seconds(elapsed.as_secs_f64()))
        }
        _ => None,
    }
}

impl Meter for Card {
    fn sample(&mut self, now: Instant) -> Option<Joules> {
        let previous = self.previous.take();
        let reading = (self.read)(&self.device)?;
        self.previous = Some((now, reading));
        let (then, before) = previous?;
        energy_between(before, reading, now.duration_since(then))
    }
}

#[cfg(test)]
mod tests {
    use std::process::Command;
    use std::thread;

    use super::Reading::{Power, Total};
    use super::*;

    const TWO_SECONDS: Duration = Duration::from_secs(2);

    #[test]
    fn a_counter_gives_its_step_unless_the_driver_restarted() {
        assert_eq!(energy_between(Total(500), Total(3000), TWO_SECONDS), Some(Joules(2.5)));
        assert_eq!(energy_between(Total(3000), Total(500), TWO_SECONDS), None);
    }

    #[test]
    fn power_is_averaged_over_short_gaps_only() {
        let (idle, busy) = (Power(Watts(20.0)), Power(Watts(100.0)));
        assert_eq!(energy_between(idle, busy, TWO_SECONDS), Some(Joules(120.0)));
        assert_eq!(energy_between(idle, busy, TWO_SECONDS * 30), None);
    }

    fn watts_by_nvidia_smi() -> f64 {
        let query = ["--id=0", "--query-gpu=power.draw", "--format=csv,noheader,nounits"];
        let output = Command::new("nvidia-smi").args(query).output().unwrap();
        str::from_utf8(&output.stdout).unwrap().trim().parse().unwrap()
    }

    #[test]
    #[ignore = "needs an NVIDIA card, from Volta on, under a steady load or none"]
    fn the_counter_and_the_polled_power_agree_with_nvidia_smi() {
        const SAMPLES: u32 = 20;

        for (name, read) in [("counter", total as fn(&Device) -> _), ("polled power", power)] {
            let (mut card, start) = (Card { read, ..cards().remove(0) }, Instant::now());
            assert_eq!(card.sample(start), None);
            let (mut joules, mut expected) = (0.0, 0.0);
            for _ in 0..SAMPLES {
                thread::sleep(Duration::from_millis(500));
                expected += watts_by_nvidia_smi() / f64::from(SAMPLES);
                joules += card.sample(Instant::now()).unwrap().0;
            }
            let watts = joules / start.elapsed().as_secs_f64();
            println!("{name}: {watts:.1} W; nvidia-smi: {expected:.1} W");
            assert!((watts / expected - 1.0).abs() < 0.05);
        }
    }
}
