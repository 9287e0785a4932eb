//! What a check reports about a pair of requirements.

use serde::{Deserialize, Serialize};

use crate::Span;

/// What is wrong with a pair. There will be no others, and the gravest compares as the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// In some situation both apply, and no system can satisfy both.
    Conflict,
    /// One obligation is stated twice with a different scope, strength or limit. Both could be met.
    Mismatch,
    /// The same meaning is stated twice.
    Duplicate,
}

/// In what the two differ, or how they repeat each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Kind {
    /// One demands what the other rules out.
    Negation,
    /// They demand opposite actions or states.
    Opposite,
    /// Their limits differ.
    Bound,
    /// Their rates differ.
    Frequency,
    /// They put different values into a slot that holds one.
    Value,
    /// One grants what the other reserves with an "only".
    Permission,
    /// One speaks of all, the other of some or of an exception.
    Quantifier,
    /// They put two actions in opposite orders.
    Order,
    /// One relies on something that the other rules out.
    Presupposition,
    /// One is binding and the other is not.
    Strength,
    /// One covers more than the other.
    Scope,
    /// They are alike except for some words.
    Wording,
    /// A model finds that they cannot both be true.
    Contradiction,
    /// They say the same in other words.
    Paraphrase,
    /// They have the same text.
    Identical,
}

/// The step of the cascade that settled a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Step {
    /// The way that their words line up.
    Alignment,
    /// A rule on their frames.
    Rule,
    /// The entailment model.
    Nli,
    /// The language model.
    Slm,
}

/// Two requirements that someone should look at.
#[derive(Clone, Debug)]
pub struct Finding {
    /// The two requirements, as indices, in the order of the files.
    pub requirements: [usize; 2],
    /// The clashing words in each.
    pub spans: [Vec<Span>; 2],
    /// A stable hash of both texts and their contexts, in either order.
    pub fingerprint: String,
    /// What is wrong.
    pub verdict: Verdict,
    /// In what they differ.
    pub kind: Kind,
    /// The probability that the pair is not neutral.
    pub confidence: f32,
    /// The step that settled it.
    pub decided_by: Step,
    /// One sentence.
    pub reason: String,
    /// The conditions under which both apply, if either has any.
    pub situation: Option<String>,
    /// The entities that both name, the most telling first.
    pub entities: Vec<String>,
}
