//! Tunes the graph's weights on a third of the conflicts, and measures the sensitivity to each weight.

use itertools::Itertools;
use reqclash_core::retrieve::{Graph, GraphSettings, Weighting};
use serde::{Deserialize, Serialize};

use super::index::rank;
use crate::dataset::Dataset;
use crate::metrics::Partners;

/// Weights are compared by their mean Recall@K up to this K, which does not depend on an elbow.
const MAX_K: usize = 20;
/// One conflict in this many is used for validation. The others are held out.
const VALIDATION_ONE_IN: usize = 3;

/// The parameters of Equation 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Weights {
    pub alpha: f32,
    pub beta: f32,
    pub gamma: f32,
    pub hops: usize,
    /// Whether a rare entity counts for more.
    pub inverse_frequency: bool,
}

/// A set of weights, with its mean recall on the validation conflicts and on the held-out ones.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Trial {
    #[serde(flatten)]
    pub weights: Weights,
    pub validation: Option<f64>,
    pub held_out: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tuning {
    /// The default weights, which `check` uses.
    pub default: Trial,
    pub chosen: Trial,
    /// The chosen weights with one of them changed.
    pub sensitivity: Vec<Trial>,
}

impl Tuning {
    /// Starts from Equation 1 as written, where all entities have the same weight. As in the paper, inverse
    /// frequency is chosen only if it improves recall.
    pub(super) fn of(dataset: &Dataset, seed: u64) -> Self {
        let conflicts = dataset
            .conflicts()
            .sorted_by_cached_key(|&it| dataset.shuffle_key(it, seed, "split"))
            .collect_vec();
        let (validation, held_out) = conflicts.split_at(conflicts.len() / VALIDATION_ONE_IN);
        let parts = [validation, held_out].map(|part| Partners::from_iter(part.iter().copied()));
        let depth = MAX_K.min(dataset.len() - 1);
        let trial = |weights: Weights| {
            let rankings = rank(&Graph::new(&dataset.specification, weights.into()), dataset, depth);
            let [validation, held_out] = parts.each_ref().map(|part| part.recall(&rankings, depth).area());
            Trial { weights, validation, held_out }
        };
        let default = Weights::from(GraphSettings::default());
        let (chosen, sensitivity) = hill_climb(Weights { inverse_frequency: false, ..default }, trial);
        Self { default: trial(default), chosen, sensitivity }
    }
}

/// Changes one parameter at a time for as long as that improves the validation recall. Returns the best trial
/// and its variations.
fn hill_climb(start: Weights, trial: impl Fn(Weights) -> Trial) -> (Trial, Vec<Trial>) {
    let mut chosen = trial(start);
    loop {
        let variations = chosen.weights.variations().map(&trial).collect_vec();
        let best = variations
            .iter()
            .fold(chosen, |best, &it| if it.validation > best.validation { it } else { best });
        if best == chosen {
            return (chosen, variations);
        }
        chosen = best;
    }
}

impl Weights {
    fn variations(self) -> impl Iterator<Item = Self> {
        let variations = itertools::chain!(
            [0.0, 0.5, 1.0, 2.0].map(|alpha| Self { alpha, ..self }),
            [0.0, 0.25, 0.5, 1.0].map(|beta| Self { beta, ..self }),
            [0.0, 0.25, 1.0].map(|gamma| Self { gamma, ..self }),
            [1, 2].map(|hops| Self { hops, ..self }),
            [true, false].map(|inverse_frequency| Self { inverse_frequency, ..self }),
        );
        variations.filter(move |&it| it != self)
    }
}

impl From<GraphSettings> for Weights {
    fn from(GraphSettings { alpha, beta, gamma, hops, weighting }: GraphSettings) -> Self {
        Self { alpha, beta, gamma, hops, inverse_frequency: weighting == Weighting::InverseFrequency }
    }
}

impl From<Weights> for GraphSettings {
    fn from(Weights { alpha, beta, gamma, hops, inverse_frequency }: Weights) -> Self {
        let weighting = if inverse_frequency { Weighting::InverseFrequency } else { Weighting::Uniform };
        Self { alpha, beta, gamma, hops, weighting }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tuning_uses_only_validation_and_keeps_a_weight_that_changes_nothing() {
        let start = Weights { alpha: 1.0, beta: 0.5, gamma: 0.25, hops: 1, inverse_frequency: true };
        let (chosen, _) = hill_climb(start, |weights| Trial {
            weights,
            validation: Some(f64::from(weights.alpha - weights.beta)),
            held_out: Some(f64::from(weights.gamma)),
        });
        assert_eq!(chosen.weights, Weights { alpha: 2.0, beta: 0.0, ..start });
    }
}
