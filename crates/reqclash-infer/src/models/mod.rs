//! The architectures, each a thin arrangement of [`layers`](crate::layers) under its tensors' names.

mod bart;
mod bert;
mod block;
mod t5;

pub(crate) use bart::BartClassifier;
pub(crate) use bert::Bert;
pub(crate) use t5::{Prompt, Reply, T5};
