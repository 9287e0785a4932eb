//! The state that all parts of a study share.

use std::collections::BTreeMap;

use reqclash_core::cost::Ledger;
use reqclash_core::models::Models;
use reqclash_core::retrieve::Retriever;
use reqclash_core::retrieve::remote::Stores;
use reqclash_stores::Servers;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use crate::cost::CostMeter;
use crate::dataset::Dataset;
use crate::journal::Journal;
use crate::{Error, Plan};

/// The journal keeps each model's revision under this prefix and the model's name.
const REVISION_PREFIX: &str = "revision of ";
/// This many hexadecimal digits keep the namespaces of different datasets and models apart.
const NAMESPACE_HASH_DIGITS: usize = 12;

/// What a study is doing, for a progress display.
#[derive(Clone, Copy, Debug)]
pub enum Progress<'a> {
    /// A model is being downloaded, or is running within a step.
    Model(reqclash_core::models::Progress<'a>),
    /// A step of the study is under way.
    Step {
        /// The name of the dataset and of the step.
        label: &'a str,
        /// The number of items that are finished.
        done: usize,
        /// The number of items in the step.
        total: usize,
    },
}

pub(crate) struct StudyContext<'a> {
    pub plan: &'a Plan,
    pub servers: Option<Servers>,
    pub meter: CostMeter,
    pub journal: Journal,
    pub on_progress: &'a (dyn Fn(Progress<'_>) + Sync),
    /// Passes the models' progress on to `on_progress`.
    pub on_models: &'a (dyn Fn(reqclash_core::models::Progress<'_>) + Sync),
}

impl StudyContext<'_> {
    pub(crate) fn report_progress(&self, label: &str, done: usize, total: usize) {
        (self.on_progress)(Progress::Step { label, done, total });
    }

    /// Returns the journal's value for `key`. If there is none, it runs `work` and records the result.
    pub(crate) fn get_or_run<T: Serialize + DeserializeOwned>(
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

    /// Opens the stores that a retriever uses, if any, in a namespace for this dataset and retriever. They are
    /// emptied first, so that the cost of filling them is measured in full.
    pub(crate) fn stores(&self, dataset: &Dataset, retriever: Retriever) -> Result<Option<Stores>, Error> {
        // The model decides the length of the vectors, which a collection cannot change.
        let model = self.plan.model_of(retriever).unwrap_or_default();
        let hash = hex::encode(Sha256::digest(format!("{}\n{model}", dataset.name)));
        let name = format!("{retriever}{}", &hash[..NAMESPACE_HASH_DIGITS]);
        let Some(servers) = self.servers.as_ref().and_then(|it| it.sub_namespace(&name, retriever)) else {
            return Ok(None);
        };
        let mut stores = servers.open()?;
        stores.clear(&mut Ledger::open(None))?;
        Ok(Some(stores))
    }

    /// Refuses a revision other than the one that the journal's work was done with.
    pub(crate) fn pin_revision(&mut self, model: &str, revision: &str) -> Result<(), Error> {
        self.journal.pin(&[(format!("{REVISION_PREFIX}{model}"), revision.to_owned())])
    }

    pub(crate) fn pin_revisions(&mut self, models: &Models<'_>) -> Result<(), Error> {
        models.used().iter().try_for_each(|model| self.pin_revision(model.name(), model.revision()))
    }

    pub(crate) fn revisions(&self) -> BTreeMap<String, String> {
        self.journal.pinned(REVISION_PREFIX)
    }
}
