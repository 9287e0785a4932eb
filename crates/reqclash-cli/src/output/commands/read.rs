//! The output of `read`: each requirement with its frame, then what was skipped.

use std::io::{self, Write};

use anstyle::Style;
use itertools::Itertools;
use reqclash::{Clause, Condition, Quantity, Reading, Requirement};

use crate::output::text::wording::{self, counted};
use crate::output::text::wrapping::{Excerpt, labelled};
use crate::terminal::{BLUE, BOLD, RED, YELLOW};

pub(crate) fn write(out: &mut dyn Write, reading: &Reading, width: usize) -> io::Result<()> {
    for it in &reading.unread {
        labelled(out, ("not read: ", RED), &wording::omission(it), 2, width)?;
    }
    reading.requirements.iter().try_for_each(|it| write_requirement(out, it, width))?;
    for it in &reading.skipped {
        labelled(out, ("skipped: ", YELLOW), &wording::omission(it), 2, width)?;
    }
    writeln!(
        out,
        "{BOLD}Read {}; skipped {}.{BOLD:#}",
        counted(reading.requirements.len(), "requirement"),
        counted(reading.skipped.len(), "other item")
    )
}

pub(super) fn write_requirement(out: &mut dyn Write, it: &Requirement, width: usize) -> io::Result<()> {
    Excerpt { location: &it.location, id: &it.id, text: &it.text, spans: &[] }.write(
        out,
        Style::new(),
        width,
    )?;
    let context = [("title", &it.title), ("section", &it.section), ("parent", &it.parent)];
    let context =
        context.into_iter().filter_map(|(name, value)| Some(format!("{name}: {}", value.as_ref()?)));
    context
        .chain(it.clauses.iter().map(clause))
        .try_for_each(|note| labelled(out, ("   = ", BLUE), &note, 5, width))?;
    writeln!(out)
}

fn clause(clause: &Clause) -> String {
    let traits = [(clause.ability, ", ability"), (clause.negated, ", ban")]
        .into_iter()
        .filter(|(holds, _)| *holds)
        .map(|(_, name)| name)
        .join("");
    let parts = [
        ("condition", clause.conditions.iter().map(condition).join(" | ")),
        ("actor", clause.actor.clone().unwrap_or_default()),
        ("action", clause.action.clone().unwrap_or_default()),
        ("object", clause.objects.join(" | ")),
        ("attribute", clause.attributes.join(" | ")),
        ("limit", clause.quantities.iter().map(quantity).join(" | ")),
    ];
    let mut parts = parts
        .into_iter()
        .filter(|(_, words)| !words.is_empty())
        .map(|(role, words)| format!("{role}[{words}]"));
    format!("{}{traits}: {}", clause.modality, parts.join(" "))
}

fn condition(condition: &Condition) -> String {
    let notes = condition
        .negated
        .then(|| "negative".to_owned())
        .into_iter()
        .chain(condition.alternative.then(|| "alternative".to_owned()));
    match notes.chain(condition.quantities.iter().map(quantity)).join(", ") {
        notes if notes.is_empty() => condition.text.clone(),
        notes => format!("{} ({notes})", condition.text),
    }
}

fn quantity(quantity: &Quantity) -> String {
    let dimension = &quantity.dimension;
    // Printing as `f32` hides the rounding errors of a conversion between units.
    match [quantity.min, quantity.max].map(|end| end.map(|value| value as f32)) {
        [Some(min), Some(max)] if min == max => format!("{dimension} {min}"),
        [Some(min), Some(max)] => format!("{dimension} {min} to {max}"),
        [Some(min), None] => format!("{dimension} from {min}"),
        [None, Some(max)] => format!("{dimension} up to {max}"),
        [None, None] => dimension.clone(),
    }
}
