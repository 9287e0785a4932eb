//! The output of `models`: a few lines for each model.

use std::io::{self, Write};

use indicatif::HumanBytes;
use itertools::Itertools;

use crate::inventory::{Inventory, Model, Verification};
use crate::output::text::wording::counted;
use crate::terminal::{BOLD, GREEN, RED, YELLOW, safe_line};

pub(crate) fn write(out: &mut dyn Write, inventory: &Inventory) -> io::Result<()> {
    inventory.models.iter().try_for_each(|it| model(out, it))?;
    inventory.freed_bytes.map_or(Ok(()), |bytes| {
        writeln!(out, "Deleted {} of converted weights that these models do not use.", HumanBytes(bytes))
    })
}

fn model(out: &mut dyn Write, model: &Model) -> io::Result<()> {
    let (state, style) = match model {
        Model { needs_server: true, .. } => ("needs a server", YELLOW),
        Model { problem: Some(_), .. } => ("not usable", RED),
        Model { verification: Some(_), .. } => ("verified", GREEN),
        Model { cached: true, .. } => ("cached", GREEN),
        _ => ("not cached", YELLOW),
    };
    let preset = model.preset.map(|preset| format!(" ({preset})")).unwrap_or_default();
    writeln!(out, "{BOLD}{}{BOLD:#}{preset}: {style}{state}{style:#}", safe_line(&model.name))?;
    let verification = model.verification.as_ref();
    let facts = [
        ("role", model.role.map(|role| role.to_string())),
        ("revision", model.revision.clone()),
        ("size", model.bytes.map(|bytes| HumanBytes(bytes).to_string())),
        ("folder", model.folder.clone()),
        ("hashes", verification.map(hashes)),
        ("trial", verification.filter(|it| it.answers).map(|_| "loads and answers".to_owned())),
    ];
    let mut known = facts.into_iter().filter_map(|(label, fact)| Some((label, fact?)));
    known.try_for_each(|(label, fact)| writeln!(out, "  {label:<9}{}", safe_line(&fact)))
}

fn hashes(Verification { intact, altered, no_hash, .. }: &Verification) -> String {
    let parts = [
        (!intact.is_empty()).then(|| format!("right for {}", counted(intact.len(), "file"))),
        (!altered.is_empty()).then(|| format!("wrong for {}", altered.join(", "))),
        (!no_hash.is_empty()).then(|| format!("none to check for {}", no_hash.join(", "))),
    ];
    parts.into_iter().flatten().join("; ")
}
