//! Measures how fast this machine multiplies matrices, to predict a model's cost before its files are here.

use rayon::prelude::*;

use crate::Precision;
use crate::layers::Linear;
use crate::matrix::Matrix;

/// One batch through the widest layer of a large model.
const ROWS: usize = 384;
const INPUTS: usize = 1024;
const OUTPUTS: usize = 4096;
const ROUNDS: usize = 6;

/// A fixed piece of the work that a transformer does.
pub struct Probe {
    layer: Linear,
    input: Matrix,
}

impl Probe {
    /// Prepares the work, which is not to be timed.
    pub fn new(precision: Precision) -> Result<Self, crate::Error> {
        let layer = Linear::constant(precision, INPUTS, OUTPUTS)?;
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
