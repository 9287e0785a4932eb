//! Scaled dot-product attention over one sequence, in `f32` on any CPU.
//!
//! The products here are tiny, a few tokens by one head, and there are thousands in a batch. A general
//! matrix routine would spend its time setting them up. Here each lane of a vector works for one query,
//! so keys and values are read where they lie, and the softmax never has to add across lanes.

use std::array;

use rten_simd::ops::{BitOps, FloatOps, NumOps};
use rten_simd::{Isa, SimdOp, SimdUnaryOp};
use rten_vecmath::Exp;

/// The sums that are kept in registers at a time.
const TILE: usize = 8;
/// A score this far below the highest gets no weight.
const NEGLIGIBLE_GAP: f32 = -40.0;

/// Which keys a query attends to, and what is added to their scores.
#[derive(Clone, Copy)]
pub(crate) enum Mask<'a> {
    /// Every key.
    All,
    /// Keys up to its own position. The queries are the last positions of the sequence.
    Causal,
    /// Every key, with a bias on the score. For each head, an odd number of biases that is centred on
    /// the query's own position and reaches every key.
    Biased(&'a [Vec<f32>]),
    /// As `Causal`, with a bias on the score. For each head, the biases by distance from zero up, the
    /// last of which serves for all greater distances.
    CausalBiased(&'a [Vec<f32>]),
}

/// One sequence's queries, keys and values, in rows of `width`, and room for a row per query.
pub(crate) struct Attend<'a> {
    pub(crate) queries: &'a [f32],
    pub(crate) keys: &'a [f32],
    pub(crate) values: &'a [f32],
    pub(crate) output: &'a mut [f32],
    pub(crate) width: usize,
    pub(crate) heads: usize,
    pub(crate) scale: f32,
    pub(crate) mask: Mask<'a>,
}

impl SimdOp for Attend<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        let Self { queries, keys, values, output, width, heads, scale, mask } = self;
        let (query_count, key_count, head_width) = (queries.len() / width, keys.len() / width, width / heads);
        let lanes = isa.f32().len();
        // Both hold a vector for each of their rows: a column of the head, or a key.
        let mut columns = vec![0.0; head_width * lanes];
        let mut scores = vec![0.0; key_count.next_multiple_of(TILE) * lanes];

        for head in 0..heads {
            let of_head = |row: usize| row * width + head * head_width..row * width + (head + 1) * head_width;
            for first in (0..query_count).step_by(lanes) {
                // In a short last group, the spare lanes hold stale values, whose results are not read.
                let group = first..query_count.min(first + lanes);
                for (lane, query) in group.clone().enumerate() {
                    for (column, value) in columns.chunks_exact_mut(lanes).zip(&queries[of_head(query)]) {
                        column[lane] = value * scale;
                    }
                }
                for (tile, scores) in scores.chunks_exact_mut(TILE * lanes).enumerate() {
                    let keys: [_; TILE] = array::from_fn(|at| {
                        &keys[of_head((tile * TILE + at).min(key_count - 1))][..head_width]
                    });
                    combine(isa, &columns, head_width, |column| keys.map(|key| key[column]), scores);
                }
                let scores = &mut scores[..key_count * lanes];
                // Only `Mask::All`, which needs no position, may have more queries than keys.
                let position = key_count.saturating_sub(query_count) + first;
                for (key, scores) in scores.chunks_exact_mut(lanes).enumerate() {
                    mask.apply(head, key, position, &mut scores[..group.len()]);
                }
                softmax(isa, scores);

                let mut tiles = columns.chunks_exact_mut(TILE * lanes);
                for (tile, columns) in tiles.by_ref().enumerate() {
                    let row = |key| {
                        *values[of_head(key).start + tile * TILE..]
                            .first_chunk::<TILE>()
                            .expect("a whole tile")
                    };
                    combine(isa, scores, key_count, row, columns);
                }
                for (at, column) in
                    (head_width / TILE * TILE..).zip(tiles.into_remainder().chunks_exact_mut(lanes))
                {
                    combine(isa, scores, key_count, |key| [values[of_head(key).start + at]], column);
                }
                for (lane, query) in group.enumerate() {
                    for (value, column) in output[of_head(query)].iter_mut().zip(columns.chunks_exact(lanes))
                    {
                        *value = column[lane];
                    }
                }
            }
        }
    }
}

impl Mask<'_> {
    /// Changes one key's `scores`, which are for the queries from position `first` on.
    #[inline(always)]
    fn apply(self, head: usize, key: usize, first: usize, scores: &mut [f32]) {
        let earlier = key.saturating_sub(first).min(scores.len());
        match self {
            Self::All => {}
            Self::Causal => scores[..earlier].fill(f32::NEG_INFINITY),
            Self::Biased(biases) => {
                let biases = biases[head][..=biases[head].len() / 2 + key - first].iter().rev();
                scores.iter_mut().zip(biases).for_each(|(score, bias)| *score += bias);
            }
            Self::CausalBiased(biases) => {
                scores[..earlier].fill(f32::NEG_INFINITY);
                for (position, score) in (first..).zip(scores).skip(earlier) {
                    *score += biases[head][(position - key).min(biases[head].len() - 1)];
                }
            }
        }
    }
}

