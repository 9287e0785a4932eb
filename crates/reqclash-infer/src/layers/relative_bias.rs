//! The learnt bias on attention scores by the distance between two tokens, as in MPNet and T5.
//!
//! Distances share biases in buckets: half for each direction, and of those, half for the nearest
//! distances one by one and half for the rest on a logarithmic scale. A decoder looks in one
//! direction only, and gives it all the buckets.

use super::EmbeddingTable;
use crate::Error;
use crate::weights::Scope;

pub(crate) const BUCKETS: usize = 32;
/// All greater distances share the last bucket.
pub(crate) const MAX_DISTANCE: usize = 128;

/// For each head, the biases for keys from `reach` tokens before the query to `reach` after it.
pub(crate) fn relative_bias(scope: &Scope<'_>, heads: usize, reach: usize) -> Result<Vec<Vec<f32>>, Error> {
    let bucket = |distance| bucket(distance, BUCKETS / 2);
    let before = (0..=reach).rev().map(bucket);
    let after = (1..=reach).map(|distance| BUCKETS / 2 + bucket(distance));
    by_head(scope, heads, before.chain(after))
}

/// For each head, the biases for keys from zero to [`MAX_DISTANCE`] tokens before the query.
pub(crate) fn causal_bias(scope: &Scope<'_>, heads: usize) -> Result<Vec<Vec<f32>>, Error> {
    by_head(scope, heads, (0..=MAX_DISTANCE).map(|distance| bucket(distance, BUCKETS)))
}

fn by_head(
    scope: &Scope<'_>,
    heads: usize,
    buckets: impl Iterator<Item = usize>,
) -> Result<Vec<Vec<f32>>, Error> {
    let by_offset = EmbeddingTable::load(scope, BUCKETS, heads)?.look_up(buckets)?;
    Ok((0..heads).map(|head| by_offset.rows().map(|row| row[head]).collect()).collect())
}

fn bucket(distance: usize, buckets: usize) -> usize {
    let exact = buckets / 2;
    if distance < exact {
        return distance;
    }
    let octaves = |distance: usize| (distance as f64 / exact as f64).log2();
    let far = (octaves(distance) / octaves(MAX_DISTANCE) * exact as f64) as usize;
    exact + far.min(exact - 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn buckets_widen_with_distance() {
        let starts = |buckets| -> Vec<usize> {
            (1..600).filter(|&distance| bucket(distance, buckets) != bucket(distance - 1, buckets)).collect()
        };
        assert_eq!(starts(16), [1, 2, 3, 4, 5, 6, 7, 8, 12, 16, 23, 32, 46, 64, 91]);
        assert_eq!(starts(32)[15..], [16, 19, 21, 24, 27, 31, 35, 40, 46, 52, 59, 67, 77, 87, 99, 113]);
    }
}
