//! A check of what has changed since an older version of the files.

mod comparison;
mod git;

use std::fmt;
use std::path::{Path, PathBuf};

pub(crate) use comparison::Comparison;
use comparison::Difference;
use itertools::Itertools;
use reqclash_core::atomic::resolve;
use reqclash_core::cost::Stage;
use reqclash_core::spec::{Reading, Selection, SelectionError};
use reqclash_core::{Message, Outcome};
use reqclash_read::{Options, files_in};
use serde::Serialize;

use self::git::Checkout;
use crate::loaded::LoadedSpecification;
use crate::run::Run;
use crate::{Check, Error, ErrorKind, Finding, Notice, Report, Setting, parties};

/// The findings that a change did not bring.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// The revision or the path of the older version, as it was given.
    pub version: String,
    /// The commit that the revision named, or `None` for a copy.
    pub commit: Option<String>,
    /// How many findings stay, between requirements that the change did not touch.
    pub unchanged: usize,
    /// Those findings, which the report does not list. They have no numbers, so each one's id is its fingerprint.
    #[serde(skip)]
    pub older: Vec<Finding>,
    /// The findings of the older version that are gone, numbered from `G1`, with their old texts and places.
    pub removed: Vec<Finding>,
}

/// Where the older version is.
#[derive(Clone, Debug)]
pub(crate) enum Since {
    Revision(String),
    Copy(PathBuf),
}

impl fmt::Display for Since {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Revision(revision) => revision.fmt(f),
            Self::Copy(path) => path.display().fmt(f),
        }
    }
}

/// The requirements of the older version.
pub(crate) struct OldVersion<'c> {
    check: &'c Check,
    since: &'c Since,
    commit: Option<String>,
    reading: Reading,
    notices: Vec<String>,
}

/// What a comparison adds to the report.
pub(crate) struct ChangeResult {
    change: Change,
    difference: Difference,
    notices: Vec<String>,
}

impl<'c> OldVersion<'c> {
    pub(crate) fn read(since: &'c Since, check: &'c Check, paths: &[PathBuf]) -> Result<Self, Error> {
        let refusal = |text: String| ErrorKind::Input.because(Message::new(text, &[Setting::Since]));
        let mut old = Self { check, since, commit: None, reading: Reading::default(), notices: Vec::new() };
        match since {
            Since::Copy(copy) => {
                let folders = paths.iter().filter(|it| it.is_dir()).map(|it| resolve(it)).collect_vec();
                let old_root = resolve(copy);
                let reaches_copy = |folder: &&PathBuf| {
                    **folder != old_root
                        && old_root.starts_with(folder)
                        && files_in(folder).any(|it| it.starts_with(&old_root))
                };
                if let Some(folder) = folders.iter().find(reaches_copy) {
                    return Err(refusal(format!(
                        "the older copy {since} would be read as part of {}; move it out, or name the current files",
                        folder.display()
                    )));
                }
                // A copy of a folder that holds both sides has the older version of ours too.
                let in_copy = |path: &PathBuf| {
                    let path = resolve(path);
                    folders
                        .iter()
                        .filter_map(|it| Some(copy.join(path.strip_prefix(it).ok()?)))
                        .find(|it| it.exists())
                };
                let ours =
                    check.against.iter().map(|it| in_copy(it).unwrap_or_else(|| it.clone())).collect_vec();
                let copy = std::slice::from_ref(copy);
                let reading = Reading::of_files(&[copy, &ours].concat(), &check.reading);
                old.reading = reading.map_err(|error| ErrorKind::Input.because(error))?;
                parties::assign(&mut old.reading, copy, &ours);
            }
            Since::Revision(revision) => {
                // The other party's document is often kept outside the repository, and then counts as unchanged.
                let (tracked, unchanged): (Vec<_>, Vec<_>) =
                    check.against.iter().cloned().partition(|path| git::tracks(path));
                let checkout = Checkout::new(revision, &[paths, &tracked].concat()).map_err(refusal)?;
                old.read_checkout(&checkout, unchanged)?;
                old.commit = checkout.commit;
                parties::assign(&mut old.reading, paths, &check.against);
            }
        }
        let unread = old.reading.skipped.iter().filter(|it| it.kind.is_unread());
        old.notices.extend(unread.map(|it| {
            format!("{} cannot be read in {since} ({}), so its findings count as new", it.location, it.reason)
        }));
        Ok(old)
    }

