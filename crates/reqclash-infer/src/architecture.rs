//! The families of model that this crate can run, and the task that each performs.

use strum::{Display, EnumString};

/// What a model computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// See [`Embedder`](crate::Embedder).
    Embedding,
    /// See [`Entailer`](crate::Entailer).
    Entailment,
    /// See [`Generator`](crate::Generator).
    Generation,
}

/// A family of models. It is parsed and shown as `model_type` in `config.json` spells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Architecture {
    Bert,
    MpNet,
    Bart,
    #[strum(serialize = "deberta-v2")]
    Deberta,
    T5,
}

impl Architecture {
    /// Every architecture, as an error message lists them.
    pub(crate) const SUPPORTED: &str =
        "`bert` and `mpnet` for embedding, `deberta-v2` and `bart` for entailment, `t5` for generation";

    pub(crate) fn task(self) -> Task {
        match self {
            Self::Bert | Self::MpNet => Task::Embedding,
            Self::Bart | Self::Deberta => Task::Entailment,
            Self::T5 => Task::Generation,
        }
    }
}
