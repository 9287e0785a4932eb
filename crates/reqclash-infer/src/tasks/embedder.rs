//! Texts to unit vectors, whose dot products say how alike the texts are.

use std::path::PathBuf;

use rayon::prelude::*;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::INPUTS_PER_ROUND;
use super::tokenizer::Tokenizer;
use crate::batch;
use crate::files::{MODULES, POOLING, SENTENCE_CONFIG, WEIGHTS};
use crate::matrix::add;
use crate::models::Bert;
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
    /// Reads the model into memory, converted to `precision`.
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
                vectors.push(self.normalized_mean(pooled.by_ref().take(parts.len()))?);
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
    fn normalized_mean(&self, parts: impl Iterator<Item = Vec<f32>>) -> Result<Vec<f32>, Error> {
        let mut sum = vec![0.0; self.dimensions()];
        parts.for_each(|part| add(&mut sum, &part));
        let length = sum.iter().map(|value| value * value).sum::<f32>().sqrt();
        if !length.is_normal() {
            return Err(Error::damaged(&self.weights_path, "it gives a vector that is zero or not finite"));
        }
        Ok(sum.into_iter().map(|value| value / length).collect())
    }
}

/// How a row for each token becomes one vector, as the model's sentence-transformers files describe it.
#[derive(Clone, Copy, Debug)]
enum Pooling {
    Mean,
    FirstToken,
}

#[derive(Deserialize)]
struct Module {
    #[serde(rename = "type")]
    class: String,
}

impl Module {
    fn name(&self) -> &str {
        self.class.rsplit_once('.').map_or(&self.class, |(_, name)| name)
    }
}

impl Pooling {
    /// A model with no sentence-transformers files is pooled by the mean, as that library does.
    fn of(files: &ModelFiles) -> Result<Self, Error> {
        let modules: Vec<Module> = files.optional_json(MODULES)?.unwrap_or_default();
        let is_known = |module: &&Module| matches!(module.name(), "Transformer" | "Pooling" | "Normalize");
        if let Some(module) = modules.iter().find(|module| !is_known(module)) {
            let found = format!("a `{}` module", module.name());
            return Err(files.unsupported(found, "`Transformer`, `Pooling` and `Normalize`"));
        }
        let Some(config) = files.optional_json(POOLING)? else {
            if modules.iter().any(|module| module.name() == "Pooling") {
                return Err(Error::MissingFile { model: files.name().to_owned(), file: POOLING.to_owned() });
            }
            return Ok(Self::Mean);
        };
        match pooling_modes(&config).as_slice() {
            ["mean" | "mean_tokens"] => Ok(Self::Mean),
            ["cls" | "cls_token"] => Ok(Self::FirstToken),
            other => Err(files.unsupported(format!("the pooling {other:?}"), "`mean` or `cls`")),
        }
    }

    /// Pools the `rows` of one sequence.
    fn apply(self, rows: &[f32], width: usize) -> Vec<f32> {
        match self {
            Self::FirstToken => rows[..width].to_vec(),
            Self::Mean => {
                let mut sum = vec![0.0; width];
                rows.chunks_exact(width).for_each(|row| add(&mut sum, row));
                let count = (rows.len() / width) as f32;
                sum.into_iter().map(|value| value / count).collect()
            }
        }
    }
}

/// Newer files name the mode; older ones have a flag for each.
fn pooling_modes(config: &Map<String, Value>) -> Vec<&str> {
    if let Some(mode) = config.get("pooling_mode").and_then(Value::as_str) {
        return vec![mode];
    }
    let chosen = config.iter().filter(|(_, value)| value.as_bool() == Some(true));
    chosen.filter_map(|(key, _)| key.strip_prefix("pooling_mode_")).collect()
}
