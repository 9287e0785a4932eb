//! The choices that a check leaves open. Each has its default, its range and its line in a report here, or in
//! the settings of its own part: [`GraphSettings`], [`ModelSettings`] and the language model's.

use crate::Message;
use crate::judge::Judge;
use crate::models::ModelSettings;
use crate::retrieve::{GraphSettings, Retriever};

/// Everything that decides the findings, and where models and their outputs are kept.
#[derive(Clone, Debug)]
pub struct Settings {
    /// How candidates are found.
    pub retriever: Retriever,
    /// Exactly this many neighbours for each requirement. With `None`, the number depends on how close they are.
    pub neighbours: Option<usize>,
    /// The parameters of graph retrieval.
    pub graph: GraphSettings,
    /// How candidates are judged.
    pub judge: Judge,
    /// Findings with a lower confidence are dropped.
    pub min_confidence: f32,
    /// The embedding model and the entailment model.
    pub models: ModelSettings,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            retriever: Retriever::default(),
            neighbours: None,
            graph: GraphSettings::default(),
            judge: Judge::default(),
            min_confidence: 0.5,
            models: ModelSettings::default(),
        }
    }
}

impl Settings {
    /// Refuses a setting that is out of range.
    pub fn validate(&self) -> Result<(), Message> {
        Message::unless_all([
            ((0.0..=1.0).contains(&self.min_confidence), "the minimum confidence must lie between 0 and 1"),
            (self.neighbours != Some(0), "k, the number of neighbours, must be at least 1"),
        ])?;
        self.graph.validate()
    }

    /// The name and value of each setting that bears on the findings. The models are reported apart.
    pub fn summary(&self) -> Vec<(&'static str, String)> {
        let mut summary = vec![
            ("retriever", self.retriever.to_string()),
            ("judge", self.judge.to_string()),
            ("min-confidence", self.min_confidence.to_string()),
        ];
        summary.extend(self.neighbours.map(|k| ("k", k.to_string())));
        if self.retriever.has_graph() {
            summary.extend(self.graph.summary());
        }
        summary
    }

    /// Whether a check with these settings needs any model.
    pub fn uses_models(&self) -> bool {
        self.uses_vectors() || self.judge != Judge::Rules
    }

    pub(crate) fn uses_vectors(&self) -> bool {
        self.retriever.has_vectors() || self.judge == Judge::Cascade
    }
}
