//! Two limits on one quantity: a conflict if no value meets both, a mismatch if one is tighter.

use super::{Clash, Comparison, quotes};
use crate::frame::Overlap;
use crate::{Kind, Verdict};

pub(super) fn check(pair: &Comparison<'_, '_>) -> Option<Clash> {
    let limits = pair.differing_limits().find(|(_, [a, _])| !a.is_frequency()).filter(|_| pair.both_affirm());
    let (verdict, spans) = match limits {
        // A pump that can lift 5 m may well lift 8 m.
        Some((Overlap::Disjoint, limits))
            if pair.both_enable() && limits.iter().all(|it| it.interval.is_point()) =>
        {
            (Verdict::Mismatch, limits.map(|it| it.span))
        }
        Some((Overlap::Disjoint, limits)) => (Verdict::Conflict, limits.map(|it| it.span)),
        Some((Overlap::Nested, limits)) => (Verdict::Mismatch, limits.map(|it| it.span)),
        _ => (Verdict::Mismatch, pair.situation.thresholds.filter(|_| pair.point_the_same_way())?),
    };
    let [a, b] = quotes(pair, spans);
    let reason = match verdict {
        Verdict::Conflict => format!("No value is both {a} and {b}."),
        _ => format!("One sets the limit {a}, the other {b}."),
    };
    Some(Clash::new(verdict, Kind::Bound, pair, spans, reason))
}
