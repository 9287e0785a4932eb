//! The output of `check --dry-run`.

use std::io::{self, Write};
use std::time::Duration;

use anstyle::Style;
use indicatif::HumanDuration;
use reqclash::{Cost, Forecast};

use crate::output::text::summary::write_footprint;
use crate::output::text::wording::{amount, counted};
use crate::output::text::wrapping::labelled;
use crate::terminal::BOLD;

/// Below this, whole seconds would be too coarse.
const FEW_SECONDS: f64 = 10.0;

pub(crate) fn write(out: &mut dyn Write, it: &Forecast, width: usize) -> io::Result<()> {
    let requirements = counted(it.requirements, "requirement");
    writeln!(
        out,
        "{BOLD}A check of {requirements} would examine {} of {} possible pairs.{BOLD:#}",
        it.candidates, it.possible_pairs
    )?;
    let Cost { seconds, wh, g_co2e, .. } = it.entailment;
    let entailment = match it.entailment_pairs {
        0 => "The entailment model would have nothing new to judge.".to_owned(),
        pairs => format!(
            "The entailment model would judge {}, at an estimated {}, {} and {}, not counting a download.",
            counted(pairs, "pair"),
            duration(seconds),
            amount(wh.unwrap_or_default(), "Wh"),
            amount(g_co2e.unwrap_or_default(), "gCO₂e"),
        ),
    };
    let slm = (it.slm_pairs > 0).then(|| {
        format!(
            "The language model would judge at most {}; its cost is not predicted.",
            counted(it.slm_pairs, "pair")
        )
    });
    let own =
        "This dry run did the other stages. A check repeats them, less any embedding that is now cached:";
    for line in [entailment].into_iter().chain(slm).chain([own.to_owned()]) {
        labelled(out, ("", Style::new()), &line, 0, width)?;
    }
    write_footprint(out, &it.footprint, width)
}

fn duration(seconds: f64) -> String {
    if seconds < FEW_SECONDS {
        format!("{seconds:.1} seconds")
    } else {
        HumanDuration(Duration::from_secs_f64(seconds)).to_string()
    }
}
