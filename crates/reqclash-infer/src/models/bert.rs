//! The BERT encoder, and MPNet, which is BERT with a relative position bias and no token types.

use std::num::NonZeroUsize;

use rayon::prelude::*;
use serde::Deserialize;

use super::block::{AttentionNames, Block, BlockNames, Shape};
use crate::architecture::Architecture;
use crate::batch::Batch;
use crate::files::CONFIG;
use crate::layers::{EmbeddingTable, LayerNorm, Mask, relative_bias};
use crate::matrix::{Matrix, add};
use crate::weights::Weights;
use crate::{Error, ModelFiles, Precision};

/// MPNet's position table begins with two unused rows.
const MPNET_FIRST_POSITION: usize = 2;
/// What transformers assumes for a configuration without `layer_norm_eps`.
const DEFAULT_EPSILON: f32 = 1e-12;
/// What transformers assumes for a configuration without `type_vocab_size`.
const DEFAULT_TOKEN_TYPES: usize = 2;

pub(super) const BERT: BlockNames = BlockNames {
    attention: AttentionNames {
        projections: [
            "attention.self.query",
            "attention.self.key",
            "attention.self.value",
            "attention.output.dense",
        ],
        norm: "attention.output.LayerNorm",
    },
    feed_forward: ["intermediate.dense", "output.dense"],
    norm: "output.LayerNorm",
};

const MPNET: BlockNames = BlockNames {
    attention: AttentionNames {
        projections: ["attention.attn.q", "attention.attn.k", "attention.attn.v", "attention.attn.o"],
        norm: "attention.LayerNorm",
    },
    ..BERT
};

#[derive(Deserialize)]
struct Config {
    vocab_size: usize,
    hidden_size: NonZeroUsize,
    intermediate_size: NonZeroUsize,
    num_hidden_layers: NonZeroUsize,
    num_attention_heads: NonZeroUsize,
    max_position_embeddings: usize,
    hidden_act: String,
    layer_norm_eps: Option<f32>,
    type_vocab_size: Option<usize>,
    position_embedding_type: Option<String>,
}

pub(crate) struct Bert {
    words: EmbeddingTable,
    positions: EmbeddingTable,
    first_position: usize,
    norm: LayerNorm,
    blocks: Vec<Block>,
    variant: Variant,
    width: usize,
    window: usize,
}

enum Variant {
    /// Every token is of the first type, since a text is embedded alone.
    Bert {
        token_type: Matrix,
    },
    MpNet {
        biases: Vec<Vec<f32>>,
    },
}

impl Bert {
    pub(crate) fn load(files: &ModelFiles, precision: Precision) -> Result<Self, Error> {
        let (names, first_position) = match files.architecture() {
            Architecture::Bert => (&BERT, 0),
            Architecture::MpNet => (&MPNET, MPNET_FIRST_POSITION),
            other => {
                let found = format!("the architecture `{other}`");
                return Err(files.unsupported(found, "`bert` and `mpnet` for embedding"));
            }
        };
        let config: Config = files.json(CONFIG)?;
        if let Some(kind) = config.position_embedding_type.filter(|kind| kind != "absolute") {
            return Err(files.unsupported(format!("the position embedding `{kind}`"), "`absolute`"));
        }
        let shape = Shape {
            layers: config.num_hidden_layers,
            width: config.hidden_size,
            inner_width: config.intermediate_size,
            heads: config.num_attention_heads,
            epsilon: config.layer_norm_eps.unwrap_or(DEFAULT_EPSILON),
        }
        .checked(files, &config.hidden_act)?;
        let width = shape.width.get();
        let window = config.max_position_embeddings.saturating_sub(first_position);

        let weights = Weights::open(files, precision)?;
        let (embeddings, encoder) = (weights.root().at("embeddings"), weights.root().at("encoder"));
        let table = |name, height| EmbeddingTable::load(&embeddings.at(name), height, width);
        Ok(Self {
            words: table("word_embeddings", config.vocab_size)?,
            positions: table("position_embeddings", config.max_position_embeddings)?,
            first_position,
            norm: shape.norm(&embeddings.at("LayerNorm"))?,
            blocks: shape.stack(&encoder.at("layer"), |layer| Block::load(layer, names, shape))?,
            variant: if files.architecture() == Architecture::MpNet {
                let scope = encoder.at("relative_attention_bias");
                Variant::MpNet { biases: relative_bias(&scope, shape.heads.get(), window)? }
            } else {
                let types =
                    table("token_type_embeddings", config.type_vocab_size.unwrap_or(DEFAULT_TOKEN_TYPES))?;
                Variant::Bert { token_type: types.look_up([0])? }
            },
            width,
            window,
        })
    }

    pub(crate) fn width(&self) -> usize {
        self.width
    }

    /// The most tokens in a sequence.
    pub(crate) fn window(&self) -> usize {
        self.window
    }

    /// The last layer's row for each token.
    pub(crate) fn encode(&self, batch: &Batch) -> Result<Matrix, Error> {
        let mut words = self.words.look_up(batch.tokens.iter().map(|&token| token as usize))?;
        let mask = match &self.variant {
            Variant::Bert { token_type } => {
                words.par_rows_mut().for_each(|row| add(row, token_type.values()));
                Mask::All
            }
            Variant::MpNet { biases } => Mask::Biased(biases),
        };
        let positions = self.positions.look_up_positions(batch, self.first_position)?;
        let embedded = self.norm.apply_to_sum(words, &positions);
        Ok(self.blocks.iter().fold(embedded, |rows, block| block.encode(&rows, &batch.spans, mask)))
    }
}
