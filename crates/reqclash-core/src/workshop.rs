//! What every model needs, and the account of which inputs the cache has already answered.

use itertools::Itertools;
use reqclash_infer::{Error, Hub};
use rustc_hash::FxHashMap;

use crate::cache::{self, Cache};
use crate::lazy::Lazy;
use crate::{Ledger, Progress, Stage};

pub(crate) struct Workshop<'p> {
    pub hub: Hub,
    pub cache: Cache,
    pub progress: &'p (dyn Fn(Progress<'_>) + Sync),
}

/// A model's outputs for inputs of `N` texts.
pub(crate) struct Outputs<'t, const N: usize> {
    identity: String,
    pub known: FxHashMap<[&'t str; N], Vec<f32>>,
    /// In the order in which they were asked for, and each once.
    pub missing: Vec<[&'t str; N]>,
}

impl Workshop<'_> {
    /// Fetches a model, and looks up what it has said before.
    pub(crate) fn recall<'t, M, const N: usize>(
        &mut self,
        lazy: &mut Lazy<M>,
        inputs: &[[&'t str; N]],
        stage: Stage,
        ledger: &mut Ledger,
    ) -> Result<Outputs<'t, N>, Error> {
        if !inputs.is_empty() {
            ledger.enter(Stage::Fetch);
            lazy.fetch(&self.hub, self.progress)?;
            ledger.enter(stage);
        }
        Ok(self.look_up(lazy, inputs))
    }

    /// Until a model is fetched its revision is unknown, and so every input is missing.
    pub(crate) fn look_up<'t, M, const N: usize>(
        &mut self,
        lazy: &Lazy<M>,
        inputs: &[[&'t str; N]],
    ) -> Outputs<'t, N> {
        let mut outputs =
            Outputs { identity: lazy.identity(), known: FxHashMap::default(), missing: Vec::new() };
        for input in inputs.iter().unique() {
            match self.cache.get(&cache::key(&outputs.identity, input)) {
                Some(output) => _ = outputs.known.insert(*input, output),
                None => outputs.missing.push(*input),
            }
        }
        outputs
    }

    pub(crate) fn keep<'t, const N: usize>(
        &mut self,
        outputs: &mut Outputs<'t, N>,
        inputs: &[[&'t str; N]],
        new: Vec<Vec<f32>>,
    ) {
        self.cache.put(
            inputs.iter().zip(&new).map(|(input, it)| (cache::key(&outputs.identity, input), it.as_slice())),
        );
        outputs.known.extend(inputs.iter().copied().zip(new));
    }
}
