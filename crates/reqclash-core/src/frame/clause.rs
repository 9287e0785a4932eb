//! One thing that a requirement demands, and the conditions under which it does.

use serde::Serialize;

use super::{Quantity, Span};
use crate::lexicon::Stem;

/// How strongly a clause is meant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Modality {
    /// "shall", "must", or a plain statement.
    #[default]
    Required,
    /// "should".
    Recommended,
    /// "may".
    Optional,
}

/// The head words of a clause's grammar, whatever its voice.
#[derive(Clone, Copy, Debug, Default)]
pub struct Heads {
    /// The "valve" of "the inlet valve shall be closed".
    pub subject: Option<Span>,
    /// The first full verb.
    pub verb: Option<Span>,
    /// The head of that verb's direct object.
    pub object: Option<Span>,
}

/// What an "only" restricts a clause to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Only {
    /// No other actor may act.
    Actor(Span),
    /// No other object or value is allowed.
    Value(Span),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quantifier {
    All,
    Some,
}

/// One action, with its actor, objects and conditions. Active and passive give the same clause.
#[derive(Clone, Debug, Default)]
pub struct Clause {
    /// When it applies.
    pub conditions: Vec<Condition>,
    /// Who acts. In "shall allow nurses to", the nurses.
    pub actor: Option<Span>,
    /// How strongly it is meant.
    pub modality: Modality,
    /// Whether the action must be possible, as opposed to happen.
    pub is_ability: bool,
    /// Whether the action must not happen, by a "not" or by a verb such as "prevent".
    pub negated: bool,
    /// The verb.
    pub action: Option<Span>,
    /// What is acted on.
    pub objects: Vec<Span>,
    /// How, where, or to which value.
    pub attributes: Vec<Span>,
    /// The limits on the action. Those of a condition stay with the condition.
    pub quantities: Vec<Quantity>,
    /// The grammatical subject, verb and object.
    pub heads: Heads,
    pub(crate) modal: Option<Span>,
    /// The words that make up `negated`.
    pub(crate) negations: Vec<Span>,
    /// Whether the verb gives its object a value, as "set" and "be" do.
    pub(crate) assigns: bool,
    /// Whether its object is an "it" or "them", which refers to a noun in a condition.
    pub(crate) has_pronoun_object: bool,
    pub(crate) only: Option<Only>,
    pub(crate) quantifier: Option<(Quantifier, Span)>,
    /// The action that a "then" puts before this one.
    pub(crate) previous_action: Option<Span>,
}

impl Clause {
    /// The spans that say what is demanded, as opposed to when.
    pub(crate) fn effect(&self) -> impl Iterator<Item = Span> {
        self.actor.iter().chain(&self.action).chain(&self.objects).chain(&self.attributes).copied()
    }

    /// The span from the action to the last of its objects and attributes.
    pub(crate) fn action_span(&self) -> Option<Span> {
        self.action.iter().chain(&self.objects).chain(&self.attributes).copied().reduce(Span::to)
    }

    /// The action span, extended to the words that negate it.
    pub(crate) fn negated_span(&self) -> Option<Span> {
        self.negations.iter().copied().chain(self.action_span()).reduce(Span::to)
    }

    /// Whether the action itself is a verb such as "stop" or "reject".
    pub(crate) fn is_negated_by_verb(&self) -> bool {
        self.action.is_some_and(|action| self.negations.contains(&action))
    }

    pub(super) fn negate(&mut self, by: Span) {
        self.negated = !self.negated;
        self.negations.push(by);
    }

    /// Gives each quantity to the condition or clause that contains it. A negated limit becomes the opposite limit.
    pub(super) fn assign_quantities(&mut self, all: &[Quantity]) {
        for condition in &mut self.conditions {
            condition.quantities =
                all.iter().filter(|it| condition.span.contains(it.span)).cloned().collect();
            if let [quantity] = condition.quantities.as_mut_slice() {
                condition.negated = condition.negated && !quantity.apply_negation();
            }
        }
        self.quantities =
            all.iter().filter(|it| self.effect().any(|part| part.contains(it.span))).cloned().collect();
        // "Refuse loads above 5 kg" limits the load, but "stop within 2 s" is a deadline for stopping.
        let by_verb = self.is_negated_by_verb();
        let mut limits = self.quantities.iter_mut().rev().filter(|it| !(by_verb && it.dimension == "time"));
        if self.negated && limits.any(Quantity::apply_negation) {
            self.negated = false;
        }
    }
}

/// How a condition relates to its clause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Trigger {
    /// "when", "if", "upon".
    Event,
    /// "while", "in night mode", and the negated "unless" and "until".
    State,
    /// "after", or "not until": an event that also fixes an order.
    After,
    /// "before".
    Before,
    /// "except": names what the clause leaves out.
    Exception,
    /// "even if", "regardless of": names what makes no difference.
    Concession,
}

/// One simple condition. "If A and B" is two of them.
#[derive(Clone, Debug)]
pub struct Condition {
    /// Its words, with the "when" or "if".
    pub span: Span,
    /// How it relates to the clause.
    pub trigger: Trigger,
    /// Whether the clause applies where the words do not hold.
    pub negated: bool,
    /// Whether it is joined to a neighbour by "or", so that it need not hold itself.
    pub is_alternative: bool,
    /// Its limits, with any negation applied.
    pub quantities: Vec<Quantity>,
    /// Whether the action is ruled out in every other situation: "only while".
    pub(crate) only: bool,
    /// The "folder" of "if the entry is a folder".
    pub(crate) class: Option<Stem>,
}

impl Condition {
    /// Whether it narrows the situations in which the clause applies.
    pub(crate) fn narrows(&self) -> bool {
        matches!(self.trigger, Trigger::Event | Trigger::State | Trigger::After)
    }

    pub(super) fn new(span: Span, trigger: Trigger) -> Self {
        Self {
            span,
            trigger,
            negated: false,
            is_alternative: false,
            quantities: Vec::new(),
            only: false,
            class: None,
        }
    }
}