/// Writes `N` weighted sums of the first `count` `vectors` to `output`. Each vector has `N` `weights`.
#[inline(always)]
fn combine<I: Isa, const N: usize>(
    isa: I,
    vectors: &[f32],
    count: usize,
    weights: impl Fn(usize) -> [f32; N],
    output: &mut [f32],
) {
    let ops = isa.f32();
    let mut sums = [ops.zero(); N];
    for (index, vector) in (0..count).zip(vectors.chunks_exact(ops.len())) {
        let (vector, weights) = (ops.load(vector), weights(index));
        for at in 0..N {
            sums[at] = ops.mul_add(ops.splat(weights[at]), vector, sums[at]);
        }
    }
    for at in 0..N {
        ops.store(sums[at], &mut output[at * ops.len()..]);
    }
}

/// A softmax for each lane, down the `vectors`.
#[inline(always)]
fn softmax<I: Isa>(isa: I, vectors: &mut [f32]) {
    let ops = isa.f32();
    let (mut highest, mut total) = (ops.splat(f32::MIN), ops.zero());
    for vector in vectors.chunks_exact(ops.len()) {
        highest = ops.max(highest, ops.load(vector));
    }
    for vector in vectors.chunks_exact_mut(ops.len()) {
        let gap = ops.sub(ops.load(vector), highest);
        // Weights so small that they are subnormal would be slow to multiply, and add nothing.
        let counts = ops.gt(gap, ops.splat(NEGLIGIBLE_GAP));
        let weight = ops.select(Exp::apply(isa, ops.max(gap, ops.splat(NEGLIGIBLE_GAP))), ops.zero(), counts);
        total = ops.add(total, weight);
        ops.store(weight, vector);
    }
    let share = ops.reciprocal(total);
    for vector in vectors.chunks_exact_mut(ops.len()) {
        ops.store(ops.mul(ops.load(vector), share), vector);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::matrix::Matrix;

    const HEADS: usize = 3;
    const SCALE: f32 = 0.4;

    fn plain(queries: &Matrix, keys: &Matrix, values: &Matrix, mask: Mask<'_>) -> Vec<f32> {
        let head_width = queries.width() / HEADS;
        let element = |query: usize, column: usize| {
            let (head, position) = (column / head_width, query + keys.height() - queries.height());
            let weight = |key: usize| {
                let columns = head * head_width..(head + 1) * head_width;
                let score = SCALE * columns.map(|c| queries.row(query)[c] * keys.row(key)[c]).sum::<f32>();
                match mask {
                    Mask::Causal | Mask::CausalBiased(_) if key > position => 0.0,
                    Mask::CausalBiased(biases) => {
                        (score + biases[head][(position - key).min(biases[head].len() - 1)]).exp()
                    }
                    Mask::Biased(biases) => {
                        (score + biases[head][biases[head].len() / 2 + key - position]).exp()
                    }
                    _ => score.exp(),
                }
            };
            let total: f32 = (0..keys.height()).map(weight).sum();
            (0..keys.height()).map(|key| weight(key) / total * values.row(key)[column]).sum()
        };
        let width = queries.width();
        (0..queries.values().len()).map(|index| element(index / width, index % width)).collect()
    }

    #[test]
    fn agrees_with_plain_attention_with_every_mask() {
        let biases: Vec<Vec<f32>> = Matrix::noise(HEADS, 99, 4).rows().map(<[f32]>::to_vec).collect();
        let near: Vec<Vec<f32>> = biases.iter().map(|biases| biases[..6].to_vec()).collect();
        for (query_count, key_count, head_width) in [(1, 1, 32), (1, 9, 64), (7, 7, 5), (37, 37, 40)] {
            let width = HEADS * head_width;
            let queries = Matrix::noise(query_count, width, 1);
            let (keys, values) = (Matrix::noise(key_count, width, 2), Matrix::noise(key_count, width, 3));
            for mask in [Mask::All, Mask::Causal, Mask::Biased(&biases), Mask::CausalBiased(&near)] {
                let mut output = Matrix::zeros(query_count, width);
                Attend {
                    queries: queries.values(),
                    keys: keys.values(),
                    values: values.values(),
                    output: output.values_mut(),
                    width,
                    heads: HEADS,
                    scale: SCALE,
                    mask,
                }
                .dispatch();
                output.assert_close(&plain(&queries, &keys, &values, mask), 1e-5);
            }
        }
    }
}
