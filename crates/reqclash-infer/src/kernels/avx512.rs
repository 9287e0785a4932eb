//! What the bf16 and int8 products have in common: an instruction that only some CPUs with AVX-512 have.

use std::arch::x86_64::{__m512, __m512i};

use bytemuck::cast;

use super::panel::{self, Dot, MAX_PANEL_WIDTH, Word};
use crate::matrix::Matrix;

pub(super) const LANES: usize = 16;
pub(super) const PANEL_WIDTH: usize = MAX_PANEL_WIDTH;

/// A value is proof that the instruction can be executed.
pub(crate) trait Extension: Copy + Sync {
    fn detect() -> Option<Self>;

    /// Runs `work` where the compiler may use the instruction. To gain from that, `work` and all
    /// that it calls on the way to an instruction must be `#[inline(always)]`.
    fn enable<T>(self, work: impl FnOnce() -> T) -> T;

    /// Adds to each sum the dot product of `word` with the word in that lane of `weights`.
    fn dot(self, sums: __m512, word: i32, weights: __m512i) -> __m512;
}

/// As [`panel::multiply`], with the `finish` of [`panel::Column::fill`].
pub(super) fn multiply(
    cpu: impl Extension,
    input: &[Word],
    depth: usize,
    panels: &[Word],
    finish: impl Fn(usize, usize, &mut [f32]) + Copy + Sync,
) -> Matrix {
    panel::multiply(input, depth, panels, PANEL_WIDTH, |column| {
        cpu.enable(
            #[inline(always)]
            || column.fill(PanelDot(cpu), finish),
        )
    })
}

#[derive(Clone, Copy)]
struct PanelDot<E>(E);

impl<E: Extension> Dot for PanelDot<E> {
    type Registers = [__m512; PANEL_WIDTH / LANES];

    #[inline(always)]
    fn width(self) -> usize {
        PANEL_WIDTH
    }

    #[inline(always)]
    fn load(self, words: &[Word]) -> Self::Registers {
        cast(*words.first_chunk::<PANEL_WIDTH>().expect("a panel's width"))
    }

    #[inline(always)]
    fn store(self, sums: Self::Registers, words: &mut [Word]) {
        *words.first_chunk_mut::<PANEL_WIDTH>().expect("a panel's width") = cast(sums);
    }

    #[inline(always)]
    fn dot(self, sums: &mut Self::Registers, word: Word, weights: Self::Registers) {
        for (sum, weights) in sums.iter_mut().zip(weights) {
            *sum = self.0.dot(*sum, cast(word), cast(weights));
        }
    }
}
