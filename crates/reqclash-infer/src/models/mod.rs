//! The architectures, each of which combines [`layers`](crate::layers) and names their tensors.

mod bart;
mod bert;
mod block;
mod t5;

pub(crate) use bart::BartClassifier;
pub(crate) use bert::Bert;
pub(crate) use t5::{Prompt, Reply, T5};
