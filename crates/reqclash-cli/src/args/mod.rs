//! Flags that several commands share.

mod engine;
mod input;
mod output;
mod slm;
mod stores;
mod study;

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use engine::FootprintArgs;
pub(crate) use engine::{EngineArgs, Judge};
pub(crate) use input::InputArgs;
pub(crate) use output::{Format, OutputArgs, PlainFormat};
use reqclash::{Check, Decisions};
pub(crate) use slm::SlmArgs;
pub(crate) use study::{STUDY_STATUSES, StudyArgs};

#[derive(Debug, Args)]
pub(crate) struct DecisionsArgs {
    /// The file of decisions [default: reqclash-decisions.toml beside the specification]
    #[arg(long, value_name = "FILE")]
    decisions: Option<PathBuf>,
}

impl DecisionsArgs {
    pub(crate) fn of(&self, paths: &[impl AsRef<Path>]) -> Decisions {
        self.decisions.as_ref().map_or_else(|| Decisions::beside(paths), Decisions::at)
    }
}

pub(crate) trait Maybe: Sized {
    /// Applies a setting if the user gave it.
    fn maybe<T: Clone>(self, value: &Option<T>, set: impl FnOnce(Self, T) -> Self) -> Self {
        match value {
            Some(value) => set(self, value.clone()),
            None => self,
        }
    }
}

impl Maybe for Check {}

fn seconds(text: &str) -> anyhow::Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}
