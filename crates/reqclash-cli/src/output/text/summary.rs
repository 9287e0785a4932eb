//! The summary of a run: its headline, its counts in sentences, and its footprint as a table.

use std::io::{self, Write};

use anstyle::Style;
use itertools::Itertools;
use reqclash::{Counts, Footprint, Report, Status};
use reqclash_core::cost::Stage;

use super::wording::{self, counted};
use super::wrapping::labelled;
use crate::terminal::BOLD;

/// At most this many unread parts are listed, since a scanned book has hundreds.
const MAX_UNREAD: usize = 20;

/// "2 conflicts, 1 duplicate in 40 requirements." Only open findings count.
pub(crate) fn headline(report: &Report) -> String {
    let open = report.findings.iter().filter(|finding| finding.is_open());
    let counts = open.map(|finding| finding.verdict).dedup_with_count();
    let counts = match counts.map(|(count, verdict)| counted(count, &verdict.to_string())).join(", ") {
        counts if !counts.is_empty() => counts,
        _ if report.findings.is_empty() => "No finding".to_owned(),
        _ => "No open finding".to_owned(),
    };
    let requirements = counted(report.counts.requirements, "requirement");
    let result = match report.stopped {
        Some(stop) => format!("{counts} so far in {requirements}: {stop}."),
        None => format!("{counts} in {requirements}."),
    };
    unread(report).into_iter().chain([result]).join(" ")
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
        (not_judged > 0).then(|| format!("The check is incomplete: {} could not be judged.", counted(not_judged, "pair"))),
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

pub(crate) fn write_footprint(out: &mut dyn Write, footprint: &Footprint, width: usize) -> io::Result<()> {
    writeln!(out, "\n{BOLD}{:<10} {:>8} {:>9} {:>9}  energy{BOLD:#}", "Footprint", "seconds", "Wh", "gCO₂e")?;
    let number = |value: Option<f64>| value.map_or("unknown".to_owned(), |value| format!("{value:.5}"));
    let stages = footprint.stages.iter().map(|stage| (stage.name.as_str(), &stage.cost));
    for (name, cost) in stages.chain([("total", &footprint.total)]) {
        writeln!(
            out,
            "  {name:<8} {:>8.2} {:>9} {:>9}  {}",
            cost.seconds,
            number(cost.wh),
            number(cost.g_co2e),
            cost.method
        )?;
    }
    labelled(out, ("  ", Style::new()), &footprint.assumptions.join(" "), 2, width)
}
