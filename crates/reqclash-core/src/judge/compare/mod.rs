//! Compares two clauses: which of their words correspond, and whether their conditions can hold together.

pub(super) mod align;
mod clause;
mod comparison;
mod embeddings;
mod situation;

pub(super) use align::Aligner;
pub(super) use clause::ResolvedClause;
pub use clause::{MAX_WORDS, has_overlong_clause};
pub(super) use comparison::Comparison;
pub(super) use embeddings::Embeddings;
