//! The steps that lead from a pair's evidence to its verdict. [`Cascade`](super::Cascade) puts them in order.

pub(super) mod classifier;
pub(super) mod entailment;
pub(super) mod language_model;
mod model_input;
pub(super) mod overrides;
pub(super) mod routing;
