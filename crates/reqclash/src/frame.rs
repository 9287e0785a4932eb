//! What a requirement says, in its own words and not in spans.

use reqclash_core::frame::{self, Span};
use serde::Serialize;

use crate::{Modality, Trigger};

/// One action, with its actor, objects and conditions. Active and passive give the same clause.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Clause {
    /// When it applies.
    pub conditions: Vec<Condition>,
    /// Who acts.
    pub actor: Option<String>,
    /// How strongly it is meant.
    pub modality: Modality,
    /// Whether the action must be possible, as opposed to happen.
    pub ability: bool,
    /// Whether it is a ban, by a "not" or by a verb such as "prevent".
    pub negated: bool,
    /// The verb.
    pub action: Option<String>,
    /// What is acted on.
    pub objects: Vec<String>,
    /// How, where, or to which value.
    pub attributes: Vec<String>,
    /// The limits on the action, with any negation applied.
    pub quantities: Vec<Quantity>,
}

/// One simple condition. "If A and B" is two of them.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Condition {
    /// Its words.
    pub text: String,
    /// How it bears on the clause.
    pub trigger: Trigger,
    /// Whether it asks for the absence of what it names: "unless", "if not".
    pub negated: bool,
    /// Whether it is one of several of which one is enough.
    pub alternative: bool,
    /// Its limits, with any negation applied.
    pub quantities: Vec<Quantity>,
}

/// A figure, as the values that it admits in its dimension's base unit.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Quantity {
    /// Its words.
    pub text: String,
    /// What it measures: `time`, `length/time`, `count`. A frequency is a `period`.
    pub dimension: String,
    /// The lower end, if there is one.
    pub min: Option<f64>,
    /// The upper end, if there is one.
    pub max: Option<f64>,
}

impl Clause {
    pub(crate) fn new(clause: &frame::Clause, text: &str) -> Self {
        let words = |span: &Span| span.quote(text);
        let quantity = |it: &frame::Quantity| {
            let [min, max] = [it.interval.low, it.interval.high]
                .map(|end| Some(end.value).filter(|value| value.is_finite()));
            Quantity { text: words(&it.span), dimension: it.dimension.to_string(), min, max }
        };
        let condition = |it: &frame::Condition| Condition {
            text: words(&it.span),
            trigger: it.trigger,
            negated: it.negated,
            alternative: it.is_alternative,
            quantities: it.quantities.iter().map(quantity).collect(),
        };
        Self {
            conditions: clause.conditions.iter().map(condition).collect(),
            actor: clause.actor.as_ref().map(words),
            modality: clause.modality,
            ability: clause.is_ability,
            negated: clause.negated,
            action: clause.action.as_ref().map(words),
            objects: clause.objects.iter().map(words).collect(),
            attributes: clause.attributes.iter().map(words).collect(),
            quantities: clause.quantities.iter().map(quantity).collect(),
        }
    }
}
