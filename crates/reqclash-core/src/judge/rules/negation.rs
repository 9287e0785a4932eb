//! One demands or allows what the other rules out.

use super::{Clash, Comparison, by_side};
use crate::frame::Overlap;
use crate::{Kind, Verdict};

/// The weight, in the support, of the prohibition's coverage. It is the higher one, since a broad prohibition applies
/// to a narrow demand.
const PROHIBITION_WEIGHT: f32 = 0.7;
/// The weight of the demand's coverage.
const DEMAND_WEIGHT: f32 = 0.3;

pub(super) fn check(pair: &Comparison<'_, '_>) -> Option<Clash> {
    let side = pair.negated_side().filter(|_| !pair.have_same_polarity())?;
    if pair.differing_limits().any(|(overlap, _)| overlap == Overlap::Disjoint) {
        return None;
    }
    let (negated, affirmative) = (pair.clauses[side], pair.clauses[1 - side]);
    let negated_span = negated.parsed.negated_span()?;
    let demand = affirmative.parsed.action_span()?;
    let conclusion = if affirmative.parsed.is_ability {
        "one rules out what the other allows"
    } else {
        "one rules out what the other demands"
    };
    let support =
        PROHIBITION_WEIGHT * pair.effect.coverage(side) + DEMAND_WEIGHT * pair.effect.coverage(1 - side);
    Some(Clash {
        support,
        ..Clash::new(Verdict::Conflict, Kind::Negation, pair, by_side(side, negated_span, demand), conclusion)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::test_support::{assert_fires, assert_silent};

    #[test]
    fn a_prohibition_in_any_form_clashes_with_the_demand() {
        assert_fires(
            check,
            Verdict::Conflict,
            "The portal shall show prices.",
            "The portal shall not show prices.",
        );
        assert_fires(
            check,
            Verdict::Conflict,
            "It shall be forbidden to delete receipts.",
            "Clerks shall be able to delete receipts.",
        );
        assert_fires(
            check,
            Verdict::Conflict,
            "The portal shall prevent guests from editing notes.",
            "Guests may edit notes.",
        );
    }

    #[test]
    fn a_negated_opposite_and_an_ability_to_stop_do_not_clash() {
        assert_silent(check, "The valve shall not be open.", "The valve shall be closed.");
        assert_silent(
            check,
            "The driver shall be able to disable the wiper.",
            "The driver shall be able to enable the wiper.",
        );
    }
}
