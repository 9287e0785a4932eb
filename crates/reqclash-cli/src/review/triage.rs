//! The current report of a review, the decisions on it, and each window's history for undo.

use std::collections::HashMap;

use anyhow::{Context, bail};
use itertools::Itertools;
use reqclash::{Decision, Decisions, ErrorKind, Finding, Replaced, Report, Requirement, State, Status};
use serde::Serialize;

use super::graph::{Graph, Neighbourhood};

/// Every operation reads the file of decisions again first, since other processes write to it too.
pub(super) struct Triage {
    report: Report,
    graph: Graph,
    /// How many checks have given a report.
    checks: usize,
    numbers: Numbers,
    decisions: Decisions,
    reviewer: String,
    /// Each window's changes, with the findings that they were made on.
    history: HashMap<String, Vec<(Identity, Replaced)>>,
}

/// What a window asks to store.
pub(super) struct Change<'a> {
    /// `None` withdraws the decision.
    pub state: Option<State>,
    pub why: &'a str,
    /// The decision that the window shows, if it says so. The change is refused unless that is the stored one.
    pub replaces: Option<Option<Decision>>,
    pub window: &'a str,
}

#[derive(Serialize)]
pub(super) struct Overview<'t> {
    report: &'t Report,
    reviewer: &'t str,
    file: String,
    check: usize,
}

/// The part of a finding that a review changes.
#[derive(Serialize)]
pub(super) struct FindingStatus {
    id: String,
    status: Status,
    decision: Option<Decision>,
}

/// A finding's fingerprint, and its texts, since a fingerprint does not tell mW from MW.
type Identity = (String, Vec<String>);

fn identity(finding: &Finding) -> Identity {
    (finding.fingerprint.clone(), finding.sides().map(|side| side.text.clone()).sorted().collect())
}

/// A number belongs to one wording for the whole review. So a window that still shows an older report cannot decide on
/// texts that it does not show.
#[derive(Default)]
struct Numbers(HashMap<(Identity, usize), String>);

impl Numbers {
    fn assign(&mut self, findings: &mut [Finding]) {
        // Copies of a requirement give several findings with one identity.
        let mut copies = HashMap::<_, usize>::new();
        for finding in findings {
            let (copy, next) = (copies.entry(identity(finding)).or_default(), self.0.len() + 1);
            finding.id =
                self.0.entry((identity(finding), *copy)).or_insert_with(|| format!("F{next}")).clone();
            *copy += 1;
        }
    }
}

impl Triage {
    pub(super) fn new(
        mut report: Report,
        requirements: Vec<Requirement>,
        decisions: Decisions,
        reviewer: String,
    ) -> Self {
        let mut numbers = Numbers::default();
        numbers.assign(&mut report.findings);
        let graph = Graph::new(requirements, &report.findings);
        Self { report, graph, checks: 1, numbers, decisions, reviewer, history: HashMap::new() }
    }

    /// Takes the result of a new check.
    pub(super) fn replace(&mut self, mut report: Report, requirements: Vec<Requirement>) {
        self.numbers.assign(&mut report.findings);
        self.graph = Graph::new(requirements, &report.findings);
        self.report = report;
        self.checks += 1;
    }

    pub(super) fn check_number(&self) -> usize {
        self.checks
    }

    pub(super) fn neighbourhood(&self, id: &str) -> anyhow::Result<Neighbourhood<'_>> {
        self.graph.around(id).context("the graph does not hold this finding")
    }

    pub(super) fn overview(&mut self) -> anyhow::Result<Overview<'_>> {
        self.decisions.apply(&mut self.report)?;
        let file = self.decisions.path().display().to_string();
        Ok(Overview { report: &self.report, reviewer: &self.reviewer, file, check: self.checks })
    }

    /// One for each finding, in the report's order.
    pub(super) fn statuses(&mut self) -> anyhow::Result<Vec<FindingStatus>> {
        self.decisions.apply(&mut self.report)?;
        let findings = self.report.findings.iter();
        Ok(findings
            .map(|it| FindingStatus { id: it.id.clone(), status: it.status, decision: it.decision.clone() })
            .collect())
    }

    /// The report's finding of the same requirements.
    pub(super) fn like(&mut self, finding: &Finding) -> anyhow::Result<Option<&Finding>> {
        self.decisions.apply(&mut self.report)?;
        Ok(self.report.findings.iter().find(|it| it.fingerprint == finding.fingerprint))
    }

    /// The finding of the same requirements, if the review leaves it out because it is older than the change.
    pub(super) fn older(&self, like: &Finding) -> Option<&Finding> {
        let older = &self.report.since.as_ref()?.older;
        older.iter().find(|it| it.fingerprint == like.fingerprint && it.verdict == like.verdict)
    }

    pub(super) fn decide(&mut self, id: &str, change: &Change<'_>) -> anyhow::Result<()> {
        self.decisions.apply(&mut self.report)?;
        match self.report.findings.iter().find(|it| it.id == id).cloned() {
            Some(finding) => self.write(&finding, change),
            None if self.numbers.0.values().contains(&id.to_owned()) => {
                bail!("the specification has been edited, and {id} is reworded or gone")
            }
            None => bail!("there is no finding {id:?}"),
        }
    }

    pub(super) fn write(&mut self, finding: &Finding, change: &Change<'_>) -> anyhow::Result<()> {
        let after = change.state.map(|state| Decision::new(state, &self.reviewer, change.why.trim()));
        let seen = change.replaces.as_ref().unwrap_or(&finding.decision);
        let replaced = self.decisions.replace(finding, seen.as_ref(), after)?;
        self.history.entry(change.window.to_owned()).or_default().push((identity(finding), replaced));
        Ok(())
    }

    /// Restores what the window's last change replaced, with its author and time. Returns the finding's id.
    pub(super) fn undo(&mut self, window: &str) -> anyhow::Result<String> {
        let history = self.history.entry(window.to_owned()).or_default();
        let (finding, replaced) = history.last().context("there is nothing to undo")?;
        let id = self.numbers.0.get(&(finding.clone(), 0)).cloned().unwrap_or_default();
        match self.decisions.undo(replaced) {
            Err(error) if error.kind() != ErrorKind::Outdated => Err(error.into()),
            result => {
                history.pop();
                result.map_err(|error| anyhow::anyhow!("{id} is kept, as {error}")).map(|()| id)
            }
        }
    }
}
