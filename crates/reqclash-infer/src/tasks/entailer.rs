//! Pairs of sentences to the probability that the second contradicts, or follows from, the first.

use std::collections::BTreeMap;
use std::path::PathBuf;

use rayon::prelude::*;
use rten_simd::SimdOp;
use rten_vecmath::Softmax;
use serde::Deserialize;

use super::tokenizer::Tokenizer;
use super::{INPUTS_PER_ROUND, TooLong};
use crate::architecture::Architecture;
use crate::batch;
use crate::files::{CONFIG, WEIGHTS};
use crate::models::{BartClassifier, Classifier, DebertaClassifier};
use crate::{Error, ModelFiles, Precision};

const LABELS: [&str; 3] = ["contradiction", "neutral", "entailment"];
/// An adapter's classifier has the outputs neutral, conflict, mismatch and duplicate. These are their places in the
/// order of [`Entailment`]'s fields.
const ADAPTER_OUTPUTS: [usize; 4] = [1, 0, 3, 2];

/// Loads a classifier that has the given number of outputs.
type Loader = fn(&ModelFiles, Precision, usize) -> Result<Box<dyn Classifier>, Error>;

/// How a hypothesis relates to a premise: probabilities that sum to one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Entailment {
    /// If the premise is true, the hypothesis is false.
    pub contradiction: f32,
    /// The premise does not settle the hypothesis.
    pub neutral: f32,
    /// If the premise is true, so is the hypothesis. With an adapter, the two mean the same.
    pub entailment: f32,
    /// They state one obligation with different limits, scopes or strengths. It is zero without an adapter.
    pub mismatch: f32,
}

/// A classifier that was trained for natural-language inference, and that an adapter may have tuned.
pub struct Entailer {
    tokenizer: Tokenizer,
    model: Box<dyn Classifier>,
    /// The model's output for each field of [`Entailment`] that it has one for.
    outputs: Vec<usize>,
    weights_path: PathBuf,
}

impl Entailer {
    /// Reads the model into memory, converted to `precision`.
    pub fn load(files: &ModelFiles, precision: Precision) -> Result<Self, Error> {
        let outputs = || {
            if files.is_adapted() {
                Ok(ADAPTER_OUTPUTS.to_vec())
            } else {
                label_outputs(files).map(Vec::from)
            }
        };
        let load: Loader = match files.architecture() {
            Architecture::Deberta => {
                |files, precision, labels| Ok(Box::new(DebertaClassifier::load(files, precision, labels)?))
            }
            Architecture::Bart => {
                |files, precision, labels| Ok(Box::new(BartClassifier::load(files, precision, labels)?))
            }
            other => {
                let found = format!("the architecture `{other}`");
                return Err(files.unsupported(found, "`deberta-v2` and `bart` for entailment"));
            }
        };
        let outputs = outputs()?;
        let (model, tokenizer) =
            rayon::join(|| load(files, precision, outputs.len()), || Tokenizer::load(files));
        Ok(Self { model: model?, tokenizer: tokenizer?, outputs, weights_path: files.path(WEIGHTS) })
    }

    /// Judges each `(premise, hypothesis)`. Pass many pairs at once: they are batched here.
    pub fn classify(&self, pairs: &[(&str, &str)]) -> Result<Vec<Result<Entailment, TooLong>>, Error> {
        let mut results = Vec::with_capacity(pairs.len());
        for round in pairs.chunks(INPUTS_PER_ROUND) {
            let encoded = round.par_iter().map(|pair| self.encode(*pair)).collect::<Result<Vec<_>, _>>()?;
            let fitting: Vec<&[u32]> = encoded.iter().flatten().map(Vec::as_slice).collect();
            let judged = batch::run(&fitting, |batch| {
                self.model.logits(batch)?.rows().map(|logits| self.probabilities(logits)).collect()
            })?;
            let mut judged = judged.into_iter();
            let mut next = || judged.next().expect("a result for each sequence");
            results.extend(encoded.into_iter().map(|sequence| sequence.map(|_| next())));
        }
        Ok(results)
    }

    fn encode(&self, (premise, hypothesis): (&str, &str)) -> Result<Result<Vec<u32>, TooLong>, Error> {
        let sequence = self.tokenizer.pair(premise, hypothesis)?;
        let (tokens, window) = (sequence.len(), self.model.window());
        Ok(if tokens <= window { Ok(sequence) } else { Err(TooLong { tokens, window }) })
    }

    fn probabilities(&self, logits: &[f32]) -> Result<Entailment, Error> {
        if !logits.iter().all(|logit| logit.is_finite()) {
            return Err(Error::damaged(&self.weights_path, "it gives scores that are not finite"));
        }
        let mut scores = [0.0; ADAPTER_OUTPUTS.len()];
        scores.iter_mut().zip(&self.outputs).for_each(|(score, &output)| *score = logits[output]);
        Softmax::new_mut(&mut scores[..self.outputs.len()]).dispatch();
        let [contradiction, neutral, entailment, mismatch] = scores;
        Ok(Entailment { contradiction, neutral, entailment, mismatch })
    }
}

fn label_outputs(files: &ModelFiles) -> Result<[usize; 3], Error> {
    #[derive(Deserialize)]
    struct Config {
        #[serde(default)]
        id2label: BTreeMap<usize, String>,
    }

    let Config { id2label } = files.json(CONFIG)?;
    let output = |label: &str| id2label.values().position(|name| name.eq_ignore_ascii_case(label));
    match LABELS.map(output) {
        [Some(a), Some(b), Some(c)] if id2label.keys().copied().eq(0..LABELS.len()) => Ok([a, b, c]),
        _ => Err(files.unsupported(format!("the labels {id2label:?}"), &LABELS.join(", "))),
    }
}
