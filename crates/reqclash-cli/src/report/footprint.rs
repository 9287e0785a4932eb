//! The footprint as a table.

use std::io::{self, Write};

use anstyle::Style;
use reqclash::Footprint;

use super::wrapping::labelled;
use crate::terminal::BOLD;

pub(super) fn write(out: &mut dyn Write, footprint: &Footprint, width: usize) -> io::Result<()> {
    writeln!(out, "\n{BOLD}{:<10} {:>8} {:>9} {:>9}  energy{BOLD:#}", "Footprint", "seconds", "Wh", "gCO₂e")?;
    let figure = |value: Option<f64>| value.map_or("unknown".to_owned(), |value| format!("{value:.5}"));
    let stages = footprint.stages.iter().map(|stage| (stage.name.as_str(), &stage.cost));
    for (name, cost) in stages.chain([("total", &footprint.total)]) {
        writeln!(
            out,
            "  {name:<8} {:>8.2} {:>9} {:>9}  {}",
            cost.seconds,
            figure(cost.wh),
            figure(cost.g_co2e),
            cost.method
        )?;
    }
    labelled(out, ("  ", Style::new()), &footprint.assumptions.join(" "), 2, width)
}
