//! Everything that one review works with.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use reqclash::{Check, Decisions, Report};

use super::graph::Graph;
use super::triage::Triage;

pub(crate) struct Desk {
    /// Locked while a draft is tried, since each try loads the models.
    check: Mutex<Check>,
    paths: Vec<PathBuf>,
    triage: Mutex<Triage>,
    pub(super) graph: Graph,
}

impl Desk {
    /// `report` is what `check` found in `paths`.
    pub(crate) fn new(
        check: Check,
        paths: Vec<PathBuf>,
        report: Report,
        decisions: Decisions,
        reviewer: String,
    ) -> Result<Self, reqclash::Error> {
        let graph = Graph::new(check.read(&paths)?.requirements, &report.findings);
        let triage = Mutex::new(Triage::new(report, decisions, reviewer));
        Ok(Self { check: Mutex::new(check), paths, triage, graph })
    }

    pub(super) fn triage(&self) -> MutexGuard<'_, Triage> {
        self.triage.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn ask(&self, draft: &str) -> Result<Report, reqclash::Error> {
        self.check.lock().unwrap_or_else(PoisonError::into_inner).ask(draft, &self.paths)
    }
}
