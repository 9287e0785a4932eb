//! The matrix product in 8-bit integers, which does two to four times the work of `f32` in the same time.
//!
//! A few values in a transformer's rows are far larger than the rest, and rounding such a row to bytes
//! would lose the small ones. So inputs and weights first go through the same rotation, which leaves
//! their products as they were and all their values of about one size. That needs no sample of inputs.
//!
//! Only the instruction that multiplies bytes differs between CPUs. Its sums are exact, so all give the same result.

#[cfg(target_arch = "aarch64")]
mod arm;
mod input;
mod rotation;
mod weights;
#[cfg(target_arch = "x86_64")]
mod x86;

use super::cpu::{self, InstructionSet};
use super::extension::{self, Extension};
use super::panel::{MAX_PANEL_WIDTH, Word};
use crate::matrix::Matrix;
use input::Range;
use weights::Layout;
pub(crate) use weights::packed_size;

/// Change it with the layout or the arithmetic, so that no older converted weights are used.
const VERSION: u32 = 4;
/// CPUs without VNNI add four products in 16 bits, so a wider range of inputs leaves a narrower one for the weights.
/// Around this value, the two rounding errors together are least.
const HIGHEST_INPUT: u8 = 175;
/// With more inputs than this, a sum could overflow.
const MAX_INPUTS: usize = 1 << 16;

/// An instruction that multiplies four bytes of input with four signed bytes of weights.
trait Instructions: Extension {
    /// What is subtracted from each input. It is 128 if the instruction takes signed ones.
    const INPUT_OFFSET: u8 = 0;
}

/// The product on one instruction set.
pub(crate) trait Kernel: Send + Sync {
    /// Names the layout of the packed weights.
    fn format(&self) -> String;

    /// Fills `packed` from little-endian `f32` weights that have a row of `inputs` values for each output.
    fn pack(&self, weights: &[[u8; 4]], inputs: usize, packed: &mut [u8]);

    /// `input × weightsᵀ + bias`.
    fn multiply(&self, packed: &[u8], input: &Matrix, bias: &[f32]) -> Matrix;
}

/// The kernel for `instructions`, if this CPU has them.
pub(crate) fn kernel(instructions: InstructionSet) -> Option<Box<dyn Kernel>> {
    fn detected<I: Instructions>() -> Option<Box<dyn Kernel>> {
        Some(Box::new(I::detect()?))
    }

    match instructions {
        #[cfg(target_arch = "x86_64")]
        InstructionSet::Avx512Vnni => detected::<cpu::Avx512Vnni>(),
        #[cfg(target_arch = "x86_64")]
        InstructionSet::AvxVnni => detected::<cpu::AvxVnni>(),
        #[cfg(target_arch = "x86_64")]
        InstructionSet::Avx512 => detected::<cpu::Avx512>(),
        #[cfg(target_arch = "x86_64")]
        InstructionSet::Avx2 => detected::<cpu::Avx2>(),
        #[cfg(target_arch = "aarch64")]
        InstructionSet::Dotprod => detected::<cpu::Dotprod>(),
        _ => None,
    }
}

/// The kernel that this process uses, if the CPU has one.
pub(crate) fn current() -> Option<Box<dyn Kernel>> {
    kernel(InstructionSet::current()?)
}

/// Whether a matrix divides into whole groups and panels, as the large ones of real models do.
pub(crate) fn supports_shape(inputs: usize, outputs: usize) -> bool {
    inputs <= MAX_INPUTS
        && inputs.is_multiple_of(rotation::GROUP_LENGTH)
        && outputs.is_multiple_of(MAX_PANEL_WIDTH)
}

impl<I: Instructions> Kernel for I {
    fn format(&self) -> String {
        format!("int8-{VERSION}-{}", I::PANEL_WIDTH)
    }

    fn pack(&self, weights: &[[u8; 4]], inputs: usize, packed: &mut [u8]) {
        weights::pack(*self, weights, inputs, packed);
    }

    fn multiply(&self, packed: &[u8], input: &Matrix, bias: &[f32]) -> Matrix {
        assert_eq!(packed.len(), packed_size(input.width(), bias.len()));
        let Layout { panels, units, totals, factors } = Layout::of(packed, input.width(), bias.len());
        let (words, ranges) = input::quantise(input, factors, I::INPUT_OFFSET);
        extension::multiply(
            *self,
            &words,
            input.width() / size_of::<Word>(),
            panels,
            #[inline(always)]
            |row, first, sums: &mut [f32]| {
                let Range { lowest, unit } = ranges[row];
                let [units, totals, bias] = [units, totals, bias].map(|all| &all[first..][..I::PANEL_WIDTH]);
                for at in 0..I::PANEL_WIDTH {
                    let sum =
                        sums[at].to_bits().cast_signed() + i32::from(I::INPUT_OFFSET) * totals[at] as i32;
                    sums[at] = (sum as f32).mul_add(unit, lowest * totals[at]).mul_add(units[at], bias[at]);
                }
            },
        )
    }
}

/// The lowest byte of the integer nearest to a small `value` of either sign.
#[inline(always)]
fn low_byte(value: f32) -> u8 {
    /// Adding this leaves that integer in the lowest bits.
    const ROUNDER: f32 = (3 << 22) as f32;

    (value + ROUNDER).to_bits() as u8
}

