//! The replies of one judge to the pairs that one retriever found in one dataset.

use std::fmt;

use itertools::Itertools;
use reqclash_core::Verdict;
use reqclash_core::retrieve::Retriever;
use serde::{Deserialize, Serialize};

use crate::cost::Cost;
use crate::dataset::{Class, Dataset, Pair};

/// A combination of judge, prompt and retriever. A study compares these.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Configuration {
    pub judge: String,
    pub prompt: Option<String>,
    pub retriever: Option<Retriever>,
}

impl fmt::Display for Configuration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [Some(self.judge.clone()), self.prompt.clone(), self.retriever.map(|it| it.to_string())];
        f.pad(&parts.into_iter().flatten().join(", "))
    }
}

/// A judge's result for one pair.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Reply {
    pub pair: Pair,
    /// The predicted class, or the reason why the pair was not judged.
    pub class: Result<Class, String>,
    pub confidence: Option<f32>,
    pub reasoning: Option<String>,
    /// The input and output tokens, if the judge is a language model.
    pub tokens: Option<[usize; 2]>,
}

impl Reply {
    pub(super) fn new(pair: Pair, class: Result<Class, String>) -> Self {
        Self { pair, class, confidence: None, reasoning: None, tokens: None }
    }
}

/// The class for a verdict. If the dataset has no label Duplicate, every finding counts as a conflict.
pub(super) fn class_of(verdict: Option<Verdict>, dataset: &Dataset) -> Class {
    match verdict {
        None => Class::Neutral,
        Some(Verdict::Duplicate) if dataset.has_duplicates() => Class::Duplicate,
        Some(_) => Class::Conflict,
    }
}

/// One configuration's results on one dataset. It holds only pairs that are labelled and were retrieved.
pub(crate) struct Run<'d> {
    pub dataset: &'d Dataset,
    pub configuration: Configuration,
    /// The replies for the pairs that were decided without a model.
    pub screened: Vec<Reply>,
    /// The pairs that need a model.
    pub referred: Vec<Pair>,
    /// The model's replies to a sample of `referred`.
    pub replies: Vec<Reply>,
    /// The number of pairs that need a model, including unlabelled ones.
    pub referred_with_unlabelled: usize,
    /// The cost of retrieval and of the cascade's rules.
    pub overhead: Cost,
    /// The mean cost of one reply, if there was any.
    pub inference: Option<Cost>,
    /// The margin of error of that mean, as a share of it, if it was measured in several batches.
    pub cost_margin: Option<f64>,
}

impl Run<'_> {
    /// Every reply with its weight, which is the number of pairs of its label that it represents.
    pub(crate) fn predictions(&self) -> impl Iterator<Item = (&Reply, f64)> {
        let label = |pair: &Pair| self.dataset.labels[pair];
        let referred = self.referred.iter().counts_by(label);
        let asked = self.replies.iter().counts_by(|reply| label(&reply.pair));
        let weigh = move |pair| referred[&label(pair)] as f64 / asked[&label(pair)] as f64;
        let screened = self.screened.iter().map(|reply| (reply, 1.0));
        screened.chain(self.replies.iter().map(move |reply| (reply, weigh(&reply.pair))))
    }
}
