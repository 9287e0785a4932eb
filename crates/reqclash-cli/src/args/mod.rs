//! Flags that several commands share.

mod decisions;
mod engine;
mod footprint;
mod gate;
mod input;
mod output;
mod slm;
mod stores;
mod study;

use std::fmt::Display;
use std::time::Duration;

pub(crate) use decisions::{DecisionsArgs, ReviewerArgs};
pub(crate) use engine::EngineArgs;
pub(crate) use gate::GateArgs;
pub(crate) use input::InputArgs;
pub(crate) use output::{Format, OutputArgs, PlainFormat};
use reqclash::Check;
pub(crate) use slm::SlmArgs;
pub(crate) use study::{STUDY_STATUSES, StudyArgs};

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

/// The help of a flag that has to stay unset unless it is given, with the default that the library applies.
fn with_default(help: &str, default: impl Display) -> String {
    format!("{help} [default: {default}]")
}

fn seconds(text: &str) -> anyhow::Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}
