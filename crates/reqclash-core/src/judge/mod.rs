//! Is a pair a finding?
//!
//! Start at [`Cascade`], which orders the steps. Each step adds its result to the pair's [`Judgement`].
//!
//! - `compare` lines two clauses up word by word, and finds whether their conditions can hold together.
//! - `rules` propose a verdict, with the words that show it.
//! - `features` turn that into numbers, and `evidence` gathers all three for a pair.
//! - `decide` has the steps that lead from the evidence to a verdict.
//! - `wording` turns a judgement into a [`Finding`](crate::Finding).

mod cascade;
mod compare;
mod decide;
mod evidence;
mod families;
mod features;
mod judgement;
mod probabilities;
mod rules;
#[cfg(test)]
mod test_support;
mod wording;

pub use cascade::{Cascade, Judge};
pub use compare::{MAX_WORDS, has_overlong_clause};
pub use decide::classifier::{Classifier, Classifiers, FittedWith};
pub use evidence::{Comparer, Evidence, NeutralReason};
pub use features::Features;
pub use judgement::{Conclusion, Entailed, Judgement, LargeModel, Override, Score, Settlement, StepResult};
pub use probabilities::{CLASSES, VerdictProbabilities};
pub use wording::are_copies_reported;
