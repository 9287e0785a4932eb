//! What every experiment needs at hand.

use std::collections::BTreeMap;

use reqclash_core::models::Models;
use reqclash_stores::Servers;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::bench::Bench;
use crate::journal::Journal;
use crate::{Error, Plan};

const REVISION: &str = "revision of ";

/// What a study is doing, for a progress display.
#[derive(Clone, Copy, Debug)]
pub enum Progress<'a> {
    /// A model is being downloaded, or is at work within a step.
    Model(reqclash_core::models::Progress<'a>),
    /// A step of the study is under way.
    Step {
        /// The dataset, and what is done with it.
        label: &'a str,
        /// Parts so far.
        done: usize,
        /// Parts in all.
        total: usize,
    },
}

pub(crate) struct Lab<'a> {
    pub plan: &'a Plan,
    pub servers: Option<Servers>,
    pub bench: Bench,
    pub journal: Journal,
    pub on_progress: &'a (dyn Fn(Progress<'_>) + Sync),
    /// `on_progress`, as the core calls it.
    pub on_models: &'a (dyn Fn(reqclash_core::models::Progress<'_>) + Sync),
}

impl Lab<'_> {
    pub(crate) fn step(&self, label: &str, done: usize, total: usize) {
        (self.on_progress)(Progress::Step { label, done, total });
    }

    /// What the journal has under `key`, or else the outcome of `work`, which it then keeps.
    pub(crate) fn once<T: Serialize + DeserializeOwned>(
        &mut self,
        key: &str,
        work: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        if let Some(known) = self.journal.get(key)? {
            return Ok(known);
        }
        let outcome = work(self)?;
        self.journal.put(key, outcome)
    }

    /// Refuses a revision other than the one that the journal's work was done with.
    pub(crate) fn note_revision(&mut self, model: &str, revision: &str) -> Result<(), Error> {
        self.journal.agree(&[(format!("{REVISION}{model}"), revision.to_owned())])
    }

    pub(crate) fn note_revisions(&mut self, models: &Models<'_>) -> Result<(), Error> {
        models.used().iter().try_for_each(|model| self.note_revision(model.name(), model.revision()))
    }

    pub(crate) fn revisions(&self) -> BTreeMap<String, String> {
        self.journal.agreed(REVISION)
    }
}
