//! The cost of work in time, energy and carbon, with the arithmetic to add it up and extrapolate it.

mod hardware;
mod meter;

use std::iter::Sum;
use std::ops::{Add, Mul};
use std::time::SystemTime;

pub(crate) use hardware::{Hardware, model_precision};
pub(crate) use meter::CostMeter;
use reqclash_core::cost::ServerLocation;
use reqclash_energy::{Intensity, Usage};
use serde::{Deserialize, Serialize};

/// Where a figure for energy came from, most reliable first. A sum takes the least reliable method of its
/// parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Method {
    #[serde(rename = "no work", alias = "no_work")]
    NoWork,
    Measured,
    Estimated,
    #[serde(rename = "not measured", alias = "not_measured")]
    NotMeasured,
}

impl Method {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::NoWork => "no work",
            Self::Measured => "measured",
            Self::Estimated => "estimated",
            Self::NotMeasured => "not measured",
        }
    }
}

/// What some work cost. Energy that is unknown stays unknown in every sum, and never becomes zero.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Cost {
    pub seconds: f64,
    pub cpu_seconds: f64,
    pub kwh: Option<f64>,
    pub kg_co2e: Option<f64>,
    pub method: Method,
}

impl Cost {
    pub(crate) const NOTHING: Self =
        Self { seconds: 0.0, cpu_seconds: 0.0, kwh: Some(0.0), kg_co2e: Some(0.0), method: Method::NoWork };

    pub(crate) fn of(usage: Usage, grid: &Intensity) -> Self {
        Self {
            seconds: usage.seconds,
            cpu_seconds: usage.cpu_seconds,
            kwh: Some(usage.energy.watt_hours() / 1000.0),
            kg_co2e: Some(grid.emissions(usage.energy).0 / 1000.0),
            method: match usage.method {
                reqclash_energy::Method::Measured => Method::Measured,
                reqclash_energy::Method::Estimated => Method::Estimated,
            },
        }
    }

    /// Keeps the time and marks the energy as unknown, for work on a server that is not metered.
    pub(crate) fn unmeasured(self) -> Self {
        Self { kwh: None, kg_co2e: None, method: Method::NotMeasured, ..self }
    }

    /// Marks the energy as unknown if stores took part in the work and the meters do not cover them.
    pub(crate) fn with_stores(self, location: Option<ServerLocation>) -> Self {
        let method = match self.method {
            Method::Measured => reqclash_energy::Method::Measured,
            _ => reqclash_energy::Method::Estimated,
        };
        if location.is_none_or(|location| location.is_counted(method)) { self } else { self.unmeasured() }
    }

    /// The mean cost of `count` items, or `None` if there are none.
    pub(crate) fn mean_over(self, count: usize) -> Option<Self> {
        (count > 0).then(|| self * (1.0 / count as f64))
    }
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let both = |a: Option<f64>, b: Option<f64>| Some(a? + b?);
        Self {
            seconds: self.seconds + other.seconds,
            cpu_seconds: self.cpu_seconds + other.cpu_seconds,
            kwh: both(self.kwh, other.kwh),
            kg_co2e: both(self.kg_co2e, other.kg_co2e),
            method: self.method.max(other.method),
        }
    }
}

impl Mul<f64> for Cost {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self {
            seconds: self.seconds * factor,
            cpu_seconds: self.cpu_seconds * factor,
            kwh: self.kwh.map(|kwh| kwh * factor),
            kg_co2e: self.kg_co2e.map(|kg| kg * factor),
            method: self.method,
        }
    }
}

impl Sum for Cost {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::NOTHING, Add::add)
    }
}

/// The cost of work that was really done, as opposed to an extrapolated cost.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Measurement {
    /// A path such as `pairs/graph/index`.
    pub work: String,
    /// The time at which the work finished, in RFC 3339.
    pub finished: String,
    /// If the work was repeated, this is the cost of one repetition.
    pub cost: Cost,
}

impl Measurement {
    pub(crate) fn now(work: String, cost: Cost) -> Self {
        Self { work, finished: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(), cost }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn energy_is_converted_and_an_unknown_part_makes_a_sum_unknown() {
        let method = reqclash_energy::Method::Measured;
        let usage = Usage { seconds: 2.0, cpu_seconds: 1.0, energy: reqclash_energy::Joules(7.2e6), method };
        let cost = Cost::of(usage, &Intensity::new(250.0).unwrap());
        let sum: Cost = [cost, cost * 0.5].into_iter().sum();
        assert_eq!(
            (sum.seconds, sum.kwh, sum.kg_co2e, sum.method),
            (3.0, Some(3.0), Some(0.75), Method::Measured)
        );
        let sum = cost + cost.unmeasured();
        assert_eq!((sum.seconds, sum.kwh, sum.kg_co2e, sum.method), (4.0, None, None, Method::NotMeasured));
    }
}
