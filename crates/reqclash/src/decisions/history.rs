//! Sorts the decisions whose findings a check did not report again into lapsed, resolved and unexamined.

use itertools::Itertools;
use reqclash_core::spec::{RequirementId, Requirements};
use reqclash_core::{Finding, Outcome};
use rustc_hash::{FxHashMap, FxHashSet};

use super::matcher::RequirementMatcher;
use super::{Snapshot, is_edit};
use crate::loaded::LoadedSpecification;
use crate::{Edit, Record, Report, Verdict};

/// The members of a set may each have many copies. The likeliest combinations of them come first.
const MAX_COMBINATIONS: usize = 4096;

#[derive(Default)]
pub(crate) struct History {
    /// The decisions on earlier wordings of each finding, the latest first, by the finding's fingerprint.
    lapsed: FxHashMap<String, Vec<Record>>,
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
    /// Adds the conflicts that reviewers have recorded to the `outcome`.
    pub(crate) fn new(
        snapshot: &Snapshot<'_>,
        loaded: &LoadedSpecification,
        outcome: &mut Outcome,
        coverage: Coverage,
    ) -> Self {
        let all = &*loaded.requirements;
        let mut found: FxHashMap<_, _> =
            outcome.findings.iter().map(|it| (it.fingerprint.clone(), it)).collect();
        let applies = |record: &Record| {
            found.get(&record.fingerprint).is_some_and(|it| {
                record.has_units_of(it.requirements().map(|it| all[it].text.as_str()))
                    && (!record.manual || it.verdict == Verdict::Conflict)
            })
        };
        let missing = snapshot.records.values().filter(|it| !applies(it)).collect_vec();
        let mut history = Self::default();
        if missing.is_empty() {
            return history;
        }
        let matcher = RequirementMatcher::new(snapshot.decisions, loaded);
        let missing = missing.into_iter().map(|record| Missing::new(record, &matcher, all)).collect_vec();

        let manual = missing.iter().filter_map(|it| it.manual_finding(loaded));
        let is_found = |it: &Finding| found.get(&it.fingerprint).is_some_and(|own| own.verdict == it.verdict);
        let manual = manual.filter(|it| !is_found(it)).unique_by(|it| it.fingerprint.clone()).collect_vec();
        found.extend(manual.iter().map(|it| (it.fingerprint.clone(), it)));

        let unjudged: FxHashSet<_> =
            outcome.not_judged.iter().map(|it| all.fingerprint(it.requirements)).collect();
        // A requirement may have moved to what could not be read.
        let is_all_read = loaded.unread().next().is_none();
        for it in &missing {
            // A quote without a match may be on a sheet that was not read.
            let is_covered = it.record.quotes().zip(&it.matches).all(|(quote, matches)| {
                matcher.is_read_or_deleted(quote)
                    && !matcher.is_passed_over(quote, matches)
                    && (coverage.has_all_sheets || !matches.is_empty())
            });
            let is_examined = is_covered
                && is_all_read
                && !coverage.is_cut_short
                && it.combinations.iter().all(|(members, _)| loaded.group_of(members).is_some())
                && !it.combinations.iter().any(|(_, fingerprint)| unjudged.contains(fingerprint));
            let is_unchanged = it.unchanged(all).is_some();
            match it.combinations.iter().find(|(_, fingerprint)| found.contains_key(fingerprint)) {
                Some((_, fingerprint))
                    if is_unchanged && it.record.manual && *fingerprint == it.record.fingerprint => {}
                Some((members, fingerprint)) if !is_unchanged => {
                    let record = it.with_edits(members.iter().copied().map(Some), all);
                    history.lapsed.entry(fingerprint.clone()).or_default().push(record);
                }
                _ if is_examined && !is_unchanged => {
                    history.resolved.push(it.with_edits(it.likeliest(), all))
                }
                // If the texts are unchanged, the finding is missing only because the settings differ.
                _ => history.unexamined.push(it.record.clone()),
            }
        }
        for records in history.lapsed.values_mut() {
            records.sort_by(|x, y| y.decision.at.cmp(&x.decision.at));
        }
        if !manual.is_empty() {
            let replaced: FxHashSet<_> = manual.iter().map(|it| it.fingerprint.clone()).collect();
            outcome.findings.retain(|it| !replaced.contains(&it.fingerprint));
            outcome.findings.extend(manual);
            outcome.rank();
        }
        history
    }

