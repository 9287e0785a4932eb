//! Measures how fast this machine multiplies matrices, to predict a model's cost before it is downloaded.

use std::path::Path;

use rayon::prelude::*;

use crate::layers::Linear;
use crate::matrix::Matrix;
use crate::weights::{ConversionCache, Tensor};
use crate::{Error, Precision};

/// The tokens of one batch.
const ROWS: usize = 128;
/// The width of a large encoder.
const INPUTS: usize = 1024;
/// The width of its feed-forward layers, which are its largest.
const OUTPUTS: usize = 4096;
/// Batches for each thread: enough to time, and a fraction of a second in all.
const ROUNDS: usize = 24;

/// A fixed number of matrix products of the size that a large model computes.
pub struct SpeedProbe {
    layer: Linear,
    input: Matrix,
}

impl SpeedProbe {
    /// Prepares the work, which is not to be timed.
    pub fn new(precision: Precision) -> Result<Self, Error> {
        let layer = Tensor::constant(INPUTS * OUTPUTS, 0.5)
            .and_then(|weights| {
                Linear::new(&weights, [INPUTS, OUTPUTS], precision, &ConversionCache::default())
            })
            .map_err(Error::io(Path::new("memory")))?;
        Ok(Self { layer, input: Matrix::new(vec![0.5; ROWS * INPUTS], INPUTS) })
    }

    /// Keeps every thread busy for a moment. Returns how many multiplications that took.
    pub fn run(&self) -> f64 {
        let batches = ROUNDS * rayon::current_num_threads();
        (0..batches)
            .into_par_iter()
            .with_max_len(1)
            .for_each(|_| _ = std::hint::black_box(self.layer.apply(&self.input)));
        (batches * ROWS * INPUTS * OUTPUTS) as f64
    }
}
