//! The architectures, each a thin arrangement of [`layers`](crate::layers) under its tensors' names.

mod bart;
mod bert;
mod block;

pub(crate) use bart::BartClassifier;
pub(crate) use bert::Bert;
