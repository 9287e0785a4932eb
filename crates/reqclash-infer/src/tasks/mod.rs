//! The three tasks, each of which joins a tokenizer to a model and turns texts into results.

mod embedder;
mod entailer;
mod generator;
mod tokenizer;
mod vocabulary;

use crate::files::WEIGHTS;
use crate::{Error, ModelFiles, Precision, Task};
pub use embedder::Embedder;
pub use entailer::{Entailer, Entailment};
pub use generator::{Choice, Generation, Generator};

/// Inputs tokenised at a time, which bounds memory however many the caller has.
const INPUTS_PER_ROUND: usize = 4096;

/// A pair or prompt that does not fit the model. It is not cut, since the part lost could be the one that matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the input has {tokens} tokens, and the model reads at most {window}")]
pub struct TooLong {
    /// The length of the input, special tokens included.
    pub tokens: usize,
    /// The most that the model reads.
    pub window: usize,
}

impl ModelFiles {
    /// Loads the model in `precision`, and checks that it gives usable numbers for one short input.
    pub fn smoke_test(&self, precision: Precision) -> Result<(), Error> {
        const SAMPLE: &str = "The valve shall close.";

        let numbers: Vec<f32> = match self.task() {
            Task::Embedding => Embedder::load(self, precision)?.embed(&[SAMPLE])?.concat(),
            Task::Entailment => {
                let answers = Entailer::load(self, precision)?.classify(&[(SAMPLE, SAMPLE)])?;
                answers.into_iter().flatten().flat_map(|it| [it.contradiction, it.entailment]).collect()
            }
            Task::Generation => {
                let answers = Generator::load(self, precision)?.choose(&[SAMPLE], &["yes", "no"])?;
                answers.into_iter().flatten().flat_map(|it| it.probabilities).collect()
            }
        };
        if numbers.iter().all(|it| it.is_finite()) && numbers.iter().any(|&it| it != 0.0) {
            Ok(())
        } else {
            Err(Error::damaged(&self.path(WEIGHTS), "the model loads, but gives no usable answer"))
        }
    }
}
