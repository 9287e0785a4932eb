//! Multi-head attention: projections over the whole batch, then each sequence attends within itself.

use rayon::prelude::*;

use super::{DistanceTables, Linear, Mask};
use crate::Error;
use crate::batch::Spans;
use crate::kernels::attention::Attend;
use crate::kernels::cpu::dispatch;
use crate::matrix::Matrix;
use crate::weights::Scope;

/// Rows, and the sequences that they belong to.
#[derive(Clone, Copy)]
pub(crate) struct Sequences<'a> {
    pub(crate) rows: &'a Matrix,
    pub(crate) spans: &'a Spans,
}

/// The keys and values of one sequence, kept so that later queries need not compute them again.
#[derive(Clone, Default)]
pub(crate) struct KeyValueCache {
    keys: Vec<f32>,
    values: Vec<f32>,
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

    /// Attention as in T5: no biases, no scaling of the scores, and heads of any width.
    pub(crate) fn load_unscaled(
        scope: &Scope<'_>,
        [query, key, value, output]: [&str; 4],
        width: usize,
        heads: usize,
        head_width: usize,
    ) -> Result<Self, Error> {
        let inner_width = heads.saturating_mul(head_width);
        let project = |name| Linear::load_unbiased(&scope.at(name), width, inner_width);
        Ok(Self {
            query: project(query)?,
            key: project(key)?,
            value: project(value)?,
            output: Linear::load_unbiased(&scope.at(output), inner_width, width)?,
            heads,
            scale: 1.0,
        })
    }

    /// Projects a row for each distance as this layer projects tokens, for [`Mask::Disentangled`]. That takes as long as
    /// a few inputs do, so the result is kept as `name` with the converted weights of the layer in `scope`.
    pub(crate) fn distance_tables(
        &self,
        scope: &Scope<'_>,
        name: &str,
        distances: &Matrix,
    ) -> Result<DistanceTables, Error> {
        let fill = |bytes: &mut [u8]| {
            DistanceTables::fill(bytes, [&self.key.apply(distances), &self.query.apply(distances)]);
        };
        let size = DistanceTables::size(distances.height(), distances.width());
        let bytes = scope.conversions().get(&scope.name(name), size, fill);
        Ok(DistanceTables::new(bytes.map_err(Error::io(scope.path()))?, distances.height()))
    }

    /// Lets each sequence of `from` attend to its counterpart in `to`. Gives a row for each of `from`.
    pub(crate) fn apply(&self, from: Sequences<'_>, to: Sequences<'_>, mask: Mask<'_>) -> Matrix {
        let (keys, values) = (self.key.apply(to.rows), self.value.apply(to.rows));
        self.attend(from, to.spans.iter().map(|span| (keys.span(span.clone()), values.span(span))), mask)
    }

    /// Appends the keys and values of each sequence to its counterpart in `caches`.
    pub(crate) fn extend_caches<'m>(
        &self,
        new: Sequences<'_>,
        caches: impl Iterator<Item = &'m mut KeyValueCache>,
    ) {
        let (keys, values) = (self.key.apply(new.rows), self.value.apply(new.rows));
        for (span, cache) in new.spans.iter().zip(caches) {
            cache.keys.extend_from_slice(keys.span(span.clone()));
            cache.values.extend_from_slice(values.span(span));
        }
    }

    /// Lets each sequence of `from` attend to its counterpart in `caches`.
    pub(crate) fn apply_cached<'m>(
        &self,
        from: Sequences<'_>,
        caches: impl Iterator<Item = &'m KeyValueCache>,
        mask: Mask<'_>,
    ) -> Matrix {
        self.attend(from, caches.map(|cache| (cache.keys.as_slice(), cache.values.as_slice())), mask)
    }

    fn attend<'m>(
        &self,
        from: Sequences<'_>,
        keys_and_values: impl Iterator<Item = (&'m [f32], &'m [f32])>,
        mask: Mask<'_>,
    ) -> Matrix {
        let queries = self.query.apply(from.rows);
        let width = queries.width();

        let mut mixed = Matrix::zeros(queries.height(), width);
        let mut rest = mixed.values_mut();
        let tasks = from.spans.iter().zip(keys_and_values).map(|(from, (keys, values))| Attend {
            output: rest.split_off_mut(..from.len() * width).expect("the spans tile the rows"),
            queries: queries.span(from),
            keys,
            values,
            width,
            heads: self.heads,
            scale: self.scale,
            mask,
        });
        tasks.collect::<Vec<_>>().into_par_iter().for_each(dispatch);
        self.output.apply(&mixed)
    }
}
