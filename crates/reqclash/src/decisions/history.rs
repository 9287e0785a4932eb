//! Sorts the decisions whose findings a check did not report again into lapsed, resolved and unexamined.

use itertools::Itertools;
use reqclash_core::Outcome;
use reqclash_core::spec::RequirementId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Snapshot;
use super::matcher::RequirementMatcher;
use crate::loaded::LoadedSpecification;
use crate::{Record, Report};

/// The members of a set may each have many copies. The likeliest combinations of them come first.
const MAX_COMBINATIONS: usize = 4096;

#[derive(Default)]
pub(crate) struct History {
    /// The decisions on earlier wordings of each finding, the latest first, by the finding's index.
    lapsed: FxHashMap<usize, Vec<Record>>,
    resolved: Vec<Record>,
    unexamined: Vec<Record>,
}

/// The ways in which a check can be partial that its outcome does not show.
#[derive(Clone, Copy)]
pub(crate) struct Coverage {
    pub has_all_sheets: bool,
    /// Whether the check was stopped before it had found all its candidates.
    pub is_cut_short: bool,
}

impl History {
    pub(crate) fn new(
        snapshot: &Snapshot<'_>,
        loaded: &LoadedSpecification,
        outcome: &Outcome,
        coverage: Coverage,
    ) -> Self {
        let findings: FxHashMap<_, _> =
            outcome.findings.iter().enumerate().map(|(at, it)| (it.fingerprint.as_str(), at)).collect();
        let text = |it: RequirementId| loaded.requirements[it].text.as_str();
        let applies = |record: &Record| {
            let finding = findings.get(record.fingerprint.as_str()).map(|&at| &outcome.findings[at]);
            finding.is_some_and(|it| record.has_units_of(it.requirements().map(text)))
        };
        let missing = snapshot.records.values().filter(|it| !applies(it)).cloned().collect_vec();
        let mut history = Self::default();
        if missing.is_empty() {
            return history;
        }
        let matcher = RequirementMatcher::new(snapshot.decisions, loaded);
        let unjudged: FxHashSet<_> =
            outcome.not_judged.iter().map(|it| loaded.requirements.fingerprint(it.requirements)).collect();
        // A requirement may have moved to what could not be read.
        let is_all_read = loaded.unread().next().is_none();
        for record in missing {
            let matches = matcher.matches(&record);
            let combinations = matches.iter().map(|it| it.iter().copied()).multi_cartesian_product();
            let combinations = combinations
                .take(MAX_COMBINATIONS)
                .filter(|members| members.iter().all_unique())
                .collect_vec();
            let fingerprints = combinations
                .iter()
                .map(|members| loaded.requirements.fingerprint(members.iter().copied()))
                .collect_vec();
            let is_unchanged = combinations.iter().zip(&fingerprints).any(|(members, fingerprint)| {
                *fingerprint == record.fingerprint && record.has_units_of(members.iter().copied().map(text))
            });
            // A quote without a match may be on a sheet that was not read.
            let is_covered = record.quotes().zip(&matches).all(|(quote, matches)| {
                matcher.is_read_or_deleted(quote)
                    && !matcher.is_passed_over(quote, matches)
                    && (coverage.has_all_sheets || !matches.is_empty())
            });
            let is_examined = is_covered
                && is_all_read
                && !coverage.is_cut_short
                && combinations.iter().all(|members| loaded.group_of(members).is_some())
                && !fingerprints.iter().any(|it| unjudged.contains(it));
            match fingerprints.iter().find_map(|it| findings.get(it.as_str())).filter(|_| !is_unchanged) {
                Some(&finding) => history.lapsed.entry(finding).or_default().push(record),
                None if is_examined && !is_unchanged => history.resolved.push(record),
                // If the texts are unchanged, the finding is missing only because the settings differ.
                None => history.unexamined.push(record),
            }
        }
        for records in history.lapsed.values_mut() {
            records.sort_by(|x, y| y.decision.at.cmp(&x.decision.at));
        }
        history
    }

    /// Adds the records to the report of the outcome that they were sorted against.
    pub(crate) fn apply(self, report: &mut Report) {
        for (finding, records) in self.lapsed {
            report.findings[finding].lapsed = records;
        }
        (report.resolved, report.unexamined) = (self.resolved, self.unexamined);
    }
}
