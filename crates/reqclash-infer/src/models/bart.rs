//! BART as a sequence classifier.
//!
//! The encoder reads the sequence, the decoder reads it again shifted right by one position, and a small head
//! scores the decoder's last row.

use std::iter;
use std::num::NonZeroUsize;

use serde::Deserialize;

use super::Classifier;
use super::block::{AttentionNames, AttentionSublayer, Block, BlockNames, Shape};
use crate::batch::{Batch, Spans};
use crate::files::CONFIG;
use crate::layers::{EmbeddingTable, LayerNorm, Linear, Mask, Sequences};
use crate::matrix::Matrix;
use crate::weights::{Scope, Weights};
use crate::{Error, ModelFiles, Precision};

/// BART's position tables begin with two unused rows.
const FIRST_POSITION: usize = 2;
/// BART's configuration has no setting for this, so PyTorch's default applies.
const EPSILON: f32 = 1e-5;

const BLOCK: BlockNames = BlockNames {
    attention: AttentionNames {
        projections: ["self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj", "self_attn.out_proj"],
        norm: "self_attn_layer_norm",
    },
    feed_forward: ["fc1", "fc2"],
    norm: "final_layer_norm",
};

const CROSS_ATTENTION: AttentionNames = AttentionNames {
    projections: [
        "encoder_attn.q_proj",
        "encoder_attn.k_proj",
        "encoder_attn.v_proj",
        "encoder_attn.out_proj",
    ],
    norm: "encoder_attn_layer_norm",
};

#[derive(Deserialize)]
struct Config {
    vocab_size: usize,
    d_model: NonZeroUsize,
    encoder_layers: NonZeroUsize,
    encoder_ffn_dim: NonZeroUsize,
    encoder_attention_heads: NonZeroUsize,
    decoder_layers: NonZeroUsize,
    decoder_ffn_dim: NonZeroUsize,
    decoder_attention_heads: NonZeroUsize,
    max_position_embeddings: usize,
    activation_function: String,
    decoder_start_token_id: u32,
    #[serde(default)]
    scale_embedding: bool,
}

pub(crate) struct BartClassifier {
    words: EmbeddingTable,
    encoder: Stack<Block>,
    decoder: Stack<DecoderBlock>,
    dense: Linear,
    scores: Linear,
    start_token: u32,
    window: usize,
}

impl BartClassifier {
    pub(crate) fn load(files: &ModelFiles, precision: Precision, labels: usize) -> Result<Self, Error> {
        let config: Config = files.json(CONFIG)?;
        if config.scale_embedding {
            return Err(files.unsupported("`scale_embedding` set", "BART with unscaled embeddings"));
        }
        let shape = |layers, inner_width, heads| {
            Shape { layers, width: config.d_model, inner_width, heads, epsilon: EPSILON }
                .checked(files, &config.activation_function)
        };
        let encoder = shape(config.encoder_layers, config.encoder_ffn_dim, config.encoder_attention_heads)?;
        let decoder = shape(config.decoder_layers, config.decoder_ffn_dim, config.decoder_attention_heads)?;
        let (width, window) = (config.d_model.get(), config.max_position_embeddings);

        let weights = Weights::open(files, precision)?;
        let (model, head) = (weights.root().at("model"), weights.root().at("classification_head"));
        // The word table has three names, and a file keeps whichever its writer chose.
        let words = ["encoder.embed_tokens", "decoder.embed_tokens"].map(|name| model.at(name));
        let words = words.into_iter().find(|scope| scope.has("weight")).unwrap_or_else(|| model.at("shared"));
        Ok(Self {
            dense: Linear::load(&head.at("dense"), width, width)?,
            scores: Linear::load(&head.at("out_proj"), width, labels)?,
            words: EmbeddingTable::load(&words, config.vocab_size, width)?,
            encoder: Stack::load(&model.at("encoder"), encoder, window, |at| {
                Block::load(at, &BLOCK, encoder)
            })?,
            decoder: Stack::load(&model.at("decoder"), decoder, window, |at| {
                DecoderBlock::load(at, decoder)
            })?,
            start_token: config.decoder_start_token_id,
            window,
        })
    }

