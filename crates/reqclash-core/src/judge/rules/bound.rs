//! Two limits on one quantity: a conflict if no value meets both, a mismatch if one is tighter.

use super::{Clash, Comparison};
use crate::frame::Overlap;
use crate::{Kind, Verdict};

pub(super) fn check(pair: &Comparison<'_, '_>) -> Option<Clash> {
    let limits =
        pair.differing_limits().find(|(_, [a, _])| !a.is_frequency()).filter(|_| pair.limits_apply());
    let (verdict, spans) = match limits {
        // A pump that can lift 5 m may well lift 8 m.
        Some((Overlap::Disjoint, limits))
            if pair.both_are_abilities() && limits.iter().all(|it| it.interval.is_point()) =>
        {
            (Verdict::Mismatch, limits.map(|it| it.span))
        }
        Some((Overlap::Disjoint, limits)) => (Verdict::Conflict, limits.map(|it| it.span)),
        Some((Overlap::Nested, limits)) if limits.iter().all(|it| it.is_definition) => {
            (Verdict::Conflict, limits.map(|it| it.span))
        }
        Some((Overlap::Nested, limits)) => (Verdict::Mismatch, limits.map(|it| it.span)),
        // A lower and an upper limit at one figure leave a single value, which is rarely meant.
        Some((Overlap::Partial, [a, b])) if a.interval.touches(b.interval) => {
            (Verdict::Mismatch, [a.span, b.span])
        }
        _ => (Verdict::Mismatch, pair.situation.thresholds.filter(|_| pair.have_same_polarity())?),
    };
    let conclusion = if verdict == Verdict::Conflict {
        "no value meets both"
    } else {
        "the limits differ, but can both be met"
    };
    Some(Clash::new(verdict, Kind::Bound, pair, spans, conclusion))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::test_support::{assert_fires, assert_silent};

    #[test]
    fn limits_that_no_value_meets_conflict_in_any_units() {
        assert_fires(
            check,
            Verdict::Conflict,
            "The brake shall engage within 500 ms.",
            "The brake shall engage no sooner than two seconds.",
        );
        assert_fires(
            check,
            Verdict::Conflict,
            "The cart shall not move faster than 1 m/s.",
            "The cart shall move at 18 km/h or more.",
        );
        assert_fires(
            check,
            Verdict::Conflict,
            "The supply shall be 12 V ± 5 %.",
            "The supply shall be above 13 V.",
        );
    }

    #[test]
    fn a_tighter_limit_is_a_mismatch_unless_both_define_the_limit() {
        assert_fires(
            check,
            Verdict::Mismatch,
            "The door shall open within 2 s.",
            "The door shall open within 5 s.",
        );
        assert_fires(
            check,
            Verdict::Mismatch,
            "The saw shall stop within 2 s.",
            "The saw shall stop within 5 s.",
        );
        assert_fires(check, Verdict::Conflict, "The maximum load is 30 kg.", "The maximum load is 50 kg.");
        assert_fires(
            check,
            Verdict::Mismatch,
            "After 3 failed logins, the portal shall lock the account.",
            "After 5 failed logins, the portal shall lock the account.",
        );
    }

    #[test]
    fn equal_limits_and_a_minimum_below_a_maximum_do_not_clash() {
        assert_silent(check, "The door shall open within 2 s.", "The door shall open in at most 2000 ms.");
        assert_silent(
            check,
            "The cord shall be at least 2 m long.",
            "The cord shall be no longer than 300 cm.",
        );
    }
}
