//! Imports the decisions of a filled-in sheet. A row is imported only if a reviewer has edited it, and the
//! stored decision has not changed since the sheet was written.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, bail, ensure};
use itertools::Itertools;
use reqclash::{Decision, Finding, Report, State};
use reqclash_read::{Cells, read_cells};

use super::csv::unescape_formula;
use super::{BY, COLUMNS, DECIDED_AT, DECISION, EXPORTED, FINGERPRINT, FINGERPRINT_PREFIX, WHY};
use crate::output::text::marking::safe_text;
use crate::output::text::wording::listed;

/// The values that the Decision column accepts.
pub(super) const DECISION_WORDS: [(&str, Option<State>); 4] = [
    ("confirmed", Some(State::Confirmed)),
    ("false alarm", Some(State::FalseAlarm)),
    ("accepted", Some(State::Accepted)),
    ("undecided", None),
];

/// The rows of a sheet that somebody has filled in or changed.
pub(crate) struct Sheet {
    edits: Vec<Edit>,
    notices: Vec<String>,
}

/// The changes that a sheet makes to the decisions.
pub(crate) struct Import<'r> {
    pub changes: Vec<(&'r Finding, Option<Decision>)>,
    /// A warning for each row that is filled in but not imported.
    pub notices: Vec<String>,
}

struct Edit {
    /// The file and the row.
    place: String,
    fingerprint: String,
    state: Option<State>,
    by: String,
    why: String,
    exported: Option<Decision>,
}

impl Sheet {
    /// Fails as a whole if any row is invalid.
    pub(crate) fn read(path: &Path) -> anyhow::Result<Self> {
        let file = path.display();
        let rows = read_cells(path, &[FINGERPRINT, DECISION])?.with_context(|| {
            format!("{file}: no columns {FINGERPRINT} and {DECISION}; fill in a report from `reqclash check -o review.xlsx`")
        })?;
        let (mut edits, mut notices) = (Vec::<Edit>::new(), Vec::new());
        let unkept =
            rows.iter().flat_map(unkept_columns).unique().map(|name| format!("{name:?}")).collect_vec();
        notices.extend((!unkept.is_empty()).then(|| {
            format!(
                "{file}: what is filled in under {} is not kept; put it under {WHY} to keep it",
                listed(unkept.iter())
            )
        }));
        for row in rows {
            let place = format!("{file}, {}", row.place);
            if !row.get(DECISION).is_empty() {
                edits.extend(
                    Some(Edit::new(place, &row)?).filter(|edit| !edit.matches(edit.exported.as_ref())),
                );
            } else if !row.get(WHY).is_empty() && row.get(EXPORTED).is_empty() {
                notices.push(format!("{place}: not imported, as it has a reason and no decision"));
            }
        }
        // Copies of a requirement give several findings with one fingerprint.
        let mut first = HashMap::new();
        for edit in &edits {
            let earlier = *first.entry(&edit.fingerprint).or_insert(edit);
            ensure!(
                earlier.state == edit.state,
                "{} and {} decide differently on the same texts; make them agree. Nothing was imported",
                earlier.place,
                edit.place
            );
        }
        Ok(Self { edits, notices })
    }

    /// `by` and `why` are used for blank cells.
    pub(crate) fn import<'r>(self, report: &'r Report, by: &str, why: &str) -> Import<'r> {
        let findings: HashMap<_, _> = report.findings.iter().rev().map(|it| (&it.fingerprint, it)).collect();
        let mut import = Import { changes: Vec::new(), notices: self.notices };
        for edit in self.edits.iter().unique_by(|edit| &edit.fingerprint) {
            let reason = match findings.get(&edit.fingerprint) {
                None => {
                    "its finding has changed or is gone, or this check has other files or flags".to_owned()
                }
                Some(finding) if edit.matches(finding.decision.as_ref()) => continue,
                Some(&finding) if edit.was_exported_with(finding.decision.as_ref()) => {
                    import.changes.push((finding, edit.decision(finding, by, why)));
                    continue;
                }
                Some(Finding { id, decision, .. }) => format!(
                    "{id} has been decided anew since the sheet was written ({}); write a fresh sheet, or use --finding",
                    decision.as_ref().map_or("undecided".to_owned(), Decision::to_string)
                ),
            };
            import.notices.push(format!("{}: not imported, as {reason}", edit.place));
        }
        import
    }
}

/// The columns in which a reviewer has written something that a decision cannot hold.
fn unkept_columns(row: &Cells) -> impl Iterator<Item = String> {
    let has_own_date = row.get(EXPORTED).is_empty() && !row.get(DECISION).is_empty();
    row.filled_columns().filter(move |name| {
        let is_ours = COLUMNS.iter().any(|(own, _)| own.eq_ignore_ascii_case(name));
        !is_ours || (has_own_date && name.eq_ignore_ascii_case(DECIDED_AT))
    })
}

impl Edit {
    fn new(place: String, row: &Cells) -> anyhow::Result<Self> {
        let word = row.get(DECISION).to_lowercase().replace(['-', '_'], " ");
        let Some(&(_, state)) = DECISION_WORDS.iter().find(|(known, _)| *known == word) else {
            bail!(
                "{place}: {:?} is no decision; write one of {}, or leave it blank. Nothing was imported",
                row.get(DECISION),
                DECISION_WORDS.map(|(word, _)| word).join(", ")
            );
        };
        let fingerprint = row.get(FINGERPRINT).trim_start_matches(FINGERPRINT_PREFIX).to_owned();
        ensure!(
            !fingerprint.is_empty(),
            "{place}: a decision with no fingerprint; put it in the row of its finding. Nothing was imported"
        );
        let [by, why] = [BY, WHY].map(|column| unescape_formula(row.get(column)).to_owned());
        let exported = serde_json::from_str(row.get(EXPORTED)).ok();
        Ok(Self { place, fingerprint, state, by, why, exported })
    }

    /// Whether the row agrees with `decision`. A blank name or reason agrees with any.
    fn matches(&self, decision: Option<&Decision>) -> bool {
        let agrees = |cell: &str, text: &str| {
            let is_same = |text| safe_text(cell).split_whitespace().eq(safe_text(text).split_whitespace());
            // A workbook holds the text without an escape, so an apostrophe of its own has been removed.
            cell.is_empty() || is_same(text) || is_same(unescape_formula(text))
        };
        self.state == decision.map(|it| it.state)
            && decision.is_none_or(|it| agrees(&self.by, &it.by) && agrees(&self.why, &it.why))
    }

    /// Whether `decision` is the one that was exported. Only its state and time are compared, since saving in
    /// another encoding may alter the name and the reason.
    fn was_exported_with(&self, decision: Option<&Decision>) -> bool {
        self.exported.as_ref().map(|it| (it.state, &it.at)) == decision.map(|it| (it.state, &it.at))
    }

    fn decision(&self, finding: &Finding, by: &str, why: &str) -> Option<Decision> {
        let state = self.state?;
        let kept = finding.decision.as_ref().filter(|it| it.state == state);
        let by = if self.by.is_empty() { by } else { &self.by };
        let why = if self.why.is_empty() { kept.map_or(why, |it| &it.why) } else { &self.why };
        Some(Decision::new(state, by, why))
    }
}
