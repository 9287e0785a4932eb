//! The file that keeps what reviewers have decided, so that nobody reads a false alarm twice.

mod decision;
mod format;
mod history;
mod likeness;
mod lock;
mod snapshot;
mod today;

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{self, Path, PathBuf};

pub use decision::{Decision, Quote, Record, State, Status};
use format::Records;
pub(crate) use history::{Coverage, History};
use itertools::Itertools;
use lock::Lock;
use reqclash_core::atomic;
pub(crate) use snapshot::Snapshot;

use crate::{Error, ErrorKind, Finding, Report, Side};

const NAME: &str = "reqclash-decisions.toml";

/// A file of decisions. It need not exist yet, and is read afresh for each use.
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

impl Decisions {
    /// The decisions in this file.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into() }
    }

    /// `reqclash-decisions.toml` in the folder that holds all of these files and folders, unless there is one
    /// further up in the same git repository.
    pub fn beside(paths: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        let folder = |path: &Path| {
            let path = real(path);
            if path.is_dir() { path } else { path.parent().map(Path::to_owned).unwrap_or(path) }
        };
        let shared = |a: PathBuf, b: PathBuf| {
            a.ancestors().find(|above| b.starts_with(above)).map(Path::to_owned).unwrap_or(a)
        };
        let here = real(Path::new("."));
        let home = paths
            .into_iter()
            .map(|path| folder(path.as_ref()))
            .reduce(shared)
            .unwrap_or_else(|| here.clone());
        let levels = home.ancestors().position(|above| above.join(".git").exists()).unwrap_or(0);
        let existing = home.ancestors().take(levels + 1).map(|above| above.join(NAME)).find(|it| it.exists());
        let path = existing.unwrap_or_else(|| home.join(NAME));
        Self::at(path.strip_prefix(&here).unwrap_or(&path))
    }

    /// Where they are kept.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Stores a decision on each finding, or withdraws it for `None`: all of them, or none.
    /// What other writers store meanwhile is kept.
    pub fn record<'f>(
        &self,
        changes: impl IntoIterator<Item = (&'f Finding, Option<Decision>)>,
    ) -> Result<(), Error> {
        self.update(|records| {
            for (finding, decision) in changes {
                let (fingerprint, verdict) = (finding.fingerprint.clone(), finding.verdict);
                let [a, b] = [&finding.a, &finding.b].map(|side| self.quote(side));
                match decision {
                    Some(decision) => {
                        records.insert(fingerprint.clone(), Record { fingerprint, verdict, decision, a, b })
                    }
                    None => records.remove(&fingerprint),
                };
            }
        })
    }

    /// Removes the decisions that `report` shows to be resolved, or to be replaced by later ones. Returns how many.
    pub fn prune(&self, report: &Report) -> Result<usize, Error> {
        let known = report.findings.iter().filter(|finding| finding.status == Status::Known);
        let obsolete = known.flat_map(|finding| &finding.lapsed).chain(&report.resolved).collect_vec();
        self.update(|records| obsolete.iter().filter(|it| records.remove(&it.fingerprint).is_some()).count())
    }

    /// Gives each finding of `report` the decision that the file holds now, as after [`Self::record`].
    pub fn apply(&self, report: &mut Report) -> Result<(), Error> {
        Snapshot::of(self)?.apply(report);
        Ok(())
    }

    fn update<T>(&self, change: impl FnOnce(&mut Records) -> T) -> Result<T, Error> {
        let unwritable = |cause: io::Error| {
            self.error(format!("cannot write the decisions: {cause}; make the folder writable, or name another file with --decisions"))
        };
        let path = real(&self.path);
        let _lock = Lock::beside(&path).map_err(unwritable)?;
        let mut records = Snapshot::of(self)?.records;
        let result = change(&mut records);
        if path.exists() || !records.is_empty() {
            atomic::replace(&path, |out| out.write_all(format::print(records).as_bytes()))
                .map_err(unwritable)?;
        }
        Ok(result)
    }

    fn folder(&self) -> PathBuf {
        real(&self.path).parent().map(Path::to_owned).unwrap_or_default()
    }

    /// A file as the decisions name it, which is the same in every checkout.
    fn source(&self, source: &str) -> String {
        let path = Path::new(source);
        let relative = path.exists().then(|| pathdiff::diff_paths(real(path), self.folder())).flatten();
        relative.map_or(source.to_owned(), |path| path.iter().map(|part| part.to_string_lossy()).join("/"))
    }

    fn quote(&self, side: &Side) -> Quote {
        Quote { source: self.source(&side.source), id: side.id.clone(), text: side.text.clone() }
    }

    fn error(&self, problem: impl Display) -> Error {
        ErrorKind::Decisions.because(format!("{}: {problem}", self.path.display()))
    }
}

/// Absolute, and without links as far as it exists.
fn real(path: &Path) -> PathBuf {
    let whole = path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let in_real_folder = || Some(whole.parent()?.canonicalize().ok()?.join(whole.file_name()?));
    whole.canonicalize().ok().or_else(in_real_folder).unwrap_or(whole)
}
