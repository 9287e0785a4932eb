//! Rules that propose a verdict for two clauses, on the assumption that they are about the same thing.
//!
//! That assumption holds only to a degree, so a rule does not decide: its [`Clash`] becomes one of the features of the
//! classifier. The exception is `refusal`, which is an override and not in `RULES`.

mod bound;
mod frequency;
mod negation;
mod opposite;
mod order;
mod permission;
mod presupposition;
mod quantifier;
pub(super) mod refusal;
mod restatement;
mod scope;
mod strength;
mod value;

use super::compare::Comparison;
use crate::frame::Span;
use crate::{Kind, Verdict};

/// A clash with less support is dropped, since the two clauses share too little for it to mean anything.
const MIN_SUPPORT: f32 = 0.3;

pub(super) type Rule = fn(&Comparison<'_, '_>) -> Option<Clash>;

/// The order matters: if several rules propose a finding's verdict with similar support, the first gives the reason.
const RULES: [Rule; 12] = [
    order::check,
    permission::check,
    frequency::check,
    bound::check,
    quantifier::check,
    negation::check,
    opposite::check,
    value::check,
    presupposition::check,
    strength::check,
    scope::check,
    restatement::check,
];

/// What a rule found.
#[derive(Clone, Debug)]
pub(super) struct Clash {
    pub verdict: Verdict,
    pub kind: Kind,
    /// The clashing words on each side.
    pub spans: [Vec<Span>; 2],
    /// What follows from those words, in either order of the two, without a capital or a full stop.
    pub conclusion: &'static str,
    /// How well the two agree on everything else that this rule needs, from 0 to 1.
    pub support: f32,
}

impl Clash {
    fn new(
        verdict: Verdict,
        kind: Kind,
        pair: &Comparison<'_, '_>,
        spans: [Span; 2],
        conclusion: &'static str,
    ) -> Self {
        Self { verdict, kind, spans: spans.map(|span| vec![span]), conclusion, support: pair.agreement() }
    }

    pub(super) fn is_of_limits(&self) -> bool {
        matches!(self.kind, Kind::Bound | Kind::Frequency)
    }
}

pub(super) fn clashes(pair: &Comparison<'_, '_>) -> Vec<Clash> {
    RULES.iter().filter_map(|rule| rule(pair)).filter(|clash| clash.support >= MIN_SUPPORT).collect()
}

/// What the rules on limits and rates propose, however little else the two clauses share.
pub(super) fn of_limits(pair: &Comparison<'_, '_>) -> Option<Clash> {
    frequency::check(pair).or_else(|| bound::check(pair))
}

/// Puts `own` at index `side`, and `other` at the other index.
fn by_side<T>(side: usize, own: T, other: T) -> [T; 2] {
    if side == 0 { [own, other] } else { [other, own] }
}
