//! A study on servers. Each dataset and retriever has a namespace of its own, below the user's.

use reqclash_core::cost::Ledger;
use reqclash_core::retrieve::remote::Stores;

use crate::dataset::Dataset;
use crate::digest::sha256;
use crate::lab::Lab;
use crate::{Error, Retriever};

impl Lab<'_> {
    /// The stores that a retriever uses, if any. They are emptied, or what an earlier study left would look free.
    pub(crate) fn stores(&self, dataset: &Dataset, retriever: Retriever) -> Result<Option<Stores>, Error> {
        // The model decides the length of the vectors, which a collection cannot change.
        let model = self.plan.model_of(retriever).unwrap_or_default();
        let name = format!("{retriever}{}", &sha256(format!("{}\n{model}", dataset.name).as_bytes())[..12]);
        let Some(servers) = self.servers.as_ref().and_then(|it| it.part(&name, retriever)) else {
            return Ok(None);
        };
        let mut stores = servers.open()?;
        stores.clear(&mut Ledger::open(None))?;
        Ok(Some(stores))
    }
}
