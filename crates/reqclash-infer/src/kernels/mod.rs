//! The inner loops, where nearly all the time goes. They know nothing of models or files.
//!
//! Each adds up an output element in an order fixed by that element's own inputs, which is why results
//! do not depend on the batch or on the threads.

pub(crate) mod attention;
#[cfg(target_arch = "x86_64")]
pub(crate) mod bf16;
pub(crate) mod cpu;
mod extension;
pub(crate) mod int8;
pub(crate) mod panel;
pub(crate) mod portable;

/// `input × weightsᵀ + bias` by the definition, to test the kernels against.
#[cfg(test)]
fn plain_product(input: &crate::matrix::Matrix, weights: &crate::matrix::Matrix, bias: &[f32]) -> Vec<f32> {
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    let outputs = |row| weights.rows().zip(bias).map(move |(weights, bias)| dot(row, weights) + bias);
    input.rows().flat_map(outputs).collect()
}
