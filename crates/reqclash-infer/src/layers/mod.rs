//! The parts that transformers share. A model combines some of these, and names their tensors.

mod attention;
mod feed_forward;
mod linear;
mod norm;
mod relative_bias;
mod table;

pub(crate) use attention::{Attention, KeyValueCache, Sequences};
pub(crate) use feed_forward::{FeedForward, GatedFeedForward};
pub(crate) use linear::Linear;
pub(crate) use norm::{LayerNorm, RmsNorm};
pub(crate) use relative_bias::{BUCKETS, MAX_DISTANCE, causal_bias, relative_bias};
pub(crate) use table::EmbeddingTable;

pub(crate) use crate::kernels::attention::{DistanceTables, Mask};
