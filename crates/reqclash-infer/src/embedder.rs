//! Texts to unit vectors, whose dot products say how alike the texts are.

use std::path::PathBuf;

use rayon::prelude::*;
use serde::Deserialize;

use crate::batch::{self, INPUTS_PER_ROUND};
use crate::files::{SENTENCE_CONFIG, WEIGHTS};
use crate::matrix::add;
use crate::models::Bert;
use crate::pooling::Pooling;
use crate::tokenizer::Tokenizer;
use crate::{Error, ModelFiles, Precision};

/// A sentence-embedding model of the BERT or MPNet family.
pub struct Embedder {
    tokenizer: Tokenizer,
    model: Bert,
    pooling: Pooling,
    window: usize,
    lowercase: bool,
    weights_path: PathBuf,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct SentenceConfig {
    max_seq_length: Option<usize>,
    do_lower_case: bool,
}

impl Embedder {
    /// Reads the model into memory, prepared for `precision`.
    pub fn load(files: &ModelFiles, precision: Precision) -> Result<Self, Error> {
        let pooling = Pooling::of(files)?;
        let config: SentenceConfig = files.optional_json(SENTENCE_CONFIG)?.unwrap_or_default();
        let (model, tokenizer) = rayon::join(|| Bert::load(files, precision), || Tokenizer::load(files));
        let (model, tokenizer) = (model?, tokenizer?);
        let window = model.window().min(config.max_seq_length.unwrap_or(usize::MAX));
        let (lowercase, weights_path) = (config.do_lower_case, files.path(WEIGHTS));
        Ok(Self { tokenizer, model, pooling, window, lowercase, weights_path })
    }

    /// The length of each vector.
    pub fn dimensions(&self) -> usize {
        self.model.width()
    }

    /// A unit vector for each text. Pass all texts at once: they are batched here.
    ///
    /// A text too long for the model is embedded in parts, and the parts are averaged.
    pub fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, Error> {
        let mut vectors = Vec::with_capacity(texts.len());
        for round in texts.chunks(INPUTS_PER_ROUND) {
            let parts = round.par_iter().map(|text| self.parts(text)).collect::<Result<Vec<_>, _>>()?;
            let sequences: Vec<&[u32]> = parts.iter().flatten().map(Vec::as_slice).collect();
            let pooled = batch::run(&sequences, |batch| {
                let states = self.model.encode(batch)?;
                let pool = |span| self.pooling.apply(states.span(span), states.width());
                Ok(batch.spans.iter().map(pool).collect())
            })?;
            let mut pooled = pooled.into_iter();
            for parts in &parts {
                vectors.push(self.direction(pooled.by_ref().take(parts.len()))?);
            }
        }
        Ok(vectors)
    }

    fn parts(&self, text: &str) -> Result<Vec<Vec<u32>>, Error> {
        if self.lowercase {
            self.tokenizer.parts(&text.to_lowercase(), self.window)
        } else {
            self.tokenizer.parts(text, self.window)
        }
    }

    /// The mean of `parts`, scaled to unit length.
    fn direction(&self, parts: impl Iterator<Item = Vec<f32>>) -> Result<Vec<f32>, Error> {
        let mut sum = vec![0.0; self.dimensions()];
        parts.for_each(|part| add(&mut sum, &part));
        let length = sum.iter().map(|value| value * value).sum::<f32>().sqrt();
        if !length.is_normal() {
            return Err(Error::damaged(&self.weights_path, "it gives a vector that is zero or not finite"));
        }
        Ok(sum.into_iter().map(|value| value / length).collect())
    }
}
