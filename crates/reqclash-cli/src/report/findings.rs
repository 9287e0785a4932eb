//! Findings as a compiler would print them.

use std::io::{self, Write};

use anstyle::Style;
use itertools::Itertools;
use reqclash::{Counts, Finding, Report, Side, Step, Unjudged, Verdict};

use super::excerpt::{Excerpt, labelled};
use super::{counted, footprint};
use crate::terminal::{BLUE, BOLD, CYAN, RED, YELLOW};

/// How many linking entities are shown.
const ENTITIES: usize = 5;
/// How many pairs are shown that were not judged for one reason.
const UNJUDGED: usize = 5;

pub(crate) fn findings(out: &mut dyn Write, report: &Report, width: usize) -> io::Result<()> {
    let by_group = report.findings.iter().sorted_by_key(|finding| finding.group).collect_vec();
    for group in by_group.chunk_by(|a, b| a.group == b.group) {
        if group.len() > 1 {
            let sides = group.iter().flat_map(|finding| [&finding.a, &finding.b]);
            let ids = sides.unique_by(|side| (&side.source, &side.id)).map(|side| &side.id).join(", ");
            labelled(
                out,
                (&format!("The next {} findings share requirements: ", group.len()), BOLD),
                &ids,
                2,
                width,
            )?;
            writeln!(out)?;
        }
        group.iter().try_for_each(|it| finding(out, it, width))?;
    }
    let by_reason = report.not_judged.iter().sorted_by_key(|pair| &pair.reason).collect_vec();
    by_reason.chunk_by(|a, b| a.reason == b.reason).try_for_each(|pairs| unjudged(out, pairs, width))?;
    summary(out, report, width)?;
    footprint::write(out, &report.footprint, width)
}

fn finding(out: &mut dyn Write, finding: &Finding, width: usize) -> io::Result<()> {
    let style = match finding.verdict {
        Verdict::Conflict => RED,
        Verdict::Mismatch => YELLOW,
        _ => CYAN,
    };
    labelled(out, (&format!("{}[{}]: ", finding.verdict, finding.kind), style), &finding.reason, 2, width)?;
    for side in [&finding.a, &finding.b] {
        // Underlining all of a duplicate would point at nothing.
        let spans = if finding.verdict == Verdict::Duplicate { &[][..] } else { &side.spans };
        Excerpt { spans, ..excerpt(side) }.write(out, style, width)?;
    }
    let step = match finding.decided_by {
        Step::Rule => "a rule",
        Step::Alignment => "their wording",
        Step::Slm => "the language model",
        _ => "the entailment model",
    };
    let notes = [
        finding.situation.as_ref().map(|situation| format!("both apply {situation}")),
        (!finding.entities.is_empty())
            .then(|| format!("linked by {}", finding.entities.iter().take(ENTITIES).join(", "))),
        Some(format!("{}, decided by {step}, confidence {:.2}", finding.id, finding.confidence)),
    ];
    notes.into_iter().flatten().try_for_each(|note| labelled(out, ("   = ", BLUE), &note, 5, width))?;
    writeln!(out)
}

/// Pairs with one reason. A server that is down gives thousands the same.
fn unjudged(out: &mut dyn Write, pairs: &[&Unjudged], width: usize) -> io::Result<()> {
    let (shown, rest) = pairs.split_at(pairs.len().min(UNJUDGED));
    for pair in shown {
        labelled(out, ("not judged: ", YELLOW), &pair.reason, 2, width)?;
        [&pair.a, &pair.b]
            .into_iter()
            .try_for_each(|side| Excerpt { text: "", ..excerpt(side) }.write(out, YELLOW, width))?;
        writeln!(out)?;
    }
    if !rest.is_empty() {
        let more =
            format!("{} for the same reason; --format json lists all.", counted(rest.len(), "more pair"));
        labelled(out, ("not judged: ", YELLOW), &more, 2, width)?;
        writeln!(out)?;
    }
    Ok(())
}

fn excerpt(side: &Side) -> Excerpt<'_> {
    Excerpt { location: &side.location, id: &side.id, text: &side.text, spans: &side.spans }
}

fn summary(out: &mut dyn Write, report: &Report, width: usize) -> io::Result<()> {
    let Counts { requirements, skipped, possible_pairs, candidates, model_judged, not_judged, .. } =
        report.counts;
    let Counts { slm_judged, tokens_in, tokens_out, .. } = report.counts;
    let has_slm = report.footprint.stages.iter().any(|stage| stage.name == "slm");
    let judges = if has_slm { "a model" } else { "the entailment model" };
    let tally = report.findings.iter().map(|finding| finding.verdict).dedup_with_count();
    let tally = tally.map(|(count, verdict)| counted(count, &verdict.to_string())).join(", ");
    let tally = if tally.is_empty() { "No finding" } else { &tally };
    writeln!(out, "{BOLD}{tally} in {}.{BOLD:#}", counted(requirements, "requirement"))?;
    let lines = [
        Some(format!(
            "Examined {candidates} of {possible_pairs} possible pairs; {model_judged} went to {judges}."
        )),
        has_slm.then(|| {
            format!(
                "The language model judged {}; in this run it read {tokens_in} tokens and wrote {tokens_out}.",
                counted(slm_judged, "pair")
            )
        }),
        (not_judged > 0).then(|| {
            format!("The check is incomplete: {} could not be judged.", counted(not_judged, "pair"))
        }),
        (skipped > 0).then(|| {
            format!(
                "Skipped {}; `reqclash read` lists them with the reasons.",
                counted(skipped, "other item")
            )
        }),
    ];
    lines.into_iter().flatten().try_for_each(|line| labelled(out, ("", Style::new()), &line, 0, width))
}
