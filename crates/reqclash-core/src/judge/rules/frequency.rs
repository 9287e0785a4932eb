//! Two rates for one action.

use super::{Clash, Comparison};
use crate::frame::Overlap;
use crate::{Kind, Verdict};

pub(super) fn check(pair: &Comparison<'_, '_>) -> Option<Clash> {
    let (overlap, rates) =
        pair.differing_limits().find(|(_, [a, _])| a.is_frequency()).filter(|_| pair.limits_apply())?;
    let spans = rates.map(|rate| rate.span);
    let (verdict, conclusion) = match overlap {
        Overlap::Disjoint => (Verdict::Conflict, "no rate meets both"),
        Overlap::Nested => (Verdict::Mismatch, "the rates differ, but can both be met"),
        Overlap::Equal | Overlap::Partial => return None,
    };
    Some(Clash::new(verdict, Kind::Frequency, pair, spans, conclusion))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::test_support::{assert_fires, assert_silent};

    #[test]
    fn rates_are_compared_as_periods() {
        assert_fires(
            check,
            Verdict::Conflict,
            "The meter shall report every 10 s.",
            "The meter shall report at most once per minute.",
        );
        assert_fires(
            check,
            Verdict::Conflict,
            "The job shall run weekly.",
            "The job shall run once a month.",
        );
        assert_fires(
            check,
            Verdict::Mismatch,
            "The meter shall report at 5 Hz or more.",
            "The meter shall report at least once per second.",
        );
    }

    #[test]
    fn one_rate_in_two_forms_and_a_kind_of_report_are_no_clash() {
        assert_silent(check, "The meter shall report at 2 Hz.", "The meter shall report every 500 ms.");
        assert_silent(
            check,
            "The portal shall print a monthly summary.",
            "The portal shall print a yearly summary.",
        );
    }
}
