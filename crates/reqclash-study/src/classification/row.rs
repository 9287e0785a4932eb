//! The scores and the cost of a run.

use std::collections::BTreeSet;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::interval::Simulations;
use super::{Configuration, Intervals, Run};
use crate::cost::Cost;
use crate::dataset::Class;
use crate::metrics::{Confusion, Scores, mean};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Row {
    pub dataset: String,
    #[serde(flatten)]
    pub configuration: Configuration,
    /// The number of labelled pairs that were retrieved.
    pub retrieved_pairs: usize,
    /// The number of retrieved pairs that need a model.
    pub inferences: usize,
    /// The number of pairs that the model was asked about. With a sample it is less than `inferences`.
    pub asked: usize,
    /// The number of pairs that the model failed on. The scores leave them out.
    pub not_judged: usize,
    /// The sum of `inferences` and the unlabelled pairs that need a model.
    pub inferences_with_unlabelled: usize,
    /// The scores over the retrieved pairs, as in the paper. A conflict that retrieval misses does not lower
    /// them.
    pub retrieved: Option<Scores>,
    /// The scores over all labelled pairs. A pair that was not retrieved counts as predicted neutral.
    pub end_to_end: Option<Scores>,
    /// The mean number of input tokens of one inference.
    pub tokens_in: Option<f64>,
    pub tokens_out: Option<f64>,
    pub inference: Option<Cost>,
    /// The cost of retrieval and of the cascade's rules.
    pub overhead: Cost,
    /// The overhead plus the cost of all `inferences`.
    pub total: Cost,
    /// Whether the scores and the total are extrapolated from a sample.
    pub projected: bool,
    /// The 95% intervals of the scores, if they are extrapolated.
    #[serde(default)]
    pub intervals: Option<Intervals>,
    /// The 95% margin of error of an inference's cost, as a share of it.
    #[serde(default)]
    pub inference_margin: Option<f64>,
    #[serde(skip)]
    pub simulations: Option<Simulations>,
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
        let seen: BTreeSet<_> = run.screened.iter().map(|reply| &reply.pair).chain(&run.referred).collect();
        let missed = labels.iter().filter(|(pair, _)| !seen.contains(pair)).counts_by(|(_, &label)| label);
        let with_missed = |mut confusion: Confusion| {
            missed.iter().for_each(|(&label, &count)| confusion.add(label, Class::Neutral, count as f64));
            confusion.scores()
        };
        let both = |confusion: Confusion| Some([confusion.scores()?, with_missed(confusion)?]);
        let simulations = both(confusion.clone()).map(|estimate| Simulations::of(run, estimate, both));
        let projected = run.replies.len() < run.referred.len();
        let tokens =
            |way: usize| mean(run.replies.iter().filter_map(|reply| Some(reply.tokens?[way] as f64)));
        Self {
            dataset: run.dataset.name.clone(),
            configuration: run.configuration.clone(),
            retrieved_pairs: seen.len(),
            inferences: run.referred.len(),
            asked: run.replies.len(),
            not_judged: run.replies.iter().filter(|reply| reply.class.is_err()).count(),
            inferences_with_unlabelled: run.referred_with_unlabelled,
            retrieved,
            // A judge that failed on every retrieved pair has no end-to-end score either.
            end_to_end: with_missed(confusion).filter(|_| retrieved.is_some() || seen.is_empty()),
            tokens_in: tokens(0),
            tokens_out: tokens(1),
            inference: run.inference,
            overhead: run.overhead,
            total: run.overhead
                + run.inference.map_or(Cost::NOTHING, |each| each * run.referred.len() as f64),
            projected,
            intervals: simulations.as_ref().filter(|_| projected).map(Simulations::intervals),
            inference_margin: run.cost_margin.filter(|_| projected),
            simulations,
        }
    }

    /// The cost of all `inferences`.
    pub(crate) fn inference_total(&self) -> Option<Cost> {
        Some(self.inference? * self.inferences as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::classification::Reply;
    use crate::dataset::Class::{Conflict, Neutral};
    use crate::dataset::{Dataset, Pair};

    #[test]
    fn a_sample_is_weighted_a_failure_is_left_out_and_a_miss_counts_end_to_end() {
        let row = |at| format!("hub,spoke {at},{}\n", if at <= 3 { Conflict } else { Neutral });
        let (dataset, _) = Dataset::of(&(1..=13).map(row).join(""));
        let reply = |at, class| Reply::new(Pair(0, at), class);
        let row = Row::of(&Run {
            dataset: &dataset,
            configuration: Configuration { judge: "test".into(), prompt: None, retriever: None },
            screened: Vec::new(),
            // Two of the three conflicts and six of the ten neutral pairs were retrieved.
            referred: (2..=9).map(|at| Pair(0, at)).collect(),
            replies: vec![
                reply(2, Ok(Conflict)),
                reply(3, Err("cut off".into())),
                reply(4, Ok(Conflict)),
                reply(5, Ok(Neutral)),
            ],
            referred_with_unlabelled: 8,
            overhead: Cost { seconds: 1.0, ..Cost::NOTHING },
            inference: Some(Cost { seconds: 2.0, ..Cost::NOTHING }),
            cost_margin: None,
        });
        // There is one true positive. The false positive and the true negative each have the weight three.
        assert_eq!(row.retrieved.unwrap().f1, (2.0 / 5.0 + 6.0 / 9.0) / 2.0);
        // End to end, one false negative and four true negatives are added.
        assert_eq!(row.end_to_end.unwrap().f1, (2.0 / 6.0 + 14.0 / 18.0) / 2.0);
        assert_eq!((row.not_judged, row.total.seconds, row.projected), (1, 17.0, true));
    }
}
