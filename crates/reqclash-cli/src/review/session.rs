//! The state of one review: its report, the decisions made on it, and the history for undo.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, ensure};
use reqclash::{Check, Decision, Decisions, Report, State, Status, Terms};
use serde::Serialize;

use super::graph::Graph;
use crate::{glossary, hints};

pub(crate) struct ReviewSession {
    /// Locked while a draft is checked, since each check loads the models.
    check: Mutex<Check>,
    paths: Vec<PathBuf>,
    /// Where accepted synonyms are written.
    glossary: PathBuf,
    triage: Mutex<Triage>,
    graph: Mutex<Graph>,
}

impl ReviewSession {
    /// `report` is what `check` found in `paths`.
    pub(crate) fn new(
        check: Check,
        paths: Vec<PathBuf>,
        glossary: PathBuf,
        report: Report,
        decisions: Decisions,
        reviewer: String,
    ) -> Result<Self, reqclash::Error> {
        let graph = Mutex::new(Graph::new(check.read(&paths)?.requirements, &report.findings));
        let triage = Mutex::new(Triage::new(report, decisions, reviewer));
        Ok(Self { check: Mutex::new(check), paths, glossary, triage, graph })
    }

    pub(super) fn triage(&self) -> MutexGuard<'_, Triage> {
        lock(&self.triage)
    }

    pub(super) fn graph(&self) -> MutexGuard<'_, Graph> {
        lock(&self.graph)
    }

    pub(super) fn terms(&self) -> Result<Terms, reqclash::Error> {
        lock(&self.check).terms(&self.paths)
    }

    /// Writes two names to the glossary as synonyms, and checks again. Returns the glossary's path.
    pub(super) fn add_synonyms(&self, names: [&str; 2]) -> anyhow::Result<String> {
        let mut check = lock(&self.check);
        glossary::add_synonyms(&self.glossary, names)?;
        *check = check.clone().glossary(&self.glossary);
        let decisions = self.triage().decisions.clone();
        let report = hints::add_flags(check.clone().decisions(decisions).files(&self.paths)?);
        let (requirements, mut triage) = (check.read(&self.paths)?.requirements, self.triage());
        triage.replace(report);
        *self.graph() = Graph::new(requirements, &triage.report.findings);
        Ok(self.glossary.display().to_string())
    }

    pub(super) fn ask(&self, draft: &str) -> Result<Report, reqclash::Error> {
        lock(&self.check).ask(draft, &self.paths).map(hints::add_flags)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Every operation reads the file of decisions again first, since other processes write to it too.
pub(super) struct Triage {
    report: Report,
    decisions: Decisions,
    reviewer: String,
    changes: Vec<Change>,
    /// The highest number that a finding has had.
    last_number: usize,
}

struct Change {
    /// The finding's index in the report.
    finding: usize,
    before: Option<Decision>,
    after: Option<Decision>,
}

#[derive(Serialize)]
pub(super) struct Overview<'t> {
    report: &'t Report,
    reviewer: &'t str,
    file: String,
}

/// The part of a finding that a review changes.
#[derive(Serialize)]
pub(super) struct FindingStatus {
    id: String,
    status: Status,
    decision: Option<Decision>,
}

impl Triage {
    pub(super) fn new(report: Report, decisions: Decisions, reviewer: String) -> Self {
        Self { last_number: report.findings.len(), report, decisions, reviewer, changes: Vec::new() }
    }

    /// Takes the report of a new check. Its findings go on from the old numbers, so that a window which still shows the
    /// old report cannot decide on another finding than the one that it shows.
    fn replace(&mut self, mut report: Report) {
        let mut known: HashMap<_, _> =
            self.report.findings.iter().rev().map(|it| (&it.fingerprint, &it.id)).collect();
        for finding in &mut report.findings {
            finding.id = known.remove(&finding.fingerprint).cloned().unwrap_or_else(|| {
                self.last_number += 1;
                format!("F{}", self.last_number)
            });
        }
        self.report = report;
        self.changes.clear();
    }

    pub(super) fn overview(&mut self) -> anyhow::Result<Overview<'_>> {
        self.decisions.apply(&mut self.report)?;
        let file = self.decisions.path().display().to_string();
        Ok(Overview { report: &self.report, reviewer: &self.reviewer, file })
    }

    /// One for each finding, in the report's order.
    pub(super) fn statuses(&mut self) -> anyhow::Result<Vec<FindingStatus>> {
        self.decisions.apply(&mut self.report)?;
        let findings = self.report.findings.iter();
        Ok(findings
            .map(|it| FindingStatus { id: it.id.clone(), status: it.status, decision: it.decision.clone() })
            .collect())
    }

    /// A `state` of `None` withdraws the decision.
    pub(super) fn decide(&mut self, id: &str, state: Option<State>, why: &str) -> anyhow::Result<()> {
        self.decisions.apply(&mut self.report)?;
        let found = self.report.findings.iter().enumerate().find(|(_, it)| it.id == id);
        let (at, finding) = found.with_context(|| format!("there is no finding {id:?}"))?;
        let after = state.map(|state| Decision::new(state, &self.reviewer, why.trim()));
        self.decisions.record([(finding, after.clone())])?;
        self.changes.push(Change { finding: at, before: finding.decision.clone(), after });
        Ok(())
    }

    /// Restores what the last change replaced, with its author and time. Returns the finding's id.
    pub(super) fn undo(&mut self) -> anyhow::Result<String> {
        self.decisions.apply(&mut self.report)?;
        let change = self.changes.last().context("there is nothing to undo")?;
        let finding = &self.report.findings[change.finding];
        let is_unchanged = finding.decision == change.after;
        if is_unchanged {
            self.decisions.record([(finding, change.before.clone())])?;
        }
        self.changes.pop();
        ensure!(
            is_unchanged,
            "the decision on {} has since been changed elsewhere, so it is kept",
            finding.id
        );
        Ok(finding.id.clone())
    }
}
