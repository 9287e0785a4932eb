//! Scaled dot-product attention over one sequence, in `f32` on any CPU.
//!
//! The products here are tiny, a few tokens by one head, and there are thousands in a batch. A general
//! matrix routine would spend its time setting them up. Here each lane of a vector works for one query,
//! so keys and values are read where they lie, and the softmax never has to add across lanes.

use std::array;

use bytemuck::{cast_slice, cast_slice_mut};
use memmap2::Mmap;
use rten_simd::ops::{BitOps, FloatOps, NumOps};
use rten_simd::{Isa, SimdOp, SimdUnaryOp};
use rten_vecmath::Exp;

use crate::matrix::Matrix;

/// The sums that are kept in registers at a time.
const TILE: usize = 8;
/// The keys that are scored together against the distances. Each has two sums.
const DISTANCE_TILE: usize = 4;
/// The widest vector, which is also one cache line.
const MAX_LANES: usize = 16;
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
    /// Every key, with DeBERTa's score: the sum of query × key, query × distance and key × distance, over √3.
    /// The queries are the first positions of the sequence.
    Disentangled(&'a DistanceTables),
}

/// Each distance from a key to a query, projected as a key and as a query.
///
/// They are stored by column. The queries in a vector's lanes are at consecutive distances from a key, so one load
/// serves all lanes.
pub(crate) struct DistanceTables {
    /// The table as keys, and then as queries.
    bytes: Mmap,
    /// The index of distance 0 in a column.
    zero: usize,
    column_length: usize,
}

impl DistanceTables {
    /// From what [`Self::fill`] wrote for an odd number of `distances`, which run from `-n` to `n`.
    pub(crate) fn new(bytes: Mmap, distances: usize) -> Self {
        Self { bytes, zero: distances / 2, column_length: Self::column_length(distances) }
    }

    /// Spare lanes read past the last distance. An odd number of cache lines spreads the columns over the cache.
    fn column_length(distances: usize) -> usize {
        ((distances.div_ceil(MAX_LANES) + 1) | 1) * MAX_LANES
    }

    /// The size of both tables in bytes.
    pub(crate) fn size(distances: usize, width: usize) -> usize {
        2 * width * Self::column_length(distances) * size_of::<f32>()
    }

    /// Writes the projections as keys and as queries, which have a row for each distance.
    pub(crate) fn fill(bytes: &mut [u8], projections: [&Matrix; 2]) {
        let column_length = Self::column_length(projections[0].height());
        let mut columns = cast_slice_mut::<_, f32>(bytes).chunks_exact_mut(column_length);
        for matrix in projections {
            for (index, column) in (0..matrix.width()).zip(&mut columns) {
                column.iter_mut().zip(matrix.rows()).for_each(|(value, row)| *value = row[index]);
            }
        }
    }

