//! One review, which checks again whenever its files have changed.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use anyhow::{anyhow, bail};
use reqclash::{Finding, Report, State, Terms};
use serde::Serialize;

use super::checker::{Checker, FileStamp, stamp};
use super::triage::{Change, Triage};
use crate::{glossary, hints, terminal};

pub(crate) struct ReviewSession {
    checker: Checker,
    /// Held while models run, so that only one check has them in memory.
    working: Mutex<()>,
    files: Mutex<Files>,
    triage: Mutex<Triage>,
}

/// What is known about the files.
#[derive(Default)]
struct Files {
    /// What the latest check started from.
    checked: Inputs,
    /// Why that check failed, if it did. The report is then an older one.
    failure: Option<String>,
    is_checking: bool,
    decisions: DecisionsFile,
}

/// Everything that a check depends on.
#[derive(Default, PartialEq)]
struct Inputs {
    stamps: Vec<(FileStamp, PathBuf)>,
    /// The fingerprints of the conflicts that reviewers have added, or why the decisions cannot be read.
    manual: Option<Result<Vec<String>, String>>,
}

#[derive(Default)]
struct DecisionsFile {
    stamp: FileStamp,
    /// How often it has changed.
    version: usize,
    manual: Option<Result<Vec<String>, String>>,
}

/// What a page polls, to learn when to load more.
#[derive(Serialize)]
pub(super) struct Progress {
    /// The number of the check that gave the current report.
    check: usize,
    /// Changes with the file of decisions.
    decisions: usize,
    checking: bool,
    problem: Option<String>,
}

impl ReviewSession {
    /// Runs the first check.
    pub(crate) fn new(checker: Checker, reviewer: String) -> anyhow::Result<Self> {
        let mut files = Files::default();
        files.checked = files.inputs(&checker);
        let (report, requirements) = checker.run()?;
        terminal::print_notices(&report.notices);
        let triage = Triage::new(report, requirements, checker.decisions.clone(), reviewer);
        Ok(Self { checker, working: Mutex::default(), files: Mutex::new(files), triage: Mutex::new(triage) })
    }

    pub(super) fn triage(&self) -> MutexGuard<'_, Triage> {
        lock(&self.triage)
    }

    /// Starts a check in the background if the files have changed.
    pub(super) fn progress(self: Arc<Self>) -> Progress {
        let mut files = lock(&self.files);
        if !files.is_checking && files.inputs(&self.checker) != files.checked {
            files.is_checking = true;
            let session = Arc::clone(&self);
            thread::spawn(move || session.catch_up());
        }
        Progress {
            check: self.triage().check_number(),
            decisions: files.decisions.version,
            checking: files.is_checking,
            problem: files.failure.clone(),
        }
    }

    /// Checks again if the files have changed, and fails if they cannot be checked.
    pub(super) fn catch_up(&self) -> anyhow::Result<()> {
        let is_current =
            |files: &mut Files| !files.is_checking && files.inputs(&self.checker) == files.checked;
        if !is_current(&mut lock(&self.files)) {
            self.check_again();
        }
        lock(&self.files).failure.clone().map_or(Ok(()), |failure| Err(anyhow!(failure)))
    }

    fn check_again(&self) {
        let _working = lock(&self.working);
        let mut files = lock(&self.files);
        // The stamps are taken first, so that an edit during the check leads to another.
        let inputs = files.inputs(&self.checker);
        files.is_checking = inputs != files.checked;
        if files.is_checking {
            drop(files);
            let result =
                self.checker.run().map(|(report, requirements)| self.triage().replace(report, requirements));
            let mut files = lock(&self.files);
            (files.checked, files.is_checking) = (inputs, false);
            files.failure = result.err().map(|error| hints::describe(&error));
        }
    }

    /// A conflict among these requirements, as it would be added.
    pub(super) fn manual_finding(&self, ids: &[String]) -> anyhow::Result<Finding> {
        Ok(self.checker.check()?.manual_finding(ids.iter().map(|id| id.trim()), self.checker.paths())?)
    }

    /// Confirms a conflict that the check may not have found. Returns its id, unless the review does not list it.
    pub(super) fn add(&self, ids: &[String], why: &str, window: &str) -> anyhow::Result<Option<String>> {
        self.catch_up()?;
        let finding = self.manual_finding(ids)?;
        let finding = self.triage().older(&finding).cloned().unwrap_or(finding);
        if let Some(Finding { id, decision: Some(decision), .. }) = self.triage().like(&finding)? {
            bail!("these requirements are {id} already, which is {decision}");
        }
        let change = Change { state: Some(State::Confirmed), why, replaces: Some(None), window };
        self.triage().write(&finding, &change)?;
        self.catch_up()?;
        Ok(self.triage().like(&finding)?.map(|it| it.id.clone()))
    }

    pub(super) fn terms(&self) -> anyhow::Result<Terms> {
        let _working = lock(&self.working);
        Ok(self.checker.check()?.terms(self.checker.paths())?)
    }

    /// Writes two names to the glossary as synonyms, and checks again. Returns the glossary's path.
    pub(super) fn add_synonyms(&self, names: [&str; 2]) -> anyhow::Result<String> {
        let path = self.checker.pipeline.input.glossary();
        let working = lock(&self.working);
        glossary::add_synonyms(&path, names)?;
        drop(working);
        self.catch_up()?;
        Ok(path.display().to_string())
    }

    pub(super) fn ask(&self, draft: &str, replaces: Option<&str>) -> anyhow::Result<Report> {
        let (_working, check, paths) = (lock(&self.working), self.checker.check()?, self.checker.paths());
        Ok(hints::add_flags(match replaces {
            Some(name) => check.ask_instead_of(name.trim(), draft, paths)?,
            None => check.ask(draft, paths)?,
        }))
    }
}

impl Files {
    /// The inputs as they are now. The decisions are parsed only if their file has changed.
    fn inputs(&mut self, checker: &Checker) -> Inputs {
        let (known, now) = (&mut self.decisions, stamp(checker.decisions.path()));
        if known.stamp != now || known.manual.is_none() {
            let records = checker.decisions.records().map_err(|error| error.to_string());
            let manual =
                records.map(|all| all.into_iter().filter(|it| it.manual).map(|it| it.fingerprint).collect());
            *known = DecisionsFile { stamp: now, version: known.version + 1, manual: Some(manual) };
        }
        Inputs { stamps: checker.stamps(), manual: known.manual.clone() }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
