//! Combines the hardware counters of this machine with an estimate for where they give no reading.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;

use crate::hardware::{Sampler, Total, nvml, rapl};
use crate::{Joules, Method, Usage, Watts};

/// A CPU counter ticks about every millisecond. One that does not change for this long is not
/// counting, as in some virtual machines.
const MAX_TIME_WITHOUT_A_TICK: Duration = Duration::from_millis(50);

/// Measures or estimates what spans of work on this machine cost. Spans may overlap or nest.
pub struct Meters {
    cpu: Result<Sampler, rapl::Unavailable>,
    gpu: Option<Sampler>,
    watts_per_core: Watts,
    cpu_failed: AtomicBool,
    gpu_failed: AtomicBool,
}

/// The start of a span of work.
#[derive(Debug, Clone)]
pub struct SpanStart {
    clock: Instant,
    cpu_time: Option<Duration>,
    cpu: Option<Total>,
    gpu: Option<Total>,
}

impl Meters {
    /// Finds the CPU's meters, if they can be read. `watts_per_core` is the power of one busy thread, for
    /// estimates; without it, or if it is negative or not finite, [`Watts::DEFAULT_PER_CORE`] is assumed.
    pub fn detect(watts_per_core: Option<Watts>) -> Self {
        Self::new(Path::new(rapl::POWERCAP), None, watts_per_core)
    }

    /// Adds any NVIDIA cards if they may be `in_use`. Reading a card wakes it, which costs a laptop several watts.
    #[must_use]
    pub fn with_gpus(self, in_use: bool) -> Self {
        let cards = if in_use { nvml::cards() } else { Vec::new() };
        Self { gpu: (!cards.is_empty()).then(|| Sampler::new(cards)), ..self }
    }

    fn new(powercap: &Path, gpu: Option<Sampler>, watts_per_core: Option<Watts>) -> Self {
        let is_possible = |watts: &Watts| watts.0.is_finite() && watts.0.is_sign_positive();
        Self {
            cpu: rapl::packages(powercap).map(Sampler::new),
            gpu,
            watts_per_core: watts_per_core.filter(is_possible).unwrap_or(Watts::DEFAULT_PER_CORE),
            cpu_failed: AtomicBool::new(false),
            gpu_failed: AtomicBool::new(false),
        }
    }

    /// Starts a span.
    pub fn start(&self) -> SpanStart {
        SpanStart {
            gpu: self.gpu.as_ref().map(Sampler::total),
            cpu: self.cpu.as_ref().ok().map(Sampler::total),
            cpu_time: cpu_time(),
            clock: Instant::now(),
        }
    }

    /// What has been used since `start`. With a start from other `Meters`, it is an estimate.
    pub fn since(&self, start: &SpanStart) -> Usage {
        let elapsed = start.clock.elapsed();
        // Where the system keeps no CPU time, one thread is taken to have been busy throughout.
        let busy = cpu_time().zip(start.cpu_time).map_or(elapsed, |(now, then)| now.saturating_sub(then));

        let cpu = self.cpu.as_ref().ok().and_then(|sampler| sampler.since(start.cpu));
        let cpu = cpu.filter(|energy| energy.0 > 0.0 || elapsed < MAX_TIME_WITHOUT_A_TICK);
        let gpu = self.gpu.as_ref().map_or(Some(Joules(0.0)), |sampler| sampler.since(start.gpu));
        self.cpu_failed.fetch_or(self.cpu.is_ok() && cpu.is_none(), Relaxed);
        self.gpu_failed.fetch_or(gpu.is_none(), Relaxed);

        Usage {
            seconds: elapsed.as_secs_f64(),
            cpu_seconds: busy.as_secs_f64(),
            energy: cpu.unwrap_or(self.estimate(busy)) + gpu.unwrap_or_default(),
            method: if cpu.is_some() && gpu.is_some() { Method::Measured } else { Method::Estimated },
        }
    }

    /// The energy that this much CPU time is taken to cost where there is no counter.
    pub fn estimate(&self, cpu_time: Duration) -> Joules {
        self.watts_per_core.for_seconds(cpu_time.as_secs_f64())
    }

    /// The assumptions behind the figures so far, one short sentence each. Call this after the last span,
    /// so that a meter that failed in any of them is mentioned.
    pub fn assumptions(&self) -> Vec<String> {
        let mut sentences = Vec::new();
        let estimate = format!("estimated at {} W per busy thread of this process", self.watts_per_core.0);
        match &self.cpu {
            Ok(_) => {
                sentences.push("CPU energy is read from RAPL, which covers the whole machine's processors, other programs included.".to_owned());
                if self.cpu_failed.load(Relaxed) {
                    sentences.push(format!("Where RAPL gave no valid reading, CPU energy is {estimate}."));
                }
                sentences.push("RAM, disks and the rest of the machine are left out.".to_owned());
            }
            Err(reason) => {
                sentences.push(format!("CPU energy is {estimate}, as {reason}."));
                sentences.push("Idle power, RAM, disks and other processes are left out.".to_owned());
            }
        }
        if self.gpu.is_some() {
            sentences.push(
                "GPU energy is read from NVML, which covers each whole card, idle or used by other programs."
                    .to_owned(),
            );
        }
        if self.gpu_failed.load(Relaxed) {
            sentences.push("Where NVML gave no valid reading, GPU energy is left out and the figure is marked as estimated.".to_owned());
        }
        sentences
    }
}

