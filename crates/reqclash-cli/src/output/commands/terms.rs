//! The output of `terms`: the names that may mean one thing, then the quantities that are stated more than once.

use std::io::{self, Write};

use itertools::Itertools;
use reqclash::{Side, StatedValue, Terms};

use crate::glossary::FILE_NAME;
use crate::output::text::wording::counted;
use crate::output::text::wrapping::labelled;
use crate::terminal::{BLUE, BOLD, CYAN};

pub(crate) fn write(out: &mut dyn Write, terms: &Terms, width: usize) -> io::Result<()> {
    for group in &terms.names {
        let names = group.iter().map(|it| format!("“{}”", it.name)).join(", ");
        labelled(out, ("one thing? ", CYAN), &names, 2, width)?;
        rows(out, group.iter().map(|it| (format!("{} ({})", it.name, it.count), &it.example)), width)?;
    }
    for it in &terms.quantities {
        labelled(out, (&format!("{}: ", it.dimension), CYAN), &it.name, 2, width)?;
        rows(out, it.values.iter().map(|value| (range(value, &it.unit), &value.requirement)), width)?;
    }
    writeln!(
        out,
        "{BOLD}{} that may mean one thing; {} stated more than once.{BOLD:#}",
        counted(terms.names.len(), "group") + " of names",
        if terms.quantities.len() == 1 {
            "1 quantity".to_owned()
        } else {
            format!("{} quantities", terms.quantities.len())
        },
    )?;
    if terms.names.is_empty() {
        return Ok(());
    }
    let advice = format!("Accept names in `reqclash review`, or list them under `synonyms` in {FILE_NAME}.");
    labelled(out, ("", BOLD), &advice, 0, width)
}

/// A column of labels, each with a requirement beside it.
fn rows<'t>(
    out: &mut dyn Write,
    rows: impl Iterator<Item = (String, &'t Side)>,
    width: usize,
) -> io::Result<()> {
    let rows = rows.collect_vec();
    let column = rows.iter().map(|(label, _)| label.chars().count()).max().unwrap_or_default();
    for (label, side) in &rows {
        let label = format!("  {label:column$}  ");
        labelled(out, (&label, BLUE), &format!("{}: {}", side.id, side.text), column + 4, width)?;
    }
    writeln!(out)
}

fn range(value: &StatedValue, unit: &str) -> String {
    let figures = match (value.min, value.max) {
        (Some(min), Some(max)) if min == max => format!("= {min}"),
        (Some(min), Some(max)) => format!("{min} to {max}"),
        (Some(min), None) => format!("from {min}"),
        (None, max) => format!("up to {}", max.unwrap_or(f64::INFINITY)),
    };
    format!("{figures} {unit}").trim_end().to_owned()
}
