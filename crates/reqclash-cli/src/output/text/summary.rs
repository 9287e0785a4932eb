//! The summary of a run: its headline, its counts in sentences, its lists, and its footprint.

use std::io::{self, Write};

use anstyle::Style;
use itertools::Itertools;
use reqclash::{Cost, Counts, Finding, Footprint, Neighbour, Report, Side, Status};
use reqclash_core::cost::Stage;

use super::wording::{self, amount, counted, listed};
use super::wrapping::labelled;
use crate::terminal::{BOLD, safe_line};

/// At most this many unread parts are listed, since a scanned book has hundreds.
const MAX_UNREAD: usize = 20;

/// "2 conflicts, 1 duplicate in 40 requirements." Only open findings count.
pub(crate) fn headline(report: &Report) -> String {
    let new = if report.since.is_some() { "new " } else { "" };
    let open = report.findings.iter().filter(|finding| finding.is_open());
    let counts = open.map(|finding| finding.verdict).dedup_with_count();
    let counts = match counts.map(|(count, verdict)| counted(count, &format!("{new}{verdict}"))).join(", ") {
        counts if !counts.is_empty() => counts,
        _ if report.findings.is_empty() => format!("No {new}finding"),
        _ => format!("No {new}open finding"),
    };
    let scope = match &report.against {
        Some(it) => {
            format!("between {} of theirs and {} of ours", counted(it.theirs, "requirement"), it.ours)
        }
        None => format!("in {}", counted(report.counts.requirements, "requirement")),
    };
    let since =
        report.since.as_ref().map(|it| format!(" since {}", safe_line(&it.version))).unwrap_or_default();
    let (unjudged, result) = match (report.stopped, report.not_judged.len()) {
        (Some(stop), _) => (None, format!("{counts} so far {scope}{since}: {stop}.")),
        (None, 0) => (None, format!("{counts} {scope}{since}.")),
        (None, pairs) => (
            Some(format!("Incomplete: {} could not be judged.", counted(pairs, "pair"))),
            format!("{counts} so far {scope}{since}."),
        ),
    };
    unread(report).into_iter().chain(unjudged).chain([result]).join(" ")
}

/// A list that a report shows beside its findings.
pub(crate) struct List {
    pub heading: &'static str,
    pub lines: Vec<String>,
}

/// The lists that apply to this kind of check, unless they are empty.
pub(crate) fn lists(report: &Report) -> Vec<List> {
    let quote = |side: &Side| format!("{} ({}): {}", side.id, side.location, side.text);
    let finding = |it: &Finding| format!("the {} of {}", it.verdict, listed(it.sides().map(|side| &side.id)));
    let near = |it: &Neighbour| format!("{} (similarity {:.2})", quote(&it.requirement), it.similarity);
    let lists = [
        ("Removed by the change", report.since.iter().flat_map(|it| &it.removed).map(finding).collect_vec()),
        ("The draft would resolve", report.would_resolve.iter().flatten().map(finding).collect()),
        ("Nearest to the draft", report.nearest.iter().flatten().map(near).collect()),
        (
            "Ours with no counterpart in theirs (only a hint)",
            report.against.iter().flat_map(|it| &it.unmatched).map(quote).collect(),
        ),
    ];
    lists.into_iter().filter(|it| !it.1.is_empty()).map(|(heading, lines)| List { heading, lines }).collect()
}

/// "Incomplete: 2 parts of the input could not be read."
pub(crate) fn unread(report: &Report) -> Option<String> {
    let parts = Some(report.unread.len()).filter(|&count| count > 0)?;
    Some(format!("Incomplete: {} of the input could not be read.", counted(parts, "part")))
}

/// A line for each part of the input that was not read, and the way out. There are none if all was read.
pub(crate) fn unread_parts(report: &Report) -> Vec<String> {
    let mut lines = report.unread.iter().take(MAX_UNREAD).map(wording::omission).collect_vec();
    let more = report.unread.len() - lines.len();
    lines.extend((more > 0).then(|| format!("{}; `reqclash read` lists all.", counted(more, "more part"))));
    lines.extend(
        (!lines.is_empty()).then(|| "Repair what is named here, or leave it out with --exclude.".to_owned()),
    );
    lines
}

