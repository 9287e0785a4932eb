//! T5 in its gated form, as in Flan-T5: an encoder reads the prompt, and a decoder writes the reply.
//!
//! Each sublayer reads a normalised copy of the rows, and adds its result to the rows themselves.
//! Positions enter only as a bias on attention, which the first layer of a stack holds for all.

use std::num::NonZeroUsize;

use serde::Deserialize;

use super::block::Shape;
use crate::batch::Batch;
use crate::files::CONFIG;
use crate::layers::{
    Attention, BUCKETS, EmbeddingTable, GatedFeedForward, KeyValueCache, Linear, MAX_DISTANCE, Mask, RmsNorm,
    Sequences, causal_bias, relative_bias,
};
use crate::matrix::{Matrix, add};
use crate::weights::{Scope, Weights};
use crate::{Error, ModelFiles, Precision};

const POSITION_BIAS: &str = "block.0.layer.0.SelfAttention.relative_attention_bias";

#[derive(Deserialize)]
struct Config {
    vocab_size: NonZeroUsize,
    d_model: NonZeroUsize,
    d_kv: NonZeroUsize,
    d_ff: NonZeroUsize,
    num_heads: NonZeroUsize,
    num_layers: NonZeroUsize,
    num_decoder_layers: Option<NonZeroUsize>,
    layer_norm_epsilon: f32,
    feed_forward_proj: Option<String>,
    tie_word_embeddings: Option<bool>,
    scale_decoder_outputs: Option<bool>,
    relative_attention_num_buckets: Option<usize>,
    relative_attention_max_distance: Option<usize>,
    decoder_start_token_id: u32,
    eos_token_id: u32,
}

impl Config {
    /// Refuses a configuration that [`T5`] cannot follow.
    fn checked(self, files: &ModelFiles) -> Result<Self, Error> {
        let activation = self.feed_forward_proj.as_deref().unwrap_or("relu");
        if activation != "gated-gelu" {
            let found = format!("the activation `{activation}`");
            return Err(files.unsupported(found, "`gated-gelu`, as in Flan-T5"));
        }
        if self.scale_decoder_outputs.or(self.tie_word_embeddings).unwrap_or(true) {
            return Err(files.unsupported("a head tied to its embeddings", "an untied head, as in Flan-T5"));
        }
        let buckets = self.relative_attention_num_buckets.unwrap_or(BUCKETS);
        let max_distance = self.relative_attention_max_distance.unwrap_or(MAX_DISTANCE);
        if (buckets, max_distance) != (BUCKETS, MAX_DISTANCE) {
            let found = format!("{buckets} position buckets over {max_distance} tokens");
            return Err(files.unsupported(found, &format!("{BUCKETS} over {MAX_DISTANCE}")));
        }
        Ok(self)
    }

    fn shape(&self, layers: NonZeroUsize) -> Shape {
        let (width, inner_width, heads) = (self.d_model, self.d_ff, self.num_heads);
        Shape { layers, width, inner_width, heads, epsilon: self.layer_norm_epsilon }
    }

    fn norm(&self, scope: &Scope<'_>) -> Result<RmsNorm, Error> {
        RmsNorm::load(scope, self.d_model.get(), self.layer_norm_epsilon)
    }

    fn attention(&self, scope: &Scope<'_>, name: &str) -> Result<Sublayer<Attention>, Error> {
        let (width, heads, head_width) = (self.d_model.get(), self.num_heads.get(), self.d_kv.get());
        let layer =
            Attention::load_unscaled(&scope.at(name), ["q", "k", "v", "o"], width, heads, head_width)?;
        Ok(Sublayer { norm: self.norm(&scope.at("layer_norm"))?, layer })
    }

    fn feed_forward(&self, scope: &Scope<'_>) -> Result<Sublayer<GatedFeedForward>, Error> {
        let (names, width, inner_width) = (["wi_0", "wi_1", "wo"], self.d_model.get(), self.d_ff.get());
        let layer = GatedFeedForward::load(&scope.at("DenseReluDense"), names, width, inner_width)?;
        Ok(Sublayer { norm: self.norm(&scope.at("layer_norm"))?, layer })
    }
}

struct Sublayer<L> {
    norm: RmsNorm,
    layer: L,
}

impl<L> Sublayer<L> {
    fn update(&self, rows: &mut Matrix, apply: impl FnOnce(&L, &Matrix) -> Matrix) {
        let update = apply(&self.layer, &self.norm.apply(rows));
        add(rows.values_mut(), update.values());
    }
}

struct EncoderBlock {
    self_attention: Sublayer<Attention>,
    feed_forward: Sublayer<GatedFeedForward>,
}

struct DecoderBlock {
    self_attention: Sublayer<Attention>,
    cross_attention: Sublayer<Attention>,
    feed_forward: Sublayer<GatedFeedForward>,
}

/// The encoder or the decoder.
struct Stack<B> {
    blocks: Vec<B>,
    biases: Vec<Vec<f32>>,
    norm: RmsNorm,
}

/// An encoded prompt, as each layer of the decoder attends to it.
pub(crate) struct Prompt(Vec<KeyValueCache>);

/// A reply under way: its prompt, and what each layer of the decoder has read of it so far.
pub(crate) struct Reply<'a> {
    prompt: &'a Prompt,
    past: Vec<KeyValueCache>,
}

impl<'a> Reply<'a> {
    pub(crate) fn to(prompt: &'a Prompt) -> Self {
        Self { prompt, past: vec![KeyValueCache::default(); prompt.0.len()] }
    }
}

