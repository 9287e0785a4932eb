//! The embedding model, which maps a text to a unit vector.

use std::borrow::Cow;

use itertools::Itertools;
use reqclash_infer::{Embedder, Hub};
use rustc_hash::FxHashMap;

use super::lazy::LazyModel;
use super::model::{Identity, Model};
use super::{Models, Observer, Progress, cache, context};
use crate::Error;
use crate::cost::{Ledger, Stage};
use crate::retrieve::Vectors;

/// After each batch the cache is written, progress is reported and the budget is checked.
const TEXTS_PER_BATCH: usize = 256;

impl Models<'_> {
    /// A unit vector for each text.
    pub fn embed(&mut self, texts: &[&str], ledger: &mut Ledger) -> Result<Vectors, Error> {
        let distinct = texts.iter().copied().unique().collect_vec();
        let cached = self.context.fetch_and_look_up(&mut self.embedder, &distinct, ledger)?;
        let (mut vectors, mut missing) = (FxHashMap::default(), Vec::new());
        for (text, vector) in distinct.into_iter().zip(cached) {
            match vector {
                Some(vector) => _ = vectors.insert(text, vector),
                None => missing.push(text),
            }
        }
        for (number, batch) in missing.chunks(TEXTS_PER_BATCH).enumerate() {
            ledger.check_budget().map_err(Error::Stopped)?;
            (self.context.progress)(Progress::Embedding {
                done: number * TEXTS_PER_BATCH,
                total: missing.len(),
            });
            context::load(&mut self.embedder, ledger)?;
            self.context
                .run(&mut self.embedder, batch, |at, vector| _ = vectors.insert(batch[at], vector))?;
        }
        Ok(Vectors::new(&texts.iter().map(|text| vectors[text].as_slice()).collect_vec()))
    }
}

impl Model for LazyModel<Embedder> {
    type Input<'t> = &'t str;
    type Output = Vec<f32>;
    const STAGE: Stage = Stage::Embed;

    fn fetch(&mut self, hub: &Hub, progress: Observer<'_>) -> Result<(), Error> {
        self.fetch_files(hub, progress)
    }

    fn identity(&self) -> Option<Identity> {
        self.id().cloned().map(Identity::Local)
    }

    fn is_loaded(&self) -> bool {
        self.is_in_memory()
    }

    fn load(&mut self) -> Result<(), Error> {
        self.get(Embedder::load).map(drop)
    }

    fn run(&mut self, texts: &[&str], mut receive: impl FnMut(Vec<(usize, Vec<f32>)>)) -> Result<(), Error> {
        receive(self.get(Embedder::load)?.embed(texts)?.into_iter().enumerate().collect());
        Ok(())
    }

    fn key_parts<'i>(&self, text: &'i Self::Input<'_>) -> Vec<Cow<'i, str>> {
        vec![Cow::Borrowed(text)]
    }

    fn encode(vector: &Vec<f32>) -> Option<Vec<u8>> {
        Some(cache::encode_floats(vector))
    }

    fn decode(bytes: &[u8]) -> Option<Vec<f32>> {
        Some(cache::decode_floats(bytes))
    }
}
