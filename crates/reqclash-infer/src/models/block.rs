//! The transformer layer that BERT, MPNet, DeBERTa and BART have in common, under different names.
//!
//! Each sublayer's result is added to its input, and the sum is normalised.

use std::num::NonZeroUsize;

use rayon::prelude::*;

use crate::batch::Spans;
use crate::files::CONFIG;
use crate::layers::{Attention, DistanceTables, FeedForward, LayerNorm, Mask, Sequences};
use crate::matrix::Matrix;
use crate::weights::Scope;
use crate::{Error, ModelFiles};

/// The sizes of a stack of blocks, from a model's configuration.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub(super) layers: NonZeroUsize,
    pub(super) width: NonZeroUsize,
    pub(super) inner_width: NonZeroUsize,
    pub(super) heads: NonZeroUsize,
    pub(super) epsilon: f32,
}

impl Shape {
    /// Refuses a configuration that a [`Block`] cannot follow.
    pub(super) fn checked(self, files: &ModelFiles, activation: &str) -> Result<Self, Error> {
        if activation != "gelu" {
            return Err(files.unsupported(format!("the activation `{activation}`"), "`gelu`"));
        }
        if self.width.get() % self.heads != 0 {
            let reason = format!("{} heads do not divide a width of {}", self.heads, self.width);
            return Err(Error::damaged(&files.path(CONFIG), reason));
        }
        Ok(self)
    }

    pub(super) fn norm(self, scope: &Scope<'_>) -> Result<LayerNorm, Error> {
        LayerNorm::load(scope, self.width.get(), self.epsilon)
    }

    /// Loads the numbered layers in parallel. Of several faults, reports the earliest layer's.
    pub(super) fn stack<T: Send>(
        self,
        scope: &Scope<'_>,
        load: impl Fn(&Scope<'_>) -> Result<T, Error> + Sync,
    ) -> Result<Vec<T>, Error> {
        // A damaged count must give an error about a missing tensor, and not a huge allocation.
        let count = self.layers.get().min(scope.tensor_count() + 1);
        let layers: Vec<_> = (0..count).into_par_iter().with_max_len(1).map(|i| load(&scope.at(i))).collect();
        layers.into_iter().collect()
    }
}

/// Where an architecture keeps the tensors of one attention sublayer.
pub(super) struct AttentionNames {
    /// Query, key, value and output.
    pub(super) projections: [&'static str; 4],
    pub(super) norm: &'static str,
}

/// Where an architecture keeps the tensors of one block.
pub(super) struct BlockNames {
    pub(super) attention: AttentionNames,
    pub(super) feed_forward: [&'static str; 2],
    pub(super) norm: &'static str,
}

pub(super) struct AttentionSublayer {
    attention: Attention,
    norm: LayerNorm,
}

impl AttentionSublayer {
    pub(super) fn load(scope: &Scope<'_>, names: &AttentionNames, shape: Shape) -> Result<Self, Error> {
        Ok(Self {
            attention: Attention::load(scope, names.projections, shape.width.get(), shape.heads.get())?,
            norm: shape.norm(&scope.at(names.norm))?,
        })
    }

    pub(super) fn distance_tables(
        &self,
        scope: &Scope<'_>,
        name: &str,
        distances: &Matrix,
    ) -> Result<DistanceTables, Error> {
        self.attention.distance_tables(scope, name, distances)
    }

    pub(super) fn apply(&self, from: Sequences<'_>, to: Sequences<'_>, mask: Mask<'_>) -> Matrix {
        self.norm.apply_to_sum(self.attention.apply(from, to, mask), from.rows)
    }
}

/// Self-attention, then a feed-forward network. A decoder attends to its encoder between the two.
pub(super) struct Block {
    pub(super) self_attention: AttentionSublayer,
    feed_forward: FeedForward,
    norm: LayerNorm,
}

impl Block {
    pub(super) fn load(scope: &Scope<'_>, names: &BlockNames, shape: Shape) -> Result<Self, Error> {
        Ok(Self {
            self_attention: AttentionSublayer::load(scope, &names.attention, shape)?,
            feed_forward: FeedForward::load(
                scope,
                names.feed_forward,
                shape.width.get(),
                shape.inner_width.get(),
            )?,
            norm: shape.norm(&scope.at(names.norm))?,
        })
    }

    /// The whole block, as an encoder runs it.
    pub(super) fn encode(&self, rows: &Matrix, spans: &Spans, mask: Mask<'_>) -> Matrix {
        let sequences = Sequences { rows, spans };
        self.feed_forward(&self.self_attention.apply(sequences, sequences, mask))
    }

    pub(super) fn feed_forward(&self, rows: &Matrix) -> Matrix {
        self.norm.apply_to_sum(self.feed_forward.apply(rows), rows)
    }
}