pub(crate) struct T5 {
    words: EmbeddingTable,
    encoder: Stack<EncoderBlock>,
    decoder: Stack<DecoderBlock>,
    head: Linear,
    /// What the decoder reads before the first token of a reply.
    pub(crate) start_token: u32,
    /// The last token of a complete reply.
    pub(crate) end_token: u32,
}

impl T5 {
    /// The most tokens in a prompt. Relative positions set no limit; this is twice the length that T5
    /// was first trained on, and bounds the cost of attention.
    pub(crate) const WINDOW: usize = 1024;

    pub(crate) fn load(files: &ModelFiles, precision: Precision) -> Result<Self, Error> {
        let config = files.json::<Config>(CONFIG)?.checked(files)?;
        let (vocabulary, width, heads) =
            (config.vocab_size.get(), config.d_model.get(), config.num_heads.get());
        let weights = Weights::open(files, precision)?;
        let root = weights.root();
        let (encoder, decoder) = (root.at("encoder"), root.at("decoder"));

        // The word table has three names, and a file keeps whichever its writer chose.
        let words = [&encoder, &decoder].map(|stack| stack.at("embed_tokens"));
        let words = words.into_iter().find(|scope| scope.has("weight")).unwrap_or_else(|| root.at("shared"));
        let encoder_block = |block: &Scope<'_>| {
            Ok(EncoderBlock {
                self_attention: config.attention(&block.at("layer.0"), "SelfAttention")?,
                feed_forward: config.feed_forward(&block.at("layer.1"))?,
            })
        };
        let decoder_block = |block: &Scope<'_>| {
            Ok(DecoderBlock {
                self_attention: config.attention(&block.at("layer.0"), "SelfAttention")?,
                cross_attention: config.attention(&block.at("layer.1"), "EncDecAttention")?,
                feed_forward: config.feed_forward(&block.at("layer.2"))?,
            })
        };
        let decoder_layers = config.num_decoder_layers.unwrap_or(config.num_layers);
        Ok(Self {
            words: EmbeddingTable::load(&words, vocabulary, width)?,
            // Packing copies a matrix, so the largest goes first, while little else is in memory.
            head: Linear::load_unbiased(&root.at("lm_head"), width, vocabulary)?,
            encoder: Stack {
                blocks: config.shape(config.num_layers).stack(&encoder.at("block"), encoder_block)?,
                biases: relative_bias(&encoder.at(POSITION_BIAS), heads, Self::WINDOW)?,
                norm: config.norm(&encoder.at("final_layer_norm"))?,
            },
            decoder: Stack {
                blocks: config.shape(decoder_layers).stack(&decoder.at("block"), decoder_block)?,
                biases: causal_bias(&decoder.at(POSITION_BIAS), heads)?,
                norm: config.norm(&decoder.at("final_layer_norm"))?,
            },
            start_token: config.decoder_start_token_id,
            end_token: config.eos_token_id,
        })
    }

    /// Reads each sequence, none longer than [`Self::WINDOW`], as a prompt.
    pub(crate) fn encode(&self, batch: &Batch) -> Result<Vec<Prompt>, Error> {
        let (mut rows, spans) = (self.embed(batch)?, &batch.spans);
        for block in &self.encoder.blocks {
            block.self_attention.update(&mut rows, |attention, rows| {
                let sequences = Sequences { rows, spans };
                attention.apply(sequences, sequences, Mask::Biased(&self.encoder.biases))
            });
            block.feed_forward.update(&mut rows, GatedFeedForward::apply);
        }
        let encoded = Sequences { rows: &self.encoder.norm.apply(&rows), spans };
        let blank = |_| Prompt(vec![KeyValueCache::default(); self.decoder.blocks.len()]);
        let mut prompts: Vec<Prompt> = spans.iter().map(blank).collect();
        for (layer, block) in self.decoder.blocks.iter().enumerate() {
            block
                .cross_attention
                .layer
                .extend_caches(encoded, prompts.iter_mut().map(|prompt| &mut prompt.0[layer]));
        }
        Ok(prompts)
    }

    /// Continues each reply with its sequence of `batch`. Gives a row for each token, for [`Self::logits`].
    pub(crate) fn decode(&self, replies: &mut [Reply<'_>], batch: &Batch) -> Result<Matrix, Error> {
        let (mut rows, spans) = (self.embed(batch)?, &batch.spans);
        for (layer, block) in self.decoder.blocks.iter().enumerate() {
            block.self_attention.update(&mut rows, |attention, rows| {
                let new = Sequences { rows, spans };
                attention.extend_caches(new, replies.iter_mut().map(|reply| &mut reply.past[layer]));
                let pasts = replies.iter().map(|reply| &reply.past[layer]);
                attention.apply_cached(new, pasts, Mask::CausalBiased(&self.decoder.biases))
            });
            block.cross_attention.update(&mut rows, |attention, rows| {
                let prompts = replies.iter().map(|reply| &reply.prompt.0[layer]);
                attention.apply_cached(Sequences { rows, spans }, prompts, Mask::All)
            });
            block.feed_forward.update(&mut rows, GatedFeedForward::apply);
        }
        Ok(self.decoder.norm.apply(&rows))
    }

    /// For each decoded row, a score for every token that might come next.
    pub(crate) fn logits(&self, decoded: &Matrix) -> Matrix {
        self.head.apply(decoded)
    }

    fn embed(&self, batch: &Batch) -> Result<Matrix, Error> {
        self.words.look_up(batch.tokens.iter().map(|&token| token as usize))
    }
}
