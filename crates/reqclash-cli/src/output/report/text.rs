//! Plain text, in the style of a compiler's diagnostics.

use std::io::{self, Write};

use anstyle::Style;
use itertools::Itertools;
use reqclash::{Finding, Side, Unjudged, Verdict};

use super::ReportView;
use crate::output::text::marking::marked_spans;
use crate::output::text::summary::{self, List};
use crate::output::text::wording::{self, counted};
use crate::output::text::wrapping::{Excerpt, labelled};
use crate::terminal::{BLUE, BOLD, CYAN, GREEN, RED, YELLOW, is_quiet};

/// At most this many unjudged pairs are shown for each reason, since a server that is down can cause thousands.
const MAX_UNJUDGED: usize = 5;

pub(super) fn write(out: &mut dyn Write, view: &ReportView<'_>, width: usize) -> io::Result<()> {
    let report = view.report;
    if let Some(unread) = summary::unread(report) {
        writeln!(out, "{RED}{unread}{RED:#}")?;
        summary::unread_parts(report)
            .iter()
            .try_for_each(|line| labelled(out, ("   = ", BLUE), line, 5, width))?;
        writeln!(out)?;
    }
    let shown = report.findings.iter().filter(|finding| view.shows_dismissed || finding.is_open());
    let by_group = shown.sorted_by_key(|finding| finding.group).collect_vec();
    for group in by_group.chunk_by(|a, b| a.group == b.group) {
        if group.len() > 1 {
            let sides = group.iter().flat_map(|finding| finding.sides());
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
    if is_quiet() {
        return writeln!(out, "{BOLD}{}{BOLD:#}", summary::headline(report));
    }
    for record in &report.resolved {
        labelled(out, ("resolved: ", GREEN), &wording::resolution(record), 2, width)?;
        writeln!(out)?;
    }
    for List { heading, lines } in summary::lists(report) {
        writeln!(out, "{BOLD}{heading}:{BOLD:#}")?;
        lines.iter().try_for_each(|line| labelled(out, ("  - ", BLUE), line, 4, width))?;
        writeln!(out)?;
    }
    writeln!(out, "{BOLD}{}{BOLD:#}", summary::headline(report))?;
    for line in summary::details(report) {
        labelled(out, ("", Style::new()), &line, 0, width)?;
    }
    if view.shows_stages {
        return summary::write_footprint(out, &report.footprint, width);
    }
    writeln!(out, "Footprint: {}.", summary::cost(&report.footprint.total))
}

fn finding(out: &mut dyn Write, finding: &Finding, width: usize) -> io::Result<()> {
    let style = match finding.verdict {
        Verdict::Conflict => RED,
        Verdict::Mismatch => YELLOW,
        Verdict::Duplicate => CYAN,
    };
    labelled(out, (&format!("{}: ", wording::label(finding)), style), &finding.reason, 2, width)?;
    for side in finding.sides() {
        let (id, spans) = (&name(side), marked_spans(finding, side));
        Excerpt { location: &side.location, id, text: &side.text, spans }.write(out, style, width)?;
    }
    wording::notes(finding).try_for_each(|note| labelled(out, ("   = ", BLUE), &note, 5, width))?;
    writeln!(out)
}

/// All of `pairs` have the same reason.
fn unjudged(out: &mut dyn Write, pairs: &[&Unjudged], width: usize) -> io::Result<()> {
    let (shown, rest) = pairs.split_at(pairs.len().min(MAX_UNJUDGED));
    for pair in shown {
        labelled(out, ("not judged: ", YELLOW), &pair.reason, 2, width)?;
        for side in pair.sides() {
            Excerpt { location: &side.location, id: &name(side), text: "", spans: &[] }
                .write(out, YELLOW, width)?;
        }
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

fn name(side: &Side) -> String {
    side.party.map_or(side.id.clone(), |party| format!("{}, {party}", side.id))
}
