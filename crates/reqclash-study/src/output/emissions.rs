//! The work that was really done, under the column names of CodeCarbon's `emissions.csv`.

use super::table::Cell::{self, Amount, Count};
use super::table::Table;
use crate::Results;
use crate::cost::Method;
use crate::metrics::ratio;

/// The meters give one figure for a span, so these are there for a reader that expects them, and empty.
const UNKNOWN: [&str; 9] = [
    "cpu_power",
    "gpu_power",
    "ram_power",
    "cpu_energy",
    "gpu_energy",
    "ram_energy",
    "country_iso_code",
    "gpu_count",
    "gpu_model",
];

pub(super) fn table(results: &Results) -> Table {
    let hardware = &results.hardware;
    let known = Table::of(&results.measurements)
        .keep("timestamp", |it| Cell::text(&it.finished))
        .keep("project_name", |_| Cell::text("reqclash"))
        .keep("run_id", |it| Cell::text(&it.work))
        .keep("duration", |it| Amount(Some(it.cost.seconds)))
        .keep("emissions", |it| Amount(it.cost.kg_co2e))
        .keep("emissions_rate", |it| Amount(it.cost.kg_co2e.and_then(|kg| ratio(kg, it.cost.seconds))))
        .keep("energy_consumed", |it| Amount(it.cost.kwh))
        .keep("os", |_| Cell::text(&hardware.os))
        .keep("cpu_count", |_| Count(hardware.threads))
        .keep("cpu_model", |_| Cell::text(&hardware.cpu_model))
        .keep("ram_total_size", |_| Amount(Some(hardware.memory_gib)))
        // Counters see the whole machine, and an estimate sees a process.
        .keep("tracking_mode", |it| match it.cost.method {
            Method::Measured => Cell::text("machine"),
            Method::Estimated => Cell::text("process"),
            Method::NoWork | Method::NotMeasured => Cell::text(""),
        })
        .keep("pue", |_| Count(1))
        .keep("method", |it| Cell::text(it.cost.method.name()));
    UNKNOWN.into_iter().fold(known, |table, key| table.keep(key, |_| Amount(None))).done()
}
