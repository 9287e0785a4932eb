//! What a user may choose about Algorithm 1.

use std::fmt;

/// What one shared entity counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Weighting {
    /// One, as in the paper's Equation 1.
    Uniform,
    /// One over the number of statements that have it, as the paper suggests for dense graphs.
    #[default]
    InverseFrequency,
}

/// As the value of its flag.
impl fmt::Display for Weighting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Uniform => "uniform",
            Self::InverseFrequency => "inverse-frequency",
        })
    }
}

/// The parameters of Algorithm 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GraphSettings {
    /// The weight of shared entities.
    pub alpha: f32,
    /// The weight of the roles in which an entity is shared.
    pub beta: f32,
    /// The weight of nearness in the graph.
    pub gamma: f32,
    /// How many entities a path may pass through.
    pub hops: usize,
    /// What one entity counts.
    pub weighting: Weighting,
}

impl Default for GraphSettings {
    fn default() -> Self {
        Self { alpha: 1.0, beta: 0.5, gamma: 0.25, hops: 1, weighting: Weighting::default() }
    }
}
