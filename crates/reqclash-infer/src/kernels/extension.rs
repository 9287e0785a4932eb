//! What the bf16 and int8 products have in common: an instruction that only some CPUs have.

use bytemuck::{Pod, bytes_of, cast_slice, cast_slice_mut, pod_read_unaligned};

use super::cpu::Features;
use super::panel::{self, Dot, MAX_TILE_ROWS, Word};
use crate::matrix::Matrix;

pub(crate) trait Extension: Features {
    type Vector: Pod;
    /// As many vectors as leave room in the registers for the sums of a tile.
    type Panel: Pod + AsMut<[Self::Vector]> + AsRef<[Self::Vector]>;

    const PANEL_WIDTH: usize = size_of::<Self::Panel>() / size_of::<Word>();
    /// As [`Dot::TILE_ROWS`].
    const TILE_ROWS: usize = MAX_TILE_ROWS;
    /// As [`Dot::STEPS`].
    const STEPS: usize = 1;

    /// Adds to each sum, for each step, the dot product of the step's word with the word in that lane of its weights.
    fn dot(self, sums: Self::Vector, step: impl Fn(usize) -> (i32, Self::Vector)) -> Self::Vector;
}

/// As [`panel::multiply`], with the `finish` of [`panel::Column::fill`].
pub(super) fn multiply<E: Extension>(
    cpu: E,
    input: &[Word],
    depth: usize,
    panels: &[Word],
    finish: impl Fn(usize, usize, &mut [f32]) + Copy + Sync,
) -> Matrix {
    panel::multiply(input, depth, panels, E::PANEL_WIDTH, |column| {
        cpu.enable(
            #[inline(always)]
            || column.fill(PanelDot(cpu), finish),
        )
    })
}

#[derive(Clone, Copy)]
struct PanelDot<E>(E);

impl<E: Extension> Dot for PanelDot<E> {
    type Registers = E::Panel;

    const TILE_ROWS: usize = E::TILE_ROWS;
    const STEPS: usize = E::STEPS;

    #[inline(always)]
    fn width(self) -> usize {
        E::PANEL_WIDTH
    }

    #[inline(always)]
    fn load(self, words: &[Word]) -> Self::Registers {
        pod_read_unaligned(cast_slice(&words[..E::PANEL_WIDTH]))
    }

    #[inline(always)]
    fn store(self, sums: Self::Registers, words: &mut [Word]) {
        cast_slice_mut(&mut words[..E::PANEL_WIDTH]).copy_from_slice(bytes_of(&sums));
    }

    #[inline(always)]
    fn dot(self, sums: &mut Self::Registers, words: &[Word], steps: &[Word]) {
        for (at, sum) in sums.as_mut().iter_mut().enumerate() {
            *sum = self.0.dot(
                *sum,
                #[inline(always)]
                |step| {
                    let weights = self.load(&steps[step * E::PANEL_WIDTH..]);
                    (words[step].to_bits().cast_signed(), weights.as_ref()[at])
                },
            );
        }
    }
}
