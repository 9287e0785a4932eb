//! A specification's names and quantities, for a person to settle.

use reqclash_core::terms;
use serde::Serialize;

use crate::loaded::LoadedSpecification;
use crate::{Notice, SCHEMA, Side};

/// What a check cannot be sure of: which names mean one thing, and which figures are of one quantity.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Terms {
    /// The version of this structure as JSON.
    pub schema: u32,
    /// Groups of names that probably mean one thing, the likeliest first. A group's most frequent name is its first.
    pub names: Vec<Vec<Name>>,
    /// The quantities that are stated more than once, in the order of the files.
    pub quantities: Vec<RepeatedQuantity>,
    /// What to know about how the files were read.
    pub notices: Vec<Notice>,
}

/// A name as the specification writes it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Name {
    /// Its shortest spelling.
    pub name: String,
    /// How many different texts use it.
    pub count: usize,
    /// The first of them.
    pub example: Side,
}

/// The figures that several requirements give for what is probably one quantity.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RepeatedQuantity {
    /// What the first of them measures.
    pub name: String,
    /// As in [`Quantity::dimension`](crate::Quantity::dimension).
    pub dimension: String,
    /// The unit of all the values. It is empty for a count.
    pub unit: String,
    /// Two or more, in the order of the files.
    pub values: Vec<StatedValue>,
}

/// One statement of a quantity.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct StatedValue {
    /// The lower end, if there is one, to six digits.
    pub min: Option<f64>,
    /// The upper end, if there is one.
    pub max: Option<f64>,
    /// The requirement, with the figure as its span.
    pub requirement: Side,
}

impl Terms {
    pub(crate) fn new(terms: terms::Terms, loaded: LoadedSpecification) -> Self {
        let all = &loaded.requirements;
        let name = |it: terms::Name| Name {
            name: it.name,
            count: it.count,
            example: Side::new(&all[it.example], &[]),
        };
        let value = |terms::Value { requirement, span, ends: [min, max] }| StatedValue {
            min,
            max,
            requirement: Side::new(&all[requirement], &[span]),
        };
        let quantity = |terms::RepeatedQuantity { name, dimension, unit, values }| RepeatedQuantity {
            name,
            dimension,
            unit,
            values: values.into_iter().map(value).collect(),
        };
        Self {
            schema: SCHEMA,
            names: terms.names.into_iter().map(|it| it.names.into_iter().map(name).collect()).collect(),
            quantities: terms.quantities.into_iter().map(quantity).collect(),
            notices: loaded.notices,
        }
    }
}
