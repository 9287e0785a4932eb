//! Runs the checks of a review, and tells when their files have changed.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use itertools::Itertools;
use reqclash::{Check, Decisions, Report, Requirement};
use reqclash_read::files_in;

use crate::args::{PipelineArgs, SinceArgs};
use crate::{hints, progress};

pub(crate) struct Checker {
    pub pipeline: PipelineArgs,
    pub since: SinceArgs,
    pub decisions: Decisions,
}

/// A file's length and the time of its last change, or `None` if it is missing.
pub(super) type FileStamp = Option<(u64, SystemTime)>;

pub(super) fn stamp(path: &Path) -> FileStamp {
    path.metadata().and_then(|it| Ok((it.len(), it.modified()?))).ok()
}

impl Checker {
    /// It is made anew each time, since the default glossary may have come or gone.
    pub(super) fn check(&self) -> anyhow::Result<Check> {
        self.pipeline.check()
    }

    pub(super) fn paths(&self) -> Vec<PathBuf> {
        self.pipeline.input.paths()
    }

    pub(super) fn run(&self) -> anyhow::Result<(Report, Vec<Requirement>)> {
        let check = progress::attach(self.since.apply(self.check()?)).decisions(self.decisions.clone());
        Ok((hints::add_flags(check.files(self.paths())?), check.read(self.paths())?.requirements))
    }

    /// The stamp of every file that a check reads, but for the decisions.
    pub(super) fn stamps(&self) -> Vec<(FileStamp, PathBuf)> {
        let files = self.pipeline.files().chain(self.since.files());
        let files =
            files.flat_map(|path| if path.is_dir() { files_in(&path).collect_vec() } else { vec![path] });
        let files = files.filter(|file| file.file_name() != self.decisions.path().file_name());
        files.map(|file| (stamp(&file), file)).collect()
    }
}
