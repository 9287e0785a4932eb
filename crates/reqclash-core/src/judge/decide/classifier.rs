//! From features to probabilities, by small networks that `reqclash-tune` fits on the project's own benchmark.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::judge::features::Features;
use crate::judge::probabilities::{CLASSES, VerdictProbabilities};
use crate::lexicon::tables_digest;
use crate::models::{ModelId, Models};
use crate::retrieve::dot;
use crate::{Message, Setting};

static FITTED: LazyLock<Classifiers> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../../data/weights.json")).expect("a test has read these weights")
});

/// The four classifiers. They differ in which models their features come from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Classifiers {
    /// What the weights depend on.
    pub fitted_with: FittedWith,
    /// For the judge that uses rules alone.
    pub without_models: Classifier,
    /// The first classifier of the cascade.
    pub with_embeddings: Classifier,
    /// The second, for pairs that an entailment model with an adapter has scored.
    pub with_entailment: Classifier,
    /// The second, if the model has no adapter. Such a model takes most look-alikes for conflicts, so it counts for less.
    pub with_plain_entailment: Classifier,
}

/// Everything that the features came from when the weights were fitted.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FittedWith {
    /// The digest of the word tables.
    pub word_tables: String,
    /// The embedding model and the entailment model.
    pub models: Vec<ModelId>,
    /// The names of the features, in order.
    pub features: Vec<String>,
}

impl FittedWith {
    /// The word tables and features of this build, with these models.
    pub fn this_build(models: Vec<ModelId>) -> Self {
        let features = Features::NAMES.iter().map(ToString::to_string).collect();
        Self { word_tables: tables_digest(), models, features }
    }
}

impl Classifiers {
    /// Those that ship with the program.
    pub fn fitted() -> &'static Self {
        &FITTED
    }

    /// Classifiers that find every class equally likely. Fitting starts from them, since the shipped weights may be
    /// for other features.
    pub fn untrained() -> Self {
        let zeros = Classifier {
            hidden: Vec::new(),
            output: vec![vec![0.0; Features::NAMES.len() + 1]; CLASSES.len()],
        };
        Self {
            fitted_with: FittedWith::this_build(Vec::new()),
            without_models: zeros.clone(),
            with_embeddings: zeros.clone(),
            with_entailment: zeros.clone(),
            with_plain_entailment: zeros,
        }
    }

    /// The second classifier for the entailment model in use.
    pub(in crate::judge) fn after_entailment(&self, models: &Models<'_>) -> &Classifier {
        if models.has_adapter() { &self.with_entailment } else { &self.with_plain_entailment }
    }

    /// A warning for each model in use that the weights were not fitted with. Models are told apart by their weights,
    /// so a copy in a folder is the same model. Another precision moves scores too little to matter.
    pub fn warnings(&self, models: &Models<'_>) -> Vec<Message> {
        let settings = [Setting::EmbeddingModel, Setting::EntailmentModel];
        let warning = |(used, fitted, setting): (Option<&ModelId>, &ModelId, _)| {
            let name = &used.filter(|used| used.weights != fitted.weights)?.name;
            let text = format!(
                "the judge was fitted with {}@{}, so with {name} its confidences may be too high or too low",
                fitted.name, fitted.revision
            );
            Some(Message::new(text, &[setting]))
        };
        itertools::izip!(models.ids(), &self.fitted_with.models, settings).filter_map(warning).collect()
    }
}

/// A linear model with one hidden layer beside it. Each row of weights ends in its bias.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Classifier {
    /// For each hidden unit, its weights on the features.
    pub hidden: Vec<Vec<f32>>,
    /// For each of [`CLASSES`], its weights on the features and then on the hidden units.
    pub output: Vec<Vec<f32>>,
}

impl Classifier {
    /// The features, followed by the hidden units.
    pub fn activations(&self, features: &[f32]) -> Vec<f32> {
        features.iter().copied().chain(self.hidden.iter().map(|row| affine(row, features).max(0.0))).collect()
    }

    /// The softmax of the output layer.
    pub fn probabilities(&self, activations: &[f32]) -> VerdictProbabilities {
        let scores: [f32; 4] = std::array::from_fn(|at| affine(&self.output[at], activations));
        let highest = scores.into_iter().fold(f32::MIN, f32::max);
        let odds = scores.map(|score| (score - highest).exp());
        VerdictProbabilities(odds.map(|it| it / odds.iter().sum::<f32>()))
    }

    pub(in crate::judge) fn classify(&self, features: &Features) -> VerdictProbabilities {
        self.probabilities(&self.activations(&features.values()))
    }
}

fn affine(row: &[f32], inputs: &[f32]) -> f32 {
    dot(&row[..inputs.len()], inputs) + row[inputs.len()]
}

#[cfg(test)]
mod tests {
    use super::*;

    const REFIT: &str = "refit with `cargo run --release -p reqclash-tune -- fit`";

    #[test]
    fn the_weights_were_fitted_on_these_features() {
        assert_eq!(Classifiers::fitted().fitted_with.features, Features::NAMES, "{REFIT}");
    }

    #[test]
    fn the_weights_were_fitted_with_these_word_tables() {
        assert_eq!(
            Classifiers::fitted().fitted_with.word_tables,
            tables_digest(),
            "a table has changed; {REFIT}"
        );
    }
}
