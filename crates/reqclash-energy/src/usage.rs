//! The cost of a span of work. It carries its method, so that an estimate is never shown as a measurement.

use std::ops::Add;

use strum::Display;

use crate::Joules;

/// Where a figure for energy came from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Display)]
#[strum(serialize_all = "lowercase")]
pub enum Method {
    /// All of it was read from hardware.
    Measured,
    /// Some or all of it was worked out from CPU time, or a meter's share is missing.
    Estimated,
}

/// What a span of work used. The sum of two is estimated if either is.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Usage {
    /// Wall-clock time.
    pub seconds: f64,
    /// User and system time of all this process's threads.
    pub cpu_seconds: f64,
    /// The energy, which is never negative.
    pub energy: Joules,
    /// How `energy` was found.
    pub method: Method,
}

impl Add for Usage {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            seconds: self.seconds + other.seconds,
            cpu_seconds: self.cpu_seconds + other.cpu_seconds,
            energy: self.energy + other.energy,
            method: if self.method == other.method { self.method } else { Method::Estimated },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sum_is_measured_only_if_both_parts_are() {
        let measured =
            Usage { seconds: 1.0, cpu_seconds: 2.0, energy: Joules(3.0), method: Method::Measured };
        let estimated = Usage { method: Method::Estimated, ..measured };
        assert_eq!((measured + measured).method, Method::Measured);
        assert_eq!((estimated + measured).method, Method::Estimated);
        assert_eq!(
            measured + estimated,
            Usage { seconds: 2.0, cpu_seconds: 4.0, energy: Joules(6.0), ..estimated }
        );
    }
}
