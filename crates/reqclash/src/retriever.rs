//! The choice of a retriever. The core's own type has methods that are not to be promised.

use std::fmt;

use reqclash_core::Retrieval;

/// How candidate pairs are found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Retriever {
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

impl Retriever {
    pub(crate) fn retrieval(self) -> Retrieval {
        match self {
            Self::Hybrid => Retrieval::Hybrid,
            Self::Graph => Retrieval::Graph,
            Self::Vector => Retrieval::Vector,
            Self::AllPairs => Retrieval::AllPairs,
        }
    }
}

/// As the value of its flag.
impl fmt::Display for Retriever {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Hybrid => "hybrid",
            Self::Graph => "graph",
            Self::Vector => "vector",
            Self::AllPairs => "all-pairs",
        })
    }
}
