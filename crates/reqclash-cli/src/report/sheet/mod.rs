//! The table for a review meeting, a row for each finding, and the way back from it to decisions.

pub(super) mod csv;
pub(crate) mod import;
pub(super) mod xlsx;

use reqclash::{Decision, Finding, Record, Report, Side};

use super::marking::{Run, clash, runs};
use super::wording;

const FINGERPRINT: &str = "Fingerprint";
const DECISION: &str = "Decision";
const BY: &str = "By";
const WHY: &str = "Why";
/// The decision as it was when the sheet was written, which tells an edit from an old value.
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
    ("Decided at", 21),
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

fn rows(report: &Report) -> impl Iterator<Item = Row> {
    report.findings.iter().map(finding).chain(report.resolved.iter().map(resolved))
}

fn finding(it: &Finding) -> Row {
    let marked = |side: &Side| Cell::Text(runs(&side.text, clash(it, side)));
    let reopening = wording::reopening(it).map(|why| format!("\nReopened: {why}")).unwrap_or_default();
    let [state, by, why, at, exported] = decision(it.decision.as_ref());
    [
        text(&it.id),
        text(format!("{FINGERPRINT_PREFIX}{}", it.fingerprint)),
        text(it.status),
        text(it.verdict),
        text(&it.a.id),
        marked(&it.a),
        text(&it.b.id),
        marked(&it.b),
        text(format!("{}{reopening}", it.reason)),
        state,
        by,
        why,
        at,
        text(it.kind),
        Cell::Number(it.confidence),
        text(&it.a.location),
        text(&it.b.location),
        exported,
    ]
}

fn resolved(it: &Record) -> Row {
    let [state, by, why, at, exported] = decision(Some(&it.decision));
    [
        text(""),
        text(format!("{FINGERPRINT_PREFIX}{}", it.fingerprint)),
        text("resolved"),
        text(it.verdict),
        text(&it.a.id),
        text(&it.a.text),
        text(&it.b.id),
        text(&it.b.text),
        text("An edit has made this finding go away."),
        state,
        by,
        why,
        at,
        text(""),
        text(""),
        text(&it.a.source),
        text(&it.b.source),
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