    /// Adds the records to the report of the outcome that they were sorted against.
    pub(crate) fn apply(self, report: &mut Report) {
        for finding in &mut report.findings {
            finding.lapsed = self.lapsed.get(&finding.fingerprint).cloned().unwrap_or_default();
        }
        (report.resolved, report.unexamined) = (self.resolved, self.unexamined);
    }
}

/// A decision whose finding was not reported again.
struct Missing<'r> {
    record: &'r Record,
    /// For each quote, the requirements that it may have become.
    matches: Vec<Vec<RequirementId>>,
    /// The ways to choose one of them for each quote, with their fingerprints.
    combinations: Vec<(Vec<RequirementId>, String)>,
}

impl<'r> Missing<'r> {
    fn new(record: &'r Record, matcher: &RequirementMatcher<'_>, all: &Requirements) -> Self {
        let matches = matcher.matches(record);
        let combinations = matches.iter().map(|it| it.iter().copied()).multi_cartesian_product();
        let combinations = combinations
            .take(MAX_COMBINATIONS)
            .filter(|members| members.iter().all_unique())
            .map(|members| (members.clone(), all.fingerprint(members)))
            .collect();
        Self { record, matches, combinations }
    }

    /// The requirements that still read as they were quoted, if all do.
    fn unchanged(&self, all: &Requirements) -> Option<&Vec<RequirementId>> {
        let found = self.combinations.iter().find(|(members, fingerprint)| {
            *fingerprint == self.record.fingerprint
                && self.record.has_units_of(members.iter().map(|&it| all[it].text.as_str()))
        });
        found.map(|(members, _)| members)
    }

    /// No check can tell whether a small edit has mended a conflict that only a reviewer saw. So it stays a finding
    /// until one of its requirements is deleted or rewritten.
    fn manual_finding(&self, loaded: &LoadedSpecification) -> Option<Finding> {
        let all = &*loaded.requirements;
        let is_edited = |members: &&Vec<RequirementId>| {
            let mut sides = self.record.quotes().zip(*members).map(|(quote, &it)| (quote, &all[it]));
            // Unless all were renumbered, a similar text under another id is a sibling of one that was deleted.
            let is_renumbered = sides.clone().all(|(quote, now)| quote.id != now.id);
            sides.all(|(quote, now)| {
                is_edit(&quote.text, &now.text)
                    && (is_renumbered || quote.id == now.id || quote.text == now.text)
            })
        };
        let edited = self.combinations.iter().map(|(members, _)| members).filter(is_edited);
        let mut choices = self.unchanged(all).into_iter().chain(edited).filter(|_| self.record.manual);
        choices
            .find(|members| loaded.group_of(members).is_some())
            .map(|members| Finding::manual(all, members))
    }

    /// What each quote has most likely become.
    fn likeliest(&self) -> impl Iterator<Item = Option<RequirementId>> {
        let mut taken = FxHashSet::default();
        self.matches.iter().map(move |matches| matches.iter().copied().find(|&it| taken.insert(it)))
    }

    fn with_edits(&self, now: impl Iterator<Item = Option<RequirementId>>, all: &Requirements) -> Record {
        let edits =
            self.record.quotes().zip(now).map(|(quote, now)| Edit::new(&quote.text, now.map(|it| &all[it])));
        Record { edits: edits.collect(), ..self.record.clone() }
    }
}
