//! Measures how fast this machine multiplies matrices, to predict a model's cost before its files are here.

use std::path::Path;

use rayon::prelude::*;

use crate::layers::Linear;
use crate::matrix::Matrix;
use crate::prepared::Prepared;
use crate::weights::Tensor;
use crate::{Error, Precision};

/// One batch through the widest layer of a large model.
const ROWS: usize = 128;
const INPUTS: usize = 1024;
const OUTPUTS: usize = 4096;
const ROUNDS: usize = 24;

/// A fixed piece of the work that a transformer does.
pub struct Probe {
    layer: Linear,
    input: Matrix,
}

impl Probe {
    /// Prepares the work, which is not to be timed.
    pub fn new(precision: Precision) -> Result<Self, Error> {
        let layer = Tensor::constant(INPUTS * OUTPUTS, 0.5)
            .and_then(|weights| Linear::new(&weights, [INPUTS, OUTPUTS], precision, &Prepared::default()))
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
