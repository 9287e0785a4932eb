//! The learnt bias on attention scores by the distance between two tokens, as in MPNet and T5.
//!
//! Distances share biases in buckets: half for each direction, and of those, half for the nearest
//! distances one by one and half for the rest on a logarithmic scale.

use super::Table;
use crate::Error;
use crate::weights::Scope;

const BUCKETS: usize = 32;
const EXACT: usize = BUCKETS / 4;
const FARTHEST: usize = 128;

/// For each head, the biases for keys from `reach` tokens before the query to `reach` after it.
pub(crate) fn relative_bias(scope: &Scope<'_>, heads: usize, reach: usize) -> Result<Vec<Vec<f32>>, Error> {
    let before = (0..=reach).rev().map(bucket);
    let after = (1..=reach).map(|distance| BUCKETS / 2 + bucket(distance));
    let by_offset = Table::load(scope, BUCKETS, heads)?.look_up(before.chain(after))?;
    Ok((0..heads).map(|head| by_offset.rows().map(|row| row[head]).collect()).collect())
}

fn bucket(distance: usize) -> usize {
    if distance < EXACT {
        return distance;
    }
    let octaves = |distance: usize| (distance as f64 / EXACT as f64).log2();
    let far = (octaves(distance) / octaves(FARTHEST) * EXACT as f64) as usize;
    EXACT + far.min(EXACT - 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn buckets_widen_with_distance() {
        let starts: Vec<usize> =
            (1..600).filter(|&distance| bucket(distance) != bucket(distance - 1)).collect();
        assert_eq!(starts, [1, 2, 3, 4, 5, 6, 7, 8, 12, 16, 23, 32, 46, 64, 91]);
    }
}
