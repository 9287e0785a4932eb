//! DeBERTa-v3 as a sequence classifier.
//!
//! It is BERT without absolute positions. In their place, each attention score has two more terms, for the query's
//! content against the distance to the key and for the key's content against that distance.

use std::num::NonZeroUsize;

use rten_vecmath::Gelu;
use serde::Deserialize;

use super::Classifier;
use super::bert::BERT;
use super::block::{AttentionNames, Block, BlockNames, Shape};
use crate::batch::{Batch, Spans};
use crate::files::CONFIG;
use crate::kernels::cpu;
use crate::layers::{DistanceTables, EmbeddingTable, LayerNorm, Linear, Mask, Sequences};
use crate::matrix::Matrix;
use crate::weights::Weights;
use crate::{Error, ModelFiles, Precision};

/// Each layer keeps two projections of every distance within the window, which takes 56 MB in the base model.
const MAX_WINDOW: usize = 384;
/// Most pairs are no longer than this. They have smaller tables of their own, which span fewer pages of memory and so
/// make attention a fifth faster.
const SHORT_WINDOW: usize = 112;

const BLOCK: BlockNames = BlockNames {
    attention: AttentionNames {
        projections: [
            "attention.self.query_proj",
            "attention.self.key_proj",
            "attention.self.value_proj",
            "attention.output.dense",
        ],
        ..BERT.attention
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
    max_position_embeddings: NonZeroUsize,
    hidden_act: String,
    layer_norm_eps: f32,
    position_buckets: usize,
}

/// The settings that make a `deberta-v2` model a DeBERTa-v3, with each one's value.
fn version_3() -> [(&'static str, serde_json::Value); 8] {
    [
        ("relative_attention", true.into()),
        ("share_att_key", true.into()),
        ("position_biased_input", false.into()),
        ("max_relative_positions", (-1).into()),
        ("type_vocab_size", 0.into()),
        ("norm_rel_ebd", "layer_norm".into()),
        ("pooler_hidden_act", "gelu".into()),
        ("pos_att_type", ["p2c", "c2p"].into()),
    ]
}

pub(crate) struct DebertaClassifier {
    words: EmbeddingTable,
    norm: LayerNorm,
    /// The tables are for the short window and for the whole one.
    layers: Vec<(Block, [DistanceTables; 2])>,
    pooler: Linear,
    scores: Linear,
    window: usize,
}

impl DebertaClassifier {
    pub(crate) fn load(files: &ModelFiles, precision: Precision, labels: usize) -> Result<Self, Error> {
        let settings: serde_json::Value = files.json(CONFIG)?;
        if let Some((name, _)) = version_3().iter().find(|(name, value)| settings[name] != *value) {
            return Err(files.unsupported(format!("`{name}` set to {}", settings[name]), "DeBERTa-v3"));
        }
        let config: Config = files.json(CONFIG)?;
        let shape = Shape {
            layers: config.num_hidden_layers,
            width: config.hidden_size,
            inner_width: config.intermediate_size,
            heads: config.num_attention_heads,
            epsilon: config.layer_norm_eps,
        }
        .checked(files, &config.hidden_act)?;
        let (width, positions) = (shape.width.get(), config.max_position_embeddings.get());
        let window = positions.min(MAX_WINDOW);

        let weights = Weights::open(files, precision)?;
        let (root, model) = (weights.root(), weights.root().at("deberta"));
        let (embeddings, encoder) = (model.at("embeddings"), model.at("encoder"));
        let buckets = config.position_buckets;
        let table = EmbeddingTable::load(&encoder.at("rel_embeddings"), buckets.saturating_mul(2), width)?;
        let norm = shape.norm(&encoder.at("LayerNorm"))?;
        let distances = |window: usize| {
            let reach = window.cast_signed() - 1;
            Ok::<_, Error>(norm.apply(table.look_up((-reach..=reach).map(|it| row(it, buckets, positions)))?))
        };
        let (short, whole) = (distances(window.min(SHORT_WINDOW))?, distances(window)?);
        Ok(Self {
            words: EmbeddingTable::load(&embeddings.at("word_embeddings"), config.vocab_size, width)?,
            norm: shape.norm(&embeddings.at("LayerNorm"))?,
            layers: shape.stack(&encoder.at("layer"), |layer| {
                let block = Block::load(layer, &BLOCK, shape)?;
                let tables = |name, rows| block.self_attention.distance_tables(layer, name, rows);
                let tables = [tables("short-distances", &short)?, tables("distances", &whole)?];
                Ok((block, tables))
            })?,
            pooler: Linear::load(&root.at("pooler.dense"), width, width)?,
            scores: Linear::load(&root.at("classifier"), width, labels)?,
            window,
        })
    }
}

impl Classifier for DebertaClassifier {
    fn window(&self) -> usize {
        self.window
    }

    /// The last layer computes only each sequence's first row.
    fn logits(&self, batch: &Batch) -> Result<Matrix, Error> {
        let spans = &batch.spans;
        let mut rows = self.norm.apply(self.words.look_up(batch.tokens.iter().map(|&it| it as usize))?);
        let is_long = spans.iter().any(|span| span.len() > SHORT_WINDOW);
        let ((last, tables), earlier) = self.layers.split_last().expect("a stack has at least one layer");
        for (block, tables) in earlier {
            rows = block.encode(&rows, spans, Mask::Disentangled(&tables[usize::from(is_long)]));
        }
        let firsts = Sequences {
            rows: &rows.select(spans.iter().map(|span| span.start)),
            spans: &Spans::from_lengths(spans.iter().map(|_| 1)),
        };
        let all = Sequences { rows: &rows, spans };
        let attended =
            last.self_attention.apply(firsts, all, Mask::Disentangled(&tables[usize::from(is_long)]));
        let mut pooled = self.pooler.apply(&last.feed_forward(&attended));
        cpu::map(Gelu {}, pooled.values_mut());
        Ok(self.scores.apply(&pooled))
    }
}

/// The row of the position table for a query that stands `distance` tokens after its key. In each direction, half of
/// the `buckets` hold one distance each, and the others share the rest on a logarithmic scale.
fn row(distance: isize, buckets: usize, positions: usize) -> usize {
    let (exact, length) = ((buckets / 2) as f32, distance.unsigned_abs() as f32);
    let far =
        || ((length / exact).ln() / ((positions - 1) as f32 / exact).ln() * (exact - 1.0)).ceil() + exact;
    let bucket = if length <= exact { length } else { far() };
    buckets.saturating_add_signed(distance.signum().saturating_mul(bucket as isize))
}
