//! The half of a transformer layer that treats each token alone: widen, GELU, narrow.

use rayon::prelude::*;
use rten_simd::SimdUnaryOp;
use rten_vecmath::Gelu;

use super::Linear;
use crate::Error;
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
        inner.par_rows_mut().for_each(|row| Gelu {}.map_mut(row));
        self.narrow.apply(&inner)
    }
}
