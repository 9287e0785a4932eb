//! The file that stores reviewers' decisions, so that each finding is reviewed only once.

mod edits;
mod format;
mod history;
mod lock;
mod matcher;

use std::fmt::Display;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub(crate) use edits::is_edit;
use format::Records;
pub(crate) use history::{Coverage, History};
use itertools::Itertools;
use lock::Lock;
use reqclash_core::atomic::resolve;
use reqclash_core::{Message, Setting, atomic};

use crate::{Decision, Error, ErrorKind, Finding, Quote, Record, Report, Side, Status};

const FILE_NAME: &str = "reqclash-decisions.toml";

/// A file of decisions. It need not exist yet, and is read again for each use.
///
/// ```no_run
/// use reqclash::{Check, Decision, Decisions, State};
///
/// let decisions = Decisions::beside(["spec.csv"]);
/// let report = Check::new().decisions(decisions.clone()).files(["spec.csv"])?;
/// let accepted = Decision::new(State::Accepted, "Safety board", "Known before reqclash was adopted.");
/// let undecided = report.findings.iter().filter(|finding| finding.decision.is_none());
/// decisions.record(undecided.map(|finding| (finding, Some(accepted.clone()))))?;
/// # Ok::<(), reqclash::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Decisions {
    path: PathBuf,
}

/// One change of a decision, which [`Decisions::undo`] can take back.
#[derive(Clone, Debug)]
pub struct Replaced {
    fingerprint: String,
    before: Vec<Record>,
    after: Option<Decision>,
}

impl Decisions {
    /// The decisions in this file.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into() }
    }

    /// `reqclash-decisions.toml` in the folder that holds all of these files and folders, unless there is one
    /// further up in the same git repository.
    pub fn beside(paths: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        let folder = |path: &Path| {
            let path = resolve(path);
            if path.is_dir() { path } else { path.parent().map(Path::to_owned).unwrap_or(path) }
        };
        let common_ancestor = |a: PathBuf, b: PathBuf| {
            a.ancestors().find(|above| b.starts_with(above)).map(Path::to_owned).unwrap_or(a)
        };
        let here = resolve(Path::new("."));
        let home = paths
            .into_iter()
            .map(|path| folder(path.as_ref()))
            .reduce(common_ancestor)
            .unwrap_or_else(|| here.clone());
        let levels = home.ancestors().position(|above| above.join(".git").exists()).unwrap_or(0);
        let existing = home
            .ancestors()
            .take(levels + 1)
            .map(|above| above.join(FILE_NAME))
            .find(|it| it.exists() || it.is_symlink());
        let path = existing.unwrap_or_else(|| home.join(FILE_NAME));
        Self::at(path.strip_prefix(&here).unwrap_or(&path))
    }

    /// The path of the file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Stores a decision on each finding, or withdraws it for `None`. The change is atomic, and keeps what
    /// other writers store at the same time.
    pub fn record<'f>(
        &self,
        changes: impl IntoIterator<Item = (&'f Finding, Option<Decision>)>,
    ) -> Result<(), Error> {
        self.update(|records| {
            changes.into_iter().for_each(|(finding, decision)| _ = self.change(records, finding, decision));
            Ok(())
        })
    }

    /// Like [`Self::record`] for one finding, but only if its stored decision is still `seen`. Otherwise the error is
    /// [`ErrorKind::Outdated`], and names the stored decision.
    pub fn replace(
        &self,
        finding: &Finding,
        seen: Option<&Decision>,
        decision: Option<Decision>,
    ) -> Result<Replaced, Error> {
        self.update(|records| {
            ensure_unchanged(decision_on(records, finding), seen)?;
            Ok(self.change(records, finding, decision))
        })
    }

    /// Restores what [`Self::replace`] replaced, with its author and time, unless the decision has changed again.
    pub fn undo(&self, replaced: &Replaced) -> Result<(), Error> {
        self.update(|records| {
            let stored = records.remove(&replaced.fingerprint).map(|it| it.decision);
            ensure_unchanged(stored.as_ref(), replaced.after.as_ref())?;
            records.extend(replaced.before.iter().map(|it| (it.fingerprint.clone(), it.clone())));
            Ok(())
        })
    }

    /// Every stored decision, in the order of the fingerprints.
    pub fn records(&self) -> Result<Vec<Record>, Error> {
        Ok(Snapshot::of(self)?.records.into_values().collect())
    }

    fn change(&self, records: &mut Records, finding: &Finding, after: Option<Decision>) -> Replaced {
        let mut before = Vec::from_iter(records.remove(&finding.fingerprint));
        match after.clone() {
            Some(decision) => {
                let mut record = Record::new(finding, decision, |side| self.quote(side));
                record.manual |= before.iter().any(|it| it.manual);
                records.insert(finding.fingerprint.clone(), record);
            }
            // The record of an earlier wording would bring a manual finding back.
            None => before.extend(
                finding.lapsed.iter().filter(|it| it.manual).filter_map(|it| records.remove(&it.fingerprint)),
            ),
        }
        Replaced { fingerprint: finding.fingerprint.clone(), before, after }
    }

    /// Removes the decisions that `report` shows to be resolved, or to be replaced by later ones. Returns how many.
    pub fn prune(&self, report: &Report) -> Result<usize, Error> {
        let known = report.findings.iter().filter(|finding| finding.status == Status::Known);
        // An edit from mW to MW keeps the fingerprint, and then the new decision has replaced the old one already.
        let replaced = known.flat_map(|it| it.lapsed.iter().filter(|old| old.fingerprint != it.fingerprint));
        let obsolete = replaced.chain(&report.resolved).collect_vec();
        self.update(|records| {
            Ok(obsolete.iter().filter(|it| records.remove(&it.fingerprint).is_some()).count())
        })
    }

    /// Gives each finding of `report` the decision that the file holds now, as after [`Self::record`].
    pub fn apply(&self, report: &mut Report) -> Result<(), Error> {
        Snapshot::of(self)?.apply(report);
        Ok(())
    }

    fn update<T>(&self, change: impl FnOnce(&mut Records) -> Result<T, Error>) -> Result<T, Error> {
        let unwritable = |cause: io::Error| {
            let remedy = "make the folder writable, or name another file";
            let text = format!("{}: cannot write the decisions: {cause}; {remedy}", self.path.display());
            ErrorKind::Decisions.because(Message::new(text, &[Setting::Decisions]))
        };
        let path = resolve(&self.path);
        let _lock = Lock::beside(&path).map_err(unwritable)?;
        let mut records = Snapshot::of(self)?.records;
        let result = change(&mut records)?;
        if path.exists() || !records.is_empty() {
            atomic::replace(&path, |out| out.write_all(format::print(records).as_bytes()))
                .map_err(unwritable)?;
        }
        Ok(result)
    }

    fn folder(&self) -> PathBuf {
        resolve(&self.path).parent().map(Path::to_owned).unwrap_or_default()
    }

    /// The name under which a file is stored: relative to the decisions, so that it is the same in every checkout.
    fn stored_name(&self, source: &str) -> String {
        let path = Path::new(source);
        let relative = path.exists().then(|| pathdiff::diff_paths(resolve(path), self.folder())).flatten();
        relative.map_or(source.to_owned(), |path| path.iter().map(|part| part.to_string_lossy()).join("/"))
    }

    fn quote(&self, side: &Side) -> Quote {
        Quote { source: self.stored_name(&side.source), id: side.id.clone(), text: side.text.clone() }
    }

    fn error(&self, problem: impl Display) -> Error {
        ErrorKind::Decisions.because(format!("{}: {problem}", self.path.display()))
    }
}

