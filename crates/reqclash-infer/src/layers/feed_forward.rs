//! The half of a transformer layer that treats each token alone: widen, GELU, narrow.

use rayon::prelude::*;
use rten_vecmath::{ApproxGelu, Gelu};

use super::Linear;
use crate::Error;
use crate::kernels::cpu;
use crate::matrix::Matrix;
use crate::weights::Scope;

pub(crate) struct FeedForward {
    widen: Linear,
    narrow: Linear,
}

impl FeedForward {
    pub(crate) fn load(
        scope: &Scope<'_>,
        [widen, narrow]: [&str; 2],
        width: usize,
        inner_width: usize,
    ) -> Result<Self, Error> {
        Ok(Self {
            widen: Linear::load(&scope.at(widen), width, inner_width)?,
            narrow: Linear::load(&scope.at(narrow), inner_width, width)?,
        })
    }

    pub(crate) fn apply(&self, input: &Matrix) -> Matrix {
        let mut inner = self.widen.apply(input);
        inner.par_rows_mut().for_each(|row| cpu::map(Gelu {}, row));
        self.narrow.apply(&inner)
    }
}

/// Widens twice, and lets the GELU of one result scale the other. It has no biases.
pub(crate) struct GatedFeedForward {
    gate: Linear,
    widen: Linear,
    narrow: Linear,
}

impl GatedFeedForward {
    pub(crate) fn load(
        scope: &Scope<'_>,
        [gate, widen, narrow]: [&str; 3],
        width: usize,
        inner_width: usize,
    ) -> Result<Self, Error> {
        Ok(Self {
            gate: Linear::load_unbiased(&scope.at(gate), width, inner_width)?,
            widen: Linear::load_unbiased(&scope.at(widen), width, inner_width)?,
            narrow: Linear::load_unbiased(&scope.at(narrow), inner_width, width)?,
        })
    }

    pub(crate) fn apply(&self, input: &Matrix) -> Matrix {
        let (mut inner, wide) = (self.gate.apply(input), self.widen.apply(input));
        inner.par_rows_mut().enumerate().for_each(|(index, row)| {
            cpu::map(ApproxGelu {}, row);
            row.iter_mut().zip(wide.row(index)).for_each(|(gate, value)| *gate *= value);
        });
        self.narrow.apply(&inner)
    }
}
