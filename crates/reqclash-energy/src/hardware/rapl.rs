//! The energy counters of Intel and AMD processors, as Linux shows them under `powercap`.

use std::path::{Path, PathBuf};
use std::time::Instant;
use std::{fs, io};

use super::Meter;
use crate::{Joules, Watts};

pub(crate) const POWERCAP: &str = "/sys/class/powercap";

/// More than any package draws. It bounds how soon a counter can wrap, and how far it can move.
const MAX_POWER: Watts = Watts(2000.0);

/// Allowance for the time between noting the clock and reading the counter.
const SLACK_SECONDS: f64 = 1.0;

/// Why there is nothing to read.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Unavailable {
    #[error("this machine shows no RAPL counters")]
    Absent,
    #[error("this user may not read the RAPL counters")]
    Forbidden,
    #[error("the RAPL counters cannot be read")]
    Unreadable,
}

/// The counter of one processor package.
pub(crate) struct Package {
    counter: PathBuf,
    /// The count, in microjoules, after which the counter starts again from zero.
    range: u64,
    previous: Option<(Instant, u64)>,
}

/// Fails unless every package can be read, since a part of the energy would be reported as the whole.
pub(crate) fn packages(powercap: &Path) -> Result<Vec<Package>, Unavailable> {
    let mut packages = Vec::new();
    for entry in fs::read_dir(powercap).map_err(|_| Unavailable::Absent)? {
        let zone = entry?.path();
        // `psys` is a top-level zone too, and includes the packages.
        if is_top_level(&zone) && fs::read_to_string(zone.join("name"))?.starts_with("package") {
            let counter = zone.join("energy_uj");
            read_number(&counter)?;
            packages.push(Package {
                counter,
                range: read_number(&zone.join("max_energy_range_uj"))?,
                previous: None,
            });
        }
    }
    if packages.is_empty() { Err(Unavailable::Absent) } else { Ok(packages) }
}

/// `intel-rapl:0`, but neither its part `intel-rapl:0:1` nor its copy `intel-rapl-mmio:0`.
fn is_top_level(zone: &Path) -> bool {
    let number = zone.file_name().and_then(|name| name.to_str()?.strip_prefix("intel-rapl:"));
    number.is_some_and(|number| !number.contains(':'))
}

fn read_number(file: &Path) -> io::Result<u64> {
    fs::read_to_string(file)?.trim().parse().map_err(io::Error::other)
}

fn joules(microjoules: u64) -> Joules {
    Joules(microjoules as f64 / 1e6)
}

impl Meter for Package {
    fn sample(&mut self, now: Instant) -> Option<Joules> {
        let previous = self.previous.take();
        let count = read_number(&self.counter).ok().filter(|&count| count <= self.range)?;
        self.previous = Some((now, count));
        let (then, before) = previous?;

        let used = joules(count.checked_sub(before).unwrap_or_else(|| self.range - before + count));
        let max_energy = MAX_POWER.for_seconds(now.duration_since(then).as_secs_f64() + SLACK_SECONDS);
        // A counter that was reset looks like one that wrapped, except that its step is too large.
        let is_possible = used <= max_energy;
        let may_have_wrapped_unseen = max_energy >= joules(self.range);
        (is_possible && !may_have_wrapped_unseen).then_some(used)
    }
}

impl From<io::Error> for Unavailable {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::PermissionDenied { Self::Forbidden } else { Self::Unreadable }
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use std::time::Duration;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const RANGE: u64 = 262_144_000_000;

    /// A made-up `powercap` folder.
    pub(crate) struct Powercap(tempfile::TempDir);

    impl Powercap {
        pub(crate) fn with(zones: &[(&str, &str)]) -> Self {
            let powercap = Self(tempfile::tempdir().unwrap());
            for (zone, name) in zones {
                let folder = powercap.path().join(zone);
                fs::create_dir(&folder).unwrap();
                fs::write(folder.join("name"), format!("{name}\n")).unwrap();
                fs::write(folder.join("max_energy_range_uj"), format!("{RANGE}\n")).unwrap();
                powercap.set(zone, 0);
            }
            powercap
        }

        pub(crate) fn path(&self) -> &Path {
            self.0.path()
        }

        /// Changes a counter in one step, as the kernel does.
        pub(crate) fn set(&self, zone: &str, microjoules: impl ToString) {
            let next = self.path().join(zone).join("next");
            fs::write(&next, microjoules.to_string() + "\n").unwrap();
            fs::rename(&next, next.with_file_name("energy_uj")).unwrap();
        }
    }

    const FIRST: &str = "intel-rapl:0";
    const SECOND: &str = "intel-rapl:1";

    /// What one package reports for two counts that are `seconds` apart.
    fn step(from: u64, to: u64, seconds: u64) -> Option<Joules> {
        let powercap = Powercap::with(&[(FIRST, "package-0")]);
        let (mut meter, now) = (packages(powercap.path()).unwrap(), Instant::now());
        powercap.set(FIRST, from);
        meter.sample(now);
        powercap.set(FIRST, to);
        meter.sample(now + Duration::from_secs(seconds))
    }

    #[test]
    fn only_packages_are_summed() {
        let zones = [
            (FIRST, "package-0"),
            (SECOND, "package-1"),
            ("intel-rapl:0:0", "core"),
            ("intel-rapl:2", "psys"),
            ("intel-rapl-mmio:0", "package-0"),
        ];
        let powercap = Powercap::with(&zones);
        let (mut meter, now) = (packages(powercap.path()).unwrap(), Instant::now());
        assert_eq!(meter.sample(now), None);
        zones.iter().for_each(|(zone, _)| powercap.set(zone, 3_000_000));
        assert_eq!(meter.sample(now), Some(Joules(6.0)));
    }

    #[test]
    fn a_reset_a_count_out_of_range_or_a_long_wait_gives_no_figure() {
        assert_eq!(step(RANGE / 2, 7, 1), None);
        assert_eq!(step(RANGE + 1, 7, 1), None);
        assert_eq!(step(0, 7, 3600), None);
    }

    #[test]
    fn one_unreadable_package_makes_all_unavailable() {
        let powercap = Powercap::with(&[(FIRST, "package-0"), (SECOND, "package-1")]);
        // Unlike a file's mode, a folder in its place stops root too.
        let counter = powercap.path().join(SECOND).join("energy_uj");
        fs::remove_file(&counter).unwrap();
        fs::create_dir(&counter).unwrap();
        assert!(matches!(packages(powercap.path()), Err(Unavailable::Unreadable | Unavailable::Forbidden)));
    }

    #[test]
    fn missing_permission_and_missing_counters_are_different_errors() {
        assert!(matches!(io::Error::from(io::ErrorKind::PermissionDenied).into(), Unavailable::Forbidden));
        let powercap = Powercap::with(&[(FIRST, "psys")]);
        assert!(matches!(packages(powercap.path()), Err(Unavailable::Absent)));
        assert!(matches!(packages(&powercap.path().join("missing")), Err(Unavailable::Absent)));
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 64,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_step_is_the_same_whether_or_not_it_wraps(headroom in 1..200_000_000_u64, used in 0..200_000_000_u64) {
            let from = RANGE - headroom;
            prop_assert_eq!(step(from, (from + used) % RANGE, 1), Some(joules(used)));
        }
    }
}