#[cfg(test)]
mod tests {
    use memmap2::MmapMut;

    use super::cpu::Features;
    use super::*;
    use crate::kernels::panel::{BLOCK_STEPS, MAX_TILE_ROWS};
    use crate::kernels::plain_product;

    /// Inputs and outputs. The inputs are one group, an odd number of them, a power of two, and over a block.
    const SHAPES: [(usize, usize); 4] = [(128, 64), (384, 192), (1024, 64), (4 * BLOCK_STEPS + 512, 128)];

    /// The instruction by its definition, for one output at a time.
    #[derive(Clone, Copy)]
    struct Plain;

    impl Instructions for Plain {}

    impl Features for Plain {
        fn detect() -> Option<Self> {
            Some(Self)
        }

        fn enable<T>(self, work: impl FnOnce() -> T) -> T {
            work()
        }
    }

    impl Extension for Plain {
        type Vector = i32;
        type Panel = [i32; 1];

        fn dot(self, sum: i32, step: impl Fn(usize) -> (i32, i32)) -> i32 {
            let (word, weights) = step(0);
            let product = |(input, weight): (u8, u8)| i32::from(input) * i32::from(weight.cast_signed());
            sum + word.to_le_bytes().into_iter().zip(weights.to_le_bytes()).map(product).sum::<i32>()
        }
    }

    fn kernels() -> impl Iterator<Item = (InstructionSet, Box<dyn Kernel>)> {
        InstructionSet::available().map(|it| (it, kernel(it).unwrap()))
    }

    fn product(kernel: &dyn Kernel, input: &Matrix, weights: &Matrix, bias: &[f32]) -> Matrix {
        let mut packed = MmapMut::map_anon(packed_size(weights.width(), weights.height())).unwrap();
        kernel.pack(&weights.words(), weights.width(), &mut packed);
        kernel.multiply(&packed, input, bias)
    }

    #[test]
    fn agrees_with_the_plain_product_and_treats_each_row_alone() {
        for (inputs, outputs) in SHAPES {
            let (weights, bias) = (Matrix::noise(outputs, inputs, 1), Matrix::noise(1, outputs, 2));
            let (input, spread_of_outputs) =
                (Matrix::noise(MAX_TILE_ROWS + 1, inputs, 3), (inputs as f32).sqrt() / 3.0);
            let all = product(&Plain, &input, &weights, bias.values());
            // Rounding errs by about 1.5% of the spread, and the worst of thousands of outputs by under five times that.
            all.assert_close(&plain_product(&input, &weights, bias.values()), 0.07 * spread_of_outputs);
            for row in 0..input.height() {
                let alone = product(&Plain, &input.select(row..row + 1), &weights, bias.values());
                assert_eq!(alone.values(), all.row(row));
            }
        }
    }

    #[test]
    fn each_instruction_set_of_this_cpu_gives_the_plain_result_to_the_last_bit() {
        for (inputs, outputs) in SHAPES {
            let (weights, bias) = (Matrix::noise(outputs, inputs, 1), Matrix::noise(1, outputs, 2));
            for rows in 0..=2 * MAX_TILE_ROWS + 1 {
                let input = Matrix::noise(rows, inputs, 3);
                let expected = product(&Plain, &input, &weights, bias.values());
                for (name, kernel) in kernels() {
                    assert!(product(&*kernel, &input, &weights, bias.values()) == expected, "{name}");
                }
            }
        }
    }

    #[test]
    fn inputs_that_equal_the_weights_do_not_saturate() {
        // Columns of equal norm leave inputs and weights in step, so the highest bytes meet the highest weights.
        let mut weights = Matrix::noise(512, 128, 1);
        weights.values_mut().iter_mut().for_each(|weight| *weight = weight.signum());
        let expected = product(&Plain, &weights, &weights, &[0.0; 512]);
        for (name, kernel) in kernels() {
            assert!(product(&*kernel, &weights, &weights, &[0.0; 512]) == expected, "{name}");
        }
    }

    #[test]
    fn an_outlier_does_not_round_the_other_inputs_to_zero() {
        let (mut weights, mut input) = (Matrix::noise(64, 1024, 1), Matrix::noise(1, 1024, 2));
        // Without the rotation, all the others would become zero.
        input.values_mut()[5] = 600.0;
        weights.values_mut().iter_mut().skip(5).step_by(1024).for_each(|weight| *weight /= 600.0);
        product(&Plain, &input, &weights, &[0.0; 64])
            .assert_close(&plain_product(&input, &weights, &[0.0; 64]), 1.0);
    }

    #[test]
    fn zeros_give_the_bias_and_a_nan_shows_in_the_result() {
        for kernel in kernels().map(|(_, kernel)| kernel).chain([Box::new(Plain) as _]) {
            let (mut weights, mut input) = (Matrix::zeros(64, 384), Matrix::zeros(1, 384));
            let first = |weights: &_, input: &_| product(&*kernel, input, weights, &[2.0; 64]).values()[0];
            assert_eq!(first(&weights, &input), 2.0);
            input.values_mut()[200] = f32::NAN;
            assert!(first(&weights, &input).is_nan());
            weights.values_mut()[200] = f32::NAN;
            assert!(first(&weights, &Matrix::noise(1, 384, 1)).is_nan());
        }
    }
}
