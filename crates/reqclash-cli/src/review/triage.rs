//! The decisions of one review, and the way back from each. The file is the truth: others write to it too.

use anyhow::{Context, ensure};
use reqclash::{Decision, Decisions, Report, State, Status};
use serde::Serialize;

pub(super) struct Triage {
    report: Report,
    decisions: Decisions,
    reviewer: String,
    changes: Vec<Change>,
}

struct Change {
    /// Its index in the report.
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
pub(super) struct Standing {
    status: Status,
    decision: Option<Decision>,
}

impl Triage {
    pub(super) fn new(report: Report, decisions: Decisions, reviewer: String) -> Self {
        Self { report, decisions, reviewer, changes: Vec::new() }
    }

    pub(super) fn overview(&mut self) -> anyhow::Result<Overview<'_>> {
        self.decisions.apply(&mut self.report)?;
        let file = self.decisions.path().display().to_string();
        Ok(Overview { report: &self.report, reviewer: &self.reviewer, file })
    }

    /// One for each finding, in the report's order.
    pub(super) fn standings(&mut self) -> anyhow::Result<Vec<Standing>> {
        self.decisions.apply(&mut self.report)?;
        let findings = self.report.findings.iter();
        Ok(findings.map(|it| Standing { status: it.status, decision: it.decision.clone() }).collect())
    }

    /// No `state` withdraws the decision.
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
        let is_ours = finding.decision == change.after;
        if is_ours {
            self.decisions.record([(finding, change.before.clone())])?;
        }
        self.changes.pop();
        ensure!(is_ours, "the decision on {} has since been changed elsewhere, and stays", finding.id);
        Ok(finding.id.clone())
    }
}