fn decision_on<'r>(records: &'r Records, finding: &Finding) -> Option<&'r Decision> {
    let applies = |record: &&Record| record.has_units_of(finding.sides().map(|side| side.text.as_str()));
    records.get(&finding.fingerprint).filter(applies).map(|it| &it.decision)
}

fn ensure_unchanged(stored: Option<&Decision>, seen: Option<&Decision>) -> Result<(), Error> {
    if stored == seen {
        return Ok(());
    }
    let now = stored.map_or("withdrawn".to_owned(), Decision::to_string);
    Err(ErrorKind::Outdated.because(format!("the decision has been changed elsewhere, and is now {now}")))
}

/// The decisions as their file held them at one moment.
pub(crate) struct Snapshot<'d> {
    decisions: &'d Decisions,
    records: Records,
    /// The file's text, or `None` if there was no file.
    text: Option<String>,
}

impl<'d> Snapshot<'d> {
    pub(crate) fn of(decisions: &'d Decisions) -> Result<Self, Error> {
        Self { decisions, records: Records::new(), text: None }.renewed()
    }

    /// Reads the file again, and parses it only if it has changed.
    pub(crate) fn renewed(self) -> Result<Self, Error> {
        let decisions = self.decisions;
        let text = match fs::read_to_string(decisions.path()) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => None,
            text => Some(text.map_err(|cause| {
                decisions.error(format!("cannot read the decisions: {cause}; restore the file from git"))
            })?),
        };
        if text == self.text {
            return Ok(self);
        }
        let records = text.as_deref().map(format::parse).transpose().map_err(|it| decisions.error(it))?;
        Ok(Self { decisions, records: records.unwrap_or_default(), text })
    }

    /// Gives each finding its decision and its status.
    pub(crate) fn apply(&self, report: &mut Report) {
        for finding in report.findings.iter_mut().chain(report.since.iter_mut().flat_map(|it| &mut it.older))
        {
            finding.decision = decision_on(&self.records, finding).cloned();
            finding.status = match (&finding.decision, finding.lapsed.is_empty()) {
                (Some(_), _) => Status::Known,
                (None, false) => Status::Reopened,
                (None, true) => Status::New,
            };
        }
    }
}
