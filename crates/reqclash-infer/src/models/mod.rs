//! The architectures, each of which combines [`layers`](crate::layers) and names their tensors.

mod bart;
mod bert;
mod block;
mod deberta;
mod t5;

pub(crate) use bart::BartClassifier;
pub(crate) use bert::Bert;
pub(crate) use deberta::DebertaClassifier;
pub(crate) use t5::{Prompt, Reply, T5};

use crate::Error;
use crate::batch::Batch;
use crate::matrix::Matrix;

/// A model that gives a whole sequence a score for each of some labels.
pub(crate) trait Classifier: Send + Sync {
    /// The most tokens in a sequence.
    fn window(&self) -> usize;

    /// A row for each sequence, with a score for each label.
    fn logits(&self, batch: &Batch) -> Result<Matrix, Error>;
}
