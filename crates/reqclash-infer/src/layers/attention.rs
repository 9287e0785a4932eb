//! Multi-head attention: projections over the whole batch, then each sequence attends within itself.

use rayon::prelude::*;
use rten_simd::SimdOp;

use super::{Linear, View};
use crate::Error;
use crate::batch::Spans;
use crate::kernels::attention::Attend;
use crate::matrix::Matrix;
use crate::weights::Scope;

/// Rows, and the sequences that they belong to.
#[derive(Clone, Copy)]
pub(crate) struct Sequences<'a> {
    pub(crate) rows: &'a Matrix,
    pub(crate) spans: &'a Spans,
}

pub(crate) struct Attention {
    query: Linear,
    key: Linear,
    value: Linear,
    output: Linear,
    heads: usize,
    scale: f32,
}

impl Attention {
    /// `names` are those of the query, key, value and output projections. `heads` divides `width`.
    pub(crate) fn load(
        scope: &Scope<'_>,
        names: [&str; 4],
        width: usize,
        heads: usize,
    ) -> Result<Self, Error> {
        let [query, key, value, output] = names.map(|name| Linear::load(&scope.at(name), width, width));
        let scale = ((width / heads) as f32).sqrt().recip();
        Ok(Self { query: query?, key: key?, value: value?, output: output?, heads, scale })
    }

    /// Lets each sequence of `from` attend to its counterpart in `to`. Gives a row for each of `from`.
    pub(crate) fn apply(&self, from: Sequences<'_>, to: Sequences<'_>, view: View<'_>) -> Matrix {
        let queries = self.query.apply(from.rows);
        let (keys, values) = (self.key.apply(to.rows), self.value.apply(to.rows));
        let width = queries.width();

        let mut mixed = Matrix::zeros(queries.height(), width);
        let mut rest = mixed.values_mut();
        let tasks = from.spans.iter().zip(to.spans.iter()).map(|(from, to)| Attend {
            output: rest.split_off_mut(..from.len() * width).expect("the spans tile the rows"),
            queries: queries.span(from),
            keys: keys.span(to.clone()),
            values: values.span(to),
            width,
            heads: self.heads,
            scale: self.scale,
            view,
        });
        tasks.collect::<Vec<_>>().into_par_iter().for_each(Attend::dispatch);
        self.output.apply(&mixed)
    }
}
