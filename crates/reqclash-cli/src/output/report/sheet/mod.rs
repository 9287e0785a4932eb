//! The table for a review meeting, with a row for each finding, and the import of the decisions entered in it.

pub(super) mod csv;
pub(crate) mod import;
pub(super) mod xlsx;

use itertools::Itertools;
use reqclash::{Decision, Finding, Record, Report, Skipped};

use super::split_first;
use crate::output::text::marking::{Run, marked_spans, runs};
use crate::output::text::wording;

const FINGERPRINT: &str = "Fingerprint";
const DECISION: &str = "Decision";
const BY: &str = "By";
const WHY: &str = "Why";
const DECIDED_AT: &str = "Decided at";
/// A hidden copy of the decision when the sheet was written, so that the import can tell which cells were edited.
const EXPORTED: &str = "Exported";

/// Each column's name and width.
const COLUMNS: [(&str, u8); 18] = [
    ("Finding", 10),
    (FINGERPRINT, 14),
    ("Status", 10),
    ("Verdict", 11),
    ("Id A", 12),
    ("Text A", 45),
    ("Id B", 12),
    ("Text B", 45),
    ("Reason", 36),
    (DECISION, 13),
    (BY, 16),
    (WHY, 32),
    (DECIDED_AT, 21),
    ("Kind", 14),
    ("Confidence", 13),
    ("Location A", 24),
    ("Location B", 24),
    (EXPORTED, 12),
];

/// Keeps a spreadsheet from taking a fingerprint such as `12e45…` for a number.
const FINGERPRINT_PREFIX: &str = "fp-";

enum Cell {
    Text(Vec<Run>),
    Number(f64),
}

type Row = [Cell; COLUMNS.len()];

/// One field of every side of a finding.
struct SideCells {
    /// The first side's value, for the column that ends in A.
    first: Cell,
    /// The values of the other sides, one on each line, for the column that ends in B.
    others: Cell,
}

impl SideCells {
    fn new(values: impl Iterator<Item = Vec<Run>>) -> Self {
        let (first, others) = split_first(values);
        let lines = Itertools::intersperse_with(others, || runs("\n", &[]));
        Self { first: Cell::Text(first), others: Cell::Text(lines.flatten().collect()) }
    }
}

fn rows(report: &Report) -> impl Iterator<Item = Row> {
    let findings = report.findings.iter().map(finding).chain(report.resolved.iter().map(resolved));
    report.unread.iter().map(unread).chain(findings)
}

fn unread(part: &Skipped) -> Row {
    COLUMNS.map(|(name, _)| match name {
        "Status" => text("not read"),
        "Reason" => text(format!("The check is incomplete: {}", wording::omission(part))),
        "Location A" => text(&part.location),
        _ => text(""),
    })
}

fn finding(it: &Finding) -> Row {
    let ids = SideCells::new(it.sides().map(|side| runs(&side.id, &[])));
    let texts = SideCells::new(it.sides().map(|side| runs(&side.text, marked_spans(it, side))));
    let locations = SideCells::new(it.sides().map(|side| runs(&wording::place(side), &[])));
    let reopened = wording::why_reopened(it).map(|why| format!("\nReopened: {why}")).unwrap_or_default();
    let [state, by, why, at, exported] = decision(it.decision.as_ref());
    [
        text(&it.id),
        text(format!("{FINGERPRINT_PREFIX}{}", it.fingerprint)),
        text(it.status),
        text(it.verdict),
        ids.first,
        texts.first,
        ids.others,
        texts.others,
        text(format!("{}{reopened}", it.reason)),
        state,
        by,
        why,
        at,
        text(it.kind),
        Cell::Number(it.confidence),
        locations.first,
        locations.others,
        exported,
    ]
}

fn resolved(it: &Record) -> Row {
    let ids = SideCells::new(it.quotes().map(|quote| runs(&quote.id, &[])));
    let texts = SideCells::new(it.quotes().map(|quote| runs(&quote.text, &[])));
    let sources = SideCells::new(it.quotes().map(|quote| runs(&quote.source, &[])));
    let [state, by, why, at, exported] = decision(Some(&it.decision));
    [
        text(""),
        text(format!("{FINGERPRINT_PREFIX}{}", it.fingerprint)),
        text("resolved"),
        text(it.verdict),
        ids.first,
        texts.first,
        ids.others,
        texts.others,
        text(format!("Resolved: {}", wording::resolution(it))),
        state,
        by,
        why,
        at,
        text(""),
        text(""),
        sources.first,
        sources.others,
        exported,
    ]
}

fn decision(decision: Option<&Decision>) -> [Cell; 5] {
    let Some(it) = decision else { return [""; 5].map(text) };
    let exported = serde_json::to_string(it).expect("strings are valid JSON");
    [text(it.state), text(&it.by), text(&it.why), text(&it.at), text(exported)]
}

fn text(value: impl ToString) -> Cell {
    Cell::Text(runs(&value.to_string(), &[]))
}

fn joined(runs: &[Run]) -> String {
    runs.iter().map(|run| run.text.as_str()).collect()
}

fn position(column: &str) -> usize {
    COLUMNS.iter().position(|(name, _)| *name == column).expect("it is one of the columns")
}
