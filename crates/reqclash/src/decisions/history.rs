//! What has become of the decided pairs that a check did not find again.

use itertools::Itertools;
use reqclash_core::Outcome;
use rustc_hash::{FxHashMap, FxHashSet};

use super::today::Today;
use super::{Quote, Record, Snapshot};
use crate::check::Subject;

#[derive(Default)]
pub(crate) struct History {
    /// By the index of the finding that the pair has turned into.
    pub lapsed: FxHashMap<usize, Vec<Record>>,
    pub resolved: Vec<Record>,
    pub unexamined: Vec<Record>,
}

/// What a check may have left out without a trace.
#[derive(Clone, Copy)]
pub(crate) struct Coverage {
    pub has_all_sheets: bool,
    /// Whether it was stopped before it had found all its candidates.
    pub is_cut_short: bool,
}

impl History {
    pub(crate) fn new(
        snapshot: &Snapshot<'_>,
        subject: &Subject,
        outcome: &Outcome,
        coverage: Coverage,
    ) -> Self {
        let findings: FxHashMap<_, _> =
            outcome.findings.iter().enumerate().map(|(at, it)| (it.fingerprint.as_str(), at)).collect();
        let missing = snapshot.records.values().filter(|it| !findings.contains_key(it.fingerprint.as_str()));
        let missing = missing.cloned().collect_vec();
        let mut history = Self::default();
        if missing.is_empty() {
            return history;
        }
        let today = Today::new(snapshot.decisions, subject);
        let fingerprint = |pair| subject.specification.fingerprint_of(pair);
        let unjudged: FxHashSet<_> =
            outcome.not_judged.iter().map(|it| fingerprint(it.requirements)).collect();
        for record in missing {
            let [a, b] = [(&record.a, &record.b), (&record.b, &record.a)]
                .map(|(own, other)| today.successors(own, other));
            let pairs =
                a.iter().cartesian_product(&b).filter(|(a, b)| a != b).map(|(&a, &b)| [a, b]).collect_vec();
            let fingerprints = pairs.iter().map(|&pair| fingerprint(pair)).collect_vec();
            let is_unchanged = fingerprints.contains(&record.fingerprint);
            let is_in_view = |quote: &Quote, successors: &[usize]| {
                today.covers(quote) && (coverage.has_all_sheets || !successors.is_empty())
            };
            let is_examined = !coverage.is_cut_short
                && is_in_view(&record.a, &a)
                && is_in_view(&record.b, &b)
                && pairs.iter().all(|pair| subject.group_of(pair).is_some())
                && !fingerprints.iter().any(|it| unjudged.contains(it));
            match fingerprints.iter().find_map(|it| findings.get(it.as_str())).filter(|_| !is_unchanged) {
                Some(&finding) => history.lapsed.entry(finding).or_default().push(record),
                // If the texts are the same, only the settings can have made the finding go away.
                None if is_examined && !is_unchanged => history.resolved.push(record),
                None => history.unexamined.push(record),
            }
        }
        history
            .lapsed
            .values_mut()
            .for_each(|records| records.sort_by(|a, b| b.decision.at.cmp(&a.decision.at)));
        history
    }
}