    /// Writes the scores of `N` consecutive keys, whose columns begin at `first_column`, for the `queries` in the lanes.
    /// The first query stands `distance` tokens after the first key.
    #[inline(always)]
    fn score<I: Isa, const N: usize>(
        &self,
        isa: I,
        (queries, scale): (&[f32], f32),
        (keys, first_column): ([&[f32]; N], usize),
        distance: isize,
        scores: &mut [f32],
    ) {
        let ops = isa.f32();
        let of_first_key = self.zero.checked_add_signed(distance).expect("the sequence fits the window");
        let reach = of_first_key + 1 - N..of_first_key + ops.len();
        let (as_keys, as_queries) = self.bytes.split_at(self.bytes.len() / 2);
        let [as_keys, as_queries] = [as_keys, as_queries].map(|table| {
            cast_slice::<_, f32>(table)[first_column * self.column_length..].chunks_exact(self.column_length)
        });
        let (mut by_query, mut by_key) = ([ops.zero(); N], [ops.zero(); N]);
        for ((column, query), (as_key, as_query)) in
            (0..keys[0].len()).zip(queries.chunks_exact(ops.len())).zip(as_keys.zip(as_queries))
        {
            let (query, as_key, as_query) =
                (ops.load(query), &as_key[reach.clone()], &as_query[reach.clone()]);
            for at in 0..N {
                let (key, from) = (ops.splat(keys[at][column]), N - 1 - at);
                by_query[at] = ops.mul_add(query, ops.add(key, ops.load(&as_key[from..])), by_query[at]);
                by_key[at] = ops.mul_add(key, ops.load(&as_query[from..]), by_key[at]);
            }
        }
        for at in 0..N {
            // The queries come scaled.
            let sum = ops.mul_add(by_key[at], ops.splat(scale), by_query[at]);
            ops.store(ops.mul(sum, ops.splat(3_f32.sqrt().recip())), &mut scores[at * ops.len()..]);
        }
    }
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
                if let Mask::Disentangled(tables) = mask {
                    let (queries, first_column) = ((columns.as_slice(), scale), head * head_width);
                    let row = |key| &keys[of_head(key)][..head_width];
                    let distance = |key: usize| first.cast_signed() - key.cast_signed();
                    // The last keys are scored singly, since a padded tile could reach outside the tables.
                    let tiled = key_count - key_count % DISTANCE_TILE;
                    for key in (0..tiled).step_by(DISTANCE_TILE) {
                        let tile: [_; DISTANCE_TILE] = array::from_fn(|at| row(key + at));
                        let scores = &mut scores[key * lanes..];
                        tables.score(isa, queries, (tile, first_column), distance(key), scores);
                    }
                    for key in tiled..key_count {
                        let scores = &mut scores[key * lanes..];
                        tables.score(isa, queries, ([row(key)], first_column), distance(key), scores);
                    }
                } else {
                    for (tile, scores) in scores.chunks_exact_mut(TILE * lanes).enumerate() {
                        let keys: [_; TILE] = array::from_fn(|at| {
                            &keys[of_head((tile * TILE + at).min(key_count - 1))][..head_width]
                        });
                        combine(isa, &columns, head_width, |column| keys.map(|key| key[column]), scores);
                    }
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
            Self::All | Self::Disentangled(_) => {}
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
    use crate::kernels::panel::allocate;

    const HEADS: usize = 3;
    const SCALE: f32 = 0.4;

    /// The distances from -40 to 40, as keys and as queries.
    fn distances(width: usize) -> [Matrix; 2] {
        [5, 6].map(|seed| Matrix::noise(81, width, seed))
    }

    fn plain(queries: &Matrix, keys: &Matrix, values: &Matrix, mask: Mask<'_>) -> Vec<f32> {
        let (head_width, [as_keys, as_queries]) = (queries.width() / HEADS, distances(queries.width()));
        let element = |query: usize, column: usize| {
            let (head, position) = (column / head_width, query + keys.height() - queries.height());
            let weight = |key: usize| {
                let columns = head * head_width..(head + 1) * head_width;
                let dot = |a: &[f32], b: &[f32]| SCALE * columns.clone().map(|c| a[c] * b[c]).sum::<f32>();
                let score = dot(queries.row(query), keys.row(key));
                match mask {
                    Mask::Disentangled(_) => {
                        let by_query = dot(queries.row(query), as_keys.row(40 + query - key));
                        let by_key = dot(keys.row(key), as_queries.row(40 + query - key));
                        ((score + by_query + by_key) / 3_f32.sqrt()).exp()
                    }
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
            let [as_keys, as_queries] = distances(width);
            let mut bytes = allocate(DistanceTables::size(as_keys.height(), width)).unwrap();
            DistanceTables::fill(&mut bytes, [&as_keys, &as_queries]);
            let tables = DistanceTables::new(bytes.make_read_only().unwrap(), as_keys.height());
            let biased = [Mask::Biased(&biases), Mask::CausalBiased(&near), Mask::Disentangled(&tables)];
            for mask in [Mask::All, Mask::Causal].into_iter().chain(biased) {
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
