//! One judge behind one retriever on one dataset: what it said of each pair.

use std::fmt;

use itertools::Itertools;
use reqclash_core::Verdict;
use serde::{Deserialize, Serialize};

use crate::Retriever;
use crate::cost::Cost;
use crate::dataset::{Class, Dataset, Pair};

/// What is compared.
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

/// What a judge said of a pair.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Reply {
    pub pair: Pair,
    /// Or why the pair is not judged.
    pub class: Result<Class, String>,
    pub confidence: Option<f32>,
    pub reasoning: Option<String>,
    /// In and out, for a language model.
    pub tokens: Option<[usize; 2]>,
}

impl Reply {
    pub(super) fn bare(pair: Pair, class: Result<Class, String>) -> Self {
        Self { pair, class, confidence: None, reasoning: None, tokens: None }
    }
}

/// The label for a verdict. Where the data knows no duplicates, any finding is a conflict.
pub(super) fn class_of(verdict: Option<Verdict>, dataset: &Dataset) -> Class {
    match verdict {
        None => Class::Neutral,
        Some(Verdict::Duplicate) if dataset.has_duplicates() => Class::Duplicate,
        Some(_) => Class::Conflict,
    }
}

/// All of its pairs are labelled and retrieved.
pub(crate) struct Run<'d> {
    pub dataset: &'d Dataset,
    pub configuration: Configuration,
    /// The pairs that needed no model.
    pub settled: Vec<Reply>,
    /// The pairs that need a model,
    pub open: Vec<Pair>,
    /// and its replies to the sample of them.
    pub replies: Vec<Reply>,
    /// How many pairs need a model, if those without a label count too.
    pub open_in_all: usize,
    /// The cost of all but the model: retrieval, and the cascade's rules.
    pub overhead: Cost,
    /// The mean cost of one reply, if there was any.
    pub inference: Option<Cost>,
}

impl Run<'_> {
    /// Every reply, with the number of pairs of its label that it stands for.
    pub(crate) fn predictions(&self) -> impl Iterator<Item = (&Reply, f64)> {
        let label = |pair: &Pair| self.dataset.labels[pair];
        let open = self.open.iter().counts_by(label);
        let asked = self.replies.iter().counts_by(|reply| label(&reply.pair));
        let weigh = move |pair| open[&label(pair)] as f64 / asked[&label(pair)] as f64;
        let settled = self.settled.iter().map(|reply| (reply, 1.0));
        settled.chain(self.replies.iter().map(move |reply| (reply, weigh(&reply.pair))))
    }
}