pub(crate) fn details(report: &Report) -> Vec<String> {
    let Counts { skipped, possible_pairs, candidates, never_examined, model_judged, not_judged, .. } =
        report.counts;
    let Counts { slm_judged, tokens_in, tokens_out, .. } = report.counts;
    let has_slm = report.footprint.stages.iter().any(|stage| stage.name == Stage::Slm.to_string());
    let judges = if has_slm { "a model" } else { "the entailment model" };
    let lines = [
        report.since.as_ref().map(|it| {
            let (new, removed) = (counted(report.findings.len(), "finding"), it.removed.len());
            format!("The change brought {new} and removed {removed}; it left {} untouched.", it.unchanged)
        }),
        report.nearest.as_ref().filter(|it| it.is_empty()).map(|_| "No requirement is near the draft.".to_owned()),
        report.would_resolve.as_ref().map(|it| format!("The draft would resolve {}.", counted(it.len(), "finding"))),
        report.against.as_ref().map(|it| format!("No counterpart was found for {} of ours.", it.unmatched.len())),
        status_counts(report),
        (!report.unexamined.is_empty()).then(|| {
            format!("{} on pairs that this check did not cover.", counted(report.unexamined.len(), "more decision"))
        }),
        Some(format!(
            "Examined {candidates} of {possible_pairs} possible pairs; {model_judged} went to {judges}, and {never_examined} were never examined."
        )),
        has_slm.then(|| {
            format!(
                "The language model judged {}; in this run it read {tokens_in} tokens and wrote {tokens_out}.",
                counted(slm_judged, "pair")
            )
        }),
        (not_judged > 0 && report.stopped.is_some()).then(|| format!("The check is incomplete: {} could not be judged.", counted(not_judged, "pair"))),
        (skipped > 0).then(|| format!("Skipped {}; `reqclash read` lists them with the reasons.", counted(skipped, "other item"))),
    ];
    lines.into_iter().flatten().collect()
}

/// How many findings have each status, or `None` if no decision applies to any.
fn status_counts(report: &Report) -> Option<String> {
    let count = |status| report.findings.iter().filter(|finding| finding.status == status).count();
    let [new, known, reopened] = [Status::New, Status::Known, Status::Reopened].map(count);
    let (dismissed, resolved) =
        (report.findings.iter().filter(|it| !it.is_open()).count(), report.resolved.len());
    (known + reopened + resolved > 0).then(|| {
        format!("{new} new, {reopened} reopened, {known} known ({} confirmed, {dismissed} dismissed), {resolved} resolved.", known - dismissed)
    })
}

/// "1.20 s, 2.50 mWh, 1.19 mgCO₂e (estimated)"
pub(crate) fn cost(cost: &Cost) -> String {
    let Cost { seconds, method, .. } = cost;
    match cost.wh.zip(cost.g_co2e) {
        Some((wh, grams)) => {
            format!("{seconds:.2} s, {}, {} ({method})", amount(wh, "Wh"), amount(grams, "gCO₂e"))
        }
        None => format!("{seconds:.2} s, energy {method}"),
    }
}

pub(crate) fn write_footprint(out: &mut dyn Write, footprint: &Footprint, width: usize) -> io::Result<()> {
    writeln!(
        out,
        "\n{BOLD}{:<10} {:>8} {:>10} {:>13}  method{BOLD:#}",
        "Footprint", "seconds", "energy", "carbon"
    )?;
    let number = |value: Option<f64>, unit| value.map_or("unknown".to_owned(), |value| amount(value, unit));
    let stages = footprint.stages.iter().map(|stage| (stage.name.as_str(), &stage.cost));
    for (name, cost) in stages.chain([("total", &footprint.total)]) {
        writeln!(
            out,
            "  {name:<8} {:>8.2} {:>10} {:>13}  {}",
            cost.seconds,
            number(cost.wh, "Wh"),
            number(cost.g_co2e, "gCO₂e"),
            cost.method
        )?;
    }
    labelled(out, ("  ", Style::new()), &footprint.assumptions.join(" "), 2, width)
}