    fn encode(&self, batch: &Batch) -> Result<Matrix, Error> {
        let words = self.words.look_up(batch.tokens.iter().map(|&token| token as usize))?;
        let rows = self.encoder.embed(words, batch)?;
        Ok(self.encoder.blocks.iter().fold(rows, |rows, block| block.encode(&rows, &batch.spans, Mask::All)))
    }

    /// The decoder's last row for each sequence. The last layer computes no other.
    fn decode(&self, batch: &Batch, encoded: &Matrix) -> Result<Matrix, Error> {
        let spans = &batch.spans;
        let encoded = Sequences { rows: encoded, spans };
        let shifted = spans
            .iter()
            .flat_map(|span| iter::once(&self.start_token).chain(&batch.tokens[span.start..span.end - 1]));
        let mut rows =
            self.decoder.embed(self.words.look_up(shifted.map(|&token| token as usize))?, batch)?;

        let (last, earlier) = self.decoder.blocks.split_last().expect("a stack has at least one layer");
        for block in earlier {
            let all = Sequences { rows: &rows, spans };
            rows = block.apply(all, all, encoded);
        }
        let ends = Sequences {
            rows: &rows.select(spans.iter().map(|span| span.end - 1)),
            spans: &Spans::from_lengths(spans.iter().map(|_| 1)),
        };
        Ok(last.apply(ends, Sequences { rows: &rows, spans }, encoded))
    }
}

impl Classifier for BartClassifier {
    fn window(&self) -> usize {
        self.window
    }

    fn logits(&self, batch: &Batch) -> Result<Matrix, Error> {
        let mut hidden = self.dense.apply(&self.decode(batch, &self.encode(batch)?)?);
        hidden.values_mut().iter_mut().for_each(|value| *value = value.tanh());
        Ok(self.scores.apply(&hidden))
    }
}

/// The encoder or the decoder.
struct Stack<B> {
    positions: EmbeddingTable,
    norm: LayerNorm,
    blocks: Vec<B>,
}

impl<B: Send> Stack<B> {
    fn load(
        scope: &Scope<'_>,
        shape: Shape,
        window: usize,
        block: impl Fn(&Scope<'_>) -> Result<B, Error> + Sync,
    ) -> Result<Self, Error> {
        let positions = window.saturating_add(FIRST_POSITION);
        Ok(Self {
            positions: EmbeddingTable::load(&scope.at("embed_positions"), positions, shape.width.get())?,
            norm: shape.norm(&scope.at("layernorm_embedding"))?,
            blocks: shape.stack(&scope.at("layers"), block)?,
        })
    }

    fn embed(&self, words: Matrix, batch: &Batch) -> Result<Matrix, Error> {
        Ok(self.norm.apply_to_sum(words, &self.positions.look_up_positions(batch, FIRST_POSITION)?))
    }
}

struct DecoderBlock {
    block: Block,
    cross_attention: AttentionSublayer,
}

impl DecoderBlock {
    fn load(scope: &Scope<'_>, shape: Shape) -> Result<Self, Error> {
        Ok(Self {
            block: Block::load(scope, &BLOCK, shape)?,
            cross_attention: AttentionSublayer::load(scope, &CROSS_ATTENTION, shape)?,
        })
    }

    /// The new rows for `wanted`, which are the last rows of each sequence in `all`.
    fn apply(&self, wanted: Sequences<'_>, all: Sequences<'_>, encoded: Sequences<'_>) -> Matrix {
        let rows = self.block.self_attention.apply(wanted, all, Mask::Causal);
        let rows = self.cross_attention.apply(Sequences { rows: &rows, ..wanted }, encoded, Mask::All);
        self.block.feed_forward(&rows)
    }
}