    /// A path that the revision lacks, or in which it has no requirement, is new as a whole.
    fn read_checkout(&mut self, checkout: &Checkout, unchanged: Vec<PathBuf>) -> Result<(), Error> {
        let options = Options { originals: checkout.originals.clone(), ..self.check.reading.clone() };
        let mut paths: Vec<_> =
            checkout.originals.iter().map(|(copy, _)| copy.clone()).chain(unchanged).collect();
        loop {
            let mut error = match Reading::of_files(&paths, &options) {
                Ok(reading) => {
                    self.reading = reading;
                    return Ok(());
                }
                Err(error) => error,
            };
            let failed = paths.iter().position(|it| *it == error.path);
            error.path = original_of(&error.path, checkout).to_owned();
            match failed.filter(|&at| !paths[at].exists() || error.problem.means_no_requirements()) {
                Some(at) => _ = paths.remove(at),
                None => return Err(self.error(Message::from(error))),
            }
            let (path, since) = (error.path.display(), self.since);
            self.notices.push(format!("{path} has no requirement in {since}, so all its findings are new"));
        }
    }

    /// Leaves only the findings that the change brought in the `outcome`.
    pub(crate) fn keep_new(
        mut self,
        outcome: &mut Outcome,
        run: &mut Run<'_>,
    ) -> Result<ChangeResult, Error> {
        run.ledger.enter(Stage::Frame);
        let (mut older, mut difference) = (Vec::new(), Difference::default());
        if let Some(mut old) = self.load()? {
            let gone = Comparison::new(&old, &run.loaded).gone();
            let before = run.findings_in(&mut old, &gone)?;
            difference = Comparison::new(&old, &run.loaded).of_findings(before, &outcome.findings);
            let staying = outcome.findings.extract_if(.., |it| difference.stays(it)).collect();
            older = Finding::numbered(&run.loaded.requirements, staying, 'F');
            older.iter_mut().for_each(|it| it.id.clone_from(&it.fingerprint));
        }
        let change = Change {
            version: self.since.to_string(),
            commit: self.commit,
            unchanged: older.len(),
            older,
            removed: std::mem::take(&mut difference.removed),
        };
        Ok(ChangeResult { change, difference, notices: self.notices })
    }

    /// `None` if it has nothing to check.
    fn load(&mut self) -> Result<Option<LoadedSpecification>, Error> {
        let (check, reading) = (self.check, std::mem::take(&mut self.reading));
        let mut selection = check.selection.clone();
        match selection.groups(&reading.requirements) {
            Ok(_) => {}
            // A column that was added since cannot select among the older requirements.
            Err(SelectionError::Unknown { name, .. }) if !reading.requirements.is_empty() => {
                self.notices.push(format!(
                    "{} has no value for {name:?}, so all its requirements are compared",
                    self.since
                ));
                selection = Selection::default();
            }
            Err(_) => return Ok(None),
        }
        let old = LoadedSpecification::new(reading, None, &selection, &check.load_glossary()?)?;
        Ok(Some(if check.against.is_empty() { old } else { old.between_parties() }))
    }

    fn error(&self, Message { text, settings }: Message) -> Error {
        ErrorKind::Input.because(Message { text: format!("in {}, {text}", self.since), settings })
    }
}

fn original_of<'p>(path: &'p Path, checkout: &'p Checkout) -> &'p Path {
    checkout.originals.iter().find(|(copy, _)| copy == path).map_or(path, |(_, original)| original)
}

impl ChangeResult {
    pub(crate) fn apply(self, report: &mut Report) {
        self.difference.mark_reworded(report);
        report.since = Some(self.change);
        report.notices.extend(self.notices.into_iter().map(|text| Notice::about_input(text.into())));
    }
}
