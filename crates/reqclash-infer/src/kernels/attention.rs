//! Scaled dot-product attention over one sequence, in `f32` on any CPU.
//!
//! The products here are tiny, a few tokens by one head, and there are thousands in a batch. A general
//! matrix routine would spend its time setting them up, so this has a small one of its own.

use std::array;

use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, SimdOp};
use rten_vecmath::Softmax;

use crate::matrix::add;

const TILE_ROWS: usize = 4;
const TILE_VECTORS: usize = 2;

/// What a query may see, beyond what the keys' contents say.
#[derive(Clone, Copy)]
pub(crate) enum View<'a> {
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
    pub(crate) view: View<'a>,
}

impl SimdOp for Attend<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        let Self { queries, keys, values, output, width, heads, scale, view } = self;
        let (query_count, key_count, head_width) = (queries.len() / width, keys.len() / width, width / heads);
        let padded = |len: usize| len.next_multiple_of(TILE_VECTORS * isa.f32().len());
        let (score_stride, value_stride) = (padded(key_count), padded(head_width));

        let mut keys_by_column = vec![0.0; head_width * score_stride];
        let mut head_values = vec![0.0; key_count * value_stride];
        let mut scores = vec![0.0; TILE_ROWS * score_stride];
        let mut mixed = vec![0.0; TILE_ROWS * value_stride];

        for head in 0..heads {
            let of_head = |row: usize| row * width + head * head_width..row * width + (head + 1) * head_width;
            for key in 0..key_count {
                for (column, value) in keys_by_column.chunks_exact_mut(score_stride).zip(&keys[of_head(key)])
                {
                    column[key] = value * scale;
                }
                head_values[key * value_stride..][..head_width].copy_from_slice(&values[of_head(key)]);
            }

            for first in (0..query_count).step_by(TILE_ROWS) {
                let tile = first..query_count.min(first + TILE_ROWS);
                // A short last tile repeats its last query, and the extra results go unread.
                let rows = array::from_fn(|row| &queries[of_head((first + row).min(tile.end - 1))]);
                multiply_tile(isa, rows, &keys_by_column, &mut scores);

                for (query, scores) in tile.clone().zip(scores.chunks_exact_mut(score_stride)) {
                    let visible = match view {
                        View::All => key_count,
                        View::Causal => key_count - query_count + query + 1,
                        View::Biased(biases) => {
                            add(&mut scores[..key_count], &biases[head][biases[head].len() / 2 - query..]);
                            key_count
                        }
                        View::CausalBiased(biases) => {
                            let (visible, biases) = (key_count - query_count + query + 1, &biases[head]);
                            for (distance, score) in scores[..visible].iter_mut().rev().enumerate() {
                                *score += biases[distance.min(biases.len() - 1)];
                            }
                            visible
                        }
                    };
                    Softmax::new_mut(&mut scores[..visible]).eval(isa);
                    scores[visible..key_count].fill(0.0);
                }

                let rows = array::from_fn(|row| &scores[row * score_stride..][..key_count]);
                multiply_tile(isa, rows, &head_values, &mut mixed);
                for (query, mixed) in tile.zip(mixed.chunks_exact(value_stride)) {
                    output[of_head(query)].copy_from_slice(&mixed[..head_width]);
                }
            }
        }
    }
}

/// `product = rows × right`, where the last two have rows of one length, a whole number of tiles.
#[inline(always)]
fn multiply_tile<I: Isa>(isa: I, rows: [&[f32]; TILE_ROWS], right: &[f32], product: &mut [f32]) {
    let ops = isa.f32();
    let (depth, stride) = (rows[0].len(), product.len() / TILE_ROWS);
    let rows = rows.map(|row| &row[..depth]);
    for column in (0..stride).step_by(TILE_VECTORS * ops.len()) {
        let mut sums = [[ops.zero(); TILE_VECTORS]; TILE_ROWS];
        for index in 0..depth {
            let factors = ops.load_many::<TILE_VECTORS>(&right[index * stride + column..]);
            for (sums, row) in sums.iter_mut().zip(rows) {
                let weight = ops.splat(row[index]);
                for (sum, factor) in sums.iter_mut().zip(factors) {
                    *sum = ops.mul_add(weight, factor, *sum);
                }
            }
        }
        for (row, sums) in sums.into_iter().enumerate() {
            for (vector, sum) in sums.into_iter().enumerate() {
                ops.store(sum, &mut product[row * stride + column + vector * ops.len()..]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::matrix::Matrix;

    const HEADS: usize = 3;
    const SCALE: f32 = 0.4;

    fn plain(queries: &Matrix, keys: &Matrix, values: &Matrix, view: View<'_>) -> Vec<f32> {
        let head_width = queries.width() / HEADS;
        let element = |query: usize, column: usize| {
            let (head, position) = (column / head_width, query + keys.height() - queries.height());
            let weight = |key: usize| {
                let columns = head * head_width..(head + 1) * head_width;
                let score = SCALE * columns.map(|c| queries.row(query)[c] * keys.row(key)[c]).sum::<f32>();
                match view {
                    View::Causal | View::CausalBiased(_) if key > position => 0.0,
                    View::CausalBiased(biases) => {
                        (score + biases[head][(position - key).min(biases[head].len() - 1)]).exp()
                    }
                    View::Biased(biases) => {
                        (score + biases[head][biases[head].len() / 2 + key - query]).exp()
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
    fn agrees_with_plain_attention_in_every_view() {
        let biases: Vec<Vec<f32>> = Matrix::noise(HEADS, 99, 4).rows().map(<[f32]>::to_vec).collect();
        let near: Vec<Vec<f32>> = biases.iter().map(|biases| biases[..6].to_vec()).collect();
        for (query_count, key_count, head_width) in [(1, 1, 32), (1, 9, 64), (7, 7, 5), (37, 37, 40)] {
            let width = HEADS * head_width;
            let queries = Matrix::noise(query_count, width, 1);
            let (keys, values) = (Matrix::noise(key_count, width, 2), Matrix::noise(key_count, width, 3));
            for view in [View::All, View::Causal, View::Biased(&biases), View::CausalBiased(&near)] {
                let mut output = Matrix::zeros(query_count, width);
                Attend {
                    queries: queries.values(),
                    keys: keys.values(),
                    values: values.values(),
                    output: output.values_mut(),
                    width,
                    heads: HEADS,
                    scale: SCALE,
                    view,
                }
                .dispatch();
                output.assert_close(&plain(&queries, &keys, &values, view), 1e-5);
            }
        }
    }
}
