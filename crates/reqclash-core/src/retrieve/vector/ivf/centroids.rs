//! Spherical k-means. There are some √n centroids and a fixed number of samples for each, so training is linear.

use itertools::Itertools;
use rayon::prelude::*;

use super::{BATCH, Panel};
use crate::retrieve::vector::{Vectors, dot};

/// Times the root of the number of vectors.
const CENTROIDS: usize = 4;
/// For each centroid.
const SAMPLES: usize = 24;
const ROUNDS: usize = 3;

pub(super) fn train(vectors: &Vectors) -> Panel {
    let count = vectors.count();
    // Statements are sorted by content, so an even spread does not depend on the order of a file.
    let spread = |size: usize| (0..size).map(|at| at * count / size).collect_vec();
    let size = count.min(CENTROIDS * count.isqrt());
    let sample = spread(count.min(SAMPLES * size));
    let mut centroids = Panel::new(vectors, &spread(size));
    for _ in 0..ROUNDS {
        let cells = file(vectors, &sample, &centroids);
        let means =
            cells.iter().filter(|cell| !cell.is_empty()).map(|cell| mean(vectors, cell)).collect_vec();
        centroids = Panel::new(&Vectors::new(&means), &(0..means.len()).collect_vec());
    }
    centroids
}

/// For each centroid, the `rows` that are nearest to it.
pub(super) fn file(vectors: &Vectors, rows: &[usize], centroids: &Panel) -> Vec<Vec<usize>> {
    let nearest = |batch: &[usize]| {
        let mut nearest = Vec::new();
        centroids.compare(vectors, batch, |_, cosines| {
            nearest.extend(cosines.iter().copied().position_max_by(f32::total_cmp));
        });
        nearest
    };
    let homes: Vec<_> = rows.par_chunks(BATCH).flat_map_iter(nearest).collect();
    let mut cells = vec![Vec::new(); centroids.width()];
    homes.into_iter().zip(rows).for_each(|(home, &row)| cells[home].push(row));
    cells
}

fn mean(vectors: &Vectors, rows: &[usize]) -> Vec<f32> {
    let mut sum = vectors.row(rows[0]).to_vec();
    for &row in &rows[1..] {
        sum.iter_mut().zip(vectors.row(row)).for_each(|(sum, value)| *sum += value);
    }
    unit(sum)
}

pub(super) fn unit(vector: Vec<f32>) -> Vec<f32> {
    let length = dot(&vector, &vector).sqrt().max(f32::MIN_POSITIVE);
    vector.into_iter().map(|value| value / length).collect()
}
