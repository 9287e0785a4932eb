//! An embedding table, left in the file: a run looks up few of its rows, and reads only those.

use std::path::PathBuf;

use crate::Error;
use crate::batch::Batch;
use crate::matrix::Matrix;
use crate::weights::{Scope, Tensor};

pub(crate) struct EmbeddingTable {
    tensor: Tensor<'static>,
    height: usize,
    width: usize,
    path: PathBuf,
}

impl EmbeddingTable {
    pub(crate) fn load(scope: &Scope<'_>, height: usize, width: usize) -> Result<Self, Error> {
        Ok(Self {
            tensor: scope.own_tensor("weight", &[height, width])?,
            height,
            width,
            path: scope.path().into(),
        })
    }

    pub(crate) fn look_up(&self, rows: impl IntoIterator<Item = usize>) -> Result<Matrix, Error> {
        let mut values = Vec::new();
        for row in rows {
            if row >= self.height {
                let reason = format!("the tokenizer asks for row {row} of a table of {}", self.height);
                return Err(Error::damaged(&self.path, reason));
            }
            values.extend(self.tensor.values(row * self.width..(row + 1) * self.width));
        }
        Ok(Matrix::new(values, self.width))
    }

    /// A row for each token's position in its sequence, counting from `first`.
    pub(crate) fn look_up_positions(&self, batch: &Batch, first: usize) -> Result<Matrix, Error> {
        self.look_up(batch.spans.iter().flat_map(|span| first..first + span.len()))
    }
}
