//! Flags that several commands share.

mod decisions;
mod input;
mod output;
mod pipeline;
mod slm;
mod stores;
mod study;
pub(crate) mod wildcards;

use std::fmt::Display;
use std::time::Duration;

pub(crate) use decisions::{DecisionsArgs, ReviewerArgs};
pub(crate) use input::{InputArgs, SinceArgs};
pub(crate) use output::{Format, OutputArgs, PlainFormat, ReportArgs};
pub(crate) use pipeline::PipelineArgs;
use reqclash::Check;
pub(crate) use slm::SlmArgs;
pub(crate) use study::{STUDY_STATUSES, StudyArgs};

trait SetIfSome: Sized {
    /// Applies a setting if the user gave it.
    fn set_if_some<T: Clone>(self, value: &Option<T>, set: impl FnOnce(Self, T) -> Self) -> Self {
        match value {
            Some(value) => set(self, value.clone()),
            None => self,
        }
    }
}

impl SetIfSome for Check {}

/// Appends the library's default to the help of a flag that must stay `None` unless it is given.
fn with_default(help: &str, default: impl Display) -> String {
    format!("{help} [default: {default}]")
}

fn seconds(text: &str) -> anyhow::Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}
