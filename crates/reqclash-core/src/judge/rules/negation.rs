//! One demands or allows what the other rules out.

use super::{Clash, Comparison, sided};
use crate::frame::Overlap;
use crate::{Kind, Verdict};

pub(super) fn check(pair: &Comparison<'_, '_>) -> Option<Clash> {
    let side = pair.denier().filter(|_| !pair.point_the_same_way())?;
    if pair.differing_limits().any(|(overlap, _)| overlap == Overlap::Disjoint) {
        return None;
    }
    let (denier, affirmer) = (pair.clauses[side], pair.clauses[1 - side]);
    let denial = denier.clause.denial()?;
    let demand = affirmer.clause.action_span()?;
    let verb = if affirmer.clause.is_ability { "allows" } else { "demands" };
    let reason = format!("One {verb} {}, the other says {}.", affirmer.quote(demand), denier.quote(denial));
    // A broad ban covers a narrow demand, so what counts is how much of the ban the demand meets.
    let support = 0.7 * pair.effect.cover(side) + 0.3 * pair.effect.cover(1 - side);
    Some(Clash {
        support,
        ..Clash::new(Verdict::Conflict, Kind::Negation, pair, sided(side, denial, demand), reason)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::test_support::{assert_fires, assert_silent};

    #[test]
    fn a_ban_in_any_form_clashes_with_the_demand() {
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
    fn a_denied_opposite_agrees_and_so_does_the_ability_to_stop() {
        assert_silent(check, "The valve shall not be open.", "The valve shall be closed.");
        assert_silent(
            check,
            "The driver shall be able to disable the wiper.",
            "The driver shall be able to enable the wiper.",
        );
    }
}
