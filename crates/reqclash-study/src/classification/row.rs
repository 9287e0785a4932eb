//! The scores and the cost of a run.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Configuration, Run};
use crate::cost::Cost;
use crate::dataset::Class;
use crate::metrics::{Confusion, Scores, mean};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Row {
    pub dataset: String,
    #[serde(flatten)]
    pub configuration: Configuration,
    /// Labelled pairs that were retrieved,
    pub retrieved_pairs: usize,
    /// those of them that need a model,
    pub inferences: usize,
    /// those of them that it was asked about,
    pub asked: usize,
    /// and those of them that it failed on, which are in no score.
    pub not_judged: usize,
    /// `inferences`, and the pairs without a label that need a model.
    pub inferences_with_unlabelled: usize,
    /// Over the retrieved pairs, as the paper scores. A conflict that retrieval misses is free.
    pub retrieved: Option<Scores>,
    /// Over all labelled pairs, with what was not retrieved taken as neutral.
    pub end_to_end: Option<Scores>,
    /// The means of one inference.
    pub tokens_in: Option<f64>,
    pub tokens_out: Option<f64>,
    pub inference: Option<Cost>,
    /// Retrieval, and the cascade's rules.
    pub overhead: Cost,
    /// The overhead and all `inferences`.
    pub total: Cost,
    /// Whether the scores and the total are worked out from a sample.
    pub projected: bool,
}

impl Row {
    pub(crate) fn of(run: &Run<'_>) -> Self {
        let labels = &run.dataset.labels;
        let mut confusion = Confusion::default();
        for (reply, weight) in run.predictions() {
            if let Ok(class) = reply.class {
                confusion.add(labels[&reply.pair], class, weight);
            }
        }
        let retrieved = confusion.scores();
        let seen: BTreeSet<_> = run.settled.iter().map(|reply| &reply.pair).chain(&run.open).collect();
        for (_, &label) in labels.iter().filter(|(pair, _)| !seen.contains(pair)) {
            confusion.add(label, Class::Neutral, 1.0);
        }
        let tokens =
            |way: usize| mean(run.replies.iter().filter_map(|reply| Some(reply.tokens?[way] as f64)));
        Self {
            dataset: run.dataset.name.clone(),
            configuration: run.configuration.clone(),
            retrieved_pairs: seen.len(),
            inferences: run.open.len(),
            asked: run.replies.len(),
            not_judged: run.replies.iter().filter(|reply| reply.class.is_err()).count(),
            inferences_with_unlabelled: run.open_in_all,
            retrieved,
            // A judge that failed on every pair has no score, however many pairs retrieval spared it.
            end_to_end: confusion.scores().filter(|_| retrieved.is_some() || seen.is_empty()),
            tokens_in: tokens(0),
            tokens_out: tokens(1),
            inference: run.inference,
            overhead: run.overhead,
            total: run.overhead + run.inference.map_or(Cost::NOTHING, |each| each * run.open.len() as f64),
            projected: run.replies.len() < run.open.len(),
        }
    }

    /// The cost of all `inferences`.
    pub(crate) fn inference_total(&self) -> Option<Cost> {
        Some(self.inference? * self.inferences as f64)
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;
    use crate::classification::Reply;
    use crate::dataset::Class::{Conflict, Neutral};
    use crate::dataset::{Dataset, Pair};

    #[test]
    fn a_sample_is_weighted_a_failure_is_left_out_and_a_miss_counts_end_to_end() {
        let row = |at| format!("hub,spoke {at},{}\n", if at <= 3 { Conflict } else { Neutral });
        let (dataset, _) = Dataset::of(&(1..=13).map(row).join(""));
        let reply = |at, class| Reply::bare(Pair(0, at), class);
        let row = Row::of(&Run {
            dataset: &dataset,
            configuration: Configuration { judge: "test".into(), prompt: None, retriever: None },
            settled: Vec::new(),
            // Two of three conflicts, and six of ten neutral pairs.
            open: (2..=9).map(|at| Pair(0, at)).collect(),
            replies: vec![
                reply(2, Ok(Conflict)),
                reply(3, Err("cut off".into())),
                reply(4, Ok(Conflict)),
                reply(5, Ok(Neutral)),
            ],
            open_in_all: 8,
            overhead: Cost { seconds: 1.0, ..Cost::NOTHING },
            inference: Some(Cost { seconds: 2.0, ..Cost::NOTHING }),
        });
        // One hit, and a false alarm and a true neutral that stand for three each.
        assert_eq!(row.retrieved.unwrap().f1, (2.0 / 5.0 + 6.0 / 9.0) / 2.0);
        // Then one miss, and four more true neutrals.
        assert_eq!(row.end_to_end.unwrap().f1, (2.0 / 6.0 + 14.0 / 18.0) / 2.0);
        assert_eq!((row.not_judged, row.total.seconds, row.projected), (1, 17.0, true));
    }
}
