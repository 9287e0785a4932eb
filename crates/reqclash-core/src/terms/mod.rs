//! What the judge cannot be sure of, and a person can settle in minutes: which names mean one thing, and which
//! figures are of one quantity.

mod names;
mod quantities;

pub use names::{Name, SimilarNames};
pub use quantities::{RepeatedQuantity, Value};

use crate::Error;
use crate::prove::phrase::Matcher;
use crate::prove::sentence::Sentence;

/// The names and quantities of a specification that are worth a look.
#[derive(Debug)]
pub struct Terms {
    /// The likeliest first.
    pub names: Vec<SimilarNames>,
    /// In the order of the files.
    pub quantities: Vec<RepeatedQuantity>,
}

impl Terms {
    pub(crate) fn new(matcher: &mut Matcher<'_, '_>) -> Result<Self, Error> {
        let sentences = Sentence::all(matcher.statistics.specification);
        Ok(Self {
            names: names::similar(&sentences, matcher)?,
            quantities: quantities::repeated(&sentences, matcher)?,
        })
    }
}
