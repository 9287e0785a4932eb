//! The two demand opposite actions or states. Being able to do both is no conflict.

use super::{Clash, Comparison};
use crate::{Kind, Verdict};

pub(super) fn check(pair: &Comparison<'_, '_>) -> Option<Clash> {
    let words = pair
        .effect
        .words(pair.reversals().next().filter(|_| pair.neither_is_negated() && !pair.both_are_abilities())?);
    let spans = words.map(|word| word.term.span);
    let is_left_out = words[0].term.negated != words[1].term.negated;
    let conclusion =
        if is_left_out { "one leaves out what the other demands" } else { "these are opposites" };
    Some(Clash::new(Verdict::Conflict, Kind::Opposite, pair, spans, conclusion))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::test_support::{assert_fires, assert_silent};

    #[test]
    fn opposite_actions_and_states_conflict() {
        assert_fires(
            check,
            Verdict::Conflict,
            "On a fire alarm, the gate shall be locked.",
            "On a fire alarm, the gate shall be unlocked.",
        );
        assert_fires(
            check,
            Verdict::Conflict,
            "The BMS shall set HeaterCmd = ON.",
            "The BMS shall set HeaterCmd = OFF.",
        );
        assert_fires(
            check,
            Verdict::Conflict,
            "The valve shall move to the open position.",
            "The valve shall move to the closed position.",
        );
    }

    #[test]
    fn opposite_things_and_opposite_abilities_do_not_conflict() {
        assert_silent(check, "The PLC shall close the inlet valve.", "The PLC shall close the outlet valve.");
        assert_silent(check, "Users shall be able to import lists.", "Users shall be able to export lists.");
    }
}
