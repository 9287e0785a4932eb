//! What a user may choose about the search of the graph, which is the paper's Algorithm 1.

use crate::Message;

/// What one shared entity counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Weighting {
    /// One, as in the paper's Equation 1.
    Uniform,
    /// One over the number of statements that have it, as the paper suggests for dense graphs.
    #[default]
    InverseFrequency,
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

impl GraphSettings {
    pub(crate) fn validate(&self) -> Result<(), Message> {
        let is_weight = |weight: f32| weight.is_finite() && weight >= 0.0;
        Message::unless_all([
            (self.hops > 0, "the number of hops must be at least 1"),
            (
                [self.alpha, self.beta, self.gamma].into_iter().all(is_weight),
                "alpha, beta and gamma must be finite, and zero or more",
            ),
        ])
    }

    pub(crate) fn summary(&self) -> [(&'static str, String); 5] {
        [
            ("alpha", self.alpha.to_string()),
            ("beta", self.beta.to_string()),
            ("gamma", self.gamma.to_string()),
            ("hops", self.hops.to_string()),
            ("weighting", self.weighting.to_string()),
        ]
    }
}
