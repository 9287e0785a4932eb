//! A report in a few sentences, which every format for people repeats.

use std::io::{self, Write};

use anstyle::Style;
use itertools::Itertools;
use reqclash::{Counts, Report, Status};

use super::counted;
use super::wrapping::labelled;
use crate::terminal::BOLD;

pub(super) fn write(out: &mut dyn Write, report: &Report, width: usize) -> io::Result<()> {
    writeln!(out, "{BOLD}{}{BOLD:#}", headline(report))?;
    details(report).iter().try_for_each(|line| labelled(out, ("", Style::new()), line, 0, width))
}

/// "2 conflicts, 1 duplicate in 40 requirements." Only open findings count.
pub(super) fn headline(report: &Report) -> String {
    let open = report.findings.iter().filter(|finding| finding.is_open());
    let tally = open.map(|finding| finding.verdict).dedup_with_count();
    let tally = match tally.map(|(count, verdict)| counted(count, &verdict.to_string())).join(", ") {
        tally if !tally.is_empty() => tally,
        _ if report.findings.is_empty() => "No finding".to_owned(),
        _ => "No open finding".to_owned(),
    };
    let requirements = counted(report.counts.requirements, "requirement");
    match report.stopped {
        Some(stop) => format!("{tally} so far in {requirements}: {stop}."),
        None => format!("{tally} in {requirements}."),
    }
}

pub(super) fn details(report: &Report) -> Vec<String> {
    let Counts { skipped, possible_pairs, candidates, never_examined, model_judged, not_judged, .. } =
        report.counts;
    let Counts { slm_judged, tokens_in, tokens_out, .. } = report.counts;
    let has_slm = report.footprint.stages.iter().any(|stage| stage.name == "slm");
    let judges = if has_slm { "a model" } else { "the entailment model" };
    let lines = [
        standing(report),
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

/// How the findings stand to the decisions, if any bear on them.
fn standing(report: &Report) -> Option<String> {
    let count = |status| report.findings.iter().filter(|finding| finding.status == status).count();
    let [new, known, reopened] = [Status::New, Status::Known, Status::Reopened].map(count);
    let (dismissed, resolved) =
        (report.findings.iter().filter(|it| !it.is_open()).count(), report.resolved.len());
    (known + reopened + resolved > 0).then(|| {
        format!("{new} new, {reopened} reopened, {known} known ({} confirmed, {dismissed} dismissed), {resolved} resolved.", known - dismissed)
    })
}
