//! Runs any [`Model`] through the cache, and books each part of the work to its stage.

use std::path::Path;

use reqclash_infer::Hub;

use super::cache::{self, Cache};
use super::model::Model;
use super::progress::Observer;
use crate::Error;
use crate::cost::{Ledger, Stage};

/// What every model needs: the hub, the cache of outputs, and somewhere to report progress.
pub(super) struct ModelContext<'p> {
    pub hub: Hub,
    pub cache: Cache,
    pub progress: Observer<'p>,
}

impl<'p> ModelContext<'p> {
    pub(super) fn new(offline: bool, cache: Option<&Path>, progress: Observer<'p>) -> Self {
        Self {
            hub: Hub::from_env().offline(offline),
            cache: cache.map(Cache::open).unwrap_or_default(),
            progress,
        }
    }

    /// Fetches the model, unless there are no inputs, and looks up its output for each input.
    pub(super) fn fetch_and_look_up<M: Model>(
        &mut self,
        model: &mut M,
        inputs: &[M::Input<'_>],
        ledger: &mut Ledger,
    ) -> Result<Vec<Option<M::Output>>, Error> {
        if !inputs.is_empty() {
            ledger.enter(Stage::Fetch);
            model.fetch(&self.hub, self.progress)?;
            ledger.enter(M::STAGE);
        }
        Ok(self.look_up(model, inputs))
    }

    /// The cached output for each input. Nothing is found for a model that has not been fetched.
    pub(super) fn look_up<M: Model>(&mut self, model: &M, inputs: &[M::Input<'_>]) -> Vec<Option<M::Output>> {
        let identity = model.identity().map(|identity| identity.key());
        let output =
            |input| M::decode(&self.cache.get(&cache::key(identity.as_ref()?, &model.key_parts(input)))?);
        inputs.iter().map(output).collect()
    }

    /// Runs a loaded model. Each output is stored as soon as it is ready, so that a killed run loses little, and
    /// then handed to `receive` with the index of its input.
    pub(super) fn run<M: Model>(
        &mut self,
        model: &mut M,
        inputs: &[M::Input<'_>],
        mut receive: impl FnMut(usize, M::Output),
    ) -> Result<(), Error> {
        let identity = model.identity().expect("a model is fetched before it runs").key();
        let keys: Vec<_> =
            inputs.iter().map(|input| cache::key(&identity, &model.key_parts(input))).collect();
        model.run(inputs, |outputs| {
            self.cache.put(outputs.iter().filter_map(|(at, output)| Some((keys[*at], M::encode(output)?))));
            outputs.into_iter().for_each(|(at, output)| receive(at, output));
        })
    }
}

/// Loads a fetched model if that is still to do, and leaves the ledger in the model's own stage.
pub(super) fn load<M: Model>(model: &mut M, ledger: &mut Ledger) -> Result<(), Error> {
    if !model.is_loaded() {
        ledger.enter(Stage::Load);
        model.load()?;
    }
    ledger.enter(M::STAGE);
    Ok(())
}
