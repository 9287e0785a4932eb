//! The choices that a check leaves open.

use std::fmt;
use std::path::PathBuf;

use crate::cache;
use crate::retrieve::GraphSettings;

/// How candidate pairs are found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Retrieval {
    /// The knowledge graph and the sentence vectors together.
    #[default]
    Hybrid,
    /// The knowledge graph, which needs no model.
    Graph,
    /// The sentence vectors.
    Vector,
    /// Every pair.
    AllPairs,
}

impl Retrieval {
    /// Whether it searches the knowledge graph.
    pub fn has_graph(self) -> bool {
        matches!(self, Self::Hybrid | Self::Graph)
    }

    /// Whether it searches the sentence vectors.
    pub fn has_vectors(self) -> bool {
        matches!(self, Self::Hybrid | Self::Vector)
    }
}

/// How candidate pairs are judged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Judge {
    /// Alignment and rules, then the entailment model for what stays in doubt.
    #[default]
    Cascade,
    /// Alignment and rules, which need no model.
    Rules,
    /// The entailment model on every candidate. It is slow, and takes look-alikes for conflicts.
    Nli,
    /// A language model on every candidate, as in the paper.
    Slm,
}

/// As the value of its flag.
impl fmt::Display for Judge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Cascade => "cascade",
            Self::Rules => "rules",
            Self::Nli => "nli",
            Self::Slm => "slm",
        })
    }
}

/// Everything that decides the findings, and where models and results are kept.
#[derive(Clone, Debug)]
pub struct Settings {
    /// How candidates are found.
    pub retrieval: Retrieval,
    /// Exactly this many neighbours for each requirement, where `None` adapts to its surroundings.
    pub neighbours: Option<usize>,
    /// The parameters of graph retrieval.
    pub graph: GraphSettings,
    /// How candidates are judged.
    pub judge: Judge,
    /// Whether the cascade goes on to the entailment model. Off, it shows what that step adds.
    pub entails: bool,
    /// Findings below this are dropped.
    pub min_confidence: f32,

    /// A name on the hub, or a folder.
    pub embedding_model: String,
    /// A name on the hub, or a folder.
    pub entailment_model: String,
    /// Whether downloads are switched off.
    pub offline: bool,
    /// The folder for the models' outputs, or `None` to keep none.
    pub cache: Option<PathBuf>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            retrieval: Retrieval::default(),
            neighbours: None,
            graph: GraphSettings::default(),
            judge: Judge::default(),
            entails: true,
            min_confidence: 0.5,

            embedding_model: "sentence-transformers/all-MiniLM-L6-v2".to_owned(),
            entailment_model: "facebook/bart-large-mnli".to_owned(),
            offline: false,
            cache: cache::default_folder(),
        }
    }
}

impl Settings {
    pub(crate) fn uses_vectors(&self) -> bool {
        self.retrieval.has_vectors() || self.judge == Judge::Cascade
    }

    pub(crate) fn uses_models(&self) -> bool {
        self.uses_vectors() || self.judge != Judge::Rules
    }
}
