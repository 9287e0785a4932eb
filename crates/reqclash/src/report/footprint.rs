//! What a check cost in time, energy and carbon.

use reqclash_core::cost::{self, Ledger, ServerEnergy};
use reqclash_core::models::Throughput;
use reqclash_energy::{Intensity, Usage};
use serde::Serialize;

/// The cost of a check, in total and for each stage.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Footprint {
    /// The sum of the stages. Its energy is unknown if that of any stage is.
    #[serde(flatten)]
    pub total: Cost,
    /// The stages, in the order of the pipeline. Fetching and loading models are separate stages.
    pub stages: Vec<Stage>,
    /// What the entailment model would have cost on every possible pair, estimated from its throughput on this
    /// machine. It is `None` until the model has run here.
    pub every_pair: Option<Cost>,
    /// The grid's carbon intensity, in grams of CO₂e per kilowatt-hour.
    pub g_per_kwh: f64,
    /// The assumptions behind the figures, as sentences.
    pub assumptions: Vec<String>,
}

/// One stage of a check.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Stage {
    /// One of `read`, `frame`, `fetch`, `load`, `embed`, `store`, `retrieve`, `judge`, `entail` and `slm`.
    /// Later versions may add names.
    pub name: String,
    /// What it cost.
    #[serde(flatten)]
    pub cost: Cost,
}

/// Time, energy and carbon.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Cost {
    /// The wall-clock time.
    pub seconds: f64,
    /// The CPU time of all the process's threads.
    pub cpu_seconds: f64,
    /// Energy in watt-hours, unless it was neither measured nor estimated.
    pub wh: Option<f64>,
    /// Emissions in grams of CO₂e, unless the energy is unknown.
    pub g_co2e: Option<f64>,
    /// Where the energy figure comes from.
    pub method: Method,
}

/// Where an energy figure comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Method {
    /// All of it was read from hardware counters.
    Measured,
    /// Some or all of it was estimated from CPU time or from tokens.
    Estimated,
    /// There is no figure, because the energy of a chat server or a store is unknown.
    #[serde(rename = "not measured")]
    #[strum(to_string = "not measured")]
    NotMeasured,
}

impl Footprint {
    pub(crate) fn new(
        ledger: Ledger,
        intensity: &Intensity,
        throughput: Option<Throughput>,
        pairs: u64,
    ) -> Self {
        let (server, location) = (ledger.server, ledger.stores);
        let (stages, mut assumptions) = ledger.close();
        assumptions.extend(server.and_then(ServerEnergy::assumption).map(str::to_owned));
        let stores = location.zip(stages.get(&cost::Stage::Store).map(|it| it.method));
        assumptions.extend(stores.map(|(location, method)| location.assumption(method).to_owned()));
        let unmeasured = stores
            .filter(|&(location, method)| !location.is_counted(method))
            .map(|_| ServerEnergy::NotMeasured);
        assumptions.push(intensity.assumption());
        let total = stages.values().copied().reduce(|a, b| a + b).expect("a ledger is always in some stage");
        let server_of = |stage| match stage {
            cost::Stage::Slm => server,
            cost::Stage::Store => unmeasured,
            _ => None,
        };
        let stage = |(stage, usage): (cost::Stage, Usage)| Stage {
            name: stage.to_string(),
            cost: Cost::new(usage, server_of(stage), intensity),
        };
        Self {
            total: Cost::new(total, unmeasured.or(server), intensity),
            stages: stages.into_iter().map(stage).collect(),
            every_pair: throughput.map(|throughput| Cost::new(throughput.for_pairs(pairs), None, intensity)),
            g_per_kwh: intensity.g_per_kwh(),
            assumptions,
        }
    }
}

impl Cost {
    pub(super) fn new(own: Usage, server: Option<ServerEnergy>, intensity: &Intensity) -> Self {
        let whole = server.map_or(Some(own), |server| server.added_to(own));
        Self {
            seconds: own.seconds,
            cpu_seconds: own.cpu_seconds,
            wh: whole.map(|it| it.energy.watt_hours()),
            g_co2e: whole.map(|it| intensity.emissions(it.energy).0),
            method: match whole.map(|it| it.method) {
                Some(reqclash_energy::Method::Measured) => Method::Measured,
                Some(reqclash_energy::Method::Estimated) => Method::Estimated,
                None => Method::NotMeasured,
            },
        }
    }
}
