//! Two values for a property that has one value at a time. "Paint it grey" and "paint it white" clash, but "log the
//! time" and "log the place" can both be met.

use super::{Clash, Comparison};
use crate::frame::Role;
use crate::judge::compare::align::{Link, Swap};
use crate::lexicon::Tags;
use crate::{Kind, Verdict};

/// How many bytes may lie between a word such as "format" and its value.
const SLOT_REACH: usize = 30;
/// Swapped words that are at least this similar are taken for two words for one value.
const SAME_VALUE: f32 = 0.9;

pub(super) fn check(pair: &Comparison<'_, '_>) -> Option<Clash> {
    if !pair.neither_is_negated() || pair.both_are_abilities() {
        return None;
    }
    let effect = &pair.effect;
    let slots = || effect.sides[0].iter().filter(|it| it.is_matched() && it.word.term.has(Tags::SLOT));
    let is_beside_slot = |swap: &Swap| slots().any(|it| it.word.term.span.gap(swap.spans[0]) <= SLOT_REACH);
    let assigns = pair.clauses.iter().all(|it| it.parsed.assigns);
    let is_value = |swap: &&Swap| {
        (assigns || is_beside_slot(swap))
            && swap.roles == [Role::Attribute; 2]
            && swap.similarity < SAME_VALUE
    };
    let is_demanded = |at: &[usize; 2]| {
        !pair.identifies_thing(*at) || effect.words(*at).iter().all(|word| word.role == Role::Attribute)
    };
    let known = effect
        .linked(Link::Alternative)
        .find(is_demanded)
        .map(|at| effect.words(at).map(|word| word.term.span));
    let spans = known.or_else(|| Some(effect.swaps.iter().rfind(is_value)?.spans))?;

    let rest =
        |side: usize| effect.coverage_of(side, |word| !spans[side].contains(word.term.span)).unwrap_or(0.0);
    let conclusion = "they appear to give one property two values";
    Some(Clash {
        support: rest(0).midpoint(rest(1)),
        ..Clash::new(Verdict::Conflict, Kind::Value, pair, spans, conclusion)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::test_support::{assert_fires, assert_silent};

    #[test]
    fn two_values_for_one_property_conflict() {
        assert_fires(
            check,
            Verdict::Conflict,
            "The hull shall be painted grey.",
            "The hull shall be painted white.",
        );
        assert_fires(
            check,
            Verdict::Conflict,
            "The PLC shall set the pump mode to Boost.",
            "The PLC shall set the pump mode to Eco.",
        );
    }

    #[test]
    fn different_objects_and_abilities_do_not_conflict() {
        assert_silent(check, "The recorder shall log the heading.", "The recorder shall log the depth.");
        assert_silent(check, "Users can export the list as PDF.", "Users can export the list as CSV.");
        assert_silent(check, "The panel shall test the red lamp.", "The panel shall test the green lamp.");
    }
}
