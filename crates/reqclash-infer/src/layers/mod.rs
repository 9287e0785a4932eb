//! The parts that transformers share. A model is a choice of these, and the names of their tensors.

mod attention;
mod feed_forward;
mod linear;
mod norm;
mod relative_bias;
mod table;

pub(crate) use attention::{Attention, Memory, Sequences};
pub(crate) use feed_forward::{FeedForward, GatedFeedForward};
pub(crate) use linear::Linear;
pub(crate) use norm::{LayerNorm, RmsNorm};
pub(crate) use relative_bias::{BUCKETS, FARTHEST, causal_bias, relative_bias};
pub(crate) use table::Table;

pub(crate) use crate::kernels::attention::View;
