//! What a check cost in time, energy and carbon.

use reqclash_core::Ledger;
use reqclash_energy::{Intensity, Usage};
use serde::Serialize;

/// The cost of a check, in all and by stage.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Footprint {
    /// The sum of the stages.
    #[serde(flatten)]
    pub total: Cost,
    /// In the order of the pipeline. Fetching and loading models are stages of their own.
    pub stages: Vec<Stage>,
    /// The grid's carbon intensity.
    pub g_per_kwh: f64,
    /// What the figures rest on, in words.
    pub assumptions: Vec<String>,
}

/// One stage of a check.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Stage {
    /// `read`, `frame`, `fetch`, `load`, `embed`, `retrieve`, `judge` or `entail`. More may come.
    pub name: String,
    /// What it cost.
    #[serde(flatten)]
    pub cost: Cost,
}

/// Time, energy and carbon.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Cost {
    /// Time on the clock.
    pub seconds: f64,
    /// The time of all the process's threads.
    pub cpu_seconds: f64,
    /// Energy in watt-hours, unless it was neither measured nor estimated.
    pub wh: Option<f64>,
    /// Emissions in grams of CO₂e, unless the energy is unknown.
    pub g_co2e: Option<f64>,
    /// Where the energy figure comes from.
    pub method: Method,
}

/// Where an energy figure comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Method {
    /// All of it was read from hardware counters.
    Measured,
    /// Some or all of it was worked out from CPU time.
    Estimated,
}

impl std::fmt::Display for Method {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

impl Footprint {
    pub(crate) fn new(ledger: Ledger, intensity: &Intensity) -> Self {
        let (stages, mut assumptions) = ledger.close();
        let cost = |usage: Usage| Cost {
            seconds: usage.seconds,
            cpu_seconds: usage.cpu_seconds,
            wh: Some(usage.energy.watt_hours()),
            g_co2e: Some(intensity.emissions(usage.energy).0),
            method: match usage.method {
                reqclash_energy::Method::Measured => Method::Measured,
                reqclash_energy::Method::Estimated => Method::Estimated,
            },
        };
        assumptions.push(format!(
            "Carbon assumes {:.0} gCO₂e/kWh ({}).",
            intensity.g_per_kwh(),
            intensity.source()
        ));
        Self {
            total: cost(
                stages.values().copied().reduce(|a, b| a + b).expect("a ledger is always in some stage"),
            ),
            stages: stages
                .into_iter()
                .map(|(stage, usage)| Stage { name: stage.to_string(), cost: cost(usage) })
                .collect(),
            g_per_kwh: intensity.g_per_kwh(),
            assumptions,
        }
    }
}
