//! Two rates for one action.

use super::{Clash, Comparison, quotes};
use crate::frame::Overlap;
use crate::{Kind, Verdict};

pub(super) fn check(pair: &Comparison<'_, '_>) -> Option<Clash> {
    let (overlap, rates) =
        pair.differing_limits().find(|(_, [a, _])| a.is_frequency()).filter(|_| pair.both_affirm())?;
    let spans = rates.map(|rate| rate.span);
    let [a, b] = quotes(pair, spans);
    let (verdict, reason) = match overlap {
        Overlap::Disjoint => (Verdict::Conflict, format!("It cannot happen both {a} and {b}.")),
        Overlap::Nested => (Verdict::Mismatch, format!("One sets the rate {a}, the other {b}.")),
        Overlap::Equal | Overlap::Partial => return None,
    };
    Some(Clash::new(verdict, Kind::Frequency, pair, spans, reason))
}