fn cpu_time() -> Option<Duration> {
    ProcessTime::try_now().ok().map(|time| time.as_duration())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hardware::rapl::tests::Powercap;

    const ZONE: &str = "intel-rapl:0";

    fn package() -> Powercap {
        Powercap::with(&[(ZONE, "package-0")])
    }

    /// Any meter can stand in for a card.
    fn card(tree: &Powercap) -> Option<Sampler> {
        Some(Sampler::new(rapl::packages(tree.path()).unwrap()))
    }

    #[track_caller]
    fn assert_estimated(usage: Usage, watts: f64, plus: Joules) {
        assert_eq!(
            (usage.method, usage.energy),
            (Method::Estimated, Joules(watts * usage.cpu_seconds) + plus)
        );
    }

    #[track_caller]
    fn assert_mentions(meters: &Meters, words: &str) {
        let assumptions = meters.assumptions();
        assert!(assumptions.iter().any(|sentence| sentence.contains(words)), "{assumptions:?}");
    }

    #[test]
    fn without_counters_energy_is_estimated_from_cpu_time() {
        for (given, used) in
            [(None, 4.0), (Some(Watts(9.5)), 9.5), (Some(Watts(f64::NAN)), 4.0), (Some(Watts(-1.0)), 4.0)]
        {
            let meters = Meters::new(Powercap::with(&[]).path(), None, given);
            let start = meters.start();
            while meters.since(&start).cpu_seconds == 0.0 {}
            assert_estimated(meters.since(&start), used, Joules(0.0));
            assert_mentions(&meters, &format!("estimated at {used} W per busy thread"));
        }
    }

    #[test]
    fn with_counters_cpu_and_gpu_are_measured_and_added() {
        let (cpu, gpu) = (package(), package());
        let meters = Meters::new(cpu.path(), card(&gpu), None);
        let start = meters.start();
        cpu.set(ZONE, 2_000_000);
        gpu.set(ZONE, 5_000_000);
        let usage = meters.since(&start);
        assert_eq!((usage.method, usage.energy), (Method::Measured, Joules(7.0)));
        assert_mentions(&meters, "whole machine");
        assert_mentions(&meters, "whole card");
    }

    #[test]
    fn a_failed_read_turns_only_the_spans_that_it_touches_into_estimates() {
        let cpu = package();
        let meters = Meters::new(cpu.path(), None, None);
        let before = meters.start();
        cpu.set(ZONE, "");
        let during = meters.start();
        cpu.set(ZONE, 1_000_000);
        let after = meters.start();
        cpu.set(ZONE, 4_000_000);

        assert_estimated(meters.since(&before), 4.0, Joules(0.0));
        assert_estimated(meters.since(&during), 4.0, Joules(0.0));
        let usage = meters.since(&after);
        assert_eq!((usage.method, usage.energy), (Method::Measured, Joules(3.0)));
        assert_mentions(&meters, "RAPL gave no valid reading");
    }

    #[test]
    fn a_counter_that_does_not_change_is_replaced_by_an_estimate() {
        let cpu = package();
        let meters = Meters::new(cpu.path(), None, None);
        let mut start = meters.start();
        start.clock -= MAX_TIME_WITHOUT_A_TICK;
        assert_estimated(meters.since(&start), 4.0, Joules(0.0));
    }

    #[test]
    fn a_measured_gpu_does_not_hide_an_estimated_cpu() {
        let gpu = package();
        let meters = Meters::new(Powercap::with(&[]).path(), card(&gpu), None);
        let start = meters.start();
        gpu.set(ZONE, 5_000_000);
        assert_estimated(meters.since(&start), 4.0, Joules(5.0));
    }

    #[test]
    fn a_span_that_lacks_its_gpu_share_is_not_measured() {
        let (cpu, gpu) = (package(), package());
        let meters = Meters::new(cpu.path(), card(&gpu), None);
        let start = meters.start();
        cpu.set(ZONE, 2_000_000);
        gpu.set(ZONE, "");
        let usage = meters.since(&start);
        assert_eq!((usage.method, usage.energy), (Method::Estimated, Joules(2.0)));
        assert_mentions(&meters, "GPU energy is left out");
    }
}
